/* Makes a job's target, checks and instrumentations from its settings. */
#include "driver/job.h"

static bool enable_ir_printing(const driver_job *self, plait_diagnostics *out)
{
    const job_settings *settings = self->settings;
    if (!settings_print_ir(settings))
        return true;
    plait_ir_printing_options options = settings->ir_printing;
    options.stream = self->reports;
    options.folder_per_module = settings->output_directory;
    options.generic = settings->writing.generic;
    options.debug_info = settings->writing.debug_info;
    return plait_enable_ir_printing(self->manager, &options, out);
}

static bool enable_reports(const driver_job *self, plait_diagnostics *out)
{
    const job_settings *settings = self->settings;
    if (settings->reproducer)
        plait_enable_reproducer(self->manager, settings->reproducer);
    if (!enable_ir_printing(self, out))
        return false;
    if (settings->statistics)
        plait_enable_statistics(self->manager, self->reports, settings->statistics_as_list);
    if (settings->trace)
        plait_enable_trace(self->manager, settings->trace);
    const char *json = settings->scalability_report;
    if (json)
        plait_enable_scalability_report(
            self->manager,
            &(plait_scalability_options){*json ? NULL : self->reports, *json ? json : NULL, true});
    if (settings->timing) { /* last, so that it does not count the others' hooks as a pass's time */
        plait_timing_options options = settings->timing_options;
        options.stream = self->reports;
        plait_enable_timing(self->manager, &options);
    }
    return true;
}

static bool find_target(driver_job *self, plait_diagnostics *out)
{
    const char *name = self->settings->target_env;
    self->target = name ? spirv_target_named(name) : NULL;
    if (name && !self->pipelines.spirv_only_flag)
        self->pipelines.spirv_only_flag = "--target-env";
    if (!name || self->target)
        return true;
    buffer known = {0};
    spirv_list_targets(&known);
    diagnose(out, PLAIT_ERROR, NULL, "'--target-env' takes one of %s; not '%s'", buffer_string(&known), name);
    buffer_free(&known);
    return false;
}

static bool enable_checks(const driver_job *self, plait_diagnostics *out)
{
    static const char *const names[] = {[PLAIT_CHECK_ISOLATION] = "isolation",
                                        [PLAIT_CHECK_ANALYSES] = "analyses",
                                        [PLAIT_CHECK_ALL] = "all"};
    unsigned checks = 0;
    for (const char *rest = self->settings->checks; rest;) {
        text_span name = {rest, strcspn(rest, ",")};
        rest = rest[name.length] ? rest + name.length + 1 : NULL;
        unsigned check = PLAIT_CHECK_ALL;
        while (check && !text_is(name, names[check]))
            check--;
        if (!check) {
            diagnose(out, PLAIT_ERROR, NULL, "'--check' takes isolation, analyses or all, not '%.*s'",
                     TEXT_ARGUMENTS(name));
            return false;
        }
        checks |= check;
    }
    plait_pass_manager_set_checks(self->manager, checks);
    return true;
}

bool job_set_up(driver_job *self, plait_context *context, const job_settings *settings, FILE *reports,
                plait_diagnostics *out)
{
    *self = (driver_job){context, settings, reports, .manager = plait_pass_manager_create(context)};
    plait_pass_manager_set_verification(self->manager, settings->verification);
    if (settings->module_analysis && settings->output_directory) {
        diagnose(out, PLAIT_ERROR, NULL,
                 "'--print-module-analysis' takes one input, so it cannot go with '--out-dir'");
        return false;
    }
    return flag_pipelines_build(&self->pipelines, context, settings, out) && find_target(self, out) &&
           enable_checks(self, out) && enable_reports(self, out);
}

void job_tear_down(driver_job *self)
{
    plait_pass_manager_destroy(self->manager);
    flag_pipelines_free(&self->pipelines);
    *self = (driver_job){0};
}
