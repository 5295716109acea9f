/* The format-neutral passes. */
#pragma once

#include "plait/pass.h"

extern const plait_pass_info adce_pass;
extern const plait_pass_info canonicalize_pass;
extern const plait_pass_info cse_pass;
extern const plait_pass_info dce_pass;
extern const plait_pass_info mem2reg_pass;
extern const plait_pass_info simplify_cfg_pass;
extern const plait_pass_info symbol_dce_pass;

/* All of them, then NULL. */
extern const plait_pass_info *const neutral_passes[];
