/* A borrowed run of bytes, not NUL-terminated. */
#pragma once

#include "support/memory.h"

typedef struct {
    const char *bytes;
    size_t length;
} text_span;

/* The two arguments of a "%.*s" conversion. */
#define TEXT_ARGUMENTS(span) (int)(span).length, (span).bytes

static inline text_span text_of(const char *string)
{
    return (text_span){string, strlen(string)};
}

static inline bool text_equal(text_span a, text_span b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.bytes, b.bytes, a.length) == 0);
}

static inline bool text_is(text_span text, const char *string)
{
    return text_equal(text, text_of(string));
}

static inline bool text_starts_with(text_span text, const char *prefix)
{
    size_t length = strlen(prefix);
    return text.length >= length && memcmp(text.bytes, prefix, length) == 0;
}
