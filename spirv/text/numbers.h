/* Integer and floating-point literals of every width, between text and bits. Independent of the locale. */
#pragma once

#include "support/buffer.h"

typedef enum {
    NUMBER_NONE, /* not a scalar type, or one that has no literals in text */
    NUMBER_UNSIGNED,
    NUMBER_SIGNED,
    NUMBER_FLOAT
} number_kind;

typedef struct {
    uint8_t kind;          /* number_kind */
    uint8_t width;         /* in bits, at most 64 */
    uint8_t fraction_bits; /* of a float */
} number_format;

#define NUMBER_FORMAT_WORD ((number_format){NUMBER_UNSIGNED, 32, 0})
#define NUMBER_FORMAT_SINGLE ((number_format){NUMBER_FLOAT, 32, 23})

/* The format of the type that an instruction declares. `operands` are the words after its result. */
number_format number_format_of_type(uint32_t opcode, const uint32_t *operands, uint32_t count);

static inline bool number_is_integer(number_format format)
{
    return format.kind == NUMBER_UNSIGNED || format.kind == NUMBER_SIGNED;
}

static inline uint32_t number_word_count(number_format format)
{
    return format.width > 32 ? 2 : 1;
}

/* The bits of a literal of one or two words. */
static inline uint64_t number_bits(const uint32_t *words, uint32_t count)
{
    return count > 1 ? (uint64_t)words[1] << 32 | words[0] : words[0];
}

typedef enum {
    NUMBER_OK,
    NUMBER_MALFORMED,
    NUMBER_OUT_OF_RANGE
} number_status;

/* `*bits` is what the literal's words hold, low word first: a signed integer is sign-extended to fill them.
 */
number_status number_parse(text_span text, number_format format, uint64_t *bits);

/* Whether number_parse can give these bits. */
bool number_is_canonical(number_format format, uint64_t bits);

/* Appends text that parses to the same bits, which must be canonical. */
void number_print(buffer *out, number_format format, uint64_t bits);
