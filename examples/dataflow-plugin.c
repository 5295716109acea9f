/* A plugin with an analysis on the data-flow solver. It remarks on each branch that depends on something
 * loaded from memory, through any number of calls, in SPIR-V and MLIR alike.
 *
 *     plait-opt --load-pass-plugin=example-dataflow-plugin.so --find-data-branches in.mlir
 */
#include "plait/dataflow.h"
#include "plait/ir.h"
#include "plait/plait.h"

static const bool yes = true;

static bool is_loaded(plait_flow *flow, plait_ref value)
{
    return *(const bool *)plait_flow_state(flow, value);
}

static void visit_op(plait_flow *flow, plait_ref op)
{
    const plait_body *body = plait_flow_body(flow);
    bool loaded = plait_describe(body, op)->meaning == PLAIT_MEANING_LOAD;
    for (uint32_t i = 0; i < plait_operand_count(body, op); i++)
        loaded |= is_loaded(flow, plait_operand(body, op, i));
    for (uint32_t i = 0; loaded && i < plait_result_count(body, op); i++)
        plait_flow_raise(flow, op + i, &yes);
}

/* Values that come from outside count as not loaded. */
static void set_to_boundary(plait_flow *flow, plait_ref value)
{
    (void)flow;
    (void)value;
}

static const plait_sparse_analysis loaded_values = {
    .direction = PLAIT_FORWARD,
    .lattice = {.state_size = sizeof(bool)},
    .visit_op = visit_op,
    .set_to_boundary = set_to_boundary,
};

static void report_branches(plait_pass_state *state, plait_flow *flow)
{
    const plait_body *body = plait_flow_body(flow);
    for (plait_ref op = 0; (op = plait_next_op(body, op));) {
        plait_meaning meaning = plait_describe(body, op)->meaning;
        if ((meaning == PLAIT_MEANING_COND_BRANCH || meaning == PLAIT_MEANING_IF) &&
            is_loaded(flow, plait_operand(body, op, 0)))
            plait_report(state, PLAIT_REMARK, plait_body_op(body),
                         "a branch in this function depends on memory");
    }
}

static plait_pass_result run(plait_pass_state *state)
{
    const plait_body *module = plait_pass_anchor(state);
    plait_solver *solver = plait_solver_for_pass(state);
    const plait_solution *solution =
        plait_solve_sparse(solver, &loaded_values, NULL, plait_solve_constants(solver));
    for (plait_ref op = 0; (op = plait_next_op(module, op));) {
        plait_flow *flow = plait_solution_flow(solution, plait_op_body(module, op));
        if (flow)
            report_branches(state, flow);
    }
    return PLAIT_UNCHANGED;
}

static const plait_pass_info pass = {
    .name = "find-data-branches",
    .summary = "Remark on branches that depend on memory",
    .anchor_traits = PLAIT_TRAIT_SYMBOL_TABLE,
    .run = run,
};

bool plait_plugin_register(plait_context *context)
{
    return plait_register_pass(context, &pass);
}
