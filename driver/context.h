/* What the driver adds to the runtime's context. */
#pragma once

#include "driver/flag_pipelines.h"
#include "mlir/op.h"
#include "runtime/context.h"

struct driver_registries {
    mlir_dialects *dialects; /* NULL until a dialect is loaded */
    /* In the order of `recipes`; NULL until first used. A release publishes the pipelines. */
    _Atomic(flag_pipelines *) by_recipe[];
};

void register_builtin_passes(plait_context *context);

/* A context with the threads, schedule, dialects and plugins that flags ask for. Destroy it whatever the
 * result. */
bool context_for_settings(plait_context **context, const job_settings *settings, plait_diagnostics *out);

/* The value of --stress-seed. */
bool read_seed(const char *text, uint64_t *seed, plait_diagnostics *out);
