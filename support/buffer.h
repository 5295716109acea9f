/* A growable output buffer on malloc. Zero-initialized is empty. */
#pragma once

#include "support/text.h"

#include <stdarg.h>

typedef struct buffer {
    char *bytes;
    size_t size;
    size_t capacity;
} buffer;

void buffer_grow(buffer *out, size_t more);

/* Room for `more` bytes at the end; the caller adds what it wrote to `size`. */
static inline char *buffer_reserve(buffer *out, size_t more)
{
    if (UNLIKELY(out->capacity - out->size <= more))
        buffer_grow(out, more);
    return out->bytes + out->size;
}

static inline void buffer_append(buffer *out, const void *bytes, size_t size)
{
    copy_bytes(buffer_reserve(out, size), bytes, size);
    out->size += size;
}

static inline void buffer_append_char(buffer *out, char character)
{
    *buffer_reserve(out, 1) = character;
    out->size++;
}

static inline void buffer_append_string(buffer *out, const char *string)
{
    buffer_append(out, string, strlen(string));
}

static inline void buffer_append_text(buffer *out, text_span text)
{
    buffer_append(out, text.bytes, text.length);
}

void buffer_append_repeated(buffer *out, char character, size_t count);
void buffer_append_unsigned(buffer *out, uint64_t value);
void buffer_append_signed(buffer *out, int64_t value);
PRINTF_LIKE(2, 3) void buffer_printf(buffer *out, const char *format, ...);
PRINTF_LIKE(2, 0) void buffer_vprintf(buffer *out, const char *format, va_list arguments);

/* The contents as a C string, which lasts until the next change. */
const char *buffer_string(buffer *out);

void buffer_free(buffer *out);
