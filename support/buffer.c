#include "support/buffer.h"

#include <stdio.h>

void buffer_grow(buffer *out, size_t more)
{
    out->capacity = MAX(MAX(out->capacity * 2, out->size + more + 1), 256);
    out->bytes = memory_resize(out->bytes, out->capacity);
}

void buffer_append_repeated(buffer *out, char character, size_t count)
{
    memset(buffer_reserve(out, count), character, count);
    out->size += count;
}

void buffer_append_unsigned(buffer *out, uint64_t value)
{
    size_t length = 1;
    for (uint64_t rest = value; rest >= 10; rest /= 10)
        length++;
    char *digits = buffer_reserve(out, length);
    for (size_t i = length; i-- > 0; value /= 10)
        digits[i] = (char)('0' + value % 10);
    out->size += length;
}

void buffer_append_signed(buffer *out, int64_t value)
{
    if (value < 0)
        buffer_append_char(out, '-');
    buffer_append_unsigned(out, value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

void buffer_vprintf(buffer *out, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    char *end = buffer_reserve(out, 64);
    size_t room = out->capacity - out->size;
    int printed = vsnprintf(end, room, format, arguments);
    size_t length = (size_t)MAX(printed, 0);
    if (length >= room)
        (void)vsnprintf(buffer_reserve(out, length), length + 1, format, again);
    va_end(again);
    out->size += length;
}

void buffer_printf(buffer *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(out, format, arguments);
    va_end(arguments);
}

const char *buffer_string(buffer *out)
{
    *buffer_reserve(out, 0) = '\0';
    return out->bytes;
}

void buffer_free(buffer *out)
{
    free(out->bytes);
    *out = (buffer){0};
}
