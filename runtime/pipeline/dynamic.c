/* Pipelines that a pass starts: on its anchor, on a body inside it, or on many children from its own tasks.
 */
#include "runtime/check/checker.h"
#include "runtime/pipeline/siblings.h"

static plait_pass_result refuse(plait_pass_state *state, const char *reason)
{
    plait_report(state, PLAIT_ERROR, 0, "pass '%s' %s", state->instance->info->name, reason);
    return PLAIT_FAILED;
}

static void compute_parent_analyses(const anchor_run *anchor, const pass_plan *plan)
{
    for (uint32_t i = 0; i < plan->steps.count; i++) {
        const pass_instance *pass = plan->steps.items[i].pass;
        for (uint32_t j = 0; pass && j < pass->parent_analyses.count; j++)
            analyses_get(anchor->self, anchor->run->manager, anchor->body->parent,
                         pass->parent_analyses.items[j]);
    }
}

static plait_pass_result run_on_nested(plait_pass_state *state, const plait_pipeline *pipeline,
                                       plait_body *target)
{
    anchor_run *anchor = state->anchor;
    anchor_run nested = nested_run(anchor, anchor->self, target, anchor->outlet);
    const pass_plan *plan = plan_on(&nested, pipeline);
    if (!plan)
        return PLAIT_FAILED;
    compute_parent_analyses(&nested, plan);
    sibling_list siblings = {0};
    nested.siblings = &siblings;
    nested.ordinal = target->child_index - 1;
    plait_pass_result result = run_list(&nested, plan, true);
    body_commit_attributes(target);
    if (siblings.added.count) {
        siblings_join(&siblings);
        pass_changed_nested(state, target);
        pass_changed_nested(state, target->parent);
    }
    for (plait_body *outer = target; result != PLAIT_UNCHANGED && outer != anchor->body;) {
        outer = outer->parent;
        /* The pass may still be using its anchor's, so those go when it ends. */
        if (outer != anchor->body)
            analyses_drop_all(outer);
    }
    return result;
}

static plait_pass_result run_on_anchor(plait_pass_state *state, const plait_pipeline *pipeline)
{
    const pass_plan *plan = plan_on(state->anchor, pipeline);
    if (!plan || !absorb_changes(state, state->rewriter.changed, false))
        return PLAIT_FAILED;
    state->pipelines_changed |= state->rewriter.changed;
    state->rewriter = (plait_rewriter){.body = state->anchor->body, .listeners = state->rewriter.listeners};
    return run_list(state->anchor, plan, false);
}

plait_pass_result plait_run_pipeline(plait_pass_state *state, const plait_pipeline *pipeline,
                                     plait_body *target)
{
    anchor_run *anchor = state->anchor;
    bool is_anchor = target == anchor->body;
    if (target && !may_access(target, ACCESS_CHANGE))
        return PLAIT_FAILED;
    if (!is_anchor && !body_encloses(anchor->body, target))
        return refuse(state, "is trying to schedule a dynamic pipeline on an operation that isn't nested "
                             "under the current operation");
    if (anchor->dynamic_depth == PIPELINE_DEPTH_LIMIT)
        return refuse(state, "nests dynamic pipelines too deeply");
    state->pipelines_changed |= atomic_load_explicit(&state->nested_changed, memory_order_relaxed);
    anchor->dynamic_depth++;
    plait_pass_result result =
        is_anchor ? run_on_anchor(state, pipeline) : run_on_nested(state, pipeline, target);
    anchor->dynamic_depth--;
    if (result != PLAIT_UNCHANGED) {
        state->pipelines_changed = true;
        state->children_changed |= !is_anchor;
    }
    return result;
}

typedef struct {
    plait_diagnostics diagnostics;
    transcript_section *section;
    plait_pass_result outcome;
    bool affects_parent; /* noted while the body is in cache, since the join is serial */
} child_record;

struct child_runs {
    plait_pass_state *state;
    plait_body *const *children;
    uint32_t count;
    child_record records[];
};

child_runs *child_runs_begin(plait_pass_state *state, plait_body *const *children, uint32_t count)
{
    child_runs *runs = memory_zeroed(1, sizeof *runs + count * sizeof(child_record));
    runs->state = state;
    runs->children = children;
    runs->count = count;
    transcript_section *section = state->anchor->outlet.section;
    for (uint32_t i = 0; section && i < count; i++)
        runs->records[i].section = transcript_fork(section);
    return runs;
}

plait_pass_result child_runs_run(worker *self, child_runs *runs, uint32_t child,
                                 const plait_pipeline *pipeline, bool edited)
{
    child_record *record = &runs->records[child];
    plait_body *body = runs->children[child];
    anchor_run nested =
        nested_run(runs->state->anchor, self, body, (event_outlet){&record->diagnostics, record->section});
    nested.position = child;
    nested.dynamic_depth++;
    if (edited) {
        atomic_fetch_or_explicit(&body->marks, MARK_CHANGED, memory_order_relaxed);
        nested.last_changer = runs->state->instance->info;
    }
    bool has_passes = pipeline && pipeline->root.elements.count;
    const pass_plan *plan = has_passes ? plan_on(&nested, pipeline) : NULL;
    plait_pass_result result = has_passes && !plan ? PLAIT_FAILED : run_list(&nested, plan, true);
    record->outcome = MAX(record->outcome, result);
    record->affects_parent = body->has_pending_attributes || body->parent != runs->state->anchor->body;
    return result;
}

plait_pass_result child_runs_end(child_runs *runs)
{
    plait_pass_state *state = runs->state;
    plait_pass_result outcome = PLAIT_UNCHANGED;
    for (uint32_t i = 0; i < runs->count; i++) {
        child_record *record = &runs->records[i];
        if (record->diagnostics.list.count)
            diagnostics_move(state->diagnostics, &record->diagnostics);
        transcript_close(record->section);
        outcome = MAX(outcome, record->outcome);
        if (record->outcome == PLAIT_UNCHANGED || !record->affects_parent)
            continue;
        plait_body *child = runs->children[i];
        body_commit_attributes(child);
        if (child->parent != state->anchor->body)
            pass_changed_nested(state, child->parent);
    }
    if (outcome != PLAIT_UNCHANGED)
        state->pipelines_changed = state->children_changed = true;
    free(runs);
    return outcome;
}
