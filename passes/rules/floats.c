/* Rules for floating point. Each names what it must be allowed to assume. */
#include "passes/fold/lanes.h"
#include "passes/rules/rules.h"

#include <math.h>

enum {
    FINITE = FLOAT_NO_NAN | FLOAT_NO_INFINITY,
    FINITE_UNSIGNED = FINITE | FLOAT_NO_SIGNED_ZERO
};

/* Even an exact identity needs FLOAT_FOLD, since the op might have flushed a denormal. */
static bool op_allows(const rule_site *site, plait_ref op, uint32_t needed)
{
    needed |= FLOAT_FOLD;
    return (site->module->format->float_rules(site->body, op) & needed) == needed;
}

static bool allows(const rule_site *site, uint32_t needed)
{
    return op_allows(site, site->op, needed);
}

static uint32_t float_width(const rule_site *site, plait_ref value)
{
    return type_float_width(site->module, type_of(site, value));
}

/* The number in every lane; NaN if there is none. */
static double float_of(const rule_site *site, plait_ref value)
{
    uint64_t bits;
    return number_of(site, value, &bits) && float_width(site, value)
               ? float_decode_lane(bits, float_width(site, value))
               : NAN;
}

static plait_ref negated(const rule_site *site, plait_ref value)
{
    return made_by(site, value) == PLAIT_MEANING_FNEG ? operand_of(site, value, 0) : 0;
}

/* The constant entity that an op on two constants gives, if every lane is a normal number or an exact zero.
 */
static plait_ref combine(const rule_site *site, plait_meaning meaning, plait_ref a, plait_ref b)
{
    if (!constant_of(site->body, a) || !constant_of(site->body, b) || type_of(site, a) != type_of(site, b))
        return 0;
    plait_ref result =
        constant_of(site->body, make_op(site, meaning, type_of(site, a), (plait_ref[]){a, b}, 2));
    uint32_t width = float_width(site, a), lanes = MAX(type_element_count(site->module, type_of(site, a)), 1);
    double least_normal = width == 16 ? 0x1p-14 : width == 32 ? 0x1p-126 : 0x1p-1022;
    for (uint32_t lane = 0; lane < lanes; lane++) {
        uint64_t bits;
        if (!constant_lane(site->module, result, lane, &bits))
            return 0;
        double size = fabs(float_decode_lane(bits, width));
        if (!isfinite(size) || (size < least_normal && (size != 0 || meaning > PLAIT_MEANING_FSUB)))
            return 0;
    }
    return result;
}

static bool can_regroup(const rule_site *site, plait_ref inner)
{
    return allows(site, FLOAT_REASSOCIATE) && op_allows(site, inner, FLOAT_REASSOCIATE) &&
           has_one_use(site, inner) &&
           !((node_at(site->body, site->op)->flags ^ node_at(site->body, inner)->flags) & NODE_RELAXED);
}

/* Joins the constants of two sums, or of two products, in a row. `with` is FADD or FMUL, and its inverse is
 * the meaning after it. */
static plait_ref merge_constants(const rule_site *site, plait_meaning with)
{
    plait_meaning inverse = with + 1;
    uint32_t outer_index = constant_of(site->body, site->b) ? 1 : 0;
    plait_ref inner = outer_index ? site->a : site->b, outer_constant = outer_index ? site->b : site->a;
    plait_meaning inner_meaning = made_by(site, inner);
    if ((inner_meaning != with && inner_meaning != inverse) || !constant_of(site->body, outer_constant) ||
        !can_regroup(site, inner))
        return 0;
    uint32_t inner_index = constant_of(site->body, operand_of(site, inner, 1)) ? 1 : 0;
    plait_ref term = operand_of(site, inner, 1 - inner_index),
              inner_constant = operand_of(site, inner, inner_index);
    bool inner_inverted = site->meaning == inverse && !outer_index;
    bool outer_constant_inverted = site->meaning == inverse && outer_index;
    bool inner_constant_inverted = inner_inverted != (inner_meaning == inverse && inner_index);
    bool term_inverted = inner_inverted != (inner_meaning == inverse && !inner_index);
    if (with == PLAIT_MEANING_FMUL && (site->meaning == inverse || inner_meaning == inverse) &&
        !allows(site, FLOAT_RECIPROCAL))
        return 0;
    if (outer_constant_inverted && inner_constant_inverted)
        return make_binary(site, inverse, term, combine(site, with, inner_constant, outer_constant));
    plait_ref joined = outer_constant_inverted   ? combine(site, inverse, inner_constant, outer_constant)
                       : inner_constant_inverted ? combine(site, inverse, outer_constant, inner_constant)
                                                 : combine(site, with, inner_constant, outer_constant);
    return term_inverted ? make_binary(site, inverse, joined, term) : make_binary(site, with, term, joined);
}

