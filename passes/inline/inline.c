/* Inlines calls bottom-up over the call graph, on the dependency scheduler.
 *
 * A function's task copies its finished callees into it, simplifies it once and freezes it for its callers. A
 * callee is emptied as soon as no call to it is left. A large function with a single call is not copied into
 * a caller that is itself about to move: it goes straight to the function where it will stay, so that a chain
 * of calls costs linear time. */
#include "passes/inline/options.h"
#include "passes/inline/splice.h"
#include "passes/passes.h"
#include "passes/values.h"

enum {
    STATISTIC_INLINED,
    STATISTIC_REMOVED,
    STATISTIC_LIMITED
};

enum {
    LARGEST_CARRIED_CALLEE = 16 /* operations */
};

/* Written by the function's own task, which its callers wait for, unless said otherwise. */
typedef struct {
    inline_callee callee;
    /* The calls to it that are left. A decrement publishes that its reader is done with the body. */
    _Atomic(uint32_t) holders;
    uint32_t inlined_count;
    uint32_t indirect_count; /* of its calls */
    bool is_deferred;    /* its call waits for the caller to be inlined; written by whoever has that call */
    bool holds_deferred; /* it has such calls */
    bool has_failed;
    bool gained_callee; /* simplifying it made an indirect call direct */
    bool is_dead;       /* written by whoever drops the last call */
} function_state;

typedef struct {
    plait_pass_state *state;
    inline_policy policy;
    call_graph graph;
    function_plan *plans;
    function_state *functions;
    child_runs *runs;
    bool is_finishing; /* only deferred calls are left to do */
} inliner;

/* The calls of one body. */
typedef struct {
    u32_vector callees;
    uint32_t indirect_count;
} call_list;

static call_list list_calls(const inliner *self, const plait_body *body, arena *scratch)
{
    call_list calls = {0};
    for (plait_ref op = 1; op < body_node_limit(body); op++) {
        if (op_description(body, op)->meaning != PLAIT_MEANING_CALL)
            continue;
        uint32_t callee = call_graph_find(&self->graph, op_operand(body, op, 0));
        calls.indirect_count += ref_is_local(op_operand(body, op, 0));
        if (callee != NO_FUNCTION)
            VECTOR_PUSH(scratch, &calls.callees, callee);
    }
    return calls;
}

/* Lets go of one call to each of these functions, and of the calls in those that die by it. */
static void drop_calls(inliner *self, u32_vector callees, arena *scratch)
{
    while (callees.count) {
        uint32_t index = VECTOR_POP(&callees);
        function_state *function = &self->functions[index];
        if (atomic_fetch_sub_explicit(&function->holders, 1, memory_order_acq_rel) != 1 ||
            !self->plans[index].is_candidate || function_has_unknown_callers(&self->graph.functions[index]))
            continue;
        plait_body *body = self->graph.functions[index].body;
        call_list inner = list_calls(self, body, scratch);
        for (uint32_t i = 0; i < inner.callees.count; i++)
            VECTOR_PUSH(scratch, &callees, inner.callees.items[i]);
        function->is_dead = true;
        callee_release(&function->callee);
        if (body->child_size.count == 1)
            body_clear(body);
    }
}

/* One function taking in its callees. */
typedef struct {
    inliner *shared;
    uint32_t index;
    plait_rewriter rewriter;
    arena *scratch;
    inline_sites sites; /* the last is next */
    uint32_t operations;
} expansion;

static uint32_t callee_at(const inliner *self, const plait_body *body, plait_ref call)
{
    return call_graph_find(&self->graph, op_operand(body, call, 0));
}

/* When finishing, a call that was indirect at first has not made its caller wait. */
static bool may_read_callee(const inliner *self, uint32_t callee)
{
    return self->is_finishing ? self->plans[callee].is_sole_use : self->plans[callee].is_candidate;
}

static bool should_defer(const expansion *self, const inline_site *site, uint32_t callee)
{
    const inliner *shared = self->shared;
    const inline_callee *facts = &shared->functions[callee].callee;
    return !shared->is_finishing && shared->plans[self->index].is_sole_use &&
           shared->plans[callee].is_sole_use && facts->size.operations > LARGEST_CARRIED_CALLEE &&
           !facts->has_dead_end && !site->is_nested && shared->policy.ratio_percent == UINT32_MAX;
}

/* The deferred calls that came with a copy are in the same surroundings as the call that it replaced. */
static void adopt_deferred_calls(expansion *self, const inline_site *site, const cloner *copier)
{
    const inliner *shared = self->shared;
    const plait_body *source = copier->source;
    FOR_EACH_BLOCK(block, source, source->first_region) {
        FOR_EACH_OP(op, source, block) {
            uint32_t callee =
                meaning_of(source, op) == PLAIT_MEANING_CALL ? callee_at(shared, source, op) : NO_FUNCTION;
            if (callee == NO_FUNCTION || !shared->plans[callee].is_sole_use ||
                !shared->functions[callee].is_deferred)
                continue;
            inline_site inner = *site;
            inner.call = cloned_value(copier, op);
            VECTOR_PUSH(NULL, &self->sites, inner);
        }
    }
}

