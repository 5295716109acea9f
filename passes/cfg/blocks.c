/* Gets rid of blocks: merges one into its only predecessor, or sends its incoming edges past it. */
#include "ir/meaning.h"
#include "ir/query.h"
#include "passes/cfg.h"
#include "passes/values.h"

enum {
    /* Past this, looking for a second edge to the same target would make a large switch quadratic. */
    MOST_OPERANDS_TO_SEARCH = 64
};

static bool is_plain(const plait_body *body, plait_block block)
{
    const ir_block *fields = block_at(body, block);
    return !fields->merge && !fields->merge_of && !fields->continue_of;
}

static bool has_edge_to(const plait_body *body, plait_block block, plait_block target)
{
    uint32_t cursor = 0;
    for (plait_ref edge; (edge = block_next_edge(body, block, &cursor));)
        if (edge_target(body, edge) == target)
            return true;
    return false;
}

/* Merging. */

/* In a merge block an op would run with other invocations than before. In a continue construct a call could
 * no longer be inlined if it may end the invocation. */
static bool can_become_exit(const plait_body *body, plait_block block, bool is_merge)
{
    const format_interface *format = body->module->format;
    if (!is_plain(body, block) || block_incoming_count(body, block) != 1 ||
        meaning_of(body, block_terminator(body, block_predecessor(body, block, 0))) == PLAIT_MEANING_SWITCH ||
        (format->reconverges_maximally && format->reconverges_maximally(body)))
        return false;
    FOR_EACH_OP(op, body, block)
        if (meaning_of(body, op) == PLAIT_MEANING_CALL ||
            (is_merge &&
             (op_has(body, op, PLAIT_TRAIT_CONVERGENT) || op_own_effects(body, op) == PLAIT_EFFECT_UNKNOWN)))
            return false;
    return true;
}

static bool structure_allows_merging(const plait_body *body, plait_block block, plait_block successor)
{
    const ir_block *second = block_at(body, successor);
    if (block_is_header(body, block)) {
        plait_meaning ending = meaning_of(body, second->last_op);
        if (second->merge || second->merge_of ||
            (ending != PLAIT_MEANING_BRANCH && ending != PLAIT_MEANING_COND_BRANCH))
            return false;
        return !second->continue_of || (second->continue_of == block && has_edge_to(body, successor, block));
    }
    return !block_is_exit(body, successor) || can_become_exit(body, block, second->merge_of != 0);
}

static void take_over_structure(plait_rewriter *rewriter, plait_block block, plait_block successor)
{
    plait_body *body = rewriter->body;
    ir_block old = *block_at(body, successor);
    if (old.merge)
        rewriter_move_structure(rewriter, successor, block);
    if (old.merge_of)
        rewriter_set_structure(rewriter, old.merge_of, block, block_at(body, old.merge_of)->continue_target);
    if (old.continue_of)
        rewriter_set_structure(rewriter, old.continue_of, block_at(body, old.continue_of)->merge, block);
}

bool cfg_merge_successor(plait_rewriter *rewriter, plait_block block)
{
    plait_body *body = rewriter->body;
    plait_ref branch = block_terminator(body, block);
    if (meaning_of(body, branch) != PLAIT_MEANING_BRANCH)
        return false;
    plait_block successor = edge_target(body, op_operand(body, branch, 0));
    if (successor == block || block_incoming_count(body, successor) != 1 ||
        !structure_allows_merging(body, block, successor))
        return false;
    for (plait_ref argument; (argument = block_at(body, successor)->first_argument);)
        if (op_operand(body, argument, 0) == argument ||
            !replace_value(rewriter, argument, op_operand(body, argument, 0)))
            return false;
    rewriter_erase(rewriter, branch);
    rewriter_insert_at_end(rewriter, block);
    rewriter_move_rest(rewriter, block_at(body, successor)->first_op);
    take_over_structure(rewriter, block, successor);
    rewriter_erase_block(rewriter, successor);
    return true;
}

/* Bypassing. */

void cfg_hoist_ops(plait_rewriter *rewriter, plait_block block, plait_ref before)
{
    plait_body *body = rewriter->body;
    FOR_EACH_OP_SAFELY(op, body, block) {
        if (op == block_terminator(body, block))
            break;
        rewriter_insert_before(rewriter, before);
        rewriter_move(rewriter, op);
        if (meaning_of(body, op) == PLAIT_MEANING_DEBUG_VALUE && op_value(body, op))
            rewriter_forget_in_marker(rewriter, op, op_description(body, op)->value);
    }
}

static plait_ref value_through(const plait_body *body, plait_ref edge, plait_ref value)
{
    bool is_passed = meaning_of(body, value) == PLAIT_MEANING_ARGUMENT &&
                     node_block(body, value) == edge_target(body, edge);
    return is_passed ? edge_value(body, edge, value) : value;
}

/* Gives an edge the target and the values of another, which leaves its present target. Where those values are
 * arguments of the block in between, it passes on its own. */
static void take_shortcut(plait_rewriter *rewriter, plait_ref edge, plait_ref onward, arena *scratch)
{
    plait_body *body = rewriter->body;
    plait_block target = edge_target(body, onward);
    arena_mark mark = arena_save(scratch);
    plait_ref *values = ARENA_ARRAY(scratch, plait_ref, block_argument_count(body, target)), *value = values;
    FOR_EACH_ARGUMENT(argument, body, target)
        *value++ = value_through(body, edge, edge_value(body, onward, argument));
    rewriter_redirect_edge(rewriter, edge, target);
    FOR_EACH_ARGUMENT(argument, body, target)
        rewriter_set_edge_value(rewriter, edge, argument, *values++);
    arena_restore(scratch, mark);
}

