/* What a running pass may ask of its execution state. */
#include "runtime/check/checker.h"
#include "runtime/check/guarded_scratch.h"
#include "runtime/check/scatter.h"
#include "runtime/pipeline/executor.h"

bool pass_initialize(pass_instance *instance, plait_diagnostics *out)
{
    plait_pass_state state = {.instance = instance, .diagnostics = out};
    uint32_t errors_before = out->error_count;
    const plait_pass_info *pass = instance->info;
    instance->initialized = !pass->initialize || pass->initialize(&state, &instance->shared);
    if (!instance->initialized && out->error_count == errors_before)
        diagnose(out, PLAIT_ERROR, NULL, "pass '%s' refuses its options", pass->name);
    return instance->initialized;
}

plait_body *plait_pass_anchor(const plait_pass_state *state)
{
    return state->rewriter.body;
}

plait_rewriter *plait_pass_rewriter(plait_pass_state *state)
{
    return &state->rewriter;
}

worker *pass_worker(plait_pass_state *state)
{
    return state->anchor->self;
}

arena *pass_scratch(plait_pass_state *state)
{
    return worker_scratch(state->anchor->self);
}

plait_diagnostics *pass_diagnostics(plait_pass_state *state)
{
    return state->diagnostics;
}

plait_context *plait_pass_context(const plait_pass_state *state)
{
    return state->instance->context;
}

void *plait_pass_allocate(plait_pass_state *state, size_t size)
{
    if (state->guarded_scratch)
        return guarded_allocate(state->guarded_scratch, size);
    if (!state->anchor->run->is_perturbed)
        return arena_zeroed(pass_scratch(state), size);
    if (!state->scattered)
        state->scattered = ARENA_ZEROED(pass_scratch(state), scattered_scratch, 1);
    return scatter_allocate(pass_worker(state), state->scattered, size);
}

const void *plait_pass_shared(const plait_pass_state *state)
{
    return state->instance->shared;
}

bool plait_pass_is_cancelled(const plait_pass_state *state)
{
    return state->anchor && manager_is_cancelled(state->anchor->run->manager);
}

void plait_report(plait_pass_state *state, plait_severity severity, plait_ref op, const char *format, ...)
{
    const plait_body *body = state->rewriter.body;
    source_place place = {0};
    if (body && ref_is_local(op))
        place = body->module->format->locate(body, op);
    else if (body)
        place = body->module->format->locate(body->parent, body->anchor);
    va_list arguments;
    va_start(arguments, format);
    diagnose_with(state->diagnostics, severity, &place, format, arguments);
    va_end(arguments);
}

/* Options and statistics. */

static const option_value *option_at(const plait_pass_state *state, size_t option, plait_option_type type)
{
    const plait_pass_info *pass = state->instance->info;
    static const option_value none = {.text = "", .list = {NULL, 0}};
    return option < pass->option_count && pass->options[option].type == type
               ? &state->instance->options[option]
               : &none;
}

bool plait_option_boolean(const plait_pass_state *state, size_t option)
{
    return option_at(state, option, PLAIT_OPTION_BOOLEAN)->boolean;
}

int64_t plait_option_integer(const plait_pass_state *state, size_t option)
{
    return option_at(state, option, PLAIT_OPTION_INTEGER)->integer;
}

double plait_option_number(const plait_pass_state *state, size_t option)
{
    return option_at(state, option, PLAIT_OPTION_NUMBER)->number;
}

const char *plait_option_string(const plait_pass_state *state, size_t option)
{
    return option_at(state, option, PLAIT_OPTION_STRING)->text;
}

const char *const *plait_option_list(const plait_pass_state *state, size_t option, size_t *count)
{
    const option_value *value = option_at(state, option, PLAIT_OPTION_LIST);
    *count = value->list.count;
    return value->list.items;
}

const plait_pipeline *plait_option_pipeline(const plait_pass_state *state, size_t option)
{
    return option_at(state, option, PLAIT_OPTION_PIPELINE)->pipeline;
}

