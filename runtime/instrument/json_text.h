/* Users' text inside JSON that is written piece by piece. */
#pragma once

#include "support/buffer.h"

/* Appends a quoted string. Bytes that are not UTF-8 become U+FFFD. */
void json_append_string(buffer *out, text_span text);
