/* Rules for integer and boolean arithmetic. A commutative op's constant is its second operand. */
#include "passes/rules/rules.h"

enum {
    MOST_BIT_DEPTH = 4
};

static uint64_t possible_bits_within(const rule_site *site, plait_ref value, uint32_t depth);

static uint64_t operand_bits(const rule_site *site, plait_ref value, uint32_t index, uint32_t depth)
{
    return possible_bits_within(site, operand_of(site, value, index), depth - 1);
}

/* Every bit up to the highest one set. */
static uint64_t fill_down(uint64_t bits)
{
    return bits ? UINT64_MAX >> __builtin_clzll(bits) : 0;
}

static uint64_t possible_result_bits(const rule_site *site, plait_ref value, uint32_t depth)
{
    plait_meaning meaning = made_by(site, value);
    uint64_t amount;
    switch (meaning) {
    case PLAIT_MEANING_AND:
        return operand_bits(site, value, 0, depth) & operand_bits(site, value, 1, depth);
    case PLAIT_MEANING_OR:
    case PLAIT_MEANING_XOR:
        return operand_bits(site, value, 0, depth) | operand_bits(site, value, 1, depth);
    case PLAIT_MEANING_SELECT:
        return operand_bits(site, value, 1, depth) | operand_bits(site, value, 2, depth);
    case PLAIT_MEANING_URESIZE:
        return operand_bits(site, value, 0, depth);
    case PLAIT_MEANING_SHL:
    case PLAIT_MEANING_LSHR:
        if (!number_of(site, operand_of(site, value, 1), &amount) || amount >= width_of(site, value))
            return UINT64_MAX;
        return meaning == PLAIT_MEANING_SHL ? operand_bits(site, value, 0, depth) << amount
                                            : operand_bits(site, value, 0, depth) >> amount;
    case PLAIT_MEANING_UDIV:
        return number_of(site, operand_of(site, value, 1), &amount) && amount
                   ? fill_down(operand_bits(site, value, 0, depth) / amount)
                   : UINT64_MAX;
    case PLAIT_MEANING_UREM:
        return number_of(site, operand_of(site, value, 1), &amount) && amount ? fill_down(amount - 1)
                                                                              : UINT64_MAX;
    default:
        return UINT64_MAX;
    }
}

static uint64_t possible_bits_within(const rule_site *site, plait_ref value, uint32_t depth)
{
    uint64_t bits;
    uint32_t width = width_of(site, value);
    if (width - 1 >= 64)
        return UINT64_MAX;
    if (!number_of(site, value, &bits))
        bits = depth ? possible_result_bits(site, value, depth) : UINT64_MAX;
    return bits & low_bits(width);
}

uint64_t possible_bits(const rule_site *site, plait_ref value)
{
    return possible_bits_within(site, value, MOST_BIT_DEPTH);
}

/* Sums. */

/* value = (negated ? -term : term) + offset */
typedef struct {
    plait_ref term;
    bool negated;
    uint64_t offset;
} affine_form;

static affine_form as_affine(const rule_site *site, plait_ref value, plait_meaning meaning)
{
    uint64_t number;
    if (meaning == PLAIT_MEANING_NEG)
        return (affine_form){operand_of(site, value, 0), true, 0};
    if (meaning != PLAIT_MEANING_ADD && meaning != PLAIT_MEANING_SUB)
        return (affine_form){0};
    if (number_of(site, operand_of(site, value, 1), &number))
        return (affine_form){operand_of(site, value, 0), false,
                             meaning == PLAIT_MEANING_ADD ? number : -number};
    if (meaning == PLAIT_MEANING_SUB && number_of(site, operand_of(site, value, 0), &number))
        return (affine_form){operand_of(site, value, 1), true, number};
    return (affine_form){0};
}

static plait_ref merge_offsets(const rule_site *site)
{
    affine_form outer = as_affine(site, site->op, site->meaning);
    if (outer.term && !outer.negated && !(outer.offset & low_bits(width_of(site, site->op))))
        return outer.term;
    affine_form inner = as_affine(site, outer.term, made_by(site, outer.term));
    if (!inner.term)
        return 0;
    plait_ref offset =
        make_number(site, outer.negated ? outer.offset - inner.offset : outer.offset + inner.offset);
    if (outer.negated != inner.negated)
        return make_binary(site, PLAIT_MEANING_SUB, offset, inner.term);
    return make_binary(site, PLAIT_MEANING_ADD, inner.term, offset);
}

/* The other operand, if `value` is made by this commutative meaning from `operand`. */
static plait_ref partner_in(const rule_site *site, plait_ref value, plait_meaning meaning, plait_ref operand)
{
    if (made_by(site, value) != meaning)
        return 0;
    return operand_of(site, value, 0) == operand   ? operand_of(site, value, 1)
           : operand_of(site, value, 1) == operand ? operand_of(site, value, 0)
                                                   : 0;
}

