/* The format-neutral passes. */
#pragma once

#include "plait/pass.h"

extern const plait_pass_info adce_pass;
extern const plait_pass_info canonicalize_pass;
extern const plait_pass_info cse_pass;
extern const plait_pass_info dce_pass;
extern const plait_pass_info dead_elements_pass;
extern const plait_pass_info dead_stores_pass;
extern const plait_pass_info forward_memory_pass;
extern const plait_pass_info inline_pass;
extern const plait_pass_info loop_invariant_code_motion_pass;
extern const plait_pass_info mem2reg_pass;
extern const plait_pass_info merge_return_pass;
extern const plait_pass_info private_to_local_pass;
extern const plait_pass_info print_register_pressure_pass;
extern const plait_pass_info rematerialize_pass;
extern const plait_pass_info sccp_pass;
extern const plait_pass_info simplify_cfg_pass;
extern const plait_pass_info sroa_pass;
extern const plait_pass_info symbol_dce_pass;
extern const plait_pass_info unroll_pass;

/* All of them, then NULL. */
extern const plait_pass_info *const neutral_passes[];
