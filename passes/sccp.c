/* Replaces every value that sparse conditional constant propagation finds constant. Branches that become
 * constant are left for simplify-cfg. */
#include "analysis/dataflow/solver.h"
#include "passes/passes.h"
#include "passes/value_table.h"
#include "passes/values.h"

enum {
    OPTION_ACROSS_CALLS
};

enum {
    STATISTIC_REPLACED
};

static bool replace_by_constant(plait_rewriter *rewriter, plait_flow *flow, plait_ref value)
{
    plait_body *body = rewriter->body;
    plait_ref constant = plait_flow_constant(flow, value);
    if (!constant || meaning_of(body, value) == PLAIT_MEANING_CONSTANT || !value_first_use(body, value))
        return false;
    plait_ref definition = value_definition(body, value);
    if (node_is_argument(body, value)) {
        rewriter_insert_at_start(rewriter, node_block(body, value));
        rewriter->location = node_at(body, value)->location;
    } else {
        rewriter_insert_before(rewriter, definition);
    }
    plait_ref replacement = make_constant(rewriter, definition, constant);
    if (replacement)
        rewriter_replace_uses(rewriter, value, replacement);
    return replacement != 0;
}

static void erase_if_folded(plait_rewriter *rewriter, plait_flow *flow, plait_ref node)
{
    plait_body *body = rewriter->body;
    if (!plait_flow_constant(flow, node) || meaning_of(body, node) == PLAIT_MEANING_CONSTANT)
        return;
    if (node_is_argument(body, node)) {
        if (!value_is_used(body, node) && block_has_known_edges(body, node_block(body, node)))
            rewriter_erase_argument(rewriter, node);
    } else if (node_is_op(body, node) && op_is_dead(body, node)) {
        rewriter_erase(rewriter, node);
    }
}

static void pool_constant_ops(plait_rewriter *rewriter, const dominance *tree, arena *scratch)
{
    plait_body *body = rewriter->body;
    if (body->module->format->constants_are_operands)
        return;
    u32_vector constants = {0};
    for (plait_ref op = 0; (op = dominance_next_op(tree, body, op));)
        if (meaning_of(body, op) == PLAIT_MEANING_CONSTANT)
            VECTOR_PUSH(scratch, &constants, op);
    value_table table = value_table_create(body, tree, scratch);
    for (uint32_t i = 0; i < constants.count; i++)
        value_table_pool(&table, rewriter, constants.items[i]);
}

/* Returns how many values were replaced. */
static uint32_t apply(plait_rewriter *rewriter, plait_flow *flow)
{
    uint32_t limit = body_node_limit(rewriter->body), replaced = 0;
    for (plait_ref node = 1; node < limit; node++)
        replaced += replace_by_constant(rewriter, flow, node);
    for (plait_ref node = 1; node < limit; node++)
        erase_if_folded(rewriter, flow, node);
    return replaced;
}

/* Across calls. */

static bool has_constant_operand(const plait_body *body, plait_ref op)
{
    for (uint32_t i = 0; i < op_operand_count(body, op); i++)
        if (constant_of(body, op_operand(body, op, i)))
            return true;
    return false;
}

/* Each function has had its turn, so a constant that crosses a call stands at that call or at a return. */
static bool constants_cross_calls(const call_graph *graph)
{
    for (uint32_t i = 0; i < graph->function_count; i++) {
        const plait_body *body = graph->functions[i].body;
        uint32_t first = graph->callers.first[i], end = graph->callers.first[i + 1];
        if (first == end || !body_entry(body))
            continue;
        const call_site *call = &graph->calls[graph->callers.items[first]];
        if (!function_has_unknown_callers(&graph->functions[i]) &&
            has_constant_operand(graph->functions[call->caller].body, call->op))
            return true;
        for (plait_block block = 1; block < body_block_limit(body); block++) {
            plait_ref last = block_at(body, block)->region ? block_terminator(body, block) : 0;
            if (meaning_of(body, last) == PLAIT_MEANING_RETURN && has_constant_operand(body, last))
                return true;
        }
    }
    return false;
}

typedef struct {
    plait_pass_state *state;
    const call_graph *graph;
    const plait_solution *solution;
    _Atomic uint64_t replaced; /* publishes nothing: it is read after the join */
} table_rewrite;

static uint64_t weigh_function(void *context, size_t index)
{
    const table_rewrite *self = context;
    return body_weight(self->graph->functions[index].body) / 4;
}

static void apply_to_functions(worker *thread, void *context, size_t begin, size_t end)
{
    table_rewrite *self = context;
    arena *scratch = worker_scratch(thread);
    for (size_t i = begin; i < end; i++) {
        plait_rewriter rewriter = rewriter_for(self->graph->functions[i].body);
        uint32_t replaced = apply(&rewriter, &self->solution->flows[i]);
        if (!rewriter.changed) {
            body_trim(rewriter.body);
            continue;
        }
        arena_mark mark = arena_save(scratch);
        dominance tree = dominance_compute(rewriter.body, scratch, scratch);
        pool_constant_ops(&rewriter, &tree, scratch);
        arena_restore(scratch, mark);
        atomic_fetch_add_explicit(&self->replaced, replaced, memory_order_relaxed);
        pass_changed_nested(self->state, rewriter.body);
    }
}

static bool propagate_across_calls(plait_pass_state *state)
{
    table_rewrite self = {.state = state, .graph = plait_get_analysis(state, &call_graph_analysis)};
    if (!constants_cross_calls(self.graph))
        return false;
    self.solution = plait_solve_constants(plait_solver_for_pass(state));
    parallel_for(pass_worker(state),
                 &(parallel_range){self.graph->function_count, weigh_function, apply_to_functions, &self});
    uint64_t replaced = atomic_load_explicit(&self.replaced, memory_order_relaxed);
    plait_count(state, STATISTIC_REPLACED, replaced);
    return replaced != 0;
}

static plait_pass_result run(plait_pass_state *state)
{
    plait_body *body = plait_pass_anchor(state);
    if (!body_entry(body))
        return PLAIT_UNCHANGED;
    bool is_table = body_description(body)->traits & PLAIT_TRAIT_SYMBOL_TABLE;
    bool changed_functions =
        is_table && plait_option_boolean(state, OPTION_ACROSS_CALLS) && propagate_across_calls(state);
    plait_rewriter *rewriter = plait_pass_rewriter(state);
    const dominance *tree = plait_get_analysis(state, &dominance_analysis);
    plait_solver solver = solver_for_body(body, tree, pass_scratch(state));
    plait_count(state, STATISTIC_REPLACED, apply(rewriter, plait_solve_constants(&solver)->flows));
    pool_constant_ops(rewriter, tree, pass_scratch(state));
    plait_preserve(state, &dominance_analysis);
    return changed_functions ? PLAIT_CHANGED : pass_outcome(state);
}

static const plait_option_info options[] = {
    [OPTION_ACROSS_CALLS] = {"across-calls", PLAIT_OPTION_BOOLEAN, "true",
                             "On a module, also follow arguments and results"},
};

static const plait_statistic_info statistics[] = {
    [STATISTIC_REPLACED] = {"constant-values", "Values replaced by constants"},
};

const plait_pass_info sccp_pass = {
    .name = "sccp",
    .summary = "Propagate constants through the branches and regions that can run",
    .each_body = true,
    .only_optimizes = true,
    .options = options,
    .option_count = COUNT_OF(options),
    .statistics = statistics,
    .statistic_count = COUNT_OF(statistics),
    .run = run,
};