static plait_ref negated(const rule_site *site, plait_ref value)
{
    affine_form form = as_affine(site, value, made_by(site, value));
    return form.negated && !form.offset ? form.term : 0;
}

/* x * y + x * z is x * (y + z), and likewise for the other pairs that distribute. */
static plait_ref factor(const rule_site *site, plait_meaning product)
{
    if (made_by(site, site->a) != product || made_by(site, site->b) != product)
        return 0;
    for (uint32_t i = 0; i < 2; i++) {
        plait_ref shared = operand_of(site, site->a, i), other = partner_in(site, site->b, product, shared);
        if (other && has_one_use(site, site->a) && has_one_use(site, site->b))
            return make_binary(site, product, shared,
                               make_binary(site, site->meaning, operand_of(site, site->a, 1 - i), other));
    }
    return 0;
}

static plait_ref simplify_add(const rule_site *site)
{
    for (uint32_t i = 0; i < 2; i++) {
        plait_ref x = i ? site->b : site->a, y = i ? site->a : site->b;
        if (made_by(site, x) == PLAIT_MEANING_SUB && operand_of(site, x, 1) == y)
            return operand_of(site, x, 0);
        if (negated(site, y))
            return make_binary(site, PLAIT_MEANING_SUB, x, negated(site, y));
        if (made_by(site, y) == PLAIT_MEANING_MUL && is_integer(site, operand_of(site, y, 1), -1))
            return make_binary(site, PLAIT_MEANING_SUB, x, operand_of(site, y, 0));
    }
    return factor(site, PLAIT_MEANING_MUL);
}

static plait_ref simplify_sub(const rule_site *site)
{
    plait_ref a = site->a, b = site->b, other;
    if (a == b)
        return make_number(site, 0);
    if ((other = partner_in(site, a, PLAIT_MEANING_ADD, b)))
        return other;
    if ((other = partner_in(site, b, PLAIT_MEANING_ADD, a)))
        return make_binary(site, PLAIT_MEANING_SUB, make_number(site, 0), other);
    if (made_by(site, b) == PLAIT_MEANING_SUB && operand_of(site, b, 0) == a)
        return operand_of(site, b, 1);
    if (made_by(site, a) == PLAIT_MEANING_SUB && operand_of(site, a, 0) == b)
        return make_binary(site, PLAIT_MEANING_SUB, make_number(site, 0), operand_of(site, a, 1));
    if (negated(site, b))
        return make_binary(site, PLAIT_MEANING_ADD, a, negated(site, b));
    return factor(site, PLAIT_MEANING_MUL);
}

/* Products and quotients. */

static plait_ref simplify_division(const rule_site *site)
{
    plait_meaning meaning = site->meaning;
    bool is_remainder = meaning_is_between(meaning, PLAIT_MEANING_UREM, PLAIT_MEANING_SMOD);
    uint64_t divisor, inner;
    if (!number_of(site, site->b, &divisor) || !divisor)
        return 0;
    if (divisor == 1 && width_of(site, site->op) > 1)
        return is_remainder ? make_number(site, 0) : site->a;
    if (meaning != PLAIT_MEANING_UDIV && meaning != PLAIT_MEANING_UREM)
        return 0;
    if (possible_bits(site, site->a) < divisor)
        return is_remainder ? site->a : make_number(site, 0);
    if (made_by(site, site->a) != meaning || !number_of(site, operand_of(site, site->a, 1), &inner) || !inner)
        return 0;
    if (is_remainder)
        return inner % divisor ? 0 : make_binary(site, meaning, operand_of(site, site->a, 0), site->b);
    if (inner > low_bits(width_of(site, site->op)) / divisor)
        return make_number(site, 0);
    return make_binary(site, meaning, operand_of(site, site->a, 0), make_number(site, inner * divisor));
}

/* Bits. */

static plait_ref invert(const rule_site *site, plait_ref value)
{
    plait_meaning meaning = made_by(site, value);
    if (complemented(site, value))
        return complemented(site, value);
    bool is_float = meaning_is_float_comparison(meaning);
    if (!is_float && !meaning_is_integer_comparison(meaning))
        return 0;
    /* The new op takes its float controls from the old comparison, not from the complement. */
    rule_site comparison = *site;
    comparison.op = value;
    plait_meaning opposite = comparison_with_outcomes(meaning, ~comparison_outcomes(meaning) & 15);
    return make_binary(&comparison, opposite, operand_of(site, value, 0), operand_of(site, value, 1));
}

