/* The passes that are about SPIR-V itself. */
#pragma once

#include "plait/pass.h"

extern const plait_pass_info spirv_fold_spec_constants_pass;
extern const plait_pass_info spirv_freeze_spec_constants_pass;
extern const plait_pass_info spirv_legalize_pass;
extern const plait_pass_info spirv_prune_pass;
extern const plait_pass_info spirv_set_spec_defaults_pass;
extern const plait_pass_info spirv_strip_debug_pass;
extern const plait_pass_info spirv_strip_non_semantic_pass;
extern const plait_pass_info spirv_trim_capabilities_pass;
extern const plait_pass_info spirv_trim_interfaces_pass;
extern const plait_pass_info spirv_unify_constants_pass;

/* All of them, then NULL. */
extern const plait_pass_info *const spirv_passes[];
