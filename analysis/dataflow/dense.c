/* Dense analyses: a state at the start of each block and after each op. */
#include "analysis/dataflow/solver.h"

static uint32_t slot_before(const plait_flow *flow, plait_ref op)
{
    const ir_node *node = node_at(flow->body, op);
    return node->previous ? flow->nodes + node->previous : flow->blocks + node->parent;
}

const void *plait_flow_before(plait_flow *flow, plait_ref op)
{
    return slot_read(flow->solution, slot_before(flow, op));
}

const void *plait_flow_after(plait_flow *flow, plait_ref op)
{
    return slot_read(flow->solution, flow->nodes + op);
}

static void link_through(plait_flow *flow, plait_ref op, uint32_t later)
{
    plait_solution *self = flow->solution;
    const plait_dense_analysis *analysis = self->dense;
    uint32_t earlier = slot_before(flow, op);
    copy_bytes(self->spare_state, slot_read(self, self->is_backward ? later : earlier),
               self->lattice.state_size);
    bool is_call = meaning_of(flow->body, op) == PLAIT_MEANING_CALL && analysis->transfer_external_call;
    (is_call ? analysis->transfer_external_call : analysis->transfer)(flow, op, self->spare_state);
    slot_raise(self, self->is_backward ? earlier : later, self->spare_state);
}

static void visit(plait_flow *flow, plait_ref op)
{
    plait_solution *self = flow->solution;
    const plait_body *body = flow->body;
    plait_meaning meaning = meaning_of(body, op);
    uint32_t after = flow->nodes + op;
    plait_flow *callee = meaning == PLAIT_MEANING_CALL ? flow_of_callee(flow, op) : NULL;
    if (callee) {
        flow_reach(callee, body_entry(callee->body));
        slot_link(self, slot_before(flow, op), callee->blocks + body_entry(callee->body));
        slot_link(self, callee->exits, after);
    } else if (!op_first_region(body, op)) {
        link_through(flow, op, after);
    }
    flow_list_successors(flow, op, NULL);
    for (uint32_t i = 0; i < self->successors.count; i++) {
        const successor *next = &self->successors.items[i];
        uint32_t slot = next->block ? flow->blocks + next->block : flow->nodes + next->owner;
        if (next->block)
            flow_reach(flow, next->block);
        if (next->owner == op)
            link_through(flow, op, slot);
        else
            slot_link(self, after, slot);
    }
    bool ends_body =
        !node_at(body, op)->next && !self->successors.count && !block_parent_op(body, node_block(body, op));
    if (meaning == PLAIT_MEANING_RETURN || (ends_body && (!meaning || meaning == PLAIT_MEANING_ABORT)))
        slot_link(self, after, flow->exits);
}

static void connect_to_outside(plait_flow *flow)
{
    plait_solution *self = flow->solution;
    memset(self->spare_state, 0, self->lattice.state_size);
    if (self->dense->set_to_boundary)
        self->dense->set_to_boundary(flow, self->spare_state);
    if (self->is_backward) {
        slot_raise(self, flow->exits, self->spare_state);
        return;
    }
    FOR_EACH_REGION(region, flow->body, flow->body->first_region) {
        plait_block entry = region_at(flow->body, region)->first_block;
        flow_reach(flow, entry);
        slot_raise(self, flow->blocks + entry, self->spare_state);
    }
}

const plait_solution *plait_solve_dense(plait_solver *solver, const plait_dense_analysis *analysis,
                                        void *context, const plait_solution *within)
{
    plait_solution begun = {.dense = arena_copy(solver->memory, analysis, sizeof *analysis),
                            .context = context,
                            .lattice = analysis->lattice,
                            .is_backward = analysis->direction == PLAIT_BACKWARD,
                            .within = within};
    plait_solution *self = solution_create(solver, begun, 0);
    for (uint32_t i = 0; i < solver->unit_count; i++)
        if (solver->units[i].has_unknown_callers)
            connect_to_outside(&self->flows[i]);
    solution_run(self, visit);
    return self;
}
