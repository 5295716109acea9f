/* The text between a pass's braces: "key=value key={a value} flag". */
#pragma once

#include "runtime/pipeline/pipeline.h"

const char *option_type_name(plait_option_type type);

/* Sets every option of a new instance, from the text or from its default. */
bool options_parse(plait_pipeline *owner, pass_instance *instance, text_span text, unsigned depth,
                   plait_diagnostics *out);

/* Appends "{...}" with every option, or nothing if the pass has none. */
void options_print(buffer *out, const pass_instance *instance);

/* The offset of the first of `stops` that is outside quotes and braces, or else the length. SIZE_MAX if a
 * quote or a brace is left open. */
size_t find_unprotected(text_span text, const char *stops);

text_span text_without_spaces(text_span text);
