#include "spirv/passes/passes.h"

#include <stddef.h>

const plait_pass_info *const spirv_passes[] = {
    &spirv_fold_spec_constants_pass,
    &spirv_freeze_spec_constants_pass,
    &spirv_legalize_pass,
    &spirv_set_spec_defaults_pass,
    &spirv_strip_debug_pass,
    &spirv_strip_non_semantic_pass,
    &spirv_trim_capabilities_pass,
    &spirv_prune_pass,
    &spirv_trim_interfaces_pass,
    &spirv_unify_constants_pass,
    NULL,
};
