/* Floating-point arithmetic, comparisons and conversions on one lane. Halves and singles are computed as
 * doubles and rounded again, which for the basic operations gives the correctly rounded result. Nothing that
 * yields a NaN is folded, since its bits would be the host's. */
#include "ir/meaning.h"
#include "ir/query.h"
#include "passes/fold/lanes.h"
#include "support/float_format.h"

#include <math.h>

static float_format format_of_width(uint32_t width)
{
    return float_ieee_format(width, width == 64 ? 52 : width == 32 ? 23 : 10);
}

double float_decode_lane(uint64_t bits, uint32_t width)
{
    return float_decode(format_of_width(width), bits);
}

uint64_t float_encode_lane(double value, uint32_t width)
{
    return (uint64_t)float_encode(format_of_width(width), value);
}

static double reciprocal_root(double a)
{
    return 1 / sqrt(a);
}

typedef struct {
    double (*unary)(double);
    double (*binary)(double, double);
    bool is_exact;
} library_function;

static const library_function library[PLAIT_MEANING_COUNT] = {
    [PLAIT_MEANING_FREM] = {.binary = fmod, .is_exact = true},
    [PLAIT_MEANING_FLOOR] = {floor, .is_exact = true},
    [PLAIT_MEANING_CEIL] = {ceil, .is_exact = true},
    [PLAIT_MEANING_FTRUNC] = {trunc, .is_exact = true},
    [PLAIT_MEANING_ROUND] = {round, .is_exact = true},
    [PLAIT_MEANING_ROUND_EVEN] = {nearbyint, .is_exact = true},
    [PLAIT_MEANING_SQRT] = {sqrt, .is_exact = true},
    [PLAIT_MEANING_POW] = {.binary = pow},
    [PLAIT_MEANING_ATAN2] = {.binary = atan2},
    [PLAIT_MEANING_RSQRT] = {reciprocal_root},
    [PLAIT_MEANING_EXP] = {exp},
    [PLAIT_MEANING_EXP2] = {exp2},
    [PLAIT_MEANING_LOG] = {log},
    [PLAIT_MEANING_LOG2] = {log2},
    [PLAIT_MEANING_LOG10] = {log10},
    [PLAIT_MEANING_SIN] = {sin},
    [PLAIT_MEANING_COS] = {cos},
    [PLAIT_MEANING_TAN] = {tan},
    [PLAIT_MEANING_ASIN] = {asin},
    [PLAIT_MEANING_ACOS] = {acos},
    [PLAIT_MEANING_ATAN] = {atan},
    [PLAIT_MEANING_TANH] = {tanh},
};

/* Formats differ on NaN and on the order of the two zeros, so neither is folded. */
static double extreme(double a, double b, bool least)
{
    if (isnan(a) || isnan(b) || (a == b && !signbit(a) != !signbit(b)))
        return NAN;
    return (a < b) == least ? a : b;
}

/* NaN where it may not be folded. */
static double evaluate(const lane_operation *operation, double a, double b, double c)
{
    bool approximates = operation->float_rules & FLOAT_APPROXIMATE;
    const library_function *function = &library[operation->meaning];
    switch (operation->meaning) {
    case PLAIT_MEANING_FADD:
        return a + b;
    case PLAIT_MEANING_FSUB:
        return a - b;
    case PLAIT_MEANING_FMUL:
        return a * b;
    case PLAIT_MEANING_FDIV:
        return b == 0 ? a * copysign(INFINITY, b) : a / b;
    case PLAIT_MEANING_FMIN:
    case PLAIT_MEANING_FMINIMUM:
        return extreme(a, b, true);
    case PLAIT_MEANING_FMAX:
    case PLAIT_MEANING_FMAXIMUM:
        return extreme(a, b, false);
    case PLAIT_MEANING_FCLAMP:
        return b <= c ? extreme(extreme(a, b, false), c, true) : NAN;
    case PLAIT_MEANING_FMA:
        if (operation->width == 16)
            return approximates ? a * b + c : NAN;
        return operation->width == 32 ? fmaf((float)a, (float)b, (float)c) : fma(a, b, c);
    case PLAIT_MEANING_FMIX:
        return approximates ? a * (1 - c) + b * c : NAN;
    case PLAIT_MEANING_FRESIZE:
        return a;
    default:
        if (!function->is_exact && !approximates)
            return NAN;
        return function->unary ? function->unary(a) : function->binary(a, b);
    }
}

/* A single is converted directly, since going through a double would round twice. */
static double from_integer(const lane_operation *operation)
{
    int64_t signed_value = sign_extend(operation->a, operation->operand_width);
    if (operation->meaning == PLAIT_MEANING_S_TO_F)
        return operation->width == 32 ? (double)(float)signed_value : (double)signed_value;
    return operation->width == 32 ? (double)(float)operation->a : (double)operation->a;
}

static bool to_integer(const lane_operation *operation, double value, uint64_t *result)
{
    bool is_signed = operation->meaning == PLAIT_MEANING_F_TO_S;
    double whole = trunc(value), limit = ldexp(1, (int)operation->width - is_signed);
    if (!(whole < limit && whole >= (is_signed ? -limit : 0)))
        return false;
    *result = is_signed ? (uint64_t)(int64_t)whole : (uint64_t)whole;
    return true;
}

static bool fold_sign(const lane_operation *operation, uint64_t *result)
{
    uint64_t sign = UINT64_C(1) << (operation->width - 1);
    if (operation->meaning == PLAIT_MEANING_FNEG)
        *result = operation->a ^ sign;
    else
        *result =
            (operation->a & ~sign) | (operation->meaning == PLAIT_MEANING_COPYSIGN ? operation->b & sign : 0);
    return true;
}

bool fold_float_lane(const lane_operation *operation, uint64_t *result)
{
    plait_meaning meaning = operation->meaning;
    if (!(operation->float_rules & FLOAT_FOLD))
        return false;
    if (meaning == PLAIT_MEANING_FNEG || meaning == PLAIT_MEANING_FABS || meaning == PLAIT_MEANING_COPYSIGN)
        return fold_sign(operation, result);
    if (meaning == PLAIT_MEANING_U_TO_F || meaning == PLAIT_MEANING_S_TO_F) {
        *result = float_encode_lane(from_integer(operation), operation->width);
        return true;
    }
    double a = float_decode_lane(operation->a, operation->operand_width);
    double b = float_decode_lane(operation->b, operation->operand_width);
    if (meaning == PLAIT_MEANING_F_TO_U || meaning == PLAIT_MEANING_F_TO_S)
        return to_integer(operation, a, result);
    if (meaning_is_float_comparison(meaning)) {
        uint32_t outcome = a == b  ? OUTCOME_EQUAL
                           : a > b ? OUTCOME_GREATER
                           : a < b ? OUTCOME_LESS
                                   : OUTCOME_UNORDERED;
        *result = (comparison_outcomes(meaning) & outcome) != 0;
        return true;
    }
    double value = evaluate(operation, a, b, float_decode_lane(operation->c, operation->operand_width));
    *result = isnan(value) ? 0 : float_encode_lane(value, operation->width);
    return !isnan(value);
}
