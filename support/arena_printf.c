#include "support/arena_printf.h"

#include "support/buffer.h"

char *arena_printf(arena *memory, const char *format, ...)
{
    buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    char *copy = arena_copy(memory, buffer_string(&text), text.size + 1);
    buffer_free(&text);
    return copy;
}
