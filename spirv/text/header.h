/* The comment that opens a listing and stands for the binary's header. */
#pragma once

#include "spirv/grammar/words.h"
#include "support/buffer.h"

void header_comment_print(const uint32_t *header, buffer *out);

/* Sets the words that the comments before the first instruction give, and leaves the others alone. */
void header_comment_parse(text_span text, uint32_t *header);
