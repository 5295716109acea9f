/* One round of CFG clean-up: backwards, so that nested diamonds collapse from the inside at once, then
 * forwards, so that merging a long chain moves each op once. */
#include "ir/query.h"
#include "passes/cfg.h"

enum {
    /* On the way backwards, only blocks this short are merged into their predecessors. */
    MOST_OPS_TO_MOVE = 24
};

static bool leads_to_short_block(const plait_body *body, plait_block block)
{
    plait_ref branch = block_terminator(body, block);
    if (meaning_of(body, branch) != PLAIT_MEANING_BRANCH)
        return false;
    uint32_t count = 0;
    FOR_EACH_OP(op, body, edge_target(body, op_operand(body, branch, 0)))
        if (!op_has(body, op, PLAIT_TRAIT_DEBUG) && ++count > MOST_OPS_TO_MOVE)
            return false;
    return true;
}

/* A break or continue needs no construct of its own. */
static void drop_selection_around_exit(plait_rewriter *rewriter, plait_block block)
{
    plait_body *body = rewriter->body;
    const format_interface *format = body->module->format;
    const ir_block *header = block_at(body, block);
    if (!header->merge || header->continue_target || header->flags ||
        meaning_of(body, header->last_op) != PLAIT_MEANING_COND_BRANCH ||
        block_incoming_count(body, header->merge) != 1 ||
        block_predecessor(body, header->merge, 0) != block ||
        (format->reconverges_maximally && format->reconverges_maximally(body)))
        return;
    for (uint32_t i = 1; i <= 2; i++)
        if (!block_is_exit(body, edge_target(body, op_operand(body, header->last_op, i))))
            return;
    rewriter_set_structure(rewriter, block, 0, 0);
}

/* A loop whose last block always leaves it gets a stub as its continue target, and then never continues. */
static void cut_back_edge(plait_rewriter *rewriter, plait_ref exit)
{
    plait_body *body = rewriter->body;
    plait_block block = edge_source(body, exit), loop = block_at(body, edge_target(body, exit))->merge_of;
    plait_block continue_target = block_at(body, loop)->continue_target;
    plait_ref terminator = block_terminator(body, block);
    if (!continue_target || meaning_of(body, terminator) != PLAIT_MEANING_COND_BRANCH)
        return;
    if (continue_target != loop &&
        (block_incoming_count(body, continue_target) != 1 ||
         meaning_of(body, edge_at(body, block_incoming(body, continue_target, 0))->op) !=
             PLAIT_MEANING_BRANCH))
        return;
    plait_ref back = op_operand(body, terminator, op_operand(body, terminator, 1) == exit ? 2 : 1);
    if (edge_target(body, back) != loop)
        return;
    plait_block stub = rewriter_create_block(rewriter, block);
    cfg_set_branch(rewriter, stub, terminator, back);
    cfg_set_branch(rewriter, block, terminator, exit);
    rewriter_set_structure(rewriter, loop, block_at(body, loop)->merge, stub);
}

static void simplify_backwards(plait_rewriter *rewriter, const dominance *tree, plait_block block,
                               uint32_t budget, arena *scratch)
{
    plait_body *body = rewriter->body;
    plait_ref decided = cfg_decided_edge(body, block_terminator(body, block));
    if (decided)
        cfg_take_edge(rewriter, tree, decided);
    cfg_convert_to_selects(rewriter, block, budget);
    if (leads_to_short_block(body, block) &&
        !block_is_exit(body, edge_target(body, op_operand(body, block_terminator(body, block), 0))))
        cfg_merge_successor(rewriter, block);
    drop_selection_around_exit(rewriter, block);
    cfg_bypass_block(rewriter, tree, block, scratch);
}

static bool still_counts(const plait_body *body, plait_block block)
{
    return block_at(body, block)->region &&
           (block_incoming_count(body, block) || block_is_entry(body, block));
}

void cfg_simplify(plait_rewriter *rewriter, const dominance *tree, uint32_t budget, arena *scratch)
{
    plait_body *body = rewriter->body;
    for (uint32_t place = tree->count; place-- > 0;)
        if (still_counts(body, tree->preorder[place]))
            simplify_backwards(rewriter, tree, tree->preorder[place], budget, scratch);
    for (uint32_t place = 0; place < tree->count; place++) {
        plait_block block = tree->preorder[place];
        if (!still_counts(body, block))
            continue;
        if (block_is_header(body, block))
            cfg_dissolve_construct(rewriter, block);
        while (cfg_merge_successor(rewriter, block))
            if (block_is_header(body, block))
                cfg_dissolve_construct(rewriter, block);
        plait_ref decided = cfg_decided_edge(body, block_terminator(body, block));
        if (decided)
            cut_back_edge(rewriter, decided);
    }
}
