/* Unsigned integers of any size, with just what converting to and from decimal takes. */
#pragma once

#include "support/buffer.h"
#include "support/vector.h"

/* Least significant word first, with no leading zero word. Zero-initialized is 0. */
typedef VECTOR(uint64_t) big_number;

/* From little-endian bytes. */
big_number big_from_bytes(arena *memory, const void *bytes, size_t size);

/* From decimal digits, or hexadecimal ones after "0x". */
big_number big_from_literal(arena *memory, text_span literal);

uint64_t big_bit_length(const big_number *number);

/* Multiplies by base to the power of `exponent`. */
void big_scale(arena *memory, big_number *number, uint32_t base, uint32_t exponent);

/* Appends the decimal digits, and leaves the number 0. */
void big_append_decimal(big_number *number, buffer *out);

/* Replaces `count` words by their two's complement. */
void negate_words(uint64_t *words, size_t count);

/* Of a character that is a hexadecimal digit. */
static inline unsigned hex_digit_value(char digit)
{
    unsigned code = (unsigned char)digit;
    return (code & 15) + 9 * (code >> 6);
}
