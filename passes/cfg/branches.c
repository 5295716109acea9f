/* Decides branches, and removes the constructs that then have only one way through them. */
#include "ir/query.h"
#include "passes/cfg.h"
#include "passes/split.h"
#include "passes/values.h"

plait_ref cfg_edge_for(const plait_body *body, plait_ref terminator, plait_ref constant)
{
    uint64_t bits;
    uint32_t width = type_integer_width(body->module, value_type(body, constant));
    if (!width || !constant_lane(body->module, constant, 0, &bits))
        return 0;
    if (meaning_of(body, terminator) == PLAIT_MEANING_COND_BRANCH)
        return op_operand(body, terminator, bits ? 1 : 2);
    for (uint32_t i = 2; i + 1 < op_operand_count(body, terminator); i += 2)
        if (((uint64_t)literal_value(body->module, op_operand(body, terminator, i)) & low_bits(width)) ==
            bits)
            return op_operand(body, terminator, i + 1);
    return op_operand(body, terminator, 1);
}

static bool edges_are_alike(const plait_body *body, plait_ref a, plait_ref b)
{
    if (edge_target(body, a) != edge_target(body, b))
        return false;
    FOR_EACH_ARGUMENT(argument, body, edge_target(body, a))
        if (edge_value(body, a, argument) != edge_value(body, b, argument))
            return false;
    return true;
}

plait_ref cfg_decided_edge(const plait_body *body, plait_ref terminator)
{
    plait_meaning meaning = meaning_of(body, terminator);
    if (meaning != PLAIT_MEANING_COND_BRANCH && meaning != PLAIT_MEANING_SWITCH)
        return 0;
    plait_ref chosen = cfg_edge_for(body, terminator, constant_of(body, op_operand(body, terminator, 0)));
    if (chosen)
        return chosen;
    plait_ref first = op_operand(body, terminator, 1);
    for (uint32_t i = 2; i < op_operand_count(body, terminator); i++)
        if (ref_is_edge(op_operand(body, terminator, i)) &&
            !edges_are_alike(body, first, op_operand(body, terminator, i)))
            return 0;
    return first;
}

void cfg_set_branch(plait_rewriter *rewriter, plait_block block, plait_ref like, plait_ref edge)
{
    plait_body *body = rewriter->body;
    plait_ref old = block_terminator(body, block);
    rewriter_insert_at_end(rewriter, block);
    rewriter->location = node_at(body, old)->location;
    build_branch(rewriter, like, edge);
    if (old)
        rewriter_erase(rewriter, old);
}

/* The path through a construct that has only one, nested constructs passed over. */
typedef struct {
    uint32_t exits;         /* edges from it to the merge block */
    plait_block first_exit; /* the first block that has such an edge and another */
} spine;

static spine follow_spine(const plait_body *body, plait_block header)
{
    spine found = {0};
    plait_block merge = block_at(body, header)->merge, block = header;
    for (uint32_t steps = body_block_limit(body); block && steps; steps--) {
        if (block != header && block_is_header(body, block)) {
            block = block_at(body, block)->merge;
            continue;
        }
        plait_block next = 0;
        uint32_t cursor = 0;
        for (plait_ref edge; (edge = block_next_edge(body, block, &cursor));) {
            plait_block target = edge_target(body, edge);
            found.exits += target == merge;
            if (target == merge && !found.first_exit &&
                meaning_of(body, edge_at(body, edge)->op) == PLAIT_MEANING_COND_BRANCH)
                found.first_exit = block;
            if (!block_is_exit(body, target))
                next = target;
        }
        block = next == header ? 0 : next;
    }
    return found;
}

/* A conditional exit needs the merge block still, so it becomes the header. */
static void move_header(plait_rewriter *rewriter, plait_block header, plait_block first_exit)
{
    plait_block merge = block_at(rewriter->body, header)->merge;
    rewriter_set_structure(rewriter, header, 0, 0);
    if (first_exit)
        rewriter_set_structure(rewriter, first_exit, merge, 0);
}

static bool has_conditional_exit(const plait_body *body, plait_block header)
{
    plait_block merge = block_at(body, header)->merge;
    for (uint32_t i = 0; i < block_incoming_count(body, merge); i++)
        if (meaning_of(body, edge_at(body, block_incoming(body, merge, i))->op) == PLAIT_MEANING_COND_BRANCH)
            return true;
    return false;
}

bool cfg_dissolve_construct(plait_rewriter *rewriter, plait_block header)
{
    plait_body *body = rewriter->body;
    plait_ref terminator = block_terminator(body, header);
    plait_block merge = block_at(body, header)->merge,
                continue_target = block_at(body, header)->continue_target;
    bool is_switch = meaning_of(body, terminator) == PLAIT_MEANING_SWITCH;
    if (!continue_target && meaning_of(body, terminator) == PLAIT_MEANING_BRANCH) {
        move_header(rewriter, header,
                    has_conditional_exit(body, header) ? follow_spine(body, header).first_exit : 0);
        return true;
    }
    if (continue_target ? block_incoming_count(body, continue_target) != 0
                        : !is_switch || op_operand_count(body, terminator) > 2)
        return false;
    spine path = follow_spine(body, header);
    if (path.exits != block_incoming_count(body, merge))
        return false;
    if (is_switch)
        cfg_set_branch(rewriter, header, terminator, op_operand(body, terminator, 1));
    move_header(rewriter, header, path.first_exit);
    /* Only a stub can go at once. Otherwise more of the continue construct is left, as unreachable code. */
    if (continue_target &&
        block_at(body, continue_target)->first_op == block_terminator(body, continue_target) &&
        !block_is_header(body, continue_target))
        rewriter_erase_block(rewriter, continue_target);
    return true;
}

static bool would_lose_back_edge(const plait_body *body, const dominance *tree, plait_ref kept)
{
    plait_block block = edge_source(body, kept);
    uint32_t cursor = 0;
    for (plait_ref edge; (edge = block_next_edge(body, block, &cursor));) {
        plait_block target = edge_target(body, edge);
        if (target != edge_target(body, kept) && block_is_loop_header(body, target) &&
            block_dominates(tree, target, block))
            return true;
    }
    return false;
}

static bool keep_only_default(plait_rewriter *rewriter, plait_ref terminator, plait_ref edge)
{
    plait_body *body = rewriter->body;
    plait_ref selector = op_operand(body, terminator, 0);
    if (op_operand_count(body, terminator) == 2 && constant_of(body, selector))
        return false;
    rewriter_insert_before(rewriter, terminator);
    plait_ref zero =
        make_constant(rewriter, terminator, constant_zero(body->module, value_type(body, selector)));
    plait_ref operands[] = {zero ? zero : selector, edge};
    if (!zero && op_operand_count(body, terminator) == 2)
        return false;
    rewriter_set_operands(rewriter, terminator, operands, 2);
    return true;
}

bool cfg_take_edge(plait_rewriter *rewriter, const dominance *tree, plait_ref edge)
{
    plait_body *body = rewriter->body;
    plait_block block = edge_source(body, edge);
    plait_ref terminator = block_terminator(body, block);
    if (block_is_header(body, block) && meaning_of(body, terminator) == PLAIT_MEANING_SWITCH)
        return keep_only_default(rewriter, terminator, edge);
    if (would_lose_back_edge(body, tree, edge))
        return false;
    cfg_set_branch(rewriter, block, terminator, edge);
    if (block_is_header(body, block) && !block_is_loop_header(body, block))
        cfg_dissolve_construct(rewriter, block);
    return true;
}
