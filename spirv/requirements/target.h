/* Target environments: what each has, and whether a module fits one. */
#pragma once

#include "ir/diagnostics.h"
#include "runtime/scheduler/scheduler.h"
#include "support/buffer.h"

typedef struct {
    const char *name;
    uint8_t minor_version; /* the highest SPIR-V that it takes */
    uint8_t lacks;         /* which groups of capabilities; see target.c */
    bool is_for_library;   /* the module is to be linked again, so it may have Linkage anywhere */
} spirv_target;

/* NULL if there is none of that name. */
const spirv_target *spirv_target_named(const char *name);

/* Appends every name, with commas between. */
void spirv_list_targets(buffer *out);

/* Reports what the module needs or declares beyond the target, each at the first instruction that needs it.
 */
bool spirv_check_target(worker *self, plait_module *module, const spirv_target *target,
                        plait_diagnostics *out);
