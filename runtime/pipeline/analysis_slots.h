/* A body's cached analyses: an insert-only list that any number of threads read and extend without waiting.
 * Only the thread that may change the body removes from it. This file is also valid C++, for model checking.
 */
#pragma once

#include "plait/pass.h"

#include <stdatomic.h>

typedef struct analysis_slots analysis_slot;

struct analysis_slots {
    const plait_analysis_info *analysis;
    const void *result;
    analysis_slot *next; /* older, so an analysis comes before those that it was computed from */
};

/* A release on it publishes a slot, its result, and the slots behind it. */
typedef _Atomic(analysis_slot *) analysis_list;

static inline analysis_slot *slots_search(analysis_slot *slot, const plait_analysis_info *analysis)
{
    while (slot && slot->analysis != analysis)
        slot = slot->next;
    return slot;
}

static inline analysis_slot *slots_find(analysis_list *list, const plait_analysis_info *analysis)
{
    return slots_search(atomic_load_explicit(list, memory_order_acquire), analysis);
}

/* Returns `fresh`, or the slot for the same analysis that another thread published first. */
static inline analysis_slot *slots_publish(analysis_list *list, analysis_slot *fresh)
{
    for (;;) {
        analysis_slot *head = atomic_load_explicit(list, memory_order_acquire);
        analysis_slot *earlier = slots_search(head, fresh->analysis);
        if (earlier)
            return earlier;
        fresh->next = head;
        if (atomic_compare_exchange_strong_explicit(list, &head, fresh, memory_order_release,
                                                    memory_order_relaxed))
            return fresh;
    }
}
