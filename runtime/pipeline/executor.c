/* Runs lists of passes on one body: hooks, the pass, invalidation, verification, tidying. */
#include "runtime/check/checker.h"
#include "runtime/check/scatter.h"

enum {
    /* Between passes, compacting costs the analyses and the use lists, so only this much garbage is worth it.
     */
    GARBAGE_WORTH_INTERRUPTING = 1 << 14
};

static bool has_children(const plait_body *body)
{
    return body->child_size.count > 1;
}

static bool verify_if_changed(anchor_run *anchor)
{
    plait_verification when = anchor->run->verification;
    if (!anchor->unverified || anchor->sibling_count || when == PLAIT_VERIFY_NEVER)
        return true;
    anchor->unverified = false;
    arena *scratch = worker_scratch(anchor->self);
    arena_mark mark = arena_save(scratch);
    plait_diagnostics *out = anchor->outlet.diagnostics;
    bool valid = anchor->body->module->format->verify(anchor->body, scratch, out);
    arena_restore(scratch, mark);
    if (!valid && anchor->last_changer)
        diagnose(out, PLAIT_NOTE, NULL, "the IR is invalid after pass '%s'%s", anchor->last_changer->name,
                 when == PLAIT_VERIFY_EACH ? "" : "; --verify-each tells whether an earlier pass broke it");
    return valid;
}

/* Comes after verification, since renumbering would hide the uses of erased values. */
static void compact(anchor_run *anchor)
{
    analyses_drop_all(anchor->body);
    body_compact(anchor->body, worker_scratch(anchor->self));
}

bool finish_body(anchor_run *anchor)
{
    plait_body *body = anchor->body;
    if (!verify_if_changed(anchor))
        return false;
    if (anchor->untidy && !anchor->sibling_count && body_is_sparse(body))
        compact(anchor);
    else if (anchor->untidy || body->use_links)
        body_trim(body);
    anchor->untidy = false;
    return true;
}

bool absorb_changes(plait_pass_state *state, bool changed, bool may_preserve)
{
    anchor_run *anchor = state->anchor;
    bool nested = atomic_load_explicit(&state->nested_changed, memory_order_relaxed);
    bool children_changed = nested || state->children_changed;
    if (!changed && !children_changed)
        return true;
    state->children_changed = false;
    if (analyses_first(anchor->body))
        analyses_invalidate(
            anchor->body,
            &(preserved_set){state->preserved, may_preserve ? state->preserved_count : 0, children_changed});
    if (changed) {
        anchor->unverified = anchor->untidy = true;
        anchor->last_changer = state->instance->info;
    }
    atomic_store_explicit(&state->nested_changed, false, memory_order_relaxed);
    return !nested || settle_marked_children(anchor, state->instance->info);
}

static bool tidy_between_passes(anchor_run *anchor)
{
    const plait_body *body = anchor->body;
    bool compacts =
        body->erased_nodes > GARBAGE_WORTH_INTERRUPTING && body_is_sparse(body) && !anchor->sibling_count;
    if ((compacts || anchor->run->verification == PLAIT_VERIFY_EACH) && !verify_if_changed(anchor))
        return false;
    if (compacts)
        compact(anchor);
    return true;
}

static plait_pass_result pass_failed(const plait_pass_state *state, uint32_t errors_before)
{
    const plait_body *body = state->anchor->body;
    if (state->diagnostics->error_count == errors_before && !plait_pass_is_cancelled(state))
        diagnose_node(state->diagnostics, PLAIT_ERROR, body->parent, body->anchor, "pass '%s' failed",
                      state->instance->info->name);
    return PLAIT_FAILED;
}

static plait_pass_result call_pass(anchor_run *anchor, const pass_instance *pass, uint64_t *statistics)
{
    const plait_analysis_info *preserved[PRESERVED_LIMIT];
    plait_pass_state state = anchor->run->blank_state;
    state.rewriter.body = anchor->body;
    state.anchor = anchor;
    state.instance = pass;
    state.diagnostics = anchor->outlet.diagnostics;
    state.preserved = preserved;
    state.statistics = statistics;
    uint32_t errors_before = state.diagnostics->error_count;
    arena *scratch = worker_scratch(anchor->self);
    arena_mark mark = arena_save(scratch);
    if (UNLIKELY(anchor->run->is_perturbed))
        scatter_malloc(anchor->self);
    pass_checker *checker = anchor->run->checker;
    plait_pass_result result =
        UNLIKELY(checker) ? checker_call_pass(checker, &state) : pass->info->run(&state);
    arena_restore(scratch, mark);
    if (state.worker_state)
        pass_return_worker_state(&state);
    if ((result != PLAIT_UNCHANGED && result != PLAIT_CHANGED) || state.broke_rule) {
        analyses_drop_all(anchor->body);
        return pass_failed(&state, errors_before);
    }
    /* Edits that were taken back leave the pass unchanged, but they may have renumbered things. */
    bool edited = result == PLAIT_CHANGED || state.rewriter.changed;
    bool reached_inside =
        state.pipelines_changed || atomic_load_explicit(&state.nested_changed, memory_order_relaxed);
    if (!edited && !reached_inside)
        return PLAIT_UNCHANGED;
    if (!absorb_changes(&state, edited, true) || !tidy_between_passes(anchor) ||
        (is_checked(checker, PLAIT_CHECK_ANALYSES) && !check_preserved_analyses(&state)))
        return PLAIT_FAILED;
    return reached_inside ? PLAIT_CHANGED : result;
}

