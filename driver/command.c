/* The commands: from arguments to an exit status. */
#include "plait/command.h"

#include "driver/batch.h"
#include "driver/context.h"
#include "driver/file_job.h"
#include "driver/flag_file.h"
#include "driver/flags.h"
#include "driver/link_job.h"
#include "driver/stress.h"
#include "runtime/scheduler/jobserver.h"
#include "support/arena_printf.h"

#include <unistd.h>

struct plait_command {
    job_settings settings;
    plait_diagnostics diagnostics;
    plait_context *context;
    driver_job work;
    input_file input;
    plait_module *linked;
    const char *const *arguments;
    size_t argument_count;
    jobserver tokens;
    bool uses_jobserver;
    _Atomic(plait_pass_manager *) running; /* a release publishes the manager to cancellers */
};

static bool refuse(plait_command *self, const char *message)
{
    diagnose(&self->diagnostics, PLAIT_ERROR, NULL, "%s", message);
    return false;
}

static bool print_information(plait_command *self)
{
    buffer text = {0};
    if (self->settings.help) {
        write_help(&text, self->settings.is_link);
    } else if (self->settings.version) {
        buffer_printf(&text, "%s %s\n", self->settings.is_link ? "plait-link" : "plait-opt", plait_version());
    } else {
        text.bytes = plait_describe_passes(self->context);
        text.size = strlen(text.bytes);
    }
    output_sink sink = output_to_path("-");
    output_append(&sink, text.bytes, text.size);
    buffer_free(&text);
    return commit_output(&sink, &self->diagnostics);
}

static bool make_context(plait_command *self)
{
    if (!context_for_settings(&self->context, &self->settings, &self->diagnostics))
        return false;
    if (self->uses_jobserver)
        scheduler_use_jobserver(self->context->pool, &self->tokens);
    return true;
}

static bool make_job(plait_command *self)
{
    if (!make_context(self) ||
        !job_set_up(&self->work, self->context, &self->settings, stderr, &self->diagnostics))
        return false;
    if (!self->settings.no_progress && !settings_print_ir(&self->settings) && isatty(STDERR_FILENO))
        plait_enable_progress(self->work.manager, stderr);
    return true;
}

static worker *begin_work(plait_command *self)
{
    atomic_store_explicit(&self->running, self->work.manager, memory_order_release);
    return scheduler_enter(self->context->pool);
}

static bool end_work(plait_command *self, worker *caller)
{
    scheduler_leave(caller);
    return plait_pass_manager_finish(self->work.manager, &self->diagnostics);
}

static bool run_batch(plait_command *self)
{
    job_settings *settings = &self->settings;
    if (settings->output || settings->run_reproducer || settings->stress_runs)
        return refuse(self, "--out-dir cannot be used with -o, --run-reproducer or --stress");
    if (settings->inputs.count == 0)
        return refuse(self, "--out-dir needs input files");
    batch_plan plan = {0};
    if (!make_job(self) || !batch_prepare(settings, &settings->memory, &plan, &self->diagnostics))
        return false;
    worker *caller = begin_work(self);
    bool succeeded = batch_run(caller, &self->work, &plan, &self->diagnostics);
    return end_work(self, caller) && succeeded;
}

/* Takes the pipeline and the settings that the input has saved. */
static bool follow_reproducer(plait_command *self)
{
    job_settings *settings = &self->settings;
    if (settings->pipeline)
        return refuse(self, "--run-reproducer cannot be used with --pass-pipeline");
    plait_reproducer saved;
    text_span text = self->input.contents;
    if (!plait_reproducer_read(text.bytes, text.length, &saved, &self->diagnostics))
        return false;
    settings->pipeline = arena_printf(&settings->memory, "%s", saved.pipeline);
    free(saved.pipeline);
    if (saved.verify_each)
        settings->verification = PLAIT_VERIFY_EACH;
    if (saved.disable_threading)
        settings->threads = 1;
    settings->writing.assembly |= !settings->output;
    return true;
}