static bool should_inline(const expansion *self, const inline_site *site, uint32_t callee)
{
    const inliner *shared = self->shared;
    const function_state *function = &shared->functions[callee];
    inline_question question = {
        .caller = self->rewriter.body,
        .call = site->call,
        .caller_plan = &shared->plans[self->index],
        .caller_operations = self->operations,
        .function = &shared->graph.functions[callee],
        .plan = &shared->plans[callee],
        .callee = &function->callee,
    };
    if (shared->is_finishing && !function->is_deferred)
        return false;
    return function->callee.body && is_worth_inlining(&shared->policy, &question) &&
           can_splice(question.caller, site, question.callee);
}

static void visit_site(expansion *self, inline_site site)
{
    inliner *shared = self->shared;
    uint32_t index = callee_at(shared, self->rewriter.body, site.call);
    if (index == NO_FUNCTION || !may_read_callee(shared, index) || !should_inline(self, &site, index))
        return;
    function_state *callee = &shared->functions[index];
    if (should_defer(self, &site, index)) {
        callee->is_deferred = shared->functions[self->index].holds_deferred = true;
        return;
    }
    arena_mark mark = arena_save(self->scratch);
    cloner copier = cloner_create(&self->rewriter, callee->callee.body, self->scratch);
    splice_call(&copier, &site, &callee->callee, callee->holds_deferred);
    if (callee->holds_deferred)
        adopt_deferred_calls(self, &site, &copier);
    arena_restore(self->scratch, mark);

    shared->functions[self->index].inlined_count++;
    shared->functions[self->index].indirect_count += callee->indirect_count;
}

static bool has_pinned_op(const plait_body *body)
{
    for (plait_ref op = 1; op < body_node_limit(body); op++)
        if (op_has(body, op, PLAIT_TRAIT_PINNED))
            return true;
    return false;
}

static bool expand(inliner *shared, uint32_t index, const u32_vector *callees, arena *scratch)
{
    bool has_candidate = false;
    bool has_dead_end = false;
    for (uint32_t i = 0; i < callees->count; i++) {
        if (!may_read_callee(shared, callees->items[i]))
            continue;
        has_candidate |= shared->functions[callees->items[i]].callee.body != NULL;
        has_dead_end |= shared->functions[callees->items[i]].callee.has_dead_end;
    }
    if (!has_candidate)
        return false;
    plait_body *body = shared->graph.functions[index].body;
    expansion self = {shared, index, rewriter_for(body), scratch, .operations = body_weight(body)};
    inline_sites found = find_inline_sites(body, has_dead_end, scratch);
    for (uint32_t i = found.count; i-- > 0;) {
        visit_site(&self, found.items[i]);
        while (self.sites.count)
            visit_site(&self, VECTOR_POP(&self.sites));
    }
    free(self.sites.items);
    if (self.rewriter.changed && has_pinned_op(body))
        localize_pinned_ops(&self.rewriter, scratch);
    return self.rewriter.changed;
}

static void run_function(worker *thread, void *context, uint32_t index)
{
    inliner *self = context;
    function_state *function = &self->functions[index];
    plait_body *body = self->graph.functions[index].body;
    if (!self->plans[index].is_live || (self->is_finishing && !function->holds_deferred) || !body_entry(body))
        return;
    arena *scratch = worker_scratch(thread);
    call_list before = list_calls(self, body, scratch);
    arena_mark mark = arena_save(scratch);
    function->holds_deferred = false;
    function->indirect_count = before.indirect_count;
    bool edited = expand(self, index, &before.callees, scratch);
    arena_restore(scratch, mark);
    function->has_failed |= child_runs_run(thread, self->runs, index, inline_pipeline_for(self->state, body),
                                           edited) == PLAIT_FAILED;

    call_list after = list_calls(self, body, scratch);
    function->gained_callee |= after.indirect_count < function->indirect_count;
    function->indirect_count = after.indirect_count;
    for (uint32_t i = 0; i < after.callees.count; i++)
        atomic_fetch_add_explicit(&self->functions[after.callees.items[i]].holders, 1, memory_order_relaxed);
    drop_calls(self, before.callees, scratch);
    callee_release(&function->callee);
    if (self->plans[index].is_candidate && !function->has_failed)
        function->callee = callee_prepare(body, self->graph.functions[index].definition.symbol,
                                          self->policy.spills_results, scratch);
}

