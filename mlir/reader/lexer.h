/* Finds the ends of tokens. There is no token stream: the parser looks at the text, which zeros follow. */
#pragma once

#include "mlir/characters.h"
#include "mlir/reader/byte_masks.h"
#include "support/arena.h"
#include "support/text.h"

const char *skip_long_trivia(const char *at);

/* Passes over white space and comments. */
static inline const char *skip_trivia(const char *at)
{
    at += *at == ' ';
    return LIKELY(*at > '/' || (*at > ' ' && *at != '/')) ? at : skip_long_trivia(at);
}

static inline const char *span_end(text_span text)
{
    return text.bytes + text.length;
}

static inline text_span span_between(const char *begin, const char *end)
{
    return (text_span){begin, (size_t)(end - begin)};
}

static inline byte_lanes ends_number(byte_lanes text)
{
    return (text < '0') | (text > '9');
}

static inline byte_lanes ends_identifier(byte_lanes text)
{
    byte_lanes lower = text | 32;
    return ends_number(text) &
           ~(((lower >= 'a') & (lower <= 'z')) | (text == '_') | (text == '$') | (text == '.'));
}

static inline byte_lanes ends_sigil_name(byte_lanes text)
{
    return ends_identifier(text) & (text != '-');
}

/* Empty if no bare identifier starts here. */
static inline text_span identifier_at(const char *at)
{
    return span_between(at, starts_identifier(*at) ? find_byte(at, ends_identifier) : at);
}

/* A sigil (`%`, `^`, `#` or `!`) and the name after it. Of length 1 if there is no name. */
static inline text_span sigil_name_at(const char *at)
{
    return span_between(at, is_digit(at[1]) ? find_byte(at + 1, ends_number)
                                            : find_byte(at + 1, ends_sigil_name));
}

/* From an opening quote to just after the closing one. NULL if the line ends first. */
const char *skip_string(const char *at);

/* From an opening bracket of any kind to just after its partner, passing over strings and `->`. NULL if the
 * brackets do not pair up, with `*problem` at the character that shows it. */
const char *skip_brackets(const char *at, arena *scratch, const char **problem);

/* The end of the token before `at`, which is where an error about something missing points. */
const char *previous_token_end(const char *text, const char *at);
