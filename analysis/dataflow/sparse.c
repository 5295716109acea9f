/* Sparse analyses: a state for each value, carried to block arguments, region results, parameters and back.
 */
#include "analysis/dataflow/solver.h"

/* Values. */

static bool is_local_value(const plait_flow *flow, plait_ref value)
{
    return value - 1 < flow->blocks - flow->nodes - 1;
}

static const void *entity_state(plait_flow *flow, plait_ref value)
{
    plait_solution *self = flow->solution;
    uint32_t place = hash_map_get(&self->entity_places, value);
    if (place || !self->is_solving)
        return place ? self->entity_states.items[place - 1] : self->states;
    void *state = arena_zeroed(self->solver->memory, self->lattice.state_size);
    self->sparse->describe_entity(flow, value, state);
    VECTOR_PUSH(self->solver->memory, &self->entity_states, state);
    *hash_map_at(self->solver->memory, &self->entity_places, value) = self->entity_states.count;
    return state;
}

const void *plait_flow_state(plait_flow *flow, plait_ref value)
{
    plait_solution *self = flow->solution;
    if (is_local_value(flow, value))
        return slot_read(self, flow->nodes + value);
    bool is_described = self->sparse && !self->is_backward && self->sparse->describe_entity;
    return is_described && ref_is_entity(value) ? entity_state(flow, value) : self->states;
}

void plait_flow_raise(plait_flow *flow, plait_ref value, const void *state)
{
    if (is_local_value(flow, value))
        slot_raise(flow->solution, flow->nodes + value, state);
}

/* Carries a value's state to a slot that receives the value, or going backward the reverse. */
static void link_value(plait_flow *flow, plait_ref value, uint32_t slot)
{
    if (is_local_value(flow, value))
        slot_link(flow->solution, flow->nodes + value, slot);
    else if (!flow->solution->is_backward)
        slot_raise(flow->solution, slot, plait_flow_state(flow, value));
}

static void set_to_boundary(plait_flow *flow, plait_ref value)
{
    if (is_local_value(flow, value))
        flow->solution->sparse->set_to_boundary(flow, value);
}

/* Operands from `first` up to `end` that are passed nowhere. */
static void visit_operands(plait_flow *flow, plait_ref op, uint32_t first, uint32_t end,
                           void (*hook)(plait_flow *flow, plait_ref op, uint32_t index))
{
    for (uint32_t i = first; flow->solution->is_backward && i < end; i++) {
        plait_ref operand = op_operand(flow->body, op, i);
        if (hook && is_local_value(flow, operand))
            hook(flow, op, i);
        else
            set_to_boundary(flow, operand);
    }
}

static void set_results_to_boundary(plait_flow *flow, plait_ref op, uint32_t first)
{
    uint32_t count = flow->solution->is_backward ? 0 : op_result_count(flow->body, op);
    for (uint32_t i = first; i < count; i++)
        set_to_boundary(flow, op + i);
}

/* Control flow. */

static void visit_unfed_argument(plait_flow *flow, plait_ref op, plait_ref argument)
{
    const plait_sparse_analysis *analysis = flow->solution->sparse;
    if (analysis->visit_non_control_flow_argument)
        analysis->visit_non_control_flow_argument(flow, op, argument);
    else if (!flow->solution->is_backward)
        set_to_boundary(flow, argument);
}

static void follow(plait_flow *flow, plait_ref op, const successor *next)
{
    const plait_body *body = flow->body;
    /* The transfer function of an op that is not understood answers for its results. */
    if (!next->block && !op_is_control_flow(body, next->owner))
        return;
    if (next->block)
        flow_reach(flow, next->block);
    bool is_entering = !next->owner || next->owner == op;
    for (passed_value walk = {.body = body, .op = op, .next = next}; next_passed_value(&walk);) {
        if (walk.source)
            link_value(flow, walk.source, flow->nodes + walk.target);
        else if (next->block && is_entering)
            visit_unfed_argument(flow, op, walk.target);
        else if (!next->is_understood && !flow->solution->is_backward &&
                 op_is_control_flow(body, next->owner))
            set_to_boundary(flow, walk.target);
    }
}

