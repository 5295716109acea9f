/* What the timing instrumentation gathers, for its two halves: measuring and reporting. */
#pragma once

#include "plait/reports.h"
#include "runtime/instrument/rows.h"

/* In nanoseconds. `cpu` is summed over threads, waits at joins left out; `wall` is the busiest thread's. */
typedef struct {
    uint64_t wall;
    uint64_t cpu;
} elapsed_time;

typedef VECTOR(elapsed_time) time_table; /* by row number */

typedef struct {
    char *name;
    char *file;
    uint64_t time;
} function_time;

typedef struct {
    plait_timing_options options;
    uint64_t start;
    row_tree rows;

    /* Filled by merging. A function is listed once for each of its slow lists of passes. */
    time_table times;
    VECTOR(function_time) functions;
} timing_record;

bool timing_report(void *record, plait_diagnostics *diagnostics);
