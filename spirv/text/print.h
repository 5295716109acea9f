/* The SPIR-V format's `print` hook. */
#pragma once

#include "ir/format.h"

/* Appends a module as assembly, or a function after the declarations that it uses. */
void spirv_print(const plait_body *body, const print_options *options, arena *scratch, buffer *out);
