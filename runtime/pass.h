/* What built-in passes and analyses have beyond the public API. */
#pragma once

#include "ir/format.h"
#include "plait/pass.h"
#include "runtime/scheduler/scheduler.h"

worker *pass_worker(plait_pass_state *state);

/* Released when the pass returns. */
arena *pass_scratch(plait_pass_state *state);

plait_diagnostics *pass_diagnostics(plait_pass_state *state);

/* PLAIT_CHANGED if the pass's rewriter has changed anything. */
static inline plait_pass_result pass_outcome(plait_pass_state *state)
{
    return plait_pass_rewriter(state)->changed ? PLAIT_CHANGED : PLAIT_UNCHANGED;
}

/* Says that the pass changed a body nested in its anchor, so that it is verified and loses its analyses. A
 * body that is not reported counts as untouched. Any thread that works for the pass may call it. */
void pass_changed_nested(plait_pass_state *state, plait_body *nested);

/* A pass's leave to work on some of its anchor's children from tasks that it forks. Whatever order the tasks
 * run in, their diagnostics and IR dumps come out in the order of `children`. */
typedef struct child_runs child_runs;

/* Called by the pass's own thread, as is child_runs_end. The array must last until then. */
child_runs *child_runs_begin(plait_pass_state *state, plait_body *const *children, uint32_t count);

/* Runs a dynamic pipeline on one child; one task at a time for each child. `edited` says that the task has
 * changed the child itself. On return the child is verified and has no use lists, so others may read it. Its
 * references are void, and the pass need not report it to pass_changed_nested. `pipeline` may be NULL. */
plait_pass_result child_runs_run(worker *self, child_runs *runs, uint32_t child,
                                 const plait_pipeline *pipeline, bool edited);

/* After the join. Failed if any run failed, otherwise changed if any child changed. */
plait_pass_result child_runs_end(child_runs *runs);

worker *analysis_worker(plait_analysis_state *state);

/* Freed with the result. */
arena *analysis_memory(plait_analysis_state *state);

/* Released when `compute` returns. */
arena *analysis_scratch(plait_analysis_state *state);

/* A body's cached analysis, for code that runs outside a pass or in tasks that a pass has forked. */
const void *analysis_get(worker *self, plait_body *body, const plait_analysis_info *analysis);
