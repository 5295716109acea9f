/* One trial of --stress, in a child process. */
#include "driver/context.h"
#include "driver/file_job.h"
#include "driver/stress.h"
#include "runtime/instrument/events.h"
#include "runtime/pipeline/symbols.h"
#include "support/hash.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static uint64_t hash_ir(const plait_body *body, uint64_t hash)
{
    buffer text = {0};
    arena scratch = {0};
    body->module->format->print(body, &(print_options){.generic = true, .debug_info = true}, &scratch, &text);
    hash = hash_bytes(text.bytes, text.size, hash);
    arena_free(&scratch);
    buffer_free(&text);
    return hash;
}

static void write_entry(const plait_hook_call *call, const char *pass, uint64_t hash)
{
    const plait_body *body = call->event->anchor;
    text_span function =
        body_description(body)->traits & PLAIT_TRAIT_FUNCTION ? body_symbol(body).name : text_of("");
    buffer entry = {0};
    buffer_printf(&entry, "%s%c%.*s%c%llx%c", pass, 0, (int)function.length,
                  function.length ? function.bytes : "", 0, (unsigned long long)hash, 0);
    plait_hook_write(call, entry.bytes, entry.size);
    buffer_free(&entry);
}

static void journal_input(const plait_hook_call *call)
{
    if (call->event->anchor)
        write_entry(call, "", hash_ir(call->event->anchor, 0));
}

static void count_diagnostics(const plait_hook_call *call)
{
    *(uint32_t *)call->event_state = frame_of(call->event)->outlet->diagnostics->list.count;
}

static void journal_pass(const plait_hook_call *call)
{
    const plait_event *event = call->event;
    if (!event->pass)
        return;
    uint64_t hash =
        hash_bytes(event->statistics, event->pass->statistic_count * sizeof(uint64_t), event->failed);
    const plait_diagnostics *said = frame_of(event)->outlet->diagnostics;
    for (uint32_t i = *(uint32_t *)call->event_state; i < said->list.count; i++)
        hash = hash_bytes(said->list.items[i].message, strlen(said->list.items[i].message), hash);
    write_entry(call, event->name, event->changed ? hash_ir(event->anchor, hash) : hash);
}

/* It separates passes as printing IR does, so that the command that is shown takes the same schedule. */
static void enable_journal(plait_pass_manager *manager, FILE *journal)
{
    static const plait_instrumentation hooks = {.before_stage = journal_input,
                                                .before_pass = count_diagnostics,
                                                .after_pass = journal_pass,
                                                .after_pass_failed = journal_pass,
                                                .event_state_size = sizeof(uint32_t),
                                                .separates_passes = true};
    plait_pass_manager_set_transcript(manager, journal);
    atomic_store_explicit(&manager->needs_valid_ir, true, memory_order_relaxed);
    plait_add_instrumentation(manager, &hooks, NULL);
}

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
        enable_journal(work.manager, plan->journal);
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
    trial_outcome *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        out_of_memory();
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
