/* Merges a function's returns into one, through a block argument or, where it must, a local variable. */
#include "passes/merge_return/merge_return.h"

#include "passes/merge_return/structured.h"
#include "passes/passes.h"
#include "passes/split.h"
#include "passes/ssa.h"
#include "passes/values.h"
#include "support/vector.h"

static u32_vector find_returns(const plait_body *body, arena *scratch)
{
    u32_vector returns = {0};
    FOR_EACH_BLOCK(block, body, body->first_region)
        if (block_returns(body, block))
            VECTOR_PUSH(scratch, &returns, block_terminator(body, block));
    return returns;
}

bool has_early_return(const plait_body *body, arena *scratch)
{
    u32_vector returns = find_returns(body, scratch);
    if (returns.count != 1)
        return returns.count != 0;
    plait_block block = body_entry(body);
    for (uint32_t steps = body_block_limit(body); steps; steps--) {
        plait_ref terminator = block_terminator(body, block);
        if (block_at(body, block)->merge)
            block = block_at(body, block)->merge;
        else if (meaning_of(body, terminator) == PLAIT_MEANING_BRANCH)
            block = edge_target(body, op_operand(body, terminator, 0));
        else
            break;
    }
    return !block_returns(body, block);
}

static void merge_unstructured(plait_rewriter *rewriter, const u32_vector *returns)
{
    plait_body *body = rewriter->body;
    plait_block merge = rewriter_create_block(rewriter, region_at(body, body->first_region)->last_block);
    rewriter_insert_at_end(rewriter, merge);
    plait_ref merged = rewriter_clone(rewriter, returns->items[0]);
    rewriter->location = node_at(body, merged)->location;
    for (uint32_t i = 0; i < op_operand_count(body, merged); i++)
        rewriter_set_operand(
            rewriter, merged, i,
            rewriter_add_argument(rewriter, merge, value_type(body, op_operand(body, merged, i))));
    for (uint32_t i = 0; i < returns->count; i++) {
        plait_ref exit = returns->items[i];
        rewriter_insert_before(rewriter, exit);
        plait_ref edge = append_branch(rewriter, exit, merge);
        for (uint32_t k = 0; k < op_operand_count(body, exit); k++)
            rewriter_set_edge_value(rewriter, edge, op_operand(body, merged, k), op_operand(body, exit, k));
        rewriter_erase(rewriter, exit);
    }
}

static bool returns_agree(const plait_body *body, const u32_vector *returns)
{
    plait_ref model = returns->items[0];
    for (uint32_t i = 1; i < returns->count; i++) {
        plait_ref other = returns->items[i];
        if (node_at(body, other)->code != node_at(body, model)->code ||
            op_operand_count(body, other) != op_operand_count(body, model))
            return false;
        for (uint32_t k = 0; k < op_operand_count(body, model); k++)
            if (value_type(body, op_operand(body, other, k)) != value_type(body, op_operand(body, model, k)))
                return false;
    }
    return can_build(body, model, PLAIT_MEANING_BRANCH, 0);
}

static bool results_can_be_arguments(const plait_body *body, plait_ref exit)
{
    for (uint32_t i = 0; i < op_operand_count(body, exit); i++)
        if (!can_build(body, exit, PLAIT_MEANING_ARGUMENT, value_type(body, op_operand(body, exit, i))))
            return false;
    return true;
}

/* Stores the result before each return, and returns the variable; none if there can be none. */
static plait_ref spill_results(plait_rewriter *rewriter, const u32_vector *returns)
{
    plait_body *body = rewriter->body;
    plait_ref like = returns->items[0];
    rewriter_insert_at_start(rewriter, body_entry(body));
    plait_ref local =
        build_op(rewriter, like, PLAIT_MEANING_LOCAL, value_type(body, op_operand(body, like, 0)), NULL, 0);
    for (uint32_t i = 0; local && i < returns->count; i++) {
        rewriter_insert_before(rewriter, returns->items[i]);
        BUILD(rewriter, local, STORE, 0, local, op_operand(body, returns->items[i], 0));
    }
    return local;
}

static void reload_result(plait_rewriter *rewriter, plait_ref local, plait_ref type, arena *scratch)
{
    u32_vector returns = find_returns(rewriter->body, scratch);
    for (uint32_t i = 0; i < returns.count; i++) {
        rewriter_insert_before(rewriter, returns.items[i]);
        plait_ref result = BUILD(rewriter, local, LOAD, type, local);
        rewriter_set_operands(rewriter, returns.items[i], &result, 1);
    }
}

/* False if it could not be done. Only when a value cannot be brought out of a loop has the body changed by
 * then. */
static bool merge_returns(plait_rewriter *rewriter, bool may_spill, arena *scratch)
{
    plait_body *body = rewriter->body;
    const format_interface *format = body->module->format;
    bool is_structured = format->is_structured(body->module);
    u32_vector returns = find_returns(body, scratch);
    if (is_structured ? !has_early_return(body, scratch) : returns.count <= 1)
        return true;
    if (!returns_agree(body, &returns))
        return false;
    plait_ref last = VECTOR_LAST(&returns);
    plait_ref type = op_operand_count(body, last) ? value_type(body, op_operand(body, last, 0)) : 0;
    plait_ref spill = 0;
    if (!results_can_be_arguments(body, last)) {
        spill = may_spill && is_structured ? spill_results(rewriter, &returns) : 0;
        if (!spill)
            return false;
    }
    if (!is_structured) {
        merge_unstructured(rewriter, &returns);
        return true;
    }
    bool needs_repair = lift_returns(rewriter, last, spill ? 0 : type, scratch);
    if (spill)
        reload_result(rewriter, spill, type, scratch);
    return !needs_repair || ssa_repair_dominance(rewriter, scratch);
}

plait_body *copy_with_one_return(const plait_body *function, bool may_spill, arena *scratch)
{
    plait_body *copy = body_clone(function);
    copy->parent = function->parent;
    copy->anchor = function->anchor;
    plait_rewriter rewriter = rewriter_for(copy);
    if (!merge_returns(&rewriter, may_spill, scratch)) {
        body_destroy(copy);
        return NULL;
    }
    body_trim(copy);
    return copy;
}

/* Whether a value from a loop can be brought past a new exit shows only by trying, so that is done on a copy.
 */
static bool can_merge_returns(const plait_body *body, arena *scratch)
{
    bool has_loop = false;
    FOR_EACH_BLOCK(block, body, body->first_region)
        has_loop |= block_at(body, block)->continue_target != 0;
    if (!has_loop || !has_early_return(body, scratch))
        return true;
    plait_body *copy = copy_with_one_return(body, false, scratch);
    if (copy)
        body_destroy(copy);
    return copy != NULL;
}

static plait_pass_result run(plait_pass_state *state)
{
    plait_body *body = plait_pass_anchor(state);
    if (!body_entry(body) || !can_merge_returns(body, pass_scratch(state)))
        return PLAIT_UNCHANGED;
    merge_returns(plait_pass_rewriter(state), false, pass_scratch(state));
    return pass_outcome(state);
}

const plait_pass_info merge_return_pass = {
    .name = "merge-return",
    .summary = "Leave each function with one return, outside every structured construct",
    .anchor_traits = PLAIT_TRAIT_FUNCTION,
    .each_body = true,
    .only_optimizes = true,
    .run = run,
};
