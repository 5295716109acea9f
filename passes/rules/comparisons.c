/* Rules for integer comparisons. */
#include "passes/rules/rules.h"

static bool is_signed(plait_meaning meaning)
{
    return meaning_is_between(meaning, PLAIT_MEANING_SLT, PLAIT_MEANING_SGE);
}

static plait_ref swap_operands(const rule_site *site)
{
    uint32_t outcomes = comparison_outcomes(site->meaning);
    uint32_t mirrored = (outcomes & OUTCOME_EQUAL) | (outcomes & OUTCOME_LESS ? OUTCOME_GREATER : 0) |
                        (outcomes & OUTCOME_GREATER ? OUTCOME_LESS : 0);
    return make_binary(site, comparison_with_outcomes(site->meaning, mirrored), site->b, site->a);
}

/* The outcomes that comparing the first operand with a constant can have. */
static uint32_t possible_outcomes(const rule_site *site, uint64_t constant, uint32_t width)
{
    uint64_t possible = possible_bits(site, site->a), least = 0, greatest = possible;
    uint32_t equal = constant & ~possible ? 0 : OUTCOME_EQUAL;
    if (is_signed(site->meaning)) {
        /* With the sign bit flipped, unsigned order is signed order. */
        uint64_t sign = UINT64_C(1) << (width - 1);
        constant ^= sign;
        least = possible & sign ? 0 : sign;
        greatest |= sign;
    }
    return equal | (least < constant ? OUTCOME_LESS : 0) | (greatest > constant ? OUTCOME_GREATER : 0);
}

static bool is_extension(const rule_site *site, plait_ref value)
{
    return meaning_is_between(made_by(site, value), PLAIT_MEANING_URESIZE, PLAIT_MEANING_SRESIZE) &&
           width_of(site, operand_of(site, value, 0)) - 1 < width_of(site, value) - 1;
}

/* Compares what the first operand was made from, if that step lost nothing. */
static plait_ref undo_step(const rule_site *site, uint64_t constant)
{
    plait_meaning inner = made_by(site, site->a);
    uint64_t number;
    if (is_extension(site, site->a)) {
        plait_ref source = operand_of(site, site->a, 0);
        uint32_t width = width_of(site, source);
        uint64_t narrow = constant & low_bits(width);
        uint64_t widened = inner == PLAIT_MEANING_SRESIZE
                               ? (uint64_t)sign_extend(narrow, width) & low_bits(width_of(site, site->a))
                               : narrow;
        if (widened != constant)
            return make_number(site, site->meaning == PLAIT_MEANING_NE);
        return width == 1 ? make_binary(site, site->meaning, source,
                                        constant_uniform(site->module, type_of(site, source), narrow))
                          : 0;
    }
    if ((inner != PLAIT_MEANING_ADD && inner != PLAIT_MEANING_SUB && inner != PLAIT_MEANING_XOR) ||
        !has_one_use(site, site->a))
        return 0;
    plait_ref x = operand_of(site, site->a, 0), y = operand_of(site, site->a, 1);
    if (!number_of(site, y, &number))
        return !constant && inner != PLAIT_MEANING_ADD ? make_binary(site, site->meaning, x, y) : 0;
    constant = inner == PLAIT_MEANING_XOR   ? constant ^ number
               : inner == PLAIT_MEANING_ADD ? constant - number
                                            : constant + number;
    return make_binary(site, site->meaning, x, constant_uniform(site->module, type_of(site, x), constant));
}

plait_ref simplify_comparison(const rule_site *site)
{
    uint32_t outcomes = comparison_outcomes(site->meaning), width = width_of(site, site->a);
    uint64_t constant;
    if (site->a == site->b)
        return make_number(site, outcomes & OUTCOME_EQUAL);
    if (width - 1 >= 64 || width != width_of(site, site->b))
        return 0;
    if (constant_of(site->body, site->a) && !constant_of(site->body, site->b))
        return swap_operands(site);
    if (skip_sign_casts(site))
        return site->op;
    if (!number_of(site, site->b, &constant))
        return 0;
    uint32_t possible = possible_outcomes(site, constant, width);
    if (!(possible & outcomes) || !(possible & ~outcomes))
        return make_number(site, (possible & outcomes) != 0);
    if (site->meaning > PLAIT_MEANING_NE)
        return 0;
    if (width == 1)
        return (site->meaning == PLAIT_MEANING_EQ) == (constant != 0) ? site->a
                                                                      : make_complement(site, site->a);
    return undo_step(site, constant);
}
