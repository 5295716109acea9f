/* MLIR's floating-point formats: their bits, and their text. */
#pragma once

#include "support/arena.h"
#include "support/buffer.h"

__extension__ typedef unsigned __int128 float_bits;

typedef enum {
    SPECIALS_IEEE,
    SPECIALS_NAN_ALL_ONES,      /* no infinity */
    SPECIALS_NAN_NEGATIVE_ZERO, /* no infinity */
    SPECIALS_NONE
} float_specials;

typedef struct {
    const char *keyword;
    uint8_t width;
    uint8_t exponent_bits;
    uint8_t precision; /* counting the leading one */
    float_specials specials;
    int bias;
} float_format;

/* NULL if no type has this keyword. */
const float_format *float_format_named(text_span keyword);

/* A decimal literal, whatever the locale. It must be followed by something that cannot continue it. */
double float_from_text(const char *text);

/* Rounds to nearest, ties to even. */
float_bits float_encode(const float_format *format, double value);

/* Appends text that reads back as the same bits. Returns false if that took hexadecimal. */
bool float_append(const float_format *format, float_bits bits, arena *scratch, buffer *out);
