/* Writing passes and analyses. */
#ifndef PLAIT_PASS_H
#define PLAIT_PASS_H

#include "plait/description.h"
#include "plait/diagnostics.h"

/* One run of one pass on one anchor. It belongs to the thread that runs the pass, until the pass returns. */
typedef struct plait_pass_state plait_pass_state;

/* One computation of one analysis, likewise. */
typedef struct plait_analysis_state plait_analysis_state;

/* A list of passes; plait/pipeline.h builds them. */
typedef struct plait_pipeline plait_pipeline;

typedef enum {
    PLAIT_UNCHANGED, /* every analysis is kept and nothing is verified again */
    PLAIT_CHANGED,
    PLAIT_FAILED
} plait_pass_result;

typedef struct {
    const char *name;
    /* The result lives in memory from plait_analysis_allocate. It must not change once returned. */
    const void *(*compute)(plait_analysis_state *state);
    /* Optional, for PLAIT_CHECK_ANALYSES: whether a preserved result is as good as a fresh one. Without it,
     * the two are compared allocation by allocation. */
    bool (*equal)(const plait_body *body, const void *preserved, const void *fresh);
} plait_analysis_info;

typedef enum {
    PLAIT_OPTION_BOOLEAN,
    PLAIT_OPTION_INTEGER,
    PLAIT_OPTION_NUMBER,
    PLAIT_OPTION_STRING,
    PLAIT_OPTION_LIST,    /* strings, separated by commas */
    PLAIT_OPTION_PIPELINE /* a list of passes, for plait_run_pipeline */
} plait_option_type;

typedef struct {
    const char *name;
    plait_option_type type;
    const char *default_value; /* as it would be written in a pipeline */
    const char *help;
} plait_option_info;

typedef struct {
    const char *name;
    const char *help;
} plait_statistic_info;

typedef struct {
    const char *name;
    const char *summary;

    /* The op that it runs on, or NULL for any isolated op that has all of `anchor_traits`. */
    const char *anchor;
    uint32_t anchor_traits;

    /* `run` sees one body at a time. On an anchor that holds isolated ops it is run on each of their bodies,
     * in parallel and innermost first, and then on the anchor's own. Bodies that `anchor` or `anchor_traits`
     * rule out are passed over. */
    bool each_body;

    /* Leaving it out changes nothing but speed and size, so a module that cannot be read may be copied. */
    bool only_optimizes;

    const plait_option_info *options;
    size_t option_count;
    const plait_statistic_info *statistics;
    size_t statistic_count;

    /* Analyses of the anchor's parent, computed before its children are shared out. */
    const plait_analysis_info *const *parent_analyses;
    size_t parent_analysis_count;

    /* It calls plait_add_sibling. */
    bool adds_siblings;

    /* Optional. Called once for each mention in a pipeline, with a state that has no anchor and serves only
     * to read options and to report. It may refuse the options, or leave data for plait_pass_shared. */
    bool (*initialize)(plait_pass_state *state, void **shared);
    void (*destroy_shared)(void *shared);

    /* For plait_pass_worker_state. The function is optional. */
    size_t worker_state_size;
    void (*destroy_worker_state)(void *worker_state);

    plait_pass_result (*run)(plait_pass_state *state);
} plait_pass_info;

/* The body that the pass runs on, and the rewriter for it. Neither may be kept after the pass returns. */
PLAIT_API plait_body *plait_pass_anchor(const plait_pass_state *state);
PLAIT_API plait_rewriter *plait_pass_rewriter(plait_pass_state *state);

/* For building pipelines of its own, best in `initialize`. */
PLAIT_API plait_context *plait_pass_context(const plait_pass_state *state);

/* Options and statistics go by their index in the pass's lists. Strings, lists and pipelines belong to the
 * pipeline that names the pass. */
PLAIT_API bool plait_option_boolean(const plait_pass_state *state, size_t option);
PLAIT_API int64_t plait_option_integer(const plait_pass_state *state, size_t option);
PLAIT_API const char *plait_option_string(const plait_pass_state *state, size_t option);
PLAIT_API double plait_option_number(const plait_pass_state *state, size_t option);
PLAIT_API const char *const *plait_option_list(const plait_pass_state *state, size_t option, size_t *count);
PLAIT_API const plait_pipeline *plait_option_pipeline(const plait_pass_state *state, size_t option);
PLAIT_API void plait_count(plait_pass_state *state, size_t statistic, uint64_t amount);

/* Zeroed memory that is released when the pass returns. */
PLAIT_API void *plait_pass_allocate(plait_pass_state *state, size_t size);

/* What `initialize` left. Every thread sees the same data at once. */
PLAIT_API const void *plait_pass_shared(const plait_pass_state *state);

/* Memory that no other run of the pass is using now, zero at first, and handed on to later runs on this
 * thread and module. It is for caches and buffers: no result may depend on what it holds. */
PLAIT_API void *plait_pass_worker_state(plait_pass_state *state);

/* A diagnostic at an op of the anchor's body, or at the anchor for none. An error does not fail the pass. */
PLAIT_API __attribute__((format(printf, 4, 5))) void
plait_report(plait_pass_state *state, plait_severity severity, plait_ref op, const char *format, ...);

/* A pass that takes long may ask, and fail. */
PLAIT_API bool plait_pass_is_cancelled(const plait_pass_state *state);

/* Runs a pipeline now, in parallel where it nests, on the anchor or on a body nested in it. Whatever the pass
 * had from that body (references, analyses) is void afterwards. What the pipeline changed counts as changed
 * whatever the pass returns; whether its failure fails the pass is for the pass to say. */
PLAIT_API plait_pass_result plait_run_pipeline(plait_pass_state *state, const plait_pipeline *pipeline,
                                               plait_body *target);

/* The anchor's analysis, computed now unless it is cached. It lasts until the pass returns. */
PLAIT_API const void *plait_get_analysis(plait_pass_state *state, const plait_analysis_info *analysis);

/* The same for a body nested in the anchor. NULL for any other; asking about a sibling breaks isolation. */
PLAIT_API const void *plait_get_child_analysis(plait_pass_state *state, plait_body *child,
                                               const plait_analysis_info *analysis);

/* The analysis of the nearest enclosing body that has it cached, as it was when that body's children were
 * shared out; otherwise NULL. `parent_analyses` makes sure of it. */
PLAIT_API const void *plait_get_ancestor_analysis(plait_pass_state *state,
                                                  const plait_analysis_info *analysis);

/* Says that the analysis is still right after this pass's changes. */
PLAIT_API void plait_preserve(plait_pass_state *state, const plait_analysis_info *analysis);

/* The body that is being analyzed. It may be read, with what is nested in it, but not changed. */
PLAIT_API plait_body *plait_analysis_anchor(const plait_analysis_state *state);

/* Zeroed memory that is freed with the result. */
PLAIT_API void *plait_analysis_allocate(plait_analysis_state *state, size_t size);

/* Another analysis of the same anchor. When that one is dropped, so is this. NULL if it needs this one. */
PLAIT_API const void *plait_analysis_require(plait_analysis_state *state,
                                             const plait_analysis_info *analysis);

/* An analysis of a body nested in the anchor. Any change to that body drops this one too. */
PLAIT_API const void *plait_analysis_require_child(plait_analysis_state *state, plait_body *child,
                                                   const plait_analysis_info *analysis);

#endif
