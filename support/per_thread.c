#include "support/per_thread.h"

void *per_thread_add(_Atomic(per_thread_entry *) *bucket, size_t size)
{
    per_thread_entry *entry = memory_aligned(CACHE_LINE, sizeof *entry + size);
    memset(entry->record, 0, size);
    entry->owner = __builtin_thread_pointer();
    entry->next = atomic_load_explicit(bucket, memory_order_acquire);
    while (!atomic_compare_exchange_weak_explicit(bucket, &entry->next, entry, memory_order_acq_rel,
                                                  memory_order_acquire)) {
    }
    return entry->record;
}

void *per_thread_next(per_thread *set, void *record)
{
    size_t bucket = 0;
    per_thread_entry *next = NULL;
    if (record) {
        per_thread_entry *entry = (per_thread_entry *)record - 1;
        bucket = per_thread_bucket(entry->owner) + 1;
        next = entry->next;
    }
    for (; !next && bucket < PER_THREAD_BUCKETS; bucket++)
        next = atomic_load_explicit(&set->buckets[bucket], memory_order_acquire);
    return next ? next->record : NULL;
}

void per_thread_free(per_thread *set)
{
    for (void *record = per_thread_next(set, NULL); record;) {
        void *next = per_thread_next(set, record);
        free((per_thread_entry *)record - 1);
        record = next;
    }
    memset(set, 0, sizeof *set);
}
