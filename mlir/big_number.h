/* Unsigned integers of any size, with just what converting to and from decimal takes. */
#pragma once

#include "support/text.h"
#include "support/vector.h"

/* Least significant word first, with no leading zero word. Zero-initialized is 0. */
typedef VECTOR(uint64_t) big_number;

/* From little-endian bytes. */
big_number big_from_bytes(arena *memory, const void *bytes, size_t size);

/* From decimal digits, or hexadecimal ones after "0x". */
big_number big_from_literal(arena *memory, text_span literal);

uint64_t big_bit_length(const big_number *number);

/* Multiplies by a power of `base`, which is 2 or 5. */
void big_scale(arena *memory, big_number *number, uint32_t base, uint32_t exponent);

/* The decimal digits, in `memory`. It uses the number up. */
text_span big_to_decimal(arena *memory, big_number *number);

/* Replaces `count` words by their two's complement. */
void negate_words(uint64_t *words, size_t count);
