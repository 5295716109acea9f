/* Rules for selects, conditional branches and assertions. */
#include "passes/rules/rules.h"

static plait_ref simplify_boolean_select(const rule_site *site)
{
    plait_ref condition = site->a;
    if (is_integer(site, site->b, 1) && is_integer(site, site->c, 0))
        return condition;
    if (is_integer(site, site->b, 0) && is_integer(site, site->c, 1))
        return make_complement(site, condition);
    if (site->module->format->has_poison)
        return 0;
    if (site->c == condition || is_integer(site, site->c, 0))
        return make_binary(site, PLAIT_MEANING_AND, condition, site->b);
    if (site->b == condition || is_integer(site, site->b, 1))
        return make_binary(site, PLAIT_MEANING_OR, condition, site->c);
    return 0;
}

/* Choosing one of two integers by whether they are equal always gives the same one. */
static plait_ref choose_between_equals(const rule_site *site)
{
    plait_meaning meaning = made_by(site, site->a);
    if ((meaning != PLAIT_MEANING_EQ && meaning != PLAIT_MEANING_NE) || !width_of(site, site->op))
        return 0;
    plait_ref x = operand_of(site, site->a, 0), y = operand_of(site, site->a, 1);
    if (!(x == site->b && y == site->c) && !(x == site->c && y == site->b))
        return 0;
    return meaning == PLAIT_MEANING_EQ ? site->c : site->b;
}

plait_ref simplify_select(const rule_site *site)
{
    plait_ref condition = site->a, opposite = complemented(site, condition);
    uint64_t bits;
    if (number_of(site, condition, &bits))
        return bits ? site->b : site->c;
    if (site->b == site->c)
        return site->b;
    for (uint32_t i = 1; i <= 2; i++) {
        plait_ref choice = i == 1 ? site->b : site->c, other = i == 1 ? site->c : site->b;
        if (value_is_undef(site->body, choice) &&
            (!site->module->format->has_poison || constant_of(site->body, other)))
            return other;
        if (made_by(site, choice) == PLAIT_MEANING_SELECT && operand_of(site, choice, 0) == condition)
            return change_operand(site, i, operand_of(site, choice, i));
    }
    if (opposite) {
        change_operand(site, 0, opposite);
        change_operand(site, 1, site->c);
        return change_operand(site, 2, site->b);
    }
    plait_ref result = site->type == type_of(site, condition) ? simplify_boolean_select(site) : 0;
    return result ? result : choose_between_equals(site);
}

plait_ref simplify_branch(const rule_site *site)
{
    if (site->meaning == PLAIT_MEANING_ASSERT) {
        if (!is_integer(site, site->a, 1))
            return 0;
        rewriter_erase(site->rewriter, site->op);
        return site->op;
    }
    /* Weights, in operands or attributes, would have to be swapped too. */
    plait_ref opposite = complemented(site, site->a);
    if (!opposite || op_operand_count(site->body, site->op) != 3 || node_at(site->body, site->op)->attributes)
        return 0;
    rewriter_set_operands(site->rewriter, site->op, (plait_ref[]){opposite, site->c, site->b}, 3);
    return site->op;
}
