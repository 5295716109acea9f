/* One trial of --stress, in a child process. */
#include "driver/context.h"
#include "driver/file_job.h"
#include "driver/stress.h"
#include "support/hash.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* Of the reports, only the statistics are the same from run to run. */
static job_settings settings_for_trial(const job_settings *given, const trial_plan *plan)
{
    job_settings settings = *given;
    settings.threads = plan->threads;
    settings.stress_seed = plan->seed;
    settings.statistics = settings.statistics_as_list = true;
    settings.timing = false;
    settings.ir_printing = (plait_ir_printing_options){0};
    settings.trace = settings.reproducer = settings.scalability_report = NULL;
    return settings;
}

/* The process ends right after, so nothing is freed. */
static void run_job(const stress_request *request, const trial_plan *plan, trial_outcome *outcome)
{
    job_settings settings = settings_for_trial(request->settings, plan);
    plait_diagnostics said = {0};
    plait_context *context;
    buffer reports = {0};
    FILE *stream = open_memstream(&reports.bytes, &reports.size);
    driver_job work;
    if (!stream || !context_for_settings(&context, &settings, &said) ||
        !job_set_up(&work, context, &settings, stream, &said))
        return;
    outcome->was_set_up = true;
    if (plan->journal)
        journal_attach(plan->journal, work.manager);
    atomic_store_explicit(request->running, work.manager, memory_order_release);
    job_item item = job_item_for_file(request->input, request->path, NULL, &said);
    outcome->succeeded = process_item(scheduler_enter(context->pool), &work, &item);
    plait_pass_manager_finish(work.manager, &said);
    const char *text = plait_diagnostics_render(&said);
    outcome->diagnostics = hash_bytes(text, strlen(text), 0);
    outcome->output = hash_bytes(item.sink.pending.bytes, item.sink.pending.size, 0);
    outcome->statistics = hash_bytes(reports.bytes, reports.size, 0);
}

bool stress_run_trial(const stress_request *request, const trial_plan *plan, trial_outcome *outcome,
                      plait_diagnostics *out)
{
    trial_outcome *shared = memory_shared(sizeof *shared);
    pid_t child = fork();
    if (child == 0) {
        alarm(plan->patience);
        run_job(request, plan, shared);
        _exit(EXIT_SUCCESS);
    }
    if (child < 0)
        diagnose(out, PLAIT_ERROR, NULL, "cannot start a process for --stress: %s", strerror(errno));
    int ending = 0;
    while (child > 0 && waitpid(child, &ending, 0) < 0 && errno == EINTR) {
    }
    *outcome = *shared;
    outcome->ending = ending;
    munmap(shared, sizeof *shared);
    return child > 0;
}
