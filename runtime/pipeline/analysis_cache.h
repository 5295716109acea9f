/* Computing, caching and invalidating analyses. */
#pragma once

#include "plait/pipeline.h"
#include "runtime/pass.h"
#include "runtime/pipeline/analysis_slots.h"

typedef struct cached_analysis cached_analysis;

typedef struct {
    const char *bytes;
    size_t size;
} analysis_allocation;

struct cached_analysis {
    analysis_slot slot;
    arena memory; /* holds the result and this record */

    /* Those that it was computed from, which it keeps alive since it may point into them. */
    VECTOR(cached_analysis *) sources;
    /* The body's list and the analyses that have this one as a source. A decrement publishes their reads. */
    _Atomic(uint32_t) holders;

    /* Under checks, all that the result is made of, unless it came straight from the arena. */
    VECTOR(analysis_allocation) allocations;
    bool lists_allocations;

    /* For the thread that may change the body. */
    bool reads_children;
    bool doomed;
    bool outlives_list;
};

/* What a pass left standing. */
typedef struct {
    const plait_analysis_info *const *analyses;
    uint32_t count;
    bool children_changed;
} preserved_set;

static inline cached_analysis *analyses_first(plait_body *body)
{
    return (cached_analysis *)atomic_load_explicit(&body->analyses, memory_order_acquire);
}

static inline cached_analysis *analyses_next(const cached_analysis *entry)
{
    return (cached_analysis *)entry->slot.next;
}

/* As analysis_get. `manager` hears of a computation; for NULL, that of the event under way does. */
const void *analyses_get(worker *self, plait_pass_manager *manager, plait_body *body,
                         const plait_analysis_info *analysis);

/* Computes without caching the result or telling anyone. Its sources come from the cache. */
cached_analysis *analyses_compute_privately(worker *self, plait_body *body,
                                            const plait_analysis_info *analysis);
void analyses_release(cached_analysis *entry);

/* These are for the thread that may change the body. */

void analyses_drop_all(plait_body *body);

/* Drops what is not preserved, and whatever was computed from that. */
void analyses_invalidate(plait_body *body, const preserved_set *preserved);

/* Bracket a list of passes on a child. What the list computed goes at its end, so that a million functions do
 * not each keep a dominator tree; what an enclosing pass had computed before stays while it is right. */
void analyses_begin_list(plait_body *body);
void analyses_end_list(plait_body *body);

/* Whether `inner` lies in `outer`, at any depth but not itself. */
bool body_encloses(const plait_body *outer, const plait_body *inner);
