#include "runtime/instrument/json_text.h"

/* The length of the well-formed sequence of two to four bytes that starts the text; 0 if there is none. */
static size_t sequence_length(const unsigned char *bytes, size_t size)
{
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    size_t length = bytes[0] >= 0xF8   ? 0
                    : bytes[0] >= 0xF0 ? 4
                    : bytes[0] >= 0xE0 ? 3
                    : bytes[0] >= 0xC0 ? 2
                                       : 0;
    if (!length || length > size)
        return 0;
    uint32_t code = bytes[0] & (0x7Fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3F);
    }
    return code >= least[length] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF) ? length : 0;
}

void json_append_string(buffer *out, text_span text)
{
    const unsigned char *bytes = (const unsigned char *)text.bytes;
    buffer_append_char(out, '"');
    size_t plain = 0;
    for (size_t at = 0; at < text.length;) {
        bool is_special = bytes[at] < ' ' || bytes[at] == '"' || bytes[at] == '\\';
        size_t length = bytes[at] < 0x80 ? !is_special : sequence_length(bytes + at, text.length - at);
        if (length) {
            at += length;
            continue;
        }
        buffer_append(out, bytes + plain, at - plain);
        buffer_printf(out, "\\u%04x", is_special ? bytes[at] : 0xFFFD);
        plain = ++at;
    }
    if (plain < text.length)
        buffer_append(out, bytes + plain, text.length - plain);
    buffer_append_char(out, '"');
}
