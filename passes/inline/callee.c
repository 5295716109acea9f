#include "passes/inline/callee.h"

#include "ir/meaning.h"
#include "ir/query.h"
#include "passes/merge_return/merge_return.h"

bool op_allocates_on_stack(const plait_body *body, plait_ref op)
{
    const plait_op_description *description = op_description(body, op);
    return description->meaning == PLAIT_MEANING_LOCAL ||
           (!description->meaning && description->effects == PLAIT_EFFECT_ALLOCATE &&
            body->module->format->allocates_on_stack);
}

/* Storage that cannot move to the caller's entry would pile up if the call is in a loop. */
static bool storage_can_be_inlined(const plait_body *body, plait_ref op)
{
    plait_block block = node_block(body, op);
    if (block != body_entry(body)) {
        plait_ref holder = block_parent_op(body, block);
        return holder && op_has(body, holder, PLAIT_TRAIT_ALLOCATION_SCOPE);
    }
    for (uint32_t i = 0; i < op_operand_count(body, op); i++) {
        plait_ref operand = op_operand(body, op, i);
        if (ref_is_local(operand) && !constant_of(body, operand))
            return false;
        /* An initializer that only the format understands could not be run again. */
        if (!meaning_of(body, op) && value_type(body, operand))
            return false;
    }
    return true;
}

static bool op_can_be_inlined(const plait_body *body, plait_ref op)
{
    if (op_has(body, op, PLAIT_TRAIT_OPAQUE | PLAIT_TRAIT_UNIQUE | PLAIT_TRAIT_SYMBOL))
        return false;
    return !op_allocates_on_stack(body, op) || storage_can_be_inlined(body, op);
}

static bool survey_blocks(const plait_body *body, inline_callee *callee)
{
    callee->has_branches = block_at(body, body_entry(body))->next != 0;
    FOR_EACH_BLOCK(block, body, body->first_region) {
        plait_meaning meaning = meaning_of(body, block_terminator(body, block));
        bool is_dead_end = meaning == PLAIT_MEANING_UNREACHABLE || meaning == PLAIT_MEANING_ABORT;
        if (!is_dead_end && meaning != PLAIT_MEANING_RETURN && !meaning_is_branch(meaning))
            return false;
        callee->has_dead_end |= is_dead_end;
        callee->has_branches |= is_dead_end;
        uint32_t labels = (uint32_t)(block != body_entry(body)) + (block_at(body, block)->merge != 0);
        callee->size.operations += labels;
        callee->size.words += 2 * labels + (block_at(body, block)->merge != 0);
    }
    return true;
}

static bool survey_nodes(const plait_body *body, inline_callee *callee)
{
    FOR_EACH_NODE(node, body) {
        if (op_has(body, node, PLAIT_TRAIT_DEBUG) || meaning_of(body, node) == PLAIT_MEANING_RETURN)
            continue;
        if (node_is_argument(body, node) && node_block(body, node) == body_entry(body)) {
            /* It is passed in some way that a plain value does not stand for, such as by copy. */
            if (node_at(body, node)->flags & NODE_MODIFIED)
                return false;
            continue;
        }
        if (!op_can_be_inlined(body, node))
            return false;
        callee->size.operations++;
        callee->size.words += op_words(body, node);
    }
    return true;
}

inline_callee callee_prepare(plait_body *function, plait_ref symbol, bool may_spill, arena *scratch)
{
    inline_callee callee = {.body = function, .symbol = symbol};
    if (function->module->format->is_structured(function->module) && has_early_return(function, scratch)) {
        callee.body = copy_with_one_return(function, may_spill, scratch);
        callee.owns_body = callee.body != NULL;
    }
    if (!callee.body || region_at(function, function->first_region)->next ||
        !survey_blocks(callee.body, &callee) || !survey_nodes(callee.body, &callee))
        callee_release(&callee);
    return callee;
}

void callee_release(inline_callee *callee)
{
    if (callee->owns_body)
        body_destroy(callee->body);
    *callee = (inline_callee){0};
}

static bool return_fits_call(const plait_body *body, plait_ref exit, const plait_body *caller, plait_ref call)
{
    if (op_operand_count(body, exit) != call_result_count(caller, call))
        return false;
    for (uint32_t i = 0; i < op_operand_count(body, exit); i++)
        if (value_type(body, op_operand(body, exit, i)) != value_type(caller, call + i))
            return false;
    return true;
}

bool callee_fits_call(const inline_callee *callee, const plait_body *caller, plait_ref call)
{
    const plait_body *body = callee->body;
    if (node_at(caller, call)->flags & NODE_MODIFIED)
        return false;
    /* In unreachable code a call may be its own argument. */
    for (uint32_t i = 1; i < op_operand_count(caller, call); i++)
        if (ref_is_local(op_operand(caller, call, i)) &&
            value_definition(caller, op_operand(caller, call, i)) == call)
            return false;
    uint32_t index = 1;
    FOR_EACH_ARGUMENT(parameter, body, body_entry(body))
        if (index == op_operand_count(caller, call) ||
            value_type(caller, op_operand(caller, call, index++)) != value_type(body, parameter))
            return false;
    FOR_EACH_BLOCK(block, body, body->first_region) {
        plait_ref exit = block_terminator(body, block);
        if (meaning_of(body, exit) == PLAIT_MEANING_RETURN && !return_fits_call(body, exit, caller, call))
            return false;
    }
    return index == op_operand_count(caller, call);
}
