/* The comment that opens a listing and stands for the binary's header. */
#pragma once

#include "support/buffer.h"

enum {
    HEADER_MAGIC,
    HEADER_VERSION,
    HEADER_GENERATOR,
    HEADER_BOUND,
    HEADER_SCHEMA
};

void header_comment_print(const uint32_t *header, buffer *out);

/* Sets the words that the comments before the first instruction give, and leaves the others alone. */
void header_comment_parse(text_span text, uint32_t *header);