void plait_count(plait_pass_state *state, size_t statistic, uint64_t amount)
{
    if (state->statistics && statistic < state->instance->info->statistic_count)
        state->statistics[statistic] += amount;
}

/* Analyses. */

const void *plait_get_analysis(plait_pass_state *state, const plait_analysis_info *analysis)
{
    const anchor_run *anchor = state->anchor;
    return analyses_get(anchor->self, anchor->run->manager, anchor->body, analysis);
}

const void *plait_get_child_analysis(plait_pass_state *state, plait_body *child,
                                     const plait_analysis_info *analysis)
{
    const anchor_run *anchor = state->anchor;
    if (!child || !body_encloses(anchor->body, readable(child)))
        return NULL;
    return analyses_get(anchor->self, anchor->run->manager, child, analysis);
}

const void *plait_get_ancestor_analysis(plait_pass_state *state, const plait_analysis_info *analysis)
{
    for (plait_body *body = state->anchor->body->parent; body; body = body->parent) {
        const analysis_slot *slot = slots_find(&body->analyses, analysis);
        if (slot)
            return slot->result;
    }
    return NULL;
}

void plait_preserve(plait_pass_state *state, const plait_analysis_info *analysis)
{
    for (uint32_t i = 0; i < state->preserved_count; i++)
        if (state->preserved[i] == analysis)
            return;
    if (state->preserved_count < PRESERVED_LIMIT)
        state->preserved[state->preserved_count++] = analysis;
}

/* Looks before it writes, since many threads mark the same ancestors. */
static void mark(plait_body *body, uint8_t marks)
{
    if (!(atomic_load_explicit(&body->marks, memory_order_relaxed) & marks))
        atomic_fetch_or_explicit(&body->marks, marks, memory_order_relaxed);
}

void pass_changed_nested(plait_pass_state *state, plait_body *nested)
{
    const plait_body *anchor = state->anchor->body;
    if (nested == anchor) {
        state->rewriter.changed = true;
        return;
    }
    mark(nested, MARK_CHANGED);
    for (plait_body *outer = nested->parent; outer && outer != anchor; outer = outer->parent)
        mark(outer, MARK_HOLDS_CHANGED);
    if (!atomic_load_explicit(&state->nested_changed, memory_order_relaxed))
        atomic_store_explicit(&state->nested_changed, true, memory_order_relaxed);
}

/* Per-worker state. A run takes a record off its thread's list, so that another run of the same pass that
 * starts on this thread meanwhile, in a dynamic pipeline or at a join, gets one of its own. */

struct pass_worker_state {
    const plait_pass_info *pass;
    const pass_instance *instance; /* only compared: a dynamic pipeline may be gone before the run is */
    pass_worker_state *next;
    max_align_t memory[];
};

static pass_worker_state **idle_states(const plait_pass_state *state)
{
    return per_thread_get(&state->anchor->run->worker_states, sizeof(pass_worker_state *));
}

void *plait_pass_worker_state(plait_pass_state *state)
{
    if (state->worker_state)
        return state->worker_state->memory;
    const plait_pass_info *pass = state->instance->info;
    pass_worker_state **link = idle_states(state);
    while (*link && ((*link)->instance != state->instance || (*link)->pass != pass))
        link = &(*link)->next;
    pass_worker_state *record = *link;
    if (record) {
        *link = record->next;
    } else {
        record = memory_zeroed(1, sizeof *record + pass->worker_state_size);
        record->pass = pass;
        record->instance = state->instance;
    }
    state->worker_state = record;
    return record->memory;
}

void pass_return_worker_state(plait_pass_state *state)
{
    pass_worker_state **idle = idle_states(state);
    state->worker_state->next = *idle;
    *idle = state->worker_state;
}

void pass_run_destroy_worker_states(pass_run *run)
{
    for (pass_worker_state **idle = NULL; (idle = per_thread_next(&run->worker_states, idle));) {
        for (pass_worker_state *record = *idle, *next; record; record = next) {
            next = record->next;
            if (record->pass->destroy_worker_state)
                record->pass->destroy_worker_state(record->memory);
            free(record);
        }
    }
    per_thread_free(&run->worker_states);
}
