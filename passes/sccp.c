/* Replaces every value that sparse conditional constant propagation finds constant. Branches that become
 * constant are left for simplify-cfg. */
#include "analysis/dataflow/solver.h"
#include "passes/passes.h"
#include "passes/value_table.h"
#include "passes/values.h"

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
    } else if (node_is_op(body, node) && !node_at(body, node)->regions && op_is_removable(body, node) &&
               !op_is_used(body, node)) {
        rewriter_erase(rewriter, node);
    }
}

/* Leaves one op for each constant, at the start of the outermost region that may hold it. */
static void pool_constant_ops(plait_rewriter *rewriter, const dominance *tree, arena *scratch)
{
    plait_body *body = rewriter->body;
    u32_vector constants = {0};
    for (plait_ref op = 0; (op = dominance_next_op(tree, body, op));)
        if (meaning_of(body, op) == PLAIT_MEANING_CONSTANT)
            VECTOR_PUSH(scratch, &constants, op);
    value_table table = value_table_create(body, tree, scratch);
    plait_ref *last_pooled = ARENA_ZEROED(scratch, plait_ref, body->region_size.count);
    for (uint32_t i = 0; i < constants.count; i++) {
        plait_ref op = constants.items[i];
        plait_region scope = value_table_scope(&table, block_at(body, node_block(body, op))->region);
        if (last_pooled[scope])
            rewriter_insert_after(rewriter, last_pooled[scope]);
        else
            rewriter_insert_at_start(rewriter, region_at(body, scope)->first_block);
        if (rewriter->before != op)
            rewriter_move(rewriter, op);
        plait_ref equal = value_table_visit(&table, op);
        if (equal)
            replace_with_equal(rewriter, op, equal);
        else
            last_pooled[scope] = op;
    }
}

static plait_pass_result run(plait_pass_state *state)
{
    plait_body *body = plait_pass_anchor(state);
    if (!body_entry(body))
        return PLAIT_UNCHANGED;
    plait_rewriter *rewriter = plait_pass_rewriter(state);
    const dominance *tree = plait_get_analysis(state, &dominance_analysis);
    plait_solver solver = solver_for_body(body, tree, pass_scratch(state));
    plait_flow *flow = plait_solve_constants(&solver)->flows;
    uint32_t limit = body_node_limit(body), replaced = 0;
    for (plait_ref node = 1; node < limit; node++)
        replaced += replace_by_constant(rewriter, flow, node);
    for (plait_ref node = 1; node < limit; node++)
        erase_if_folded(rewriter, flow, node);
    if (!body->module->format->constants_are_operands)
        pool_constant_ops(rewriter, tree, pass_scratch(state));
    plait_count(state, 0, replaced);
    plait_preserve(state, &dominance_analysis);
    return pass_outcome(state);
}

static const plait_statistic_info statistics[] = {{"constant-values", "Values replaced by constants"}};

const plait_pass_info sccp_pass = {
    .name = "sccp",
    .summary = "Propagate constants through the branches and regions that can run",
    .each_body = true,
    .only_optimizes = true,
    .statistics = statistics,
    .statistic_count = COUNT_OF(statistics),
    .run = run,
};
