/* Runs a pipeline on a module. */
#include "runtime/check/checker.h"
#include "runtime/check/scatter.h"
#include "runtime/context.h"
#include "runtime/pipeline/executor.h"

static plait_pass_result run_on_root(anchor_run *root, const plait_pipeline *pipeline)
{
    const pass_plan *plan = plan_on(root, pipeline);
    plait_pass_result result = plan ? run_steps(root, plan) : PLAIT_FAILED;
    body_commit_attributes(root->body);
    return result == PLAIT_FAILED || finish_body(root) ? result : PLAIT_FAILED;
}

static plait_pass_result run_as_stage(anchor_run *root, const plait_pipeline *pipeline)
{
    plait_pass_manager *manager = root->run->manager;
    if (!manager_hooks(manager))
        return run_on_root(root, pipeline);
    event_frame frame;
    frame.event = (plait_event){.kind = PLAIT_EVENT_STAGE, .name = PIPELINE_STAGE_NAME, .anchor = root->body};
    event_begin(&frame, root->self, manager, &root->outlet);
    return event_end_with(&frame, run_on_root(root, pipeline));
}

plait_run_status pass_manager_run(worker *self, plait_pass_manager *manager, const plait_pipeline *pipeline,
                                  plait_module *module, transcript_section *place, plait_diagnostics *out)
{
    const hook_list *hooks = manager_hooks(manager);
    pass_run run = {.manager = manager,
                    .verification = manager->verification,
                    .checker = manager->checker,
                    .separated = hooks && hooks->separates_passes};
    if (run.verification == PLAIT_VERIFY_AT_END &&
        atomic_load_explicit(&manager->needs_valid_ir, memory_order_relaxed))
        run.verification = PLAIT_VERIFY_EACH;
    module->checker = run.checker;
    run.is_perturbed = worker_is_perturbed(self);
    if (run.is_perturbed)
        scatter_bodies(self, module_root(module));
    event_outlet outlet = {out, place ? place : pass_manager_reserve_place(manager)};
    anchor_run root = {.run = &run, .self = self, .body = module_root(module), .outlet = outlet};
    plait_pass_result result = run_as_stage(&root, pipeline);
    module->checker = NULL;
    if (!place)
        transcript_close(outlet.section);
    pass_run_destroy_worker_states(&run);
    if (manager_is_cancelled(manager)) {
        diagnose(out, PLAIT_ERROR, &(source_place){.file = text_of(module->file_name)},
                 "the run was cancelled");
        return PLAIT_RUN_CANCELLED;
    }
    return result == PLAIT_FAILED ? PLAIT_RUN_FAILED : PLAIT_RUN_SUCCEEDED;
}

plait_run_status plait_pass_manager_run(plait_pass_manager *manager, const plait_pipeline *pipeline,
                                        plait_module *module, plait_diagnostics *diagnostics)
{
    if (!may_access(module_root(module), ACCESS_CHANGE)) {
        diagnose(diagnostics, PLAIT_ERROR, NULL, "a pipeline is already running on this module");
        return PLAIT_RUN_FAILED;
    }
    worker *self = scheduler_enter(manager->context->pool);
    plait_run_status status = pass_manager_run(self, manager, pipeline, module, NULL, diagnostics);
    scheduler_leave(self);
    return status;
}
