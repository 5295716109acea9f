/* What a driver has beyond the public API: runs inside its own tasks, and stages of its own. */
#pragma once

#include "plait/pipeline.h"
#include "runtime/instrument/transcript.h"
#include "runtime/scheduler/scheduler.h"

/* The next place in the order of IR dumps, or NULL if there are none. To keep a batch's dumps in order, take
 * one for each module beforehand, and give each to transcript_close whether or not its module was run. */
transcript_section *pass_manager_reserve_place(plait_pass_manager *manager);

/* plait_pass_manager_run for a thread that already works in the pool. A NULL `place` takes the next one. */
plait_run_status pass_manager_run(worker *self, plait_pass_manager *manager, const plait_pipeline *pipeline,
                                  plait_module *module, transcript_section *place, plait_diagnostics *out);

typedef struct event_frame event_frame;

/* Brackets work such as "Reading" or "Writing", with all that it forks, for timing and tracing. The name must
 * outlive the manager. Stages nest like calls, and cost nothing without instrumentation. */
event_frame *pass_manager_begin_stage(worker *self, plait_pass_manager *manager, const char *name);
void pass_manager_end_stage(event_frame *stage);
