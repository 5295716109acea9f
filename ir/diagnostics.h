/* Collects diagnostics. Parallel work gives each task a list and joins them in module order. */
#pragma once

#include "plait/diagnostics.h"
#include "support/text.h"
#include "support/vector.h"

#include <stdarg.h>

/* Zero-initialized is empty and owns nothing. */
struct plait_diagnostics {
    VECTOR(plait_diagnostic) list;
    uint32_t error_count;
};

/* Where a diagnostic points. Any part may be empty. */
typedef struct {
    text_span file;
    uint32_t line;
    uint32_t column;
    uint32_t word; /* the offset in a binary */
    text_span excerpt;
    text_span function; /* names the function where there is no line to go by */
} source_place;

PRINTF_LIKE(4, 0)
void diagnose_with(plait_diagnostics *out, plait_severity severity, const source_place *place,
                   const char *format, va_list arguments);

/* `place` may be NULL. */
PRINTF_LIKE(4, 5)
void diagnose(plait_diagnostics *out, plait_severity severity, const source_place *place, const char *format,
              ...);

/* At an op or block argument. For a body's anchor, pass body->parent and body->anchor. */
PRINTF_LIKE(5, 6)
void diagnose_node(plait_diagnostics *out, plait_severity severity, const plait_body *body, plait_ref node,
                   const char *format, ...);

/* An error at an op, worded "'NAME' op MESSAGE". Returns false, for a verifier to return in turn. */
PRINTF_LIKE(4, 5)
bool op_error(plait_diagnostics *out, const plait_body *body, plait_ref op, const char *format, ...);

/* Moves every diagnostic of `from` to the end of `to`, and leaves `from` empty. */
void diagnostics_move(plait_diagnostics *to, plait_diagnostics *from);

/* Frees the diagnostics and leaves the list empty. */
void diagnostics_clear(plait_diagnostics *out);
