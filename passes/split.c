#include "passes/split.h"

#include "passes/values.h"

void build_branch(plait_rewriter *rewriter, plait_ref like, plait_ref edge)
{
    build_op(rewriter, like, PLAIT_MEANING_BRANCH, 0, &edge, 1);
}

plait_ref append_branch(plait_rewriter *rewriter, plait_ref like, plait_block target)
{
    plait_ref edge = rewriter_create_edge(rewriter, target);
    build_branch(rewriter, like, edge);
    return edge;
}

static plait_block move_to_new_block(plait_rewriter *rewriter, plait_ref first)
{
    plait_block block = node_block(rewriter->body, first);
    plait_block rest = rewriter_create_block(rewriter, block);
    rewriter_insert_at_end(rewriter, rest);
    rewriter_move_rest(rewriter, first);
    rewriter_insert_at_end(rewriter, block);
    rewriter->location = node_at(rewriter->body, first)->location;
    append_branch(rewriter, first, rest);
    return rest;
}

plait_block split_block(plait_rewriter *rewriter, plait_ref first)
{
    plait_block block = node_block(rewriter->body, first);
    plait_block rest = move_to_new_block(rewriter, first);
    rewriter_move_structure(rewriter, block, rest);
    return rest;
}

/* Whether the block chooses between two ways that both stay in the loop's body. */
static bool forks_inside(const plait_body *body, plait_block block, const ir_block *header)
{
    plait_ref branch = block_terminator(body, block);
    if (meaning_of(body, branch) != PLAIT_MEANING_COND_BRANCH)
        return false;
    plait_block targets[] = {edge_target(body, op_operand(body, branch, 1)),
                             edge_target(body, op_operand(body, branch, 2))};
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        if (targets[i] == header->merge || targets[i] == header->continue_target)
            return false;
    return targets[0] != targets[1];
}

void empty_loop_header(plait_rewriter *rewriter, plait_block header)
{
    plait_body *body = rewriter->body;
    ir_block old = *block_at(body, header);
    plait_block inside = move_to_new_block(rewriter, old.first_op);
    if (old.continue_target == header) {
        rewriter_set_structure(rewriter, header, old.merge, move_to_new_block(rewriter, old.last_op));
    } else if (forks_inside(body, inside, &old) && body->module->format->is_structured(body->module)) {
        plait_block never = rewriter_create_block(rewriter, inside);
        rewriter_insert_at_end(rewriter, never);
        build_op(rewriter, old.last_op, PLAIT_MEANING_UNREACHABLE, 0, NULL, 0);
        rewriter_set_structure(rewriter, inside, never, 0);
    }
}

plait_block gather_edges(plait_rewriter *rewriter, plait_block target, const plait_ref *edges, uint32_t count)
{
    plait_body *body = rewriter->body;
    plait_block gate = rewriter_create_block(rewriter, block_at(body, target)->previous);
    plait_ref like = block_terminator(body, count ? edge_source(body, edges[0]) : target);
    rewriter_insert_before(rewriter, like);
    rewriter_insert_at_end(rewriter, gate);
    plait_ref onward = append_branch(rewriter, like, target);
    body_reserve_incoming(body, gate, count);
    uint32_t argument_count = block_argument_count(body, target);
    plait_ref *passed = memory_allocate(sizeof *passed * (argument_count + 1));
    FOR_EACH_ARGUMENT(argument, body, target) {
        plait_ref copy = rewriter_add_argument(rewriter, gate, value_type(body, argument));
        node_at(body, copy)->flags = node_at(body, argument)->flags;
        rewriter_set_attributes(rewriter, copy, node_at(body, argument)->attributes);
        rewriter_set_edge_value(rewriter, onward, argument, copy);
    }
    for (uint32_t i = 0; i < count; i++) {
        plait_ref *value = passed;
        FOR_EACH_ARGUMENT(argument, body, target)
            *value++ = edge_value(body, edges[i], argument);
        rewriter_redirect_edge(rewriter, edges[i], gate);
        value = passed;
        FOR_EACH_ARGUMENT(argument, body, gate)
            rewriter_set_edge_value(rewriter, edges[i], argument, *value++);
    }
    free(passed);
    return gate;
}
