#include "passes/passes.h"

const plait_pass_info *const neutral_passes[] = {
    &adce_pass,         &canonicalize_pass, &cse_pass,        &dce_pass,
    &simplify_cfg_pass, &mem2reg_pass,      &symbol_dce_pass, NULL,
};
