/* A row for each op: OP(code, schema, name, traits, more fields of its description). */
#include "mlir/dialects/tables/core.inc"
#include "mlir/dialects/tables/arith.inc"
#include "mlir/dialects/tables/math.inc"
#include "mlir/dialects/tables/control_flow.inc"
#include "mlir/dialects/tables/memref.inc"
#include "mlir/dialects/tables/ub_affine.inc"
#include "mlir/dialects/tables/llvm.inc"
