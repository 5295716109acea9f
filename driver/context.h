/* What the driver adds to the runtime's context. */
#pragma once

#include "mlir/op.h"
#include "runtime/context.h"

struct dialect_registries {
    mlir_dialects *mlir; /* NULL until a dialect is loaded */
};

void register_builtin_passes(plait_context *context);
