#include "runtime/pipeline/analysis_cache.h"

#include "runtime/check/checker.h"
#include "runtime/instrument/events.h"

struct plait_analysis_state {
    worker *self;
    plait_pass_manager *manager;
    plait_body *body;
    cached_analysis *entry;
    const plait_analysis_state *requester; /* NULL unless another analysis asked for this one */
};

void analyses_release(cached_analysis *entry)
{
    if (atomic_fetch_sub_explicit(&entry->holders, 1, memory_order_acq_rel) != 1)
        return;
    for (uint32_t i = 0; i < entry->sources.count; i++)
        analyses_release(entry->sources.items[i]);
    arena_free(&entry->memory);
}

static void compute(plait_analysis_state *state, const plait_analysis_info *analysis)
{
    arena memory = {.source = &state->body->module->heap};
    cached_analysis *entry = state->entry = ARENA_ARRAY(&memory, cached_analysis, 1);
    *entry = (cached_analysis){.slot.analysis = analysis,
                               .memory = memory,
                               .holders = 1,
                               .lists_allocations = state->body->module->checker};
    arena *scratch = worker_scratch(state->self);
    arena_mark mark = arena_save(scratch);
    entry->slot.result = analysis->compute(state);
    arena_restore(scratch, mark);
}

cached_analysis *analyses_compute_privately(worker *self, plait_body *body,
                                            const plait_analysis_info *analysis)
{
    plait_analysis_state state = {.self = self, .body = body};
    compute(&state, analysis);
    return state.entry;
}

