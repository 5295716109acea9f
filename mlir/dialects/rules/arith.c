/* Rules for the arith and math ops that have no format-neutral meaning, and for tensors of constants. */
#include "mlir/dialects/rules/rules.h"
#include "passes/fold/fold.h"

#include <math.h>

enum {
    MOST_FOLDED_ELEMENTS = 4096,
    MOST_OPERANDS = 3
};

/* Two results: a sum and its carry, or the low and high halves of a product. */

__extension__ typedef unsigned __int128 double_word;

static uint64_t upper_half(uint16_t code, uint64_t a, uint64_t b, uint32_t width)
{
    if (code == ARITH_MULSI_EXTENDED)
        return (uint64_t)((double_word)sign_extend(a, width) * (double_word)sign_extend(b, width) >> width);
    return (uint64_t)((code == ARITH_ADDUI_EXTENDED ? (double_word)a + b : (double_word)a * b) >> width);
}

plait_ref simplify_extended_arithmetic(const rule_site *site)
{
    uint16_t code = made_by_code(site, site->op);
    bool is_sum = code == ARITH_ADDUI_EXTENDED;
    uint64_t a, b;
    plait_ref second_type = type_of(site, site->op + 1), second = 0;
    if (number_of(site, site->a, &a) && number_of(site, site->b, &b))
        second = constant_uniform(site->module, second_type, upper_half(code, a, b, width_of(site, site->a)));
    else if (is_integer(site, site->b, 0) || (code == ARITH_MULUI_EXTENDED && is_integer(site, site->b, 1)))
        second = constant_uniform(site->module, second_type, 0);
    if (second)
        forward_result(site, 1, second);
    if (value_is_used(site->body, site->op + 1))
        return 0;
    forward_result(site, 0,
                   make_binary(site, is_sum ? PLAIT_MEANING_ADD : PLAIT_MEANING_MUL, site->a, site->b));
    rewriter_erase(site->rewriter, site->op);
    return site->op;
}

/* An index is taken to hold 64 bits, so an integer comes back from one unchanged. */
plait_ref simplify_index_cast(const rule_site *site)
{
    if (made_by(site, site->op) != site->meaning || made_by(site, site->a) != site->meaning)
        return 0;
    plait_ref source = operand_of(site, site->a, 0);
    uint16_t inner = made_by_code(site, site->a);
    if (inner == ARITH_EXTSI || inner == ARITH_EXTUI)
        return change_operand(site, 0, source);
    bool loses_nothing = width_of(site, source) - 1 < width_of(site, site->a);
    return type_of(site, source) == site->type && loses_nothing ? source : 0;
}

/* A choice between 1 and 0 is the condition, extended. */
plait_ref simplify_arith_select(const rule_site *site)
{
    bool is_extension = mlir_kind_of(site->module, site->type) == MLIR_SIGNLESS_TYPE &&
                        width_of(site, site->op) > 1 && is_integer(site, site->b, 1) &&
                        is_integer(site, site->c, 0);
    return is_extension ? make_unary(site, PLAIT_MEANING_URESIZE, site->a) : 0;
}

/* Functions of one f32 or f64, evaluated with the host's library as mlir-opt does. */

static const struct {
    double (*wide)(double);
    float (*narrow)(float);
} functions[MATH_ISNORMAL + 1] = {
    [MATH_CBRT] = {cbrt, cbrtf},    [MATH_EXPM1] = {expm1, expm1f}, [MATH_LOG1P] = {log1p, log1pf},
    [MATH_SINH] = {sinh, sinhf},    [MATH_COSH] = {cosh, coshf},    [MATH_ASINH] = {asinh, asinhf},
    [MATH_ACOSH] = {acosh, acoshf}, [MATH_ATANH] = {atanh, atanhf}, [MATH_ERF] = {erf, erff},
    [MATH_ERFC] = {erfc, erfcf},
};

static bool is_in_class(uint16_t code, int class)
{
    if (code == MATH_ISFINITE)
        return class != FP_NAN && class != FP_INFINITE;
    return class == (code == MATH_ISINF ? FP_INFINITE : code == MATH_ISNAN ? FP_NAN : FP_NORMAL);
}

