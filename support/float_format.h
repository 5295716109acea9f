/* Binary floating-point formats of up to 128 bits: rounding to them, and the values of their bits. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

__extension__ typedef unsigned __int128 float_bits;

typedef enum {
    SPECIALS_IEEE,
    SPECIALS_NAN_ALL_ONES,      /* no infinity */
    SPECIALS_NAN_NEGATIVE_ZERO, /* no infinity */
    SPECIALS_NONE
} float_specials;

/* One that is all exponent has no sign, no zero and no subnormal numbers. One with a bit to spare, as x87's
 * has, stores its leading one. */
typedef struct {
    uint8_t width;
    uint8_t exponent_bits;
    uint8_t precision; /* counting the leading one */
    uint8_t specials;  /* float_specials */
    int bias;
} float_format;

/* Laid out as IEEE 754's are. A half is (16, 10), a bfloat16 (16, 7). */
static inline float_format float_ieee_format(unsigned width, unsigned fraction_bits)
{
    unsigned exponent_bits = width - 1 - fraction_bits;
    return (float_format){(uint8_t)width, (uint8_t)exponent_bits, (uint8_t)(fraction_bits + 1), SPECIALS_IEEE,
                          (1 << (exponent_bits - 1)) - 1};
}

/* Rounds to nearest, ties to even. What is too large becomes an infinity, or for lack of one a NaN, or for
 * lack of that the largest number. */
float_bits float_encode(float_format format, double value);

/* Rounded if the format is wider than a double. */
double float_decode(float_format format, float_bits bits);

typedef enum {
    ROUND_TO_NEAREST_EVEN,
    ROUND_TOWARD_ZERO
} float_rounding;

/* A magnitude is the exponent's field and then the fraction, with no sign and no leading one, so magnitudes
 * count up through the numbers. This is that of significand * 2^exponent, as though the format had no special
 * values. If the field cannot hold the exponent, the result has a bit set above the field. */
float_bits float_magnitude(float_format format, uint64_t significand, int64_t exponent,
                           float_rounding rounding);

/* That of the largest finite number. */
float_bits float_largest_magnitude(float_format format);
