/* The passes that are about MLIR itself. */
#pragma once

#include "runtime/pass.h"

extern const plait_pass_info reconcile_casts_pass;
extern const plait_pass_info remove_dead_values_pass;
extern const plait_pass_info strip_locations_pass;
extern const plait_pass_info symbol_privatize_pass;