static plait_ref fold_float_function(const rule_site *site, uint16_t code, uint64_t bits, bool is_wide)
{
    union {
        uint64_t bits;
        double wide;
        float narrow;
    } number = {bits};
    if (code >= MATH_ISFINITE)
        return make_number(site,
                           is_in_class(code, is_wide ? fpclassify(number.wide) : fpclassify(number.narrow)));
    if (!functions[code].wide)
        return 0;
    if (is_wide)
        number.wide = functions[code].wide(number.wide);
    else
        number.narrow = functions[code].narrow(number.narrow);
    /* The bits of a NaN depend on the host. */
    return (is_wide ? isnan(number.wide) : isnan(number.narrow)) ? 0 : make_number(site, number.bits);
}

static plait_ref fold_integer_power(const rule_site *site, uint64_t base)
{
    uint64_t exponent, power = 1;
    if (!number_of(site, site->b, &exponent) || sign_extend(exponent, width_of(site, site->b)) < 0)
        return 0;
    for (; exponent; exponent >>= 1, base *= base)
        power *= exponent & 1 ? base : 1;
    return make_number(site, power);
}

plait_ref simplify_math_function(const rule_site *site)
{
    uint16_t code = made_by_code(site, site->op);
    uint64_t bits;
    if (site->meaning || !number_of(site, site->a, &bits))
        return 0;
    if (code == MATH_IPOWI)
        return fold_integer_power(site, bits);
    const entity *type = entity_at(site->module, type_scalar(site->module, type_of(site, site->a)));
    return type->kind == TYPE_FLOAT && type->extent >= 32
               ? fold_float_function(site, code, bits, type->extent == 64)
               : 0;
}

/* Tensors, and vectors of several dimensions, which the folder takes one element at a time. */

/* How many elements are stored: 1 if all are equal, 0 if the value is no dense constant of small numbers. */
static size_t stored_count(const rule_site *site, plait_ref value)
{
    plait_ref dense = constant_of(site->body, value);
    if (mlir_kind_of(site->module, dense) != MLIR_DENSE)
        return 0;
    plait_ref element = mlir_element_type(site->module, type_of(site, value));
    size_t size = mlir_element_size(site->module, element);
    bool is_number = integer_or_index_type.accepts(site->module, element) ||
                     entity_kind_of(site->module, element) == TYPE_FLOAT;
    return is_number && size <= sizeof(uint64_t) ? entity_at(site->module, dense)->data_size / size : 0;
}

static plait_ref dense_element(const rule_site *site, plait_ref value, size_t index)
{
    plait_ref element = mlir_element_type(site->module, type_of(site, value));
    size_t size = mlir_element_size(site->module, element);
    text_span bytes = mlir_text(site->module, constant_of(site->body, value));
    uint64_t bits = 0;
    memcpy(&bits, bytes.bytes + (bytes.length == size ? 0 : index * size), size);
    return mlir_scalar(site->module, element, bits);
}

plait_ref fold_dense_operands(const rule_site *site)
{
    uint32_t operand_count = op_operand_count(site->body, site->op);
    size_t count = 0;
    if (!mlir_is_shaped_type(site->module, site->type) ||
        node_at(site->body, site->op)->flags & NODE_MODIFIED)
        return 0;
    for (uint32_t i = 0; i < operand_count; i++) {
        plait_ref operand = operand_of(site, site->op, i);
        size_t stored = stored_count(site, operand);
        if (!stored || stored > MOST_FOLDED_ELEMENTS ||
            !have_same_shape(site->module, type_of(site, operand), site->type))
            return 0;
        count = MAX(count, stored);
    }
    plait_ref *results = ARENA_ARRAY(site->scratch, plait_ref, count),
              element = mlir_element_type(site->module, site->type);
    uint32_t rules = site->module->format->float_rules(site->body, site->op);
    for (size_t at = 0; at < count; at++) {
        plait_ref operands[MOST_OPERANDS];
        for (uint32_t i = 0; i < operand_count; i++)
            operands[i] = dense_element(site, operand_of(site, site->op, i), at);
        results[at] = fold_constants(site->module, site->meaning, element, operands, operand_count, rules);
        if (entity_kind_of(site->module, results[at]) != CONSTANT_SCALAR)
            return 0;
    }
    return mlir_dense_from_scalars(site->module, site->type, results, (uint32_t)count);
}
