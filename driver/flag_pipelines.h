/* The pipelines that a list of flags comes to, one for each format. */
#pragma once

#include "driver/settings.h"

/* Zero-initialized is empty. */
typedef struct flag_pipelines {
    plait_pipeline *spirv;
    plait_pipeline *mlir;        /* may be the same one */
    const char *spirv_only_flag; /* the first that makes MLIR input an error, or NULL */
    bool are_the_contexts;
} flag_pipelines;

/* Free them whatever the result. */
bool flag_pipelines_build(flag_pipelines *self, plait_context *context, const job_settings *settings,
                          plait_diagnostics *out);

void flag_pipelines_free(flag_pipelines *self);
