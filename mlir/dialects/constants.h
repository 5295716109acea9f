/* Constant entities, as passes ask for them. All but typed_zero are hooks for mlir_format. */
#pragma once

#include "mlir/entities.h"

plait_ref mlir_scalar_constant(plait_module *module, plait_ref type, uint64_t bits);
plait_ref mlir_composite_constant(plait_module *module, plait_ref type, const plait_ref *elements,
                                  uint32_t count);
plait_ref mlir_undef_constant(plait_module *module, plait_ref type);
plait_ref mlir_zero_constant(plait_module *module, plait_ref type);

/* What an llvm.mlir.zero of any type holds. */
plait_ref typed_zero(plait_module *module, plait_ref type);
