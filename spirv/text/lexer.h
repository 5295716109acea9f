/* Splits assembly into tokens: quoted strings, single punctuation marks, and words, which are all the rest.
 */
#pragma once

#include "support/text.h"

typedef struct {
    text_span token; /* the current one; empty at the end */
    const char *end;
} assembly_lexer;

/* At the first token. */
assembly_lexer assembly_lexer_for(text_span text);

/* Returns the current token and moves to the next. */
text_span assembly_take(assembly_lexer *lexer);

/* Whether the current token is an opcode, or an id that an `=` follows. */
bool assembly_at_instruction(const assembly_lexer *lexer);

/* Just past the first OpFunctionEnd token at or after `from`, or `end`. `start` is a place between tokens, at
 * or before `from`. Much faster than taking the tokens. */
const char *assembly_skip_function(const char *start, const char *from, const char *end);

text_span without_byte_order_mark(text_span text);

static inline bool has_colour_codes(text_span text)
{
    return text_starts_with(text, "\x1B[");
}

/* The next newline, or `end`. */
static inline const char *line_end(const char *from, const char *end)
{
    const char *newline = memchr(from, '\n', (size_t)(end - from));
    return newline ? newline : end;
}

static inline bool is_name_character(char character)
{
    return (character >= '0' && character <= '9') || character == '_' ||
           ((character | 0x20) >= 'a' && (character | 0x20) <= 'z');
}
