/* Makes ops for passes. These are hooks for mlir_format. */
#pragma once

#include "ir/format.h"

plait_ref mlir_materialize(plait_rewriter *rewriter, plait_ref like, plait_ref constant);
plait_ref mlir_build(plait_rewriter *rewriter, plait_ref like, plait_meaning meaning, plait_ref type,
                     const plait_ref *operands, uint32_t count);
bool mlir_can_build(const plait_body *body, plait_ref like, plait_meaning meaning, plait_ref type);
void mlir_describe_value(plait_rewriter *rewriter, plait_ref declare, plait_ref value);