static plait_ref simplify_and_or(const rule_site *site)
{
    bool is_and = site->meaning == PLAIT_MEANING_AND;
    plait_meaning dual = is_and ? PLAIT_MEANING_OR : PLAIT_MEANING_AND;
    for (uint32_t i = 0; i < 2; i++) {
        plait_ref x = i ? site->b : site->a, y = i ? site->a : site->b;
        if (complemented(site, x) == y)
            return make_number(site, is_and ? 0 : UINT64_MAX);
        if (partner_in(site, x, site->meaning, y))
            return x;
        if (partner_in(site, x, dual, y))
            return y;
    }
    uint64_t mask;
    if (!number_of(site, site->b, &mask))
        return factor(site, dual);
    uint64_t possible = possible_bits(site, site->a);
    if (!(possible & ~mask))
        return is_and ? site->a : site->b;
    if (is_and && !(possible & mask))
        return make_number(site, 0);
    plait_meaning inner = made_by(site, site->a);
    for (uint32_t i = 0; i < 2 && is_and && (inner == PLAIT_MEANING_OR || inner == PLAIT_MEANING_XOR); i++)
        if (!(possible_bits(site, operand_of(site, site->a, i)) & mask))
            return make_binary(site, PLAIT_MEANING_AND, operand_of(site, site->a, 1 - i), site->b);
    return 0;
}

static plait_ref simplify_xor(const rule_site *site)
{
    plait_ref other;
    if (site->a == site->b)
        return make_number(site, 0);
    if ((other = partner_in(site, site->a, PLAIT_MEANING_XOR, site->b)) ||
        (other = partner_in(site, site->b, PLAIT_MEANING_XOR, site->a)))
        return other;
    return is_integer(site, site->b, -1) ? invert(site, site->a) : factor(site, PLAIT_MEANING_AND);
}

static plait_ref simplify_shift(const rule_site *site)
{
    uint32_t width = width_of(site, site->op);
    uint64_t amount, inner_amount;
    if (is_integer(site, site->a, 0))
        return site->a;
    if (!number_of(site, site->b, &amount) || amount >= width)
        return 0;
    if (!possible_bits(site, site->op))
        return make_number(site, 0);
    plait_meaning inner = made_by(site, site->a);
    if (!meaning_is_between(inner, PLAIT_MEANING_SHL, PLAIT_MEANING_ASHR) ||
        !number_of(site, operand_of(site, site->a, 1), &inner_amount) || inner_amount >= width)
        return 0;
    plait_ref source = operand_of(site, site->a, 0);
    uint64_t total = MIN(amount + inner_amount, width - 1), all = low_bits(width);
    if (inner == site->meaning && (inner == PLAIT_MEANING_ASHR || total == amount + inner_amount) &&
        total <= low_bits(width_of(site, site->b)))
        return make_binary(site, inner, source,
                           constant_uniform(site->module, type_of(site, site->b), total));
    if (inner == site->meaning || amount != inner_amount || site->meaning == PLAIT_MEANING_ASHR)
        return 0;
    if (site->meaning == PLAIT_MEANING_SHL)
        return make_binary(site, PLAIT_MEANING_AND, source, make_number(site, all << amount));
    return inner == PLAIT_MEANING_SHL
               ? make_binary(site, PLAIT_MEANING_AND, source, make_number(site, all >> amount))
               : 0;
}

/* What holds for a whole meaning. */

typedef enum {
    NO_NUMBER,
    ZERO,
    ONE,
    ALL_ONES,
    LEAST_SIGNED,
    GREATEST_SIGNED
} special_number;

typedef struct {
    special_number neutral;   /* as the second operand it leaves the first */
    special_number absorbing; /* as the second operand it is the result */
    bool idempotent;
    bool associative;
    bool ignores_sign; /* its operands and result may have either signedness */
    plait_ref (*simplify)(const rule_site *site);
} algebra;

static plait_ref simplify_not(const rule_site *site)
{
    return invert(site, site->a);
}

static plait_ref simplify_abs(const rule_site *site)
{
    return made_by(site, site->a) == PLAIT_MEANING_ABS ? site->a : 0;
}

