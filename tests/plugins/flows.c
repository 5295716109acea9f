/* Analyses of every kind on the data-flow solver. States are sets of letters, and each op that has a `show`
 * attribute is tagged with its own. */
#include "plait/dataflow.h"
#include "plugin_support.h"

static uint32_t letter(int name)
{
    return UINT32_C(1) << (name - 'a');
}

static uint32_t letters_of(const plait_body *body, plait_ref op, const char *attribute)
{
    const plait_module *module = plait_body_module(body);
    plait_ref found = plait_find_attribute(module, plait_op_attributes(body, op), attribute);
    return found ? letter(plait_string_value(module, found).bytes[0]) : 0;
}

static void add(plait_flow *flow, plait_ref value, uint32_t letters)
{
    plait_flow_raise(flow, value, &letters);
}

static uint32_t state_of(plait_flow *flow, plait_ref value)
{
    return *(const uint32_t *)plait_flow_state(flow, value);
}

/* Sparse: a letter for each hook, and an op's `mark`, pass along operands and results. */

static void visit_forward(plait_flow *flow, plait_ref op)
{
    const plait_body *body = plait_flow_body(flow);
    add(flow, op, letters_of(body, op, "mark"));
    for (uint32_t i = 0; i < plait_operand_count(body, op); i++)
        add(flow, op, state_of(flow, plait_operand(body, op, i)));
}

static void visit_backward(plait_flow *flow, plait_ref op)
{
    const plait_body *body = plait_flow_body(flow);
    for (uint32_t i = 0; i < plait_operand_count(body, op); i++)
        add(flow, plait_operand(body, op, i), state_of(flow, op) | letters_of(body, op, "mark"));
}

static void set_to_boundary(plait_flow *flow, plait_ref value)
{
    add(flow, value, letter('o'));
}

static void visit_external_call(plait_flow *flow, plait_ref call)
{
    add(flow, *(const bool *)plait_flow_context(flow) ? plait_operand(plait_flow_body(flow), call, 1) : call,
        letter('e'));
}

static void visit_argument(plait_flow *flow, plait_ref op, plait_ref argument)
{
    bool is_backward = *(const bool *)plait_flow_context(flow);
    plait_ref target = is_backward ? plait_operand(plait_flow_body(flow), op, 0) : argument;
    add(flow, target, letter('n') | state_of(flow, argument));
}

static void visit_branch_operand(plait_flow *flow, plait_ref op, uint32_t index)
{
    add(flow, plait_operand(plait_flow_body(flow), op, index), letter('b'));
}

static void visit_call_operand(plait_flow *flow, plait_ref call, uint32_t index)
{
    add(flow, plait_operand(plait_flow_body(flow), call, index), letter('c'));
}

/* Dense: the marks that may have been passed, less those that an op's `clear` names. */

static void transfer(plait_flow *flow, plait_ref op, void *state)
{
    uint32_t *letters = state;
    *letters = (*letters & ~letters_of(plait_flow_body(flow), op, "clear")) |
               letters_of(plait_flow_body(flow), op, "mark");
}

static void transfer_external_call(plait_flow *flow, plait_ref call, void *state)
{
    (void)flow;
    (void)call;
    *(uint32_t *)state |= letter('e');
}

static void set_dense_boundary(plait_flow *flow, void *state)
{
    (void)flow;
    *(uint32_t *)state = letter('o');
}

static const plait_solution *solve(plait_solver *solver, bool is_dense, bool *is_backward, bool prunes)
{
    plait_direction direction = *is_backward ? PLAIT_BACKWARD : PLAIT_FORWARD;
    const plait_solution *within = prunes ? plait_solve_constants(solver) : NULL;
    plait_dense_analysis dense = {
        direction, {sizeof(uint32_t), NULL}, transfer, set_dense_boundary, transfer_external_call};
    plait_sparse_analysis sparse = {
        .direction = direction,
        .lattice = {.state_size = sizeof(uint32_t)},
        .visit_op = *is_backward ? visit_backward : visit_forward,
        .set_to_boundary = set_to_boundary,
        .visit_external_call = visit_external_call,
        .visit_non_control_flow_argument = visit_argument,
        .visit_branch_operand = visit_branch_operand,
        .visit_call_operand = visit_call_operand,
    };
    return is_dense ? plait_solve_dense(solver, &dense, is_backward, within)
                    : plait_solve_sparse(solver, &sparse, is_backward, within);
}

static const void *compute_passed_marks(plait_analysis_state *state)
{
    bool *is_backward = plait_analysis_allocate(state, sizeof *is_backward);
    return solve(plait_solver_for_analysis(state), true, is_backward, false);
}

static const plait_analysis_info passed_marks = {.name = "passed-marks", .compute = compute_passed_marks};

static void show(plait_pass_state *state, plait_body *body, plait_flow *flow, bool is_dense)
{
    const void *(*state_at)(plait_flow *, plait_ref) =
        plait_option_boolean(state, 3) ? plait_flow_after : plait_flow_before;
    for (plait_ref op = 0; (op = plait_next_op(body, op));) {
        if (!plait_find_attribute(plait_body_module(body), plait_op_attributes(body, op), "show"))
            continue;
        uint32_t letters = is_dense ? *(const uint32_t *)state_at(flow, op) : state_of(flow, op);
        char text[27] = {0}, *end = text;
        for (int name = 'a'; name <= 'z'; name++)
            if (letters & letter(name))
                *end++ = (char)name;
        tag(plait_edit(state, body), body, op, "show", text);
    }
}

static plait_pass_result run(plait_pass_state *state)
{
    plait_body *anchor = plait_pass_anchor(state);
    bool is_dense = plait_option_boolean(state, 0), is_backward = plait_option_boolean(state, 1);
    const plait_solution *solution =
        plait_option_boolean(state, 4)
            ? plait_get_analysis(state, &passed_marks)
            : solve(plait_solver_for_pass(state), is_dense, &is_backward, plait_option_boolean(state, 2));
    if (plait_solution_flow(solution, anchor))
        show(state, anchor, plait_solution_flow(solution, anchor), is_dense);
    for (plait_ref op = 0; (op = plait_next_op(anchor, op));) {
        plait_body *function = plait_op_body(anchor, op);
        if (plait_solution_flow(solution, function))
            show(state, function, plait_solution_flow(solution, function), is_dense);
    }
    return PLAIT_CHANGED;
}

static const plait_option_info options[] = {
    {"dense", PLAIT_OPTION_BOOLEAN, "false", "A state at each point"},
    {"backward", PLAIT_OPTION_BOOLEAN, "false", "Against the flow"},
    {"prune", PLAIT_OPTION_BOOLEAN, "false", "Only where constants let control go"},
    {"after", PLAIT_OPTION_BOOLEAN, "false", "Dense: the state after each op"},
    {"cached", PLAIT_OPTION_BOOLEAN, "false", "Dense and forward: solve in an analysis"},
};

static const plait_pass_info pass = {.name = "show-flow", OPTIONS(options), .run = run};

bool plait_plugin_register(plait_context *context)
{
    return plait_register_pass(context, &pass);
}
