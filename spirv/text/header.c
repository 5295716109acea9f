/* Prints and parses the `; Version:`, `; Generator:` and `; Bound:` comments. */
#include "spirv/text/header.h"

#include "spirv/text/lexer.h"

#include <stdio.h>

void header_comment_print(const uint32_t *header, buffer *out)
{
    buffer_printf(out, "; SPIR-V\n; Version: %u.%u\n; Generator: %u; %u\n; Bound: %u\n; Schema: %u\n",
                  header[HEADER_VERSION] >> 16 & 0xFF, header[HEADER_VERSION] >> 8 & 0xFF,
                  header[HEADER_GENERATOR] >> 16, header[HEADER_GENERATOR] & 0xFFFF, header[HEADER_BOUND],
                  header[HEADER_SCHEMA]);
}

static void parse_line(text_span line, uint32_t *header)
{
    char copy[48] = {0};
    copy_bytes(copy, line.bytes, MIN(line.length, sizeof copy - 1));
    unsigned first, second;
    if (sscanf(copy, " ; Version: %2u.%2u", &first, &second) == 2)
        header[HEADER_VERSION] = first << 16 | second << 8;
    else if (sscanf(copy, " ; Generator: %5u; %5u", &first, &second) == 2)
        header[HEADER_GENERATOR] = first << 16 | (second & 0xFFFF);
    else if (sscanf(copy, " ; Bound: %9u", &first) == 1)
        header[HEADER_BOUND] = first;
}

void header_comment_parse(text_span text, uint32_t *header)
{
    const char *end = assembly_lexer_for(text).token.bytes;
    for (const char *line = text.bytes; line < end;) {
        const char *next = line_end(line, end);
        parse_line((text_span){line, (size_t)(next - line)}, header);
        line = next < end ? next + 1 : end;
    }
}