/* Whether it holds just a branch and debug markers, and its arguments go nowhere but into that branch. */
static bool only_branches(plait_body *body, plait_block block)
{
    plait_ref terminator = block_terminator(body, block);
    FOR_EACH_OP(op, body, block)
        if (op != terminator && !op_has(body, op, PLAIT_TRAIT_DEBUG))
            return false;
    if (!meaning_is_branch(meaning_of(body, terminator)) || node_at(body, terminator)->attributes)
        return false;
    FOR_EACH_ARGUMENT(argument, body, block) {
        if (node_at(body, argument)->flags & NODE_MARKED)
            return false;
        for (ir_use use = value_first_use(body, argument); (use = use_skip_debug(body, use));
             use = use_next(body, use)) {
            plait_ref user = use_user(body, use);
            if (user != terminator &&
                !(node_is_argument(body, user) &&
                  block_predecessor(body, node_block(body, user), use_index(body, use)) == block))
                return false;
        }
    }
    return true;
}

/* In structured control flow, only an empty arm of a branch that leaves a construct. */
static bool structure_allows_shortcut(const plait_body *body, plait_ref edge, plait_ref onward)
{
    plait_block source = edge_source(body, edge), target = edge_target(body, onward);
    if (meaning_of(body, edge_at(body, onward)->op) != PLAIT_MEANING_BRANCH || !block_is_exit(body, target) ||
        block_at(body, edge_target(body, edge))->first_argument)
        return false;
    if (meaning_of(body, edge_at(body, edge)->op) == PLAIT_MEANING_SWITCH)
        return block_at(body, source)->merge == target;
    return meaning_of(body, edge_at(body, edge)->op) == PLAIT_MEANING_COND_BRANCH &&
           !has_edge_to(body, source, target);
}

static bool can_take_shortcut(const plait_body *body, plait_ref edge, plait_ref onward)
{
    const format_interface *format = body->module->format;
    plait_block target = edge_target(body, onward);
    plait_ref terminator = edge_at(body, edge)->op;
    if (target == edge_target(body, edge) || !meaning_is_branch(meaning_of(body, terminator)))
        return false;
    if (format->is_structured(body->module) || block_is_header(body, edge_source(body, edge))) {
        if (!structure_allows_shortcut(body, edge, onward))
            return false;
    } else if (block_is_loop_header(body, target)) {
        return false;
    }
    if (!format->edges_share_values)
        return true;
    if (!block_at(body, target)->first_argument && meaning_of(body, terminator) == PLAIT_MEANING_SWITCH)
        return true;
    return op_operand_count(body, terminator) <= MOST_OPERANDS_TO_SEARCH &&
           !has_edge_to(body, edge_source(body, edge), target);
}

/* The edge out of the block that follows on this edge into it, if that is known. */
static plait_ref onward_edge(const plait_body *body, plait_ref edge)
{
    plait_ref terminator = block_terminator(body, edge_target(body, edge));
    plait_ref first = op_operand(body, terminator, 0);
    return ref_is_edge(first)
               ? first
               : cfg_edge_for(body, terminator, constant_of(body, value_through(body, edge, first)));
}

/* Going past the header of a loop would give the loop a second entry. */
static bool is_in_cycle(const plait_body *body, const dominance *tree, plait_block block)
{
    for (uint32_t i = 0; i < block_incoming_count(body, block); i++)
        if (block_dominates(tree, block, block_predecessor(body, block, i)))
            return true;
    return false;
}

static bool all_come_from_one_block(const plait_body *body, plait_block block)
{
    for (uint32_t i = 1; i < block_incoming_count(body, block); i++)
        if (block_predecessor(body, block, i) != block_predecessor(body, block, 0))
            return false;
    return true;
}

/* Markers that name the block's arguments from further on would lose their definition on the new paths. */
static void forget_arguments(plait_rewriter *rewriter, plait_block block)
{
    plait_body *body = rewriter->body;
    FOR_EACH_ARGUMENT(argument, body, block)
        rewriter_forget_value(rewriter, argument);
}

void cfg_bypass_block(plait_rewriter *rewriter, const dominance *tree, plait_block block, arena *scratch)
{
    plait_body *body = rewriter->body;
    if (block_is_entry(body, block) || !is_plain(body, block) || !only_branches(body, block) ||
        is_in_cycle(body, tree, block))
        return;
    bool has_one_source = all_come_from_one_block(body, block);
    if (!has_one_source && body->module->format->is_structured(body->module))
        return;
    for (uint32_t i = block_incoming_count(body, block); i-- > 0;) {
        plait_ref edge = block_incoming(body, block, i), onward = onward_edge(body, edge);
        if (!onward || !can_take_shortcut(body, edge, onward))
            continue;
        forget_arguments(rewriter, block);
        if (has_one_source)
            cfg_hoist_ops(rewriter, block, edge_at(body, edge)->op);
        take_shortcut(rewriter, edge, onward, scratch);
    }
    if (!block_incoming_count(body, block) &&
        meaning_of(body, block_terminator(body, block)) == PLAIT_MEANING_BRANCH)
        rewriter_erase_block(rewriter, block);
}
