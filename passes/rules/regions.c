/* Rules for the ops that steer control through regions. Results and carried values that these leave unused
 * are dropped with the other dead code. */
#include "passes/regions.h"
#include "passes/rules/rules.h"

static plait_ref yielded(const rule_site *site, plait_block block, uint32_t index)
{
    return operand_of(site, block_terminator(site->body, block), index);
}

static bool comes_from_outside(const rule_site *site, plait_ref value, plait_block block)
{
    return !ref_is_local(value) || node_block(site->body, value) != block;
}

static bool is_empty(const rule_site *site, plait_block block)
{
    return block_at(site->body, block)->first_op == block_terminator(site->body, block);
}

static plait_ref run_block(const rule_site *site, plait_block block, const plait_ref *values,
                           uint32_t first_result)
{
    plait_meaning ending = meaning_of(site->body, block_terminator(site->body, block));
    if (block && (!block_is_alone(site->body, block) ||
                  (ending != PLAIT_MEANING_YIELD && ending != PLAIT_MEANING_CONDITION)))
        return 0;
    replace_with_block(site->rewriter, site->op, block, values, first_result);
    return site->op;
}

static bool forward(const rule_site *site, plait_ref value, plait_ref replacement)
{
    if (!replacement || !value_first_use(site->body, value) || replacement == value)
        return false;
    rewriter_replace_uses(site->rewriter, value, replacement);
    return true;
}

static plait_ref simplify_if(const rule_site *site)
{
    plait_block then_block = region_entry(site->body, site->op, 0),
                else_block = region_entry(site->body, site->op, 1);
    uint64_t bits;
    if (number_of(site, site->a, &bits))
        return run_block(site, bits ? then_block : else_block, NULL, 0);
    uint32_t count = op_result_count(site->body, site->op);
    if (!count && else_block && is_empty(site, else_block)) {
        rewriter_erase_block(site->rewriter, else_block);
        return site->op;
    }
    for (uint32_t i = 0; i < count; i++) {
        plait_ref result = site->op + i,
                  choice[] = {site->a, yielded(site, then_block, i), yielded(site, else_block, i)};
        if (!value_is_used(site->body, result) || !comes_from_outside(site, choice[1], then_block) ||
            !comes_from_outside(site, choice[2], else_block))
            continue;
        plait_ref value = choice[1] == choice[2]
                              ? choice[1]
                              : make_op(site, PLAIT_MEANING_SELECT, type_of(site, result), choice, 3);
        if (forward(site, result, value))
            return site->op;
    }
    return 0;
}

/* 0, 1, or 2 for more; -1 if it is not known. */
static int count_trips(const rule_site *site)
{
    int64_t low, high, step;
    if (site->a == site->b)
        return 0;
    if (!value_integer(site->body, site->a, &low) || !value_integer(site->body, site->b, &high))
        return -1;
    uint64_t mask = low_bits(width_of(site, site->a));
    bool is_unsigned = node_at(site->body, site->op)->flags & NODE_UNSIGNED;
    if (is_unsigned ? ((uint64_t)low & mask) >= ((uint64_t)high & mask) : low >= high)
        return 0;
    if (!value_integer(site->body, site->c, &step) || step <= 0)
        return -1;
    return (((uint64_t)high - (uint64_t)low) & mask) <= (uint64_t)step ? 1 : 2;
}

static plait_ref simplify_for(const rule_site *site)
{
    plait_body *body = site->body;
    plait_block block = region_entry(body, site->op, 0);
    uint32_t count = op_result_count(body, site->op);
    int trips = count_trips(site);
    if (trips == 1) {
        plait_ref *values = arena_copy(site->scratch, op_operands(body, site->op) + FOR_FIRST_CARRIED - 1,
                                       (1 + count) * sizeof *values);
        values[0] = site->a;
        return run_block(site, block, values, 0);
    }
    bool changed = false;
    plait_ref argument = block_at(body, block)->first_argument;
    for (uint32_t i = 0; i < count; i++) {
        argument = node_at(body, argument)->next;
        plait_ref initial = operand_of(site, site->op, FOR_FIRST_CARRIED + i), next = yielded(site, block, i);
        if (trips == 0 || next == argument || next == initial) {
            changed |= forward(site, argument, initial);
            changed |= forward(site, site->op + i, initial);
        } else if (trips > 0 && comes_from_outside(site, next, block)) {
            changed |= forward(site, site->op + i, next);
        }
    }
    if (trips == 0)
        rewriter_erase(site->rewriter, site->op);
    return changed || trips == 0 ? site->op : 0;
}

/* A value that the condition passes on from outside the loop, or that goes round unchanged. */
static bool forward_invariants(const rule_site *site, plait_block before, plait_block after)
{
    plait_body *body = site->body;
    bool changed = false;
    uint32_t index = 0;
    FOR_EACH_ARGUMENT(argument, body, after) {
        plait_ref value = yielded(site, before, 1 + index), result = site->op + index++;
        if (comes_from_outside(site, value, before)) {
            changed |= forward(site, argument, value);
            changed |= forward(site, result, value);
        }
    }
    index = 0;
    FOR_EACH_ARGUMENT(argument, body, before) {
        plait_ref initial = operand_of(site, site->op, index), next = yielded(site, after, index++);
        if (meaning_of(body, next) == PLAIT_MEANING_ARGUMENT && node_block(body, next) == after) {
            uint32_t position = 1;
            for (plait_ref at = next; (at = node_at(body, at)->previous);)
                position++;
            next = yielded(site, before, position);
        }
        if (next == initial || next == argument)
            changed |= forward(site, argument, initial);
    }
    return changed;
}

static plait_ref simplify_while(const rule_site *site)
{
    plait_body *body = site->body;
    plait_block before = region_entry(body, site->op, 0);
    if (!is_integer(site, yielded(site, before, 0), 0))
        return forward_invariants(site, before, region_entry(body, site->op, 1)) ? site->op : 0;
    return run_block(site, before,
                     arena_copy(site->scratch, op_operands(body, site->op),
                                op_operand_count(body, site->op) * sizeof(plait_ref)),
                     1);
}

static plait_ref simplify_region_switch(const rule_site *site)
{
    int64_t selector;
    if (!value_integer(site->body, site->a, &selector))
        return 0;
    uint32_t chosen = op_operand_count(site->body, site->op) - 1;
    while (chosen && literal_value(site->module, operand_of(site, site->op, chosen)) != selector)
        chosen--;
    return run_block(site, region_entry(site->body, site->op, chosen), NULL, 0);
}

plait_ref simplify_regions(const rule_site *site)
{
    switch (site->meaning) {
    case PLAIT_MEANING_IF:
        return simplify_if(site);
    case PLAIT_MEANING_FOR:
        return simplify_for(site);
    case PLAIT_MEANING_WHILE:
        return simplify_while(site);
    case PLAIT_MEANING_SCOPE:
        return op_has(site->body, site->op, PLAIT_TRAIT_ALLOCATION_SCOPE)
                   ? 0
                   : run_block(site, region_entry(site->body, site->op, 0), NULL, 0);
    case PLAIT_MEANING_REGION_SWITCH:
        return simplify_region_switch(site);
    default:
        return 0;
    }
}
