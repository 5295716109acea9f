/* Turns a small diamond or triangle into selects. */
#include "ir/query.h"
#include "passes/cfg.h"
#include "passes/values.h"

typedef struct {
    plait_block block; /* none if the branch leads straight to the join */
    plait_ref edge;    /* into the join */
    uint32_t cost;
} arm;

/* The number of ops that would run needlessly; past the budget if the block cannot be an arm. */
static uint32_t speculation_cost(const plait_body *body, plait_block block, uint32_t budget)
{
    const ir_block *fields = block_at(body, block);
    if (fields->incoming_count != 1 || fields->first_argument || fields->merge ||
        block_is_exit(body, block) || meaning_of(body, fields->last_op) != PLAIT_MEANING_BRANCH ||
        node_at(body, fields->last_op)->attributes)
        return budget + 1;
    uint32_t cost = 0;
    for (plait_ref op = fields->first_op; op != fields->last_op && cost <= budget;
         op = node_at(body, op)->next) {
        if (op_has(body, op, PLAIT_TRAIT_DEBUG))
            continue;
        if (!op_has(body, op, PLAIT_TRAIT_SPECULATABLE) || op_own_effects(body, op) ||
            node_at(body, op)->regions || op_has(body, op, PLAIT_TRAIT_CONVERGENT | PLAIT_TRAIT_PINNED))
            return budget + 1;
        cost++;
    }
    return cost;
}

static arm follow_arm(const plait_body *body, plait_ref edge, plait_ref other, uint32_t budget)
{
    plait_block block = edge_target(body, edge);
    uint32_t cost = speculation_cost(body, block, budget);
    if (cost > budget || block == edge_target(body, other))
        return (arm){.edge = edge};
    return (arm){block, op_operand(body, block_terminator(body, block), 0), cost};
}

static bool can_select(const plait_body *body, plait_ref branch, const arm arms[2])
{
    FOR_EACH_ARGUMENT(argument, body, edge_target(body, arms[0].edge))
        if (edge_value(body, arms[0].edge, argument) != edge_value(body, arms[1].edge, argument) &&
            !can_build(body, branch, PLAIT_MEANING_SELECT, value_type(body, argument)))
            return false;
    return true;
}

bool cfg_convert_to_selects(plait_rewriter *rewriter, plait_block block, uint32_t budget)
{
    plait_body *body = rewriter->body;
    plait_ref branch = block_terminator(body, block);
    if (meaning_of(body, branch) != PLAIT_MEANING_COND_BRANCH || block_is_loop_header(body, block) ||
        block_at(body, block)->flags & BLOCK_KEEP_SHAPE)
        return false;
    plait_ref if_true = op_operand(body, branch, 1), if_false = op_operand(body, branch, 2);
    arm arms[] = {follow_arm(body, if_true, if_false, budget), follow_arm(body, if_false, if_true, budget)};
    plait_block join = edge_target(body, arms[0].edge);
    if (join != edge_target(body, arms[1].edge) || arms[0].cost + arms[1].cost > budget ||
        (block_is_loop_header(body, join) && !block_is_exit(body, join)) || !can_select(body, branch, arms))
        return false;

    for (uint32_t i = 0; i < 2; i++)
        if (arms[i].block)
            cfg_hoist_ops(rewriter, arms[i].block, branch);
    rewriter_insert_before(rewriter, branch);
    FOR_EACH_ARGUMENT(argument, body, join) {
        plait_ref operands[] = {op_operand(body, branch, 0), edge_value(body, arms[0].edge, argument),
                                edge_value(body, arms[1].edge, argument)};
        if (operands[1] == operands[2])
            continue;
        plait_ref select =
            build_op(rewriter, branch, PLAIT_MEANING_SELECT, value_type(body, argument), operands, 3);
        /* All that was done so far holds with the branch in place too. */
        if (!select)
            return false;
        node_at(body, select)->flags |= node_at(body, argument)->flags & NODE_RELAXED;
        rewriter_set_edge_value(rewriter, arms[0].edge, argument, select);
    }
    cfg_set_branch(rewriter, block, branch, arms[0].edge);
    for (uint32_t i = 0; i < 2; i++)
        if (arms[i].block)
            rewriter_erase_block(rewriter, arms[i].block);
    if (block_is_header(body, block))
        rewriter_set_structure(rewriter, block, 0, 0);
    return true;
}
