/* Encodes a body as a binary in memory, on the calling thread alone, for text dumps. */
#pragma once

#include "ir/body.h"
#include "support/vector.h"

/* For the root body, the words that spirv_write would write. For a function, a module of that function and
 * the imports, strings, types, constants and debug records that it uses, with their names and decorations.
 * Other symbols then have an id and a name but no definition, and no sibling's body is read. The body need
 * not be valid: a missing value is written as id 0. */
u32_vector spirv_dump_words(const plait_body *body, arena *memory);
