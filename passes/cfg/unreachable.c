/* Removes unreachable blocks. A construct whose header is reachable must keep its merge block and continue
 * target, which become stubs: one that cannot be reached, and one that branches to the header. */
#include "ir/query.h"
#include "passes/cfg.h"
#include "passes/values.h"
#include "support/vector.h"

/* `loop` is the header whose back edge it is to hold, or none. */
static bool is_stub(const plait_body *body, plait_block block, plait_block loop)
{
    const ir_block *stub = block_at(body, block);
    if (stub->first_op != stub->last_op || stub->first_argument || stub->merge)
        return false;
    if (!loop)
        return meaning_of(body, stub->last_op) == PLAIT_MEANING_UNREACHABLE;
    if (meaning_of(body, stub->last_op) != PLAIT_MEANING_BRANCH ||
        edge_target(body, op_operand(body, stub->last_op, 0)) != loop)
        return false;
    FOR_EACH_ARGUMENT(argument, body, loop) {
        plait_ref value = edge_value(body, op_operand(body, stub->last_op, 0), argument);
        if (ref_is_local(value) && value != argument)
            return false;
    }
    return true;
}

static void make_stub(plait_rewriter *rewriter, plait_block block, plait_block loop)
{
    plait_body *body = rewriter->body;
    while (block_at(body, block)->last_argument)
        rewriter_erase_argument(rewriter, block_at(body, block)->last_argument);
    plait_ref like = block_terminator(body, loop ? loop : block_at(body, block)->merge_of);
    if (!loop) {
        rewriter_insert_at_end(rewriter, block);
        rewriter->location = 0;
        build_op(rewriter, like, PLAIT_MEANING_UNREACHABLE, 0, NULL, 0);
        return;
    }
    plait_ref edge = rewriter_create_edge(rewriter, loop);
    FOR_EACH_ARGUMENT(argument, body, loop)
        rewriter_set_edge_value(rewriter, edge, argument, argument);
    cfg_set_branch(rewriter, block, like, edge);
}

/* The first unreachable block on the way from a loop's continue target to its back edge, or none. It is the
 * continue target itself unless the continue construct holds something that never ends. */
static plait_block find_broken_back_edge(const plait_body *body, const dominance *tree, plait_block loop)
{
    plait_block block = block_at(body, loop)->continue_target;
    for (uint32_t steps = body_block_limit(body); block_is_reachable(tree, block); steps--) {
        uint32_t cursor = 0;
        plait_ref edge = block_next_edge(body, block, &cursor);
        if (block != loop && block_is_header(body, block))
            block = block_at(body, block)->merge;
        else if (edge && edge_target(body, edge) != loop && !block_next_edge(body, block, &cursor))
            block = edge_target(body, edge);
        else
            return 0;
        if (!steps)
            return 0;
    }
    return block;
}

void cfg_remove_unreachable(plait_rewriter *rewriter, const dominance *tree, arena *scratch)
{
    plait_body *body = rewriter->body;
    u32_vector dead = {0}, stubs = {0};
    for (plait_block block = 1; block < body_block_limit(body); block++)
        if (block_at(body, block)->region && !block_is_reachable(tree, block))
            VECTOR_PUSH(scratch, &dead, block);
    if (!dead.count)
        return;
    plait_block *loops = ARENA_ZEROED(scratch, plait_block, body_block_limit(body));
    for (uint32_t place = 0; place < tree->count; place++)
        if (block_is_loop_header(body, tree->preorder[place]))
            loops[find_broken_back_edge(body, tree, tree->preorder[place])] = tree->preorder[place];

    uint32_t count = 0;
    for (uint32_t i = 0; i < dead.count; i++) {
        plait_block block = dead.items[i];
        bool is_named = loops[block] || block_is_reachable(tree, block_at(body, block)->merge_of);
        if (!block_at(body, block)->region || (is_named && is_stub(body, block, loops[block])))
            continue;
        rewriter_set_structure(rewriter, block, 0, 0);
        rewriter_clear_block(rewriter, block);
        if (is_named)
            VECTOR_PUSH(scratch, &stubs, block);
        else
            dead.items[count++] = block;
    }
    for (uint32_t i = 0; i < count; i++)
        if (block_at(body, dead.items[i])->region)
            rewriter_erase_block(rewriter, dead.items[i]);
    for (uint32_t i = 0; i < stubs.count; i++)
        make_stub(rewriter, stubs.items[i], loops[stubs.items[i]]);
}
