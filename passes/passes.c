#include "passes/passes.h"

/* clang-format off */
const plait_pass_info *const neutral_passes[] = {
    &adce_pass,
    &canonicalize_pass,
    &cse_pass,
    &dce_pass,
    &dead_elements_pass,
    &dead_stores_pass,
    &forward_memory_pass,
    &inline_pass,
    &loop_invariant_code_motion_pass,
    &mem2reg_pass,
    &merge_return_pass,
    &private_to_local_pass,
    &print_register_pressure_pass,
    &rematerialize_pass,
    &sccp_pass,
    &simplify_cfg_pass,
    &sroa_pass,
    &symbol_dce_pass,
    &unroll_pass,
    NULL,
};