static const algebra algebras[PLAIT_MEANING_SCLAMP + 1] = {
    [PLAIT_MEANING_ADD] = {ZERO, .associative = true, .ignores_sign = true, .simplify = simplify_add},
    [PLAIT_MEANING_SUB] = {ZERO, .ignores_sign = true, .simplify = simplify_sub},
    [PLAIT_MEANING_MUL] = {ONE, ZERO, .associative = true, .ignores_sign = true},
    [PLAIT_MEANING_UDIV] = {.simplify = simplify_division},
    [PLAIT_MEANING_SDIV] = {.simplify = simplify_division},
    [PLAIT_MEANING_UREM] = {.simplify = simplify_division},
    [PLAIT_MEANING_SREM] = {.simplify = simplify_division},
    [PLAIT_MEANING_SMOD] = {.simplify = simplify_division},
    [PLAIT_MEANING_CEIL_UDIV] = {.simplify = simplify_division},
    [PLAIT_MEANING_CEIL_SDIV] = {.simplify = simplify_division},
    [PLAIT_MEANING_FLOOR_SDIV] = {.simplify = simplify_division},
    [PLAIT_MEANING_AND] = {ALL_ONES, ZERO, true, true, true, simplify_and_or},
    [PLAIT_MEANING_OR] = {ZERO, ALL_ONES, true, true, true, simplify_and_or},
    [PLAIT_MEANING_XOR] = {ZERO, .associative = true, .ignores_sign = true, .simplify = simplify_xor},
    [PLAIT_MEANING_UMIN] = {ALL_ONES, ZERO, .idempotent = true, .associative = true},
    [PLAIT_MEANING_UMAX] = {ZERO, ALL_ONES, .idempotent = true, .associative = true},
    [PLAIT_MEANING_SMIN] = {GREATEST_SIGNED, LEAST_SIGNED, .idempotent = true, .associative = true},
    [PLAIT_MEANING_SMAX] = {LEAST_SIGNED, GREATEST_SIGNED, .idempotent = true, .associative = true},
    [PLAIT_MEANING_ROTATE_LEFT] = {.neutral = ZERO},
    [PLAIT_MEANING_SHL] = {ZERO, .ignores_sign = true, .simplify = simplify_shift},
    [PLAIT_MEANING_LSHR] = {ZERO, .ignores_sign = true, .simplify = simplify_shift},
    [PLAIT_MEANING_ASHR] = {ZERO, .ignores_sign = true, .simplify = simplify_shift},
    [PLAIT_MEANING_NOT] = {.ignores_sign = true, .simplify = simplify_not},
    [PLAIT_MEANING_ABS] = {.simplify = simplify_abs},
};

static bool is_special(uint64_t bits, uint32_t width, special_number number)
{
    const uint64_t values[] = {[ZERO] = 0,
                               [ONE] = 1,
                               [ALL_ONES] = low_bits(width),
                               [LEAST_SIGNED] = low_bits(width) ^ low_bits(width) >> 1,
                               [GREATEST_SIGNED] = low_bits(width) >> 1};
    return number != NO_NUMBER && bits == values[number];
}

bool meaning_ignores_sign(plait_meaning meaning)
{
    return meaning_is_integer_arithmetic(meaning) && algebras[meaning].ignores_sign;
}

plait_ref skip_sign_casts(const rule_site *site)
{
    for (uint32_t i = 0; i < op_operand_count(site->body, site->op); i++) {
        plait_ref cast = operand_of(site, site->op, i);
        if (made_by(site, cast) == PLAIT_MEANING_BITCAST &&
            differ_only_in_sign(site, type_of(site, cast), type_of(site, operand_of(site, cast, 0))))
            return change_operand(site, i, operand_of(site, cast, 0));
    }
    return 0;
}

static bool keeps_precision(const rule_site *site, plait_ref inner)
{
    return !ref_is_local(inner) ||
           !(node_at(site->body, site->op)->flags & ~node_at(site->body, inner)->flags & NODE_RELAXED);
}

plait_ref simplify_integer(const rule_site *site)
{
    const algebra *laws = &algebras[site->meaning];
    uint32_t width = width_of(site, site->op);
    uint64_t bits;
    plait_ref result = 0;
    if (width - 1 >= 64 || width_of(site, site->a) != width)
        return 0;
    if (number_of(site, site->b, &bits)) {
        if (is_special(bits, width, laws->neutral))
            return site->a;
        if (is_special(bits, width, laws->absorbing))
            return site->b;
    }
    if (laws->idempotent && site->a == site->b)
        return site->a;
    if (laws->ignores_sign && skip_sign_casts(site))
        return site->op;
    if (!keeps_precision(site, site->a) || !keeps_precision(site, site->b))
        return 0;
    if (site->meaning == PLAIT_MEANING_ADD || site->meaning == PLAIT_MEANING_SUB ||
        site->meaning == PLAIT_MEANING_NEG)
        result = merge_offsets(site);
    if (!result && laws->associative && made_by(site, site->a) == site->meaning &&
        number_of(site, site->b, &bits) && number_of(site, operand_of(site, site->a, 1), &bits))
        result = make_binary(site, site->meaning, operand_of(site, site->a, 0),
                             make_binary(site, site->meaning, operand_of(site, site->a, 1), site->b));
    return result || !laws->simplify ? result : laws->simplify(site);
}