/* A function waits only for those that it may copy, so the members of a cycle run side by side. */
static task_graph make_tasks(inliner *self, arena *memory)
{
    const call_graph *graph = &self->graph;
    uint32_t call_count = graph->first_call[graph->function_count];
    uint32_t *callees = ARENA_ARRAY(memory, uint32_t, call_count);
    uint32_t *callers = ARENA_ARRAY(memory, uint32_t, call_count);
    for (uint32_t i = 0; i < call_count; i++) {
        uint32_t callee = graph->calls[i].callee;
        callees[i] = callee != NO_FUNCTION && self->plans[callee].is_candidate ? callee : NO_FUNCTION;
        callers[i] = graph->calls[i].caller;
    }
    index_lists waiting = index_lists_group(callees, callers, call_count, graph->function_count, memory);
    return (task_graph){graph->function_count,   waiting.first, waiting.items,
                        graph->total_weight * 8, run_function,  self};
}

static bool any_still_holds_deferred(inliner *self)
{
    bool found = false;
    for (uint32_t i = 0; i < self->graph.function_count; i++) {
        function_state *function = &self->functions[i];
        function->holds_deferred &= !function->is_dead && !function->has_failed;
        found |= function->holds_deferred;
    }
    return found;
}

/* Returns whether another round could inline more. */
static bool remove_dead_functions(inliner *self)
{
    bool gained_callee = false;
    uint64_t inlined = 0, limited = 0, removed = 0;
    for (uint32_t i = 0; i < self->graph.function_count; i++) {
        function_state *function = &self->functions[i];
        if (function->callee.owns_body)
            callee_release(&function->callee);
        inlined += function->inlined_count;
        limited += self->plans[i].is_saturated;
        gained_callee |= function->gained_callee;
        if (function->is_dead || !self->plans[i].is_live) {
            rewriter_erase(plait_pass_rewriter(self->state), self->graph.functions[i].body->anchor);
            removed++;
        }
    }
    plait_count(self->state, STATISTIC_INLINED, inlined);
    plait_count(self->state, STATISTIC_LIMITED, limited);
    plait_count(self->state, STATISTIC_REMOVED, removed);
    return gained_callee;
}

static plait_pass_result run_round(plait_pass_state *state, const inline_policy *policy, bool *goes_on)
{
    arena *scratch = pass_scratch(state);
    inliner self = {state, *policy,
                    .graph = call_graph_compute(pass_worker(state), plait_pass_anchor(state), scratch)};
    uint32_t count = self.graph.function_count;
    self.plans = plan_inlining(policy, &self.graph, scratch);
    self.functions = ARENA_ZEROED(scratch, function_state, count);
    plait_body **bodies = ARENA_ARRAY(scratch, plait_body *, count);
    for (uint32_t i = 0; i < count; i++) {
        bodies[i] = self.graph.functions[i].body;
        atomic_init(&self.functions[i].holders, self.plans[i].call_count);
    }
    task_graph tasks = make_tasks(&self, scratch);
    self.runs = child_runs_begin(state, bodies, count);
    parallel_graph(pass_worker(state), &tasks);
    /* A function that was expected to move has stayed after all. */
    self.is_finishing = any_still_holds_deferred(&self);
    if (self.is_finishing)
        parallel_graph(pass_worker(state), &tasks);
    plait_pass_result result = child_runs_end(self.runs);
    *goes_on = remove_dead_functions(&self);
    return result;
}

static plait_pass_result run(plait_pass_state *state)
{
    const plait_body *table = plait_pass_anchor(state);
    inline_policy policy = inline_policy_for(state, table->module);
    bool changed = false;
    bool goes_on = true;
    for (int64_t left = inline_round_limit(state); left && goes_on; left--) {
        plait_pass_result result = run_round(state, &policy, &goes_on);
        if (result == PLAIT_FAILED)
            return result;
        changed |= result == PLAIT_CHANGED;
    }
    return changed ? PLAIT_CHANGED : pass_outcome(state);
}

static const plait_statistic_info statistics[] = {
    [STATISTIC_INLINED] = {"num-inlined", "Calls replaced by their callee"},
    [STATISTIC_REMOVED] = {"num-removed", "Functions removed because no call to them was left"},
    [STATISTIC_LIMITED] = {"num-limited", "Functions whose calls were left because of the growth limit"},
};

const plait_pass_info inline_pass = {
    .name = "inline",
    .summary = "Inline calls, callees first, and remove the functions that are no longer called",
    .anchor_traits = PLAIT_TRAIT_SYMBOL_TABLE,
    .each_body = true,
    .only_optimizes = true,
    .options = inline_options,
    .option_count = INLINE_OPTION_COUNT,
    .statistics = statistics,
    .statistic_count = COUNT_OF(statistics),
    .initialize = inline_options_check,
    .destroy_shared = inline_options_destroy,
    .run = run,
};
