/* Integer arithmetic, comparisons and resizing on one lane of up to 64 bits. */
#include "ir/meaning.h"
#include "ir/query.h"
#include "passes/fold/lanes.h"

static bool fold_signed_division(plait_meaning meaning, int64_t a, int64_t b, uint32_t width,
                                 uint64_t *result)
{
    if (b == 0 || (b == -1 && a == sign_extend(UINT64_C(1) << (width - 1), width)))
        return false;
    int64_t quotient = a / b, remainder = a % b;
    bool rounded_up = remainder && (remainder < 0) != (b < 0);
    switch (meaning) {
    case PLAIT_MEANING_SREM:
        *result = (uint64_t)remainder;
        return true;
    case PLAIT_MEANING_SMOD:
        *result = (uint64_t)(rounded_up ? remainder + b : remainder);
        return true;
    case PLAIT_MEANING_CEIL_SDIV:
        *result = (uint64_t)(quotient + (remainder && !rounded_up));
        return true;
    case PLAIT_MEANING_FLOOR_SDIV:
        *result = (uint64_t)(quotient - rounded_up);
        return true;
    default:
        *result = (uint64_t)quotient;
        return true;
    }
}

static bool compare(plait_meaning meaning, uint64_t a, uint64_t b, uint32_t width)
{
    bool is_signed = meaning_is_between(meaning, PLAIT_MEANING_SLT, PLAIT_MEANING_SGE);
    bool less = is_signed ? sign_extend(a, width) < sign_extend(b, width) : a < b;
    return comparison_outcomes(meaning) & (a == b ? OUTCOME_EQUAL : less ? OUTCOME_LESS : OUTCOME_GREATER);
}

static uint64_t reverse_bits(uint64_t bits, uint32_t width)
{
    uint64_t reversed = 0;
    for (uint32_t i = 0; i < width; i++)
        reversed = reversed << 1 | (bits >> i & 1);
    return reversed;
}

/* For the meanings that are defined for all operands. */
static uint64_t fold_total(plait_meaning meaning, uint64_t a, uint64_t b, uint32_t width)
{
    int64_t signed_a = sign_extend(a, width), signed_b = sign_extend(b, width);
    switch (meaning) {
    case PLAIT_MEANING_ADD:
        return a + b;
    case PLAIT_MEANING_SUB:
        return a - b;
    case PLAIT_MEANING_MUL:
        return a * b;
    case PLAIT_MEANING_AND:
        return a & b;
    case PLAIT_MEANING_OR:
        return a | b;
    case PLAIT_MEANING_XOR:
        return a ^ b;
    case PLAIT_MEANING_UMIN:
        return MIN(a, b);
    case PLAIT_MEANING_UMAX:
        return MAX(a, b);
    case PLAIT_MEANING_SMIN:
        return signed_a < signed_b ? a : b;
    case PLAIT_MEANING_SMAX:
        return signed_a > signed_b ? a : b;
    case PLAIT_MEANING_ROTATE_LEFT:
        return b % width ? a << b % width | a >> (width - b % width) : a;
    case PLAIT_MEANING_NEG:
        return -a;
    case PLAIT_MEANING_NOT:
        return ~a;
    case PLAIT_MEANING_ABS:
        return signed_a < 0 ? -a : a;
    case PLAIT_MEANING_POPCOUNT:
        return (uint64_t)__builtin_popcountll(a);
    case PLAIT_MEANING_LEADING_ZEROS:
        return a ? (uint64_t)__builtin_clzll(a) - (64 - width) : width;
    case PLAIT_MEANING_TRAILING_ZEROS:
        return a ? (uint64_t)__builtin_ctzll(a) : width;
    case PLAIT_MEANING_BIT_REVERSE:
        return reverse_bits(a, width);
    case PLAIT_MEANING_URESIZE:
        return a;
    case PLAIT_MEANING_SRESIZE:
        return (uint64_t)signed_a;
    default:
        return compare(meaning, a, b, width);
    }
}

bool fold_integer_lane(const lane_operation *operation, uint64_t *result)
{
    uint64_t a = operation->a, b = operation->b, c = operation->c;
    uint32_t width = operation->operand_width;
    int64_t signed_a = sign_extend(a, width), signed_b = sign_extend(b, width),
            signed_c = sign_extend(c, width);
    switch (operation->meaning) {
    case PLAIT_MEANING_UDIV:
    case PLAIT_MEANING_CEIL_UDIV:
        *result = b ? a / b + (operation->meaning == PLAIT_MEANING_CEIL_UDIV && a % b) : 0;
        return b != 0;
    case PLAIT_MEANING_UREM:
        *result = b ? a % b : 0;
        return b != 0;
    case PLAIT_MEANING_SDIV:
    case PLAIT_MEANING_SREM:
    case PLAIT_MEANING_SMOD:
    case PLAIT_MEANING_CEIL_SDIV:
    case PLAIT_MEANING_FLOOR_SDIV:
        return fold_signed_division(operation->meaning, signed_a, signed_b, width, result);
    case PLAIT_MEANING_SHL:
        *result = a << (b & 63);
        return b < width;
    case PLAIT_MEANING_LSHR:
        *result = a >> (b & 63);
        return b < width;
    case PLAIT_MEANING_ASHR:
        *result = (uint64_t)(signed_a >> (b & 63));
        return b < width;
    case PLAIT_MEANING_UCLAMP:
        *result = a < b ? b : MIN(a, c);
        return b <= c;
    case PLAIT_MEANING_SCLAMP:
        *result = signed_a < signed_b ? b : signed_a > signed_c ? c : a;
        return signed_b <= signed_c;
    default:
        *result = fold_total(operation->meaning, a, b, width);
        return true;
    }
}
