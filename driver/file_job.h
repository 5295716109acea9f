/* Takes one file through a job and into its output file. */
#pragma once

#include "driver/job.h"

typedef struct {
    input_file *input; /* which the job closes */
    const char *input_path;
    const char *output_path;
    transcript_section *place; /* for its IR dumps; NULL takes the next */
    bool is_last;              /* of the process, so that its memory goes back to the system */
} file_job;

bool file_job_run(worker *self, const driver_job *work, const file_job *file, plait_diagnostics *out);

job_item job_item_for_file(const input_file *input, const char *input_path, const char *output_path,
                           plait_diagnostics *diagnostics);

/* Prints the list and empties it. */
void flush_diagnostics(plait_diagnostics *list, FILE *stream);
