/* What a list of flags asks for. */
#pragma once

#include "driver/recipes.h"
#include "driver/spellings.h"
#include "plait/plait.h"
#include "support/vector.h"

typedef VECTOR(const char *) string_list;

/* One step of the pipeline that flags build: a recipe such as -O, a flag of spirv-opt's, or else a pass or a
 * named pipeline. */
typedef struct {
    const recipe *recipe;
    const spelling *spelling;
    const char *name;
    const char *options;  /* NULL if there are none */
    const char *argument; /* as it was written */
} pipeline_step;

/* Zero-initialized is no flags. Strings are borrowed from the arguments, or live in `memory`. */
typedef struct {
    arena memory;

    bool is_link; /* set before parsing, for plait-link */
    bool help;
    bool version;
    bool list_passes;

    string_list inputs; /* paths, and lists of paths as "@FILE" */
    const char *output;
    const char *output_directory;
    unsigned threads; /* 0 for every core */
    string_list dialects;
    string_list plugins;

    VECTOR(pipeline_step) steps;
    const char *pipeline;
    plait_verification verification;
    bool dump_pipeline;

    const char *target_env;
    const char *module_analysis; /* the form to print it in, or NULL */
    plait_link_options linking;
    bool verify_ids;

    plait_read_options reading;
    plait_write_options writing;
    const char *split_marker; /* NULL unless the input is to be split */
    bool verify_diagnostics;

    bool timing;
    plait_timing_options timing_options;
    bool statistics;
    bool statistics_as_list;
    plait_ir_printing_options ir_printing;
    const char *trace;
    bool no_progress;
    const char *reproducer;
    bool run_reproducer;
    const char *scalability_report; /* the path of its JSON, or "" for text */

    const char *checks; /* names, separated by commas */
    const char *stress_seed;
    uint32_t stress_runs;
} job_settings;

static inline bool settings_print_ir(const job_settings *settings)
{
    const plait_ir_printing_options *printing = &settings->ir_printing;
    return printing->before || printing->after || printing->before_all || printing->after_all ||
           printing->only_after_change || printing->only_after_failure || printing->functions ||
           printing->tree_directory;
}