static bool passes_stress(plait_command *self, const char *path)
{
    stress_request request = {&self->settings, self->arguments, self->argument_count, path,
                              &self->input,    &self->running};
    return !self->settings.stress_runs || stress_compare(&request, &self->diagnostics);
}

/* Flags are checked before the input is waited for, unless it is the input that holds them. */
static bool prepare_one_file(plait_command *self, const char *path)
{
    if (self->settings.run_reproducer || self->settings.stress_runs)
        return input_open(&self->input, path, &self->diagnostics) &&
               (!self->settings.run_reproducer || follow_reproducer(self)) && passes_stress(self, path) &&
               make_job(self);
    return make_job(self) && input_open(&self->input, path, &self->diagnostics);
}

static bool run_one_file(plait_command *self)
{
    const job_settings *settings = &self->settings;
    const char *path = settings->inputs.count ? settings->inputs.items[0] : "-";
    if (settings->inputs.count > 1 || path[0] == '@') /* an unknown flag's value is the likelier mistake */
        return make_job(self) && refuse(self, "several inputs, or a list of them, need --out-dir");
    if (!prepare_one_file(self, path))
        return false;
    file_job file = {&self->input, path, settings->output ? settings->output : "-", .is_last = true};
    worker *caller = begin_work(self);
    bool succeeded = file_job_run(caller, &self->work, &file, &self->diagnostics);
    return end_work(self, caller) && succeeded;
}

static bool run_link(plait_command *self)
{
    job_settings *settings = &self->settings;
    string_list paths = {0};
    if (!make_job(self) ||
        !expand_input_lists(&settings->inputs, &settings->memory, &paths, &self->diagnostics))
        return false;
    if (paths.count == 0)
        return refuse(self, "there are no input files; see --help");
    worker *caller = begin_work(self);
    bool succeeded = link_job_run(caller, &self->work, &paths, &self->linked, &self->diagnostics);
    return end_work(self, caller) && succeeded;
}

static bool run(plait_command *self)
{
    const job_settings *settings = &self->settings;
    if (settings->help || settings->version)
        return print_information(self);
    if (settings->list_passes)
        return make_context(self) && print_information(self);
    self->uses_jobserver =
        !settings->threads && !settings->stress_seed && jobserver_open(&self->tokens, getenv("MAKEFLAGS"));
    if (settings->is_link)
        return run_link(self);
    return settings->output_directory ? run_batch(self) : run_one_file(self);
}

plait_command *plait_command_create(void)
{
    return memory_zeroed(1, sizeof(plait_command));
}

plait_command *plait_link_command_create(void)
{
    plait_command *command = plait_command_create();
    command->settings.is_link = true;
    return command;
}

int plait_command_run(plait_command *command, const char *const *arguments, size_t count)
{
    command->arguments = arguments;
    command->argument_count = count;
    bool succeeded =
        parse_flags(&command->settings, arguments, count, true, &command->diagnostics) && run(command);
    jobserver_release(&command->tokens);
    flush_diagnostics(&command->diagnostics, stderr);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}

bool plait_command_cancel(plait_command *command)
{
    plait_pass_manager *manager = atomic_load_explicit(&command->running, memory_order_acquire);
    if (manager) {
        plait_pass_manager_cancel(manager);
        jobserver_release(&command->tokens);
    }
    return manager;
}

void plait_command_report_crash(plait_command *command)
{
    plait_pass_manager *manager = atomic_load_explicit(&command->running, memory_order_acquire);
    if (manager) {
        jobserver_release(&command->tokens);
        plait_pass_manager_report_crash(manager);
    }
}

bool plait_command_handle_fault(plait_command *command, const void *address)
{
    plait_pass_manager *manager = atomic_load_explicit(&command->running, memory_order_acquire);
    return manager && plait_pass_manager_handle_fault(manager, address);
}

void plait_command_destroy(plait_command *command)
{
    plait_module_destroy(command->linked);
    input_close(&command->input);
    job_tear_down(&command->work);
    plait_context_destroy(command->context);
    if (command->uses_jobserver)
        jobserver_close(&command->tokens);
    arena_free(&command->settings.memory);
    free(command);
}
