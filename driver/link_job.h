/* What plait-link does once its job is set up. */
#pragma once

#include "driver/job.h"

/* Reads and links the files, runs the pipeline and writes the output. `*module` is left for the caller to
 * destroy, whatever the result. */
bool link_job_run(worker *self, const driver_job *work, const string_list *paths, plait_module **module,
                  plait_diagnostics *out);
