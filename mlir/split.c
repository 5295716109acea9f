/* Splits a source at markers, as mlir-opt's --split-input-file does. */
#include "mlir/mlir.h"

static uint32_t count_lines(const char *begin, const char *end)
{
    uint32_t count = 0;
    for (; begin < end && (begin = memchr(begin, '\n', (size_t)(end - begin))); begin++)
        count++;
    return count;
}

/* A marker that goes on with another of its last character is a ruler in a comment. */
static const char *find_marker(const char *at, const char *end, text_span marker)
{
    for (; (at = memmem(at, (size_t)(end - at), marker.bytes, marker.length)); at += marker.length)
        if (at + marker.length == end || at[marker.length] != marker.bytes[marker.length - 1])
            return at;
    return end;
}

bool mlir_next_part(const mlir_source *whole, const char *marker, mlir_source *part)
{
    const char *begin = whole->text.bytes, *end = begin + whole->text.length;
    uint32_t lines_before = whole->lines_before;
    if (part->file_name) {
        begin = part->text.bytes + part->text.length;
        if (begin == end)
            return false;
        begin += strlen(marker);
        lines_before = part->lines_before + count_lines(part->text.bytes, begin);
    }
    const char *stop = *marker && begin != end ? find_marker(begin, end, text_of(marker)) : end;
    *part = (mlir_source){
        whole->file_name, {begin, (size_t)(stop - begin)}, lines_before, whole->borrowed && stop == end};
    return true;
}
