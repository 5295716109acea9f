/* All rounding is done on integers, in one place, for every format that the processor lacks. */
#include "support/float_format.h"

#include "support/memory.h"

#include <float.h>
#include <math.h>

typedef union {
    double as_double;
    uint64_t double_bits;
    float as_single;
    uint32_t single_bits;
} native_float;

static float_bits bit(int position)
{
    return (float_bits)1 << position;
}

static bool is_signed(float_format format)
{
    return format.exponent_bits < format.width;
}

/* Those below the exponent's field, a stored leading one included. */
static int stored_bits(float_format format)
{
    return format.width - format.exponent_bits - is_signed(format);
}

static float_bits sign_bit(float_format format)
{
    return is_signed(format) ? bit(format.width - 1) : 0;
}

float_bits float_largest_magnitude(float_format format)
{
    float_bits all_ones = bit(format.exponent_bits + format.precision - 1) - 1;
    if (format.specials == SPECIALS_IEEE)
        return all_ones - bit(format.precision - 1);
    return all_ones - (format.specials == SPECIALS_NAN_ALL_ONES);
}

/* significand * 2^shift, as a whole number. */
static float_bits scale(uint64_t significand, int64_t shift, float_rounding rounding)
{
    if (shift >= 0)
        return (float_bits)significand << shift;
    int dropped = (int)MIN(-shift, 65);
    float_bits kept = (float_bits)significand >> dropped, rest = significand & (bit(dropped) - 1);
    return kept + (rounding == ROUND_TO_NEAREST_EVEN && rest + (kept & 1) > bit(dropped - 1));
}

float_bits float_magnitude(float_format format, uint64_t significand, int64_t exponent,
                           float_rounding rounding)
{
    if (!significand)
        return 0;
    int fraction_bits = format.precision - 1, lowest = is_signed(format) - format.bias;
    int64_t leading = MAX(exponent + 63 - __builtin_clzll(significand), lowest);
    if ((leading - lowest) >> format.exponent_bits)
        return bit(format.exponent_bits + fraction_bits);
    /* The leading one, or a carry out of the fraction, adds to the exponent's field. */
    float_bits magnitude = ((float_bits)(leading - lowest) << fraction_bits) +
                           scale(significand, exponent + fraction_bits - leading, rounding);
    return is_signed(format) || !magnitude ? magnitude : magnitude - 1;
}

/* For anything beyond the finite numbers, that of an infinity or a NaN. */
static float_bits nearest_magnitude(float_format format, double value)
{
    float_bits beyond = float_largest_magnitude(format) + 1;
    if (isnan(value) && format.specials == SPECIALS_IEEE)
        return beyond | bit(format.precision - 2);
    if (!isfinite(value))
        return beyond;
    int exponent;
    uint64_t significand = (uint64_t)ldexp(frexp(fabs(value), &exponent), DBL_MANT_DIG);
    float_bits magnitude =
        float_magnitude(format, significand, exponent - DBL_MANT_DIG, ROUND_TO_NEAREST_EVEN);
    return MIN(magnitude, beyond);
}

float_bits float_encode(float_format format, double value)
{
    if (format.precision == DBL_MANT_DIG)
        return (native_float){.as_double = value}.double_bits;
    if (format.precision == FLT_MANT_DIG)
        return (native_float){.as_single = (float)value}.single_bits;
    float_bits magnitude = nearest_magnitude(format, value), largest = float_largest_magnitude(format);
    if (format.specials == SPECIALS_NAN_NEGATIVE_ZERO && (magnitude == 0 || magnitude > largest))
        return magnitude ? sign_bit(format) : 0;
    if (format.specials == SPECIALS_NONE)
        magnitude = MIN(magnitude, largest);

    int fraction_bits = format.precision - 1;
    float_bits field = magnitude >> fraction_bits, fraction = magnitude & (bit(fraction_bits) - 1);
    if (stored_bits(format) > fraction_bits && field)
        fraction |= bit(fraction_bits);
    return (signbit(value) ? sign_bit(format) : 0) | field << stored_bits(format) | fraction;
}

double float_decode(float_format format, float_bits bits)
{
    if (format.precision == DBL_MANT_DIG)
        return (native_float){.double_bits = (uint64_t)bits}.as_double;
    if (format.precision == FLT_MANT_DIG)
        return (native_float){.single_bits = (uint32_t)bits}.as_single;
    if (format.specials == SPECIALS_NAN_NEGATIVE_ZERO && bits == sign_bit(format))
        return NAN;
    int fraction_bits = format.precision - 1;
    int field = (int)(bits >> stored_bits(format) & (bit(format.exponent_bits) - 1));
    float_bits fraction = bits & (bit(fraction_bits) - 1);
    double value;
    if (((float_bits)field << fraction_bits | fraction) > float_largest_magnitude(format))
        value = format.specials == SPECIALS_IEEE && !fraction ? INFINITY : NAN;
    else if (field || !is_signed(format))
        value = ldexp((double)(fraction | bit(fraction_bits)), field - format.bias - fraction_bits);
    else
        value = ldexp((double)fraction, 1 - format.bias - fraction_bits);
    return bits & sign_bit(format) ? -value : value;
}
