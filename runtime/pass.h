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

/* Freed with the result. */
arena *analysis_memory(plait_analysis_state *state);

/* Released when `compute` returns. */
arena *analysis_scratch(plait_analysis_state *state);

/* A body's cached analysis, for code that runs outside a pass or in tasks that a pass has forked. */
const void *analysis_get(worker *self, plait_body *body, const plait_analysis_info *analysis);
