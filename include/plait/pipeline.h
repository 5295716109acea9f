/* Registering passes, building pipelines of them, and running pipelines on modules. */
#ifndef PLAIT_PIPELINE_H
#define PLAIT_PIPELINE_H

#include "plait/pass.h"

/* Registration. Any thread may register at any time. */

/* The pass must outlive the context. False if its name is taken or cannot be written in a pipeline. */
PLAIT_API bool plait_register_pass(plait_context *context, const plait_pass_info *pass);

/* Gives a name to a list such as "inline,any(cse,dce)", which is parsed where the name is used. The strings
 * are copied. False as for a pass. */
PLAIT_API bool plait_register_pipeline(plait_context *context, const char *name, const char *summary,
                                       const char *list);

/* Whether a pass or a pipeline has this name. */
PLAIT_API bool plait_is_registered(plait_context *context, const char *name);

/* Every pass with its options, then every named pipeline, as text for people. Free it with free(). */
PLAIT_API char *plait_describe_passes(plait_context *context);

/* Pipelines. One thread builds a pipeline; after that any number may run it at once, on modules of either
 * format. It must not outlive its context. */

/* Parses "anchor(pass,anchor(pass{option=value}))". NULL, with an error in `diagnostics`, if it is wrong. */
PLAIT_API plait_pipeline *plait_pipeline_parse(plait_context *context, const char *text,
                                               plait_diagnostics *diagnostics);

/* An empty pipeline that runs on any op. */
PLAIT_API plait_pipeline *plait_pipeline_create(plait_context *context);

/* Appends a pass or a named pipeline, as a single-pass flag does: a pass that cannot run on the pipeline's
 * anchor runs on the children that it accepts. `options` is what would stand between the braces, or NULL. On
 * failure the pipeline is as it was. */
PLAIT_API bool plait_pipeline_add(plait_pipeline *pipeline, const char *name, const char *options,
                                  plait_diagnostics *diagnostics);

/* Appends a list such as "inline,any(cse,dce)", whose outermost passes nest as plait_pipeline_add's do. */
PLAIT_API bool plait_pipeline_add_list(plait_pipeline *pipeline, const char *list,
                                       plait_diagnostics *diagnostics);

/* Text that plait_pipeline_parse accepts, with every option shown. Given a module, which may be NULL, the
 * outer anchor and the nesting are those that a run on it would use. Free it with free(). */
PLAIT_API char *plait_pipeline_print(const plait_pipeline *pipeline, const plait_module *module);

/* Once no run uses it. NULL is ignored. */
PLAIT_API void plait_pipeline_destroy(plait_pipeline *pipeline);

/* A pass manager holds what runs have in common: when to verify, the instrumentations, and whether to stop.
 * Any number of threads may run pipelines with one manager at once, each on a module of its own. */
typedef struct plait_pass_manager plait_pass_manager;

/* A body that no pass has changed is never verified again. */
typedef enum {
    PLAIT_VERIFY_AT_END, /* once its list of passes ends, or before other passes look into it; the default */
    PLAIT_VERIFY_EACH,   /* after each pass that changes it */
    PLAIT_VERIFY_NEVER
} plait_verification;

typedef enum {
    PLAIT_RUN_SUCCEEDED,
    PLAIT_RUN_FAILED,   /* the diagnostics say why; the module is fit only to be destroyed */
    PLAIT_RUN_CANCELLED /* likewise */
} plait_run_status;

/* The caller destroys it, before the context. */
PLAIT_API plait_pass_manager *plait_pass_manager_create(plait_context *context);

/* Call it before the first run. */
PLAIT_API void plait_pass_manager_set_verification(plait_pass_manager *manager, plait_verification when);

typedef enum {
    /* A pass reads or changes what its anchor does not allow, or uses scratch memory of an earlier run.
     * Siblings are then run one at a time, so that the report is always the same. */
    PLAIT_CHECK_ISOLATION = 1 << 0,
    /* A pass falsely says that it preserved an analysis, or that it changed nothing. */
    PLAIT_CHECK_ANALYSES = 1 << 1,
    PLAIT_CHECK_ALL = PLAIT_CHECK_ISOLATION | PLAIT_CHECK_ANALYSES
} plait_check;

/* Makes a pass that does these things fail, with an error that names it. Call it before the first run. */
PLAIT_API void plait_pass_manager_set_checks(plait_pass_manager *manager, unsigned checks);

/* For the handler of SIGSEGV, with the address. True if it was a checked pass using old scratch memory: the
 * handler should then return, and the pass will fail. */
PLAIT_API bool plait_pass_manager_handle_fault(plait_pass_manager *manager, const void *address);

/* Makes the context start every thread, share out even the smallest work, and shuffle and delay it as the
 * seed says. With one thread a seed replays exactly. A run also moves bodies about in memory, so no handle of
 * one outlasts it. Call this before the context does any work. */
PLAIT_API void plait_context_set_stress_seed(plait_context *context, uint64_t seed);

/* Runs the pipeline on the module's root op, on the context's threads. Appends diagnostics in module order.
 * Nothing else may use the module meanwhile, so a pass calls plait_run_pipeline instead. */
PLAIT_API plait_run_status plait_pass_manager_run(plait_pass_manager *manager, const plait_pipeline *pipeline,
                                                  plait_module *module, plait_diagnostics *diagnostics);

/* Makes the manager's runs, those under way and any later, stop before their next pass. Any thread or signal
 * handler may call it. */
PLAIT_API void plait_pass_manager_cancel(plait_pass_manager *manager);

/* Any thread may ask. */
PLAIT_API bool plait_pass_manager_is_cancelled(const plait_pass_manager *manager);

/* Has the instrumentations write their reports. Call it once, after the last run. False if one could not. */
PLAIT_API bool plait_pass_manager_finish(plait_pass_manager *manager, plait_diagnostics *diagnostics);

/* For the handler of a fatal signal, on the thread that received it: writes the pending IR dumps and the
 * crash reproducer. The process must end afterwards. The library installs no handler itself, but its threads
 * have alternate signal stacks, so SA_ONSTACK works. */
PLAIT_API void plait_pass_manager_report_crash(plait_pass_manager *manager);

/* Once its last run has returned. Its instrumentations go with it. NULL is ignored. */
PLAIT_API void plait_pass_manager_destroy(plait_pass_manager *manager);

#endif
