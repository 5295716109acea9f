/* Recomputes the analyses that a pass claimed to preserve, and compares. */
#include "runtime/check/checker.h"

/* Past its end an allocation reads as zeros, so that a side table may have grown with the body. */
static uintptr_t word_at(const analysis_allocation *allocation, size_t offset)
{
    uintptr_t word = 0;
    if (offset < allocation->size)
        memcpy(&word, allocation->bytes + offset, MIN(sizeof word, allocation->size - offset));
    return word;
}

/* Whether two words are equal, or point to the same place in their own results. */
static bool words_match(const cached_analysis *a, uintptr_t left, const cached_analysis *b, uintptr_t right)
{
    for (uint32_t i = 0; left != right && i < a->allocations.count; i++) {
        uintptr_t offset = left - (uintptr_t)a->allocations.items[i].bytes;
        if (offset <= a->allocations.items[i].size &&
            right == (uintptr_t)b->allocations.items[i].bytes + offset)
            return true;
    }
    return left == right;
}

static bool allocations_match(const cached_analysis *a, const cached_analysis *b)
{
    if (a->allocations.count != b->allocations.count ||
        !words_match(a, (uintptr_t)a->slot.result, b, (uintptr_t)b->slot.result))
        return false;
    for (uint32_t i = 0; i < a->allocations.count; i++) {
        const analysis_allocation *left = &a->allocations.items[i], *right = &b->allocations.items[i];
        for (size_t offset = 0; offset < MAX(left->size, right->size); offset += sizeof(uintptr_t))
            if (!words_match(a, word_at(left, offset), b, word_at(right, offset)))
                return false;
    }
    return true;
}

static bool is_still_right(const anchor_run *anchor, const cached_analysis *kept)
{
    const plait_analysis_info *analysis = kept->slot.analysis;
    if (!analysis->equal && !kept->lists_allocations)
        return true;
    cached_analysis *fresh = analyses_compute_privately(anchor->self, anchor->body, analysis);
    bool same = analysis->equal ? analysis->equal(anchor->body, kept->slot.result, fresh->slot.result)
                                : allocations_match(kept, fresh);
    analyses_release(fresh);
    return same;
}

/* The oldest that is wrong is named, since the others may only have been computed from it. */
bool check_preserved_analyses(plait_pass_state *state)
{
    const cached_analysis *wrong = NULL;
    for (const cached_analysis *kept = analyses_first(state->anchor->body); kept; kept = analyses_next(kept))
        if (!is_still_right(state->anchor, kept))
            wrong = kept;
    if (wrong)
        report_broken_rule(state, "claims to preserve analysis '%s', but it is now different",
                           wrong->slot.analysis->name);
    return !wrong;
}
