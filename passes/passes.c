#include "passes/passes.h"

const plait_pass_info *const neutral_passes[] = {
    &cse_pass,
    &mem2reg_pass,
    &symbol_dce_pass,
    NULL,
};
