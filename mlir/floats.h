/* MLIR's floating-point formats: their keywords, and their values as text. */
#pragma once

#include "support/arena.h"
#include "support/buffer.h"
#include "support/float_format.h"

/* NULL if no type has this keyword. */
const float_format *float_format_named(text_span keyword);

/* A decimal literal, whatever the locale. It must be followed by something that cannot continue it. */
double float_from_text(const char *text);

/* Appends text that reads back as the same bits. Returns false if that took hexadecimal. */
bool float_append(float_format format, float_bits bits, arena *scratch, buffer *out);
