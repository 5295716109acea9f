/* What the driver adds to the runtime's context. */
#pragma once

#include "driver/settings.h"
#include "mlir/op.h"
#include "runtime/context.h"

struct dialect_registries {
    mlir_dialects *mlir; /* NULL until a dialect is loaded */
};

void register_builtin_passes(plait_context *context);

/* A context with the threads, schedule, dialects and plugins that flags ask for. Destroy it whatever the
 * result. */
bool context_for_settings(plait_context **context, const job_settings *settings, plait_diagnostics *out);

/* The value of --stress-seed. */
bool read_seed(const char *text, uint64_t *seed, plait_diagnostics *out);
