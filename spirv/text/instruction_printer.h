/* Writes one instruction as a line of assembly. */
#pragma once

#include "spirv/text/ids.h"

/* `words` may be malformed, but there are as many as the first says. */
void spirv_print_instruction(const id_table *ids, const uint32_t *words, uint32_t count, buffer *out);