/* Whether adding this zero changes nothing; subtracting is adding the opposite. */
static bool is_neutral_zero(const rule_site *site, double number)
{
    return number == 0 && allows(site, signbit(number) ? 0 : FLOAT_NO_SIGNED_ZERO);
}

static plait_ref simplify_sum(const rule_site *site)
{
    bool adds = site->meaning == PLAIT_MEANING_FADD;
    if (is_neutral_zero(site, adds ? float_of(site, site->b) : -float_of(site, site->b)))
        return site->a;
    if (!adds && is_neutral_zero(site, float_of(site, site->a)))
        return make_unary(site, PLAIT_MEANING_FNEG, site->b);
    if (!adds && site->a == site->b && allows(site, FINITE))
        return make_number(site, 0);
    if (negated(site, site->b) && allows(site, 0))
        return make_binary(site, adds ? PLAIT_MEANING_FSUB : PLAIT_MEANING_FADD, site->a,
                           negated(site, site->b));
    if (adds && negated(site, site->a) && allows(site, 0))
        return make_binary(site, PLAIT_MEANING_FSUB, site->b, negated(site, site->a));
    return merge_constants(site, PLAIT_MEANING_FADD);
}

/* The opposite of a value, if that takes no op. */
static plait_ref free_opposite(const rule_site *site, plait_ref value)
{
    plait_ref constant = constant_of(site->body, value);
    if (!constant || entity_kind_of(site->module, constant) == CONSTANT_OTHER)
        return negated(site, value);
    return constant_of(site->body, make_op(site, PLAIT_MEANING_FNEG, type_of(site, value), &constant, 1));
}

static plait_ref simplify_product(const rule_site *site)
{
    double factor = float_of(site, site->b);
    bool divides = site->meaning == PLAIT_MEANING_FDIV;
    if (fabs(factor) == 1 && allows(site, 0))
        return factor > 0 ? site->a : make_unary(site, PLAIT_MEANING_FNEG, site->a);
    if ((float_of(site, site->a) == 0 || (factor == 0 && !divides)) && allows(site, FINITE_UNSIGNED))
        return make_number(site, 0);
    if ((negated(site, site->a) || negated(site, site->b)) && allows(site, 0))
        return make_binary(site, site->meaning, free_opposite(site, site->a), free_opposite(site, site->b));
    if (site->meaning != PLAIT_MEANING_VECTOR_SCALE)
        return merge_constants(site, PLAIT_MEANING_FMUL);
    if (made_by(site, site->a) != PLAIT_MEANING_VECTOR_SCALE || !can_regroup(site, site->a))
        return 0;
    return make_binary(site, site->meaning, operand_of(site, site->a, 0),
                       combine(site, PLAIT_MEANING_FMUL, operand_of(site, site->a, 1), site->b));
}

static plait_ref simplify_negation(const rule_site *site)
{
    plait_ref inner = site->a;
    plait_meaning meaning = made_by(site, inner);
    if (meaning == PLAIT_MEANING_FNEG)
        return allows(site, 0) ? operand_of(site, inner, 0) : 0;
    if (!meaning_is_between(meaning, PLAIT_MEANING_FSUB, PLAIT_MEANING_FDIV) || !can_regroup(site, inner))
        return 0;
    plait_ref x = operand_of(site, inner, 0), y = operand_of(site, inner, 1);
    if (meaning == PLAIT_MEANING_FSUB)
        return allows(site, FLOAT_NO_SIGNED_ZERO) ? make_binary(site, meaning, y, x) : 0;
    if (constant_of(site->body, y))
        return make_binary(site, meaning, x, free_opposite(site, y));
    return make_binary(site, meaning, free_opposite(site, x), y);
}