static void visit_successors(plait_flow *flow, plait_ref op, bool is_understood)
{
    plait_solution *self = flow->solution;
    plait_ref selector =
        is_understood && !self->is_backward && self->sparse->choose ? op_selector(flow->body, op) : 0;
    int64_t value;
    plait_choice choice = selector ? self->sparse->choose(flow, selector, &value) : PLAIT_CHOICE_ANY;
    if (choice == PLAIT_CHOICE_PENDING)
        return;
    flow_list_successors(flow, op, choice == PLAIT_CHOICE_KNOWN ? &value : NULL);
    uint32_t passed = 0;
    for (uint32_t i = 0; i < self->successors.count; i++) {
        follow(flow, op, &self->successors.items[i]);
        passed = MAX(passed, self->successors.items[i].passed);
    }
    if (is_understood)
        visit_operands(flow, op, 0, op_operand_count(flow->body, op) - passed,
                       self->sparse->visit_branch_operand);
}

/* Calls. */

static void visit_external_call(plait_flow *flow, plait_ref call)
{
    const plait_sparse_analysis *analysis = flow->solution->sparse;
    visit_operands(flow, call, 0, 1, analysis->visit_call_operand);
    if (analysis->visit_external_call) {
        analysis->visit_external_call(flow, call);
        return;
    }
    visit_operands(flow, call, 1, op_operand_count(flow->body, call), NULL);
    set_results_to_boundary(flow, call, 0);
}

static void visit_call(plait_flow *flow, plait_ref call, plait_flow *callee)
{
    const plait_body *body = flow->body;
    uint32_t next = 1, count = op_operand_count(body, call);
    flow_reach(callee, body_entry(callee->body));
    FOR_EACH_ARGUMENT(parameter, callee->body, body_entry(callee->body)) {
        if (next < count)
            link_value(flow, op_operand(body, call, next++), callee->nodes + parameter);
        else if (!flow->solution->is_backward)
            set_to_boundary(callee, parameter);
    }
    visit_operands(flow, call, next, count, flow->solution->sparse->visit_call_operand);
    uint32_t returned = MIN(op_result_count(body, call), callee->unit->result_count);
    for (uint32_t i = 0; i < returned; i++)
        slot_link(flow->solution, callee->exits + i, flow->nodes + call + i);
    set_results_to_boundary(flow, call, returned);
}

static void visit_return(plait_flow *flow, plait_ref op)
{
    uint32_t count = op_operand_count(flow->body, op);
    for (uint32_t i = 0; i < count; i++)
        link_value(flow, op_operand(flow->body, op, i), flow->exits + i);
    if (flow->unit->has_unknown_callers)
        visit_operands(flow, op, 0, count, NULL);
}

static void visit(plait_flow *flow, plait_ref op)
{
    const plait_body *body = flow->body;
    plait_meaning meaning = meaning_of(body, op);
    bool is_understood = meaning >= PLAIT_MEANING_BRANCH && op_is_control_flow(body, op);
    plait_flow *callee = meaning == PLAIT_MEANING_CALL ? flow_of_callee(flow, op) : NULL;
    if (callee)
        visit_call(flow, op, callee);
    else if (meaning == PLAIT_MEANING_CALL)
        visit_external_call(flow, op);
    else if (meaning == PLAIT_MEANING_RETURN)
        visit_return(flow, op);
    else if (!is_understood)
        flow->solution->sparse->visit_op(flow, op);
    if (node_at(body, op)->regions || !node_at(body, op)->next)
        visit_successors(flow, op, is_understood);
}

static void enter_from_outside(plait_flow *flow)
{
    FOR_EACH_REGION(region, flow->body, flow->body->first_region) {
        plait_block entry = region_at(flow->body, region)->first_block;
        flow_reach(flow, entry);
        FOR_EACH_ARGUMENT(parameter, flow->body, entry)
            set_to_boundary(flow, parameter);
    }
}

plait_solution *solve_sparse_with_cells(plait_solver *solver, const plait_sparse_analysis *analysis,
                                        void *context, const plait_solution *within, extra_cells cells)
{
    plait_solution begun = {.sparse = analysis,
                            .context = context,
                            .lattice = analysis->lattice,
                            .is_backward = analysis->direction == PLAIT_BACKWARD,
                            .within = within};
    plait_solution *self = solution_create(solver, begun, cells.count);
    for (uint32_t i = 0; cells.seed && i < solver->unit_count; i++)
        cells.seed(&self->flows[i]);
    for (uint32_t i = 0; !self->is_backward && i < solver->unit_count; i++)
        if (solver->units[i].has_unknown_callers)
            enter_from_outside(&self->flows[i]);
    solution_run(self, visit);
    return self;
}

const plait_solution *plait_solve_sparse(plait_solver *solver, const plait_sparse_analysis *analysis,
                                         void *context, const plait_solution *within)
{
    /* The solution outlives the caller's description of the analysis. */
    return solve_sparse_with_cells(solver, arena_copy(solver->memory, analysis, sizeof *analysis), context,
                                   within, (extra_cells){0});
}
