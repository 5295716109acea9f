/* Many files through one job, on one pool. */
#pragma once

#include "driver/job.h"

typedef struct {
    const char *input;
    const char *output;
    uint64_t size; /* of the input, once the batch runs; 0 if unknown */
} batch_file;

typedef VECTOR(batch_file) batch_plan;

/* Expands the lists among the settings' inputs, names the outputs and makes their folder. Refuses two inputs
 * with one output. The plan lives in `memory`. */
bool batch_prepare(const job_settings *settings, arena *memory, batch_plan *plan, plait_diagnostics *out);

/* Runs every file, whatever happens to the others, and prints their diagnostics to the job's stream in input
 * order. Returns whether all succeeded. */
bool batch_run(worker *self, const driver_job *work, batch_plan *plan, plait_diagnostics *out);