/* A dot product with a unit vector along an axis picks a lane. */
static plait_ref simplify_dot(const rule_site *site)
{
    plait_ref constant = constant_of(site->body, site->b), picked = 0;
    if (!constant || !float_width(site, constant) || !allows(site, FINITE_UNSIGNED))
        return 0;
    for (uint32_t lane = 0; lane < type_element_count(site->module, type_of(site, constant)); lane++) {
        uint64_t bits;
        if (!constant_lane(site->module, constant, lane, &bits))
            return 0;
        double number = float_decode_lane(bits, float_width(site, constant));
        if (number != 0 && (number != 1 || picked))
            return 0;
        picked = number == 1 ? literal_make(site->module, lane) : picked;
    }
    return picked ? make_binary(site, PLAIT_MEANING_EXTRACT, site->a, picked) : make_number(site, 0);
}

static plait_ref simplify_fma(const rule_site *site)
{
    for (uint32_t i = 0; i < 2; i++) {
        double factor = float_of(site, i ? site->a : site->b);
        if (factor == 1 && allows(site, 0))
            return make_binary(site, PLAIT_MEANING_FADD, i ? site->b : site->a, site->c);
        if (factor == 0 && allows(site, FINITE_UNSIGNED))
            return site->c;
    }
    return is_neutral_zero(site, float_of(site, site->c))
               ? make_binary(site, PLAIT_MEANING_FMUL, site->a, site->b)
               : 0;
}

static bool rounds_to_integer(plait_meaning meaning)
{
    return meaning_is_between(meaning, PLAIT_MEANING_FLOOR, PLAIT_MEANING_ROUND_EVEN);
}

static plait_ref simplify_float_comparison(const rule_site *site)
{
    uint32_t outcomes = comparison_outcomes(site->meaning), possible = 15;
    if (site->a == site->b)
        possible = OUTCOME_EQUAL | OUTCOME_UNORDERED;
    return !(outcomes & possible) || !(~outcomes & possible) ? make_number(site, (outcomes & possible) != 0)
                                                             : 0;
}

plait_ref simplify_float(const rule_site *site)
{
    plait_meaning meaning = site->meaning;
    if (meaning_is_float_comparison(meaning))
        return simplify_float_comparison(site);
    if (!float_width(site, site->op))
        return 0;
    switch (meaning) {
    case PLAIT_MEANING_FADD:
    case PLAIT_MEANING_FSUB:
        return simplify_sum(site);
    case PLAIT_MEANING_FMUL:
    case PLAIT_MEANING_FDIV:
    case PLAIT_MEANING_VECTOR_SCALE:
        return simplify_product(site);
    case PLAIT_MEANING_FNEG:
        return simplify_negation(site);
    case PLAIT_MEANING_FABS:
        if (made_by(site, site->a) == PLAIT_MEANING_FABS)
            return site->a;
        return make_unary(site, meaning, negated(site, site->a));
    case PLAIT_MEANING_DOT:
        return simplify_dot(site);
    case PLAIT_MEANING_FMA:
        return simplify_fma(site);
    case PLAIT_MEANING_FMIX:
        if ((float_of(site, site->c) != 0 && float_of(site, site->c) != 1) || !allows(site, FINITE_UNSIGNED))
            return 0;
        return float_of(site, site->c) == 0 ? site->a : site->b;
    default:
        if (meaning_is_between(meaning, PLAIT_MEANING_FMIN, PLAIT_MEANING_FMAXIMUM))
            return site->a == site->b && allows(site, 0) ? site->a : 0;
        return rounds_to_integer(meaning) && rounds_to_integer(made_by(site, site->a)) ? site->a : 0;
    }
}