/* So that a body that is erased gives its analyses' memory back. */
static void announce_cache(plait_module *module)
{
    void (*unset)(plait_body *) = NULL;
    if (!__atomic_load_n(&module->drop_analyses, __ATOMIC_ACQUIRE))
        __atomic_compare_exchange_n(&module->drop_analyses, &unset, analyses_drop_all, false,
                                    __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
}

static cached_analysis *compute_and_publish(plait_analysis_state *state, const plait_analysis_info *analysis)
{
    announce_cache(state->body->module);
    if (!state->manager)
        state->manager = event_current_manager(state->self);
    event_frame frame;
    bool is_watched = state->manager && manager_hooks(state->manager);
    if (is_watched) {
        frame.event = (plait_event){PLAIT_EVENT_ANALYSIS, analysis->name, state->body, .analysis = analysis};
        event_begin(&frame, state->self, state->manager, event_current_outlet(state->self));
    }
    compute(state, analysis);
    worker_stress_point(state->self);
    cached_analysis *winner = (cached_analysis *)slots_publish(&state->body->analyses, &state->entry->slot);
    frame.event.discarded = winner != state->entry;
    if (winner != state->entry)
        analyses_release(state->entry);
    if (is_watched)
        event_end(&frame);
    return winner;
}

const void *analyses_get(worker *self, plait_pass_manager *manager, plait_body *body,
                         const plait_analysis_info *analysis)
{
    const analysis_slot *slot = slots_find(&body->analyses, analysis);
    if (slot)
        return slot->result;
    plait_analysis_state state = {.self = self, .manager = manager, .body = body};
    return compute_and_publish(&state, analysis)->slot.result;
}

const void *analysis_get(worker *self, plait_body *body, const plait_analysis_info *analysis)
{
    return analyses_get(self, NULL, body, analysis);
}

static bool is_under_way(const plait_analysis_state *state, const plait_body *body,
                         const plait_analysis_info *analysis)
{
    for (; state && state->body == body; state = state->requester)
        if (state->entry->slot.analysis == analysis)
            return true;
    return false;
}

static const void *require(plait_analysis_state *state, plait_body *body, const plait_analysis_info *analysis)
{
    cached_analysis *source = (cached_analysis *)slots_find(&body->analyses, analysis);
    if (!source) {
        if (is_under_way(state, body, analysis))
            return NULL;
        plait_analysis_state inner = {state->self, state->manager, body, .requester = state};
        source = compute_and_publish(&inner, analysis);
    }
    atomic_fetch_add_explicit(&source->holders, 1, memory_order_relaxed);
    VECTOR_PUSH(&state->entry->memory, &state->entry->sources, source);
    return source->slot.result;
}

const void *plait_analysis_require(plait_analysis_state *state, const plait_analysis_info *analysis)
{
    return require(state, state->body, analysis);
}

bool body_encloses(const plait_body *outer, const plait_body *inner)
{
    for (inner = inner ? inner->parent : NULL; inner; inner = inner->parent)
        if (inner == outer)
            return true;
    return false;
}

const void *plait_analysis_require_child(plait_analysis_state *state, plait_body *child,
                                         const plait_analysis_info *analysis)
{
    if (!child || !body_encloses(state->body, readable(child)))
        return NULL;
    state->entry->reads_children = true;
    return require(state, child, analysis);
}

plait_body *plait_analysis_anchor(const plait_analysis_state *state)
{
    return state->body;
}

void *plait_analysis_allocate(plait_analysis_state *state, size_t size)
{
    cached_analysis *entry = state->entry;
    char *bytes = arena_zeroed(&entry->memory, size);
    if (entry->lists_allocations)
        VECTOR_PUSH(&entry->memory, &entry->allocations, (analysis_allocation){bytes, size});
    return bytes;
}

worker *analysis_worker(plait_analysis_state *state)
{
    return state->self;
}

arena *analysis_memory(plait_analysis_state *state)
{
    state->entry->lists_allocations = false;
    return &state->entry->memory;
}

arena *analysis_scratch(plait_analysis_state *state)
{
    return worker_scratch(state->self);
}

/* Invalidation. */

static bool has_doomed_source(const cached_analysis *entry)
{
    for (uint32_t i = 0; i < entry->sources.count; i++)
        if (entry->sources.items[i]->doomed)
            return true;
    return false;
}

static void drop_doomed(plait_body *body)
{
    analysis_slot *head = NULL, **link = &head;
    for (cached_analysis *entry = analyses_first(body), *next; entry; entry = next) {
        next = analyses_next(entry);
        if (entry->doomed) {
            analyses_release(entry);
        } else {
            *link = &entry->slot;
            link = &entry->slot.next;
        }
    }
    *link = NULL;
    atomic_store_explicit(&body->analyses, head, memory_order_relaxed);
}

void analyses_drop_all(plait_body *body)
{
    for (cached_analysis *entry = analyses_first(body); entry; entry = analyses_next(entry))
        entry->doomed = true;
    drop_doomed(body);
}

static bool is_preserved(const preserved_set *preserved, const cached_analysis *entry)
{
    for (uint32_t i = 0; i < preserved->count; i++)
        if (preserved->analyses[i] == entry->slot.analysis)
            return !(preserved->children_changed && entry->reads_children);
    return false;
}

void analyses_invalidate(plait_body *body, const preserved_set *preserved)
{
    for (cached_analysis *entry = analyses_first(body); entry; entry = analyses_next(entry))
        entry->doomed = !is_preserved(preserved, entry);
    for (bool spread = preserved->count; spread;) {
        spread = false;
        for (cached_analysis *entry = analyses_first(body); entry; entry = analyses_next(entry))
            if (!entry->doomed && has_doomed_source(entry))
                spread = entry->doomed = true;
    }
    drop_doomed(body);
}

void analyses_begin_list(plait_body *body)
{
    for (cached_analysis *entry = analyses_first(body); entry; entry = analyses_next(entry))
        entry->outlives_list = true;
}

void analyses_end_list(plait_body *body)
{
    for (cached_analysis *entry = analyses_first(body); entry; entry = analyses_next(entry))
        entry->doomed = !entry->outlives_list;
    drop_doomed(body);
}
