/* Sparse conditional constant propagation (Wegman and Zadeck, 1991), as an analysis on the data-flow solver.
 */
#include "analysis/dataflow/solver.h"
#include "ir/meaning.h"
#include "passes/fold/fold.h"

/* A state is one of these, or a constant entity, which lies between the last two. */
enum {
    PENDING,
    UNDEFINED,
    VARYING
};

enum {
    MOST_OPERANDS = 32
};

static bool join(void *into, const void *from)
{
    plait_ref *known = into, before = *known, added = *(const plait_ref *)from;
    if (before == PENDING || (before == UNDEFINED && added != PENDING))
        *known = added;
    else if (added != before && added > UNDEFINED)
        *known = VARYING;
    return *known != before;
}

static plait_ref state_of_entity(const plait_module *module, plait_ref constant)
{
    entity_kind kind = entity_kind_of(module, constant);
    return kind == CONSTANT_UNDEF ? UNDEFINED : entity_kind_is_constant(kind) ? constant : VARYING;
}

static plait_ref state_of(plait_flow *flow, plait_ref value)
{
    return ref_is_local(value) ? *(const plait_ref *)plait_flow_state(flow, value)
                               : state_of_entity(flow->body->module, value);
}

static void describe_entity(plait_flow *flow, plait_ref constant, void *state)
{
    *(plait_ref *)state = state_of_entity(flow->body->module, constant);
}

static void raise_to(plait_flow *flow, plait_ref value, plait_ref state)
{
    plait_flow_raise(flow, value, &state);
}

static void set_varying(plait_flow *flow, plait_ref value)
{
    raise_to(flow, value, VARYING);
}

static plait_choice choose(plait_flow *flow, plait_ref selector, int64_t *value)
{
    plait_ref state = state_of(flow, selector);
    if (state == PENDING)
        return PLAIT_CHOICE_PENDING;
    return ref_is_entity(state) && value_integer(flow->body, state, value) ? PLAIT_CHOICE_KNOWN
                                                                           : PLAIT_CHOICE_ANY;
}

static plait_ref fold_states(plait_flow *flow, plait_ref op)
{
    const plait_body *body = flow->body;
    plait_ref operands[MOST_OPERANDS];
    bool has_constant = false;
    for (uint32_t i = 0; i < op_operand_count(body, op); i++) {
        operands[i] = op_operand(body, op, i);
        if (ref_is_literal(body->module, operands[i]))
            continue;
        plait_ref state = state_of(flow, operands[i]);
        if (state == PENDING)
            return PENDING;
        operands[i] = ref_is_entity(state) ? state : 0;
        has_constant |= operands[i] != 0;
    }
    plait_ref folded = has_constant ? fold_op(body, op, operands) : 0;
    return folded ? state_of_entity(body->module, folded) : VARYING;
}

static plait_ref fold_select(plait_flow *flow, plait_ref op)
{
    int64_t condition;
    if (choose(flow, op_operand(flow->body, op, 0), &condition) != PLAIT_CHOICE_KNOWN)
        return fold_states(flow, op);
    return state_of(flow, op_operand(flow->body, op, condition ? 1 : 2));
}

static void visit_op(plait_flow *flow, plait_ref op)
{
    const plait_body *body = flow->body;
    plait_meaning meaning = meaning_of(body, op);
    if (meaning == PLAIT_MEANING_CONSTANT || meaning == PLAIT_MEANING_UNDEF) {
        raise_to(flow, op,
                 meaning == PLAIT_MEANING_UNDEF ? UNDEFINED : state_of(flow, op_operand(body, op, 0)));
        return;
    }
    bool can_fold = meaning_can_fold(meaning) && op_operand_count(body, op) <= MOST_OPERANDS &&
                    !(node_at(body, op)->flags & NODE_MORE_RESULTS);
    plait_ref state =
        !can_fold ? VARYING : (meaning == PLAIT_MEANING_SELECT ? fold_select : fold_states)(flow, op);
    /* In a graph an op may wait on itself for ever. */
    if (state == PENDING && block_is_graph(body, node_at(body, op)->parent))
        state = VARYING;
    for (uint32_t i = op_result_count(body, op); i-- > 0;)
        raise_to(flow, op + i, state);
}

static const plait_sparse_analysis constant_propagation = {
    .direction = PLAIT_FORWARD,
    .lattice = {sizeof(plait_ref), join},
    .visit_op = visit_op,
    .set_to_boundary = set_varying,
    .describe_entity = describe_entity,
    .choose = choose,
};

const plait_solution *plait_solve_constants(plait_solver *solver)
{
    return solve_sparse_with_cells(solver, &constant_propagation, NULL, NULL, (extra_cells){0});
}

plait_ref plait_flow_constant(plait_flow *flow, plait_ref value)
{
    plait_ref state = flow->solution->sparse == &constant_propagation ? state_of(flow, value) : VARYING;
    return ref_is_entity(state) && entity_at(flow->body->module, state)->type == value_type(flow->body, value)
               ? state
               : 0;
}