static plait_pass_result perform_pass(anchor_run *anchor, const plan_step *step, uint64_t *statistics)
{
    plait_pass_result inside = PLAIT_UNCHANGED;
    if (step->adaptor && has_children(anchor->body))
        inside = run_adaptor(anchor, step->adaptor, 0);
    if (inside == PLAIT_FAILED || step->unsupported)
        return inside;
    plait_pass_result own = call_pass(anchor, step->pass, statistics);
    return MAX(inside, own);
}

static plait_pass_result perform_watched_pass(anchor_run *anchor, const plan_step *step, uint32_t position)
{
    const plait_pass_info *pass = step->pass->info;
    arena *scratch = worker_scratch(anchor->self);
    arena_mark mark = arena_save(scratch);
    uint64_t *statistics = ARENA_ZEROED(scratch, uint64_t, pass->statistic_count);
    event_frame frame;
    frame.event = (plait_event){PLAIT_EVENT_PASS,
                                pass->name,
                                anchor->body,
                                .pass = pass,
                                .position = position,
                                .inherited = step->item.inherited,
                                .statistics = statistics};
    frame.step = step;
    frame.time = anchor->run->separated ? 0 : anchor->last_hook_time;
    anchor->last_hook_time = 0;
    bool may_run = event_begin(&frame, anchor->self, anchor->run->manager, &anchor->outlet);
    plait_pass_result result = may_run ? perform_pass(anchor, step, statistics) : PLAIT_FAILED;
    result = event_end_with(&frame, result);
    anchor->last_hook_time = frame.time;
    arena_restore(scratch, mark);
    return result;
}

static plait_pass_result run_step(anchor_run *anchor, const plan_step *step, uint32_t position)
{
    const plait_body *body = anchor->body;
    if (!step->pass) {
        if (step->adaptor->only_inherited && !has_children(body))
            return PLAIT_UNCHANGED;
        anchor->last_hook_time = 0;
        return run_adaptor(anchor, step->adaptor, position);
    }
    if (UNLIKELY(step->unsupported && !step->adaptor)) {
        op_error(anchor->outlet.diagnostics, body->parent, body->anchor,
                 "trying to schedule pass '%s' on an unsupported operation", step->pass->info->name);
        return PLAIT_FAILED;
    }
    const hook_list *hooks = manager_hooks(anchor->run->manager);
    if (hooks && hooks->watches_passes)
        return perform_watched_pass(anchor, step, position);
    return perform_pass(anchor, step, NULL);
}

plait_pass_result run_steps(anchor_run *anchor, const pass_plan *plan)
{
    plait_pass_result outcome = PLAIT_UNCHANGED;
    for (uint32_t i = 0; i < plan->steps.count && outcome != PLAIT_FAILED; i++) {
        if (manager_is_cancelled(anchor->run->manager))
            return PLAIT_FAILED;
        plait_pass_result result = run_step(anchor, &plan->steps.items[i], i);
        outcome = MAX(outcome, result);
    }
    return outcome;
}

static plait_pass_result absorb_marks(anchor_run *anchor)
{
    plait_body *body = anchor->body;
    uint8_t marks = atomic_exchange_explicit(&body->marks, 0, memory_order_relaxed);
    analyses_drop_all(body);
    anchor->last_hook_time = 0;
    anchor->unverified = anchor->untidy = marks & MARK_CHANGED;
    bool valid = !(marks & MARK_HOLDS_CHANGED) || settle_marked_children(anchor, anchor->last_changer);
    return valid ? PLAIT_CHANGED : PLAIT_FAILED;
}

static plait_pass_result run_whole_list(anchor_run *anchor, const pass_plan *plan)
{
    plait_body *body = anchor->body;
    plait_pass_result outcome = PLAIT_UNCHANGED;
    if (atomic_load_explicit(&body->marks, memory_order_relaxed))
        outcome = absorb_marks(anchor);
    if (analyses_first(body))
        analyses_begin_list(body);
    if (plan && outcome != PLAIT_FAILED) {
        plait_pass_result result = run_steps(anchor, plan);
        outcome = MAX(outcome, result);
    }
    if (outcome != PLAIT_FAILED && (anchor->untidy || body->use_links) && !finish_body(anchor))
        outcome = PLAIT_FAILED;
    if (analyses_first(body)) /* only now, since the verifier may use them */
        analyses_end_list(body);
    return outcome;
}

plait_pass_result run_list(anchor_run *anchor, const pass_plan *plan, bool finishes)
{
    if (!plan || !manager_hooks(anchor->run->manager))
        return finishes || !plan ? run_whole_list(anchor, plan) : run_steps(anchor, plan);
    event_frame frame;
    frame.event =
        (plait_event){PLAIT_EVENT_PIPELINE, body_description(anchor->body)->name, anchor->body,
                      .position = finishes ? anchor->position : 0, .inherited = plan->only_inherited};
    frame.plan = plan;
    event_begin(&frame, anchor->self, anchor->run->manager, &anchor->outlet);
    anchor->last_hook_time = frame.time;
    return event_end_with(&frame, finishes ? run_whole_list(anchor, plan) : run_steps(anchor, plan));
}

const pass_plan *plan_on(const anchor_run *anchor, const plait_pipeline *pipeline)
{
    const plait_body *body = anchor->body;
    const plait_op_description *description = body_description(body);
    const char *wanted = pipeline->root.anchor;
    if (!wanted || strcmp(wanted, description->name) == 0)
        return plan_for_pipeline(pipeline, (plan_key){description, true, anchor->run->separated});
    diagnose_node(anchor->outlet.diagnostics, PLAIT_ERROR, body->parent, body->anchor,
                  "can't run '%s' pass manager on '%s' op", wanted, description->name);
    return NULL;
}
