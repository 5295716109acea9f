/* Writing passes and analyses. */
#ifndef PLAIT_PASS_H
#define PLAIT_PASS_H

#include "plait/description.h"

/* One run of one pass on one anchor. It belongs to the thread that runs the pass, until the pass returns. */
typedef struct plait_pass_state plait_pass_state;

/* One computation of one analysis, likewise. */
typedef struct plait_analysis_state plait_analysis_state;

typedef enum {
    PLAIT_UNCHANGED, /* every analysis is kept and nothing is verified again */
    PLAIT_CHANGED,
    PLAIT_FAILED
} plait_pass_result;

typedef struct {
    const char *name;
    /* The result lives in memory from plait_analysis_allocate. It must not change once returned. */
    const void *(*compute)(plait_analysis_state *state);
} plait_analysis_info;

typedef enum {
    PLAIT_OPTION_BOOLEAN,
    PLAIT_OPTION_INTEGER,
    PLAIT_OPTION_STRING,
    PLAIT_OPTION_LIST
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
     * in parallel and innermost first, and then on the anchor's own. */
    bool each_body;

    const plait_option_info *options;
    size_t option_count;
    const plait_statistic_info *statistics;
    size_t statistic_count;

    plait_pass_result (*run)(plait_pass_state *state);
} plait_pass_info;

PLAIT_API plait_body *plait_pass_anchor(const plait_pass_state *state);
PLAIT_API plait_rewriter *plait_pass_rewriter(plait_pass_state *state);

/* Options and statistics go by their index in the pass's lists. */
PLAIT_API bool plait_option_boolean(const plait_pass_state *state, size_t option);
PLAIT_API int64_t plait_option_integer(const plait_pass_state *state, size_t option);
PLAIT_API const char *plait_option_string(const plait_pass_state *state, size_t option);
PLAIT_API void plait_count(plait_pass_state *state, size_t statistic, uint64_t amount);

/* The anchor's analysis, computed now unless it is cached. It lasts until the pass returns. */
PLAIT_API const void *plait_get_analysis(plait_pass_state *state, const plait_analysis_info *analysis);

/* Says that the analysis is still right after this pass's changes. */
PLAIT_API void plait_preserve(plait_pass_state *state, const plait_analysis_info *analysis);

PLAIT_API plait_body *plait_analysis_anchor(const plait_analysis_state *state);

/* Zeroed memory that is freed with the result. */
PLAIT_API void *plait_analysis_allocate(plait_analysis_state *state, size_t size);

/* Another analysis of the same anchor. When that one is dropped, so is this. */
PLAIT_API const void *plait_analysis_require(plait_analysis_state *state, const plait_analysis_info *analysis);

#endif
