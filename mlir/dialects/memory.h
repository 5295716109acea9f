/* MLIR's hooks for the memory passes and for activity analysis. ir/format.h says what each does. */
#pragma once

#include "ir/format.h"

uint32_t mlir_pointer_size(const plait_module *module);
bool mlir_constant_offset(const plait_body *body, plait_ref op, int64_t *bytes);
uint32_t mlir_known_effects(const plait_body *body, plait_ref function);
