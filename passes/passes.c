#include "passes/passes.h"

/* clang-format off */
const plait_pass_info *const neutral_passes[] = {
    &adce_pass,
    &canonicalize_pass,
    &cse_pass,
    &dce_pass,
    &mem2reg_pass,
    &simplify_cfg_pass,
    &symbol_dce_pass,
    NULL,
};
/* clang-format on */
