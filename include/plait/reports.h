/* The built-in instrumentations. Each works for both formats and with any number of threads.
 *
 * Strings are copied; streams stay the caller's and must be open until the manager is destroyed. Reports are
 * written by plait_pass_manager_finish. Enable them before the manager's first run. */
#ifndef PLAIT_REPORTS_H
#define PLAIT_REPORTS_H

#include "plait/pipeline.h"

#include <stdio.h>

typedef struct {
    FILE *stream;
    bool as_list; /* one row for each name, not a tree that follows the pipeline */
    bool as_json;
} plait_timing_options;

/* Wall and CPU time of reading, writing, passes and analyses, and the slowest functions. */
PLAIT_API void plait_enable_timing(plait_pass_manager *manager, const plait_timing_options *options);

/* What passes counted with plait_count, and how often each analysis was computed. */
PLAIT_API void plait_enable_statistics(plait_pass_manager *manager, FILE *stream, bool as_list);

typedef struct {
    FILE *stream;
    const char *tree_directory; /* if not NULL, each dump is a file under it and `stream` is not used */
    bool folder_per_module;     /* the tree has a folder for each module's file name, as a batch needs */

    /* Names of passes, separated by commas, or NULL. */
    const char *before;
    const char *after;
    bool before_all;
    bool after_all;
    bool only_after_change;  /* narrows `after` and `after_all` */
    bool only_after_failure; /* dumps after any pass that fails, and after no other */

    const char *functions; /* names separated by commas: dump only these functions. NULL for everything. */
    bool generic;          /* no custom syntax */
    bool debug_info;       /* with locations */
} plait_ir_printing_options;

/* Dumps IR around passes, in module order. False if a name is not a pass's or the options conflict. */
PLAIT_API bool plait_enable_ir_printing(plait_pass_manager *manager, const plait_ir_printing_options *options,
                                        plait_diagnostics *diagnostics);

/* A file in Chrome's trace format, with a track for each thread. */
PLAIT_API void plait_enable_trace(plait_pass_manager *manager, const char *path);

typedef struct {
    FILE *stream;          /* for the report as text, or NULL */
    const char *json_path; /* or NULL */
    bool whole_process;    /* count the time that the process has used so far as serial start-up */
} plait_scalability_options;

/* Records the task graph of what the context does from now on for one calling thread. Reports its work, span,
 * serial share and critical path, and predicts the speed-up on 2 to 128 cores. One manager of a context at a
 * time may have it, and the context must be idle. */
PLAIT_API void plait_enable_scalability_report(plait_pass_manager *manager,
                                               const plait_scalability_options *options);

/* A line that is redrawn in place, from a second after this call. The stream should be a terminal. */
PLAIT_API void plait_enable_progress(plait_pass_manager *manager, FILE *terminal);

/* When a pass fails or crashes, writes to `path` the function that it was working on, what that refers to,
 * and the pipeline to run on them. After a crash it says so on standard error. */
PLAIT_API void plait_enable_reproducer(plait_pass_manager *manager, const char *path);

/* What a reproducer asks for. The rest of the file is an ordinary module in text form. */
typedef struct {
    char *pipeline; /* for plait_pipeline_parse; free it with free() */
    bool verify_each;
    bool disable_threading;
} plait_reproducer;

/* Reads those settings from a reproducer written by plait or by mlir-opt. False, with an error, if the text
 * has none. */
PLAIT_API bool plait_reproducer_read(const char *text, size_t size, plait_reproducer *reproducer,
                                     plait_diagnostics *diagnostics);

#endif
