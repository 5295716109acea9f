/* Links SPIR-V modules. Each input is first copied into the target, in parallel, which by itself makes equal
 * types and constants one. One remap then joins what was nominal: structs, arrays and symbols. */
#pragma once

#include "ir/diagnostics.h"
#include "plait/link.h"
#include "runtime/scheduler/scheduler.h"

typedef struct spirv_linker spirv_linker;

/* The target is empty, or is one of the inputs and has no cached analyses. */
spirv_linker *spirv_linker_create(plait_module *target, uint32_t input_count);

/* Takes in one input, which is not needed afterwards. Threads may add different inputs at once. */
void spirv_linker_add(worker *self, spirv_linker *linker, uint32_t index, const plait_module *input);

/* Once every input is added. After a failure the target is good only to be destroyed. */
bool spirv_linker_finish(worker *self, spirv_linker *linker, const plait_link_options *options,
                         plait_diagnostics *out);

void spirv_linker_destroy(spirv_linker *linker);
