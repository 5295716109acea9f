/* The scalability report's hooks. The scheduler records the graph; these put names to its strands' time. */
#include "plait/reports.h"
#include "runtime/context.h"
#include "runtime/instrument/events.h"
#include "runtime/instrument/report_text.h"
#include "runtime/pipeline/symbols.h"
#include "runtime/scalability/findings.h"
#include "support/arena_printf.h"

#include <time.h>

enum {
    /* Anything shorter counts towards what it is part of. */
    SHORTEST_NOTE = 20000
};

typedef struct {
    FILE *stream;
    char *json_path;
    scheduler *pool;
    uint64_t start;
    task_recording recording;
} scalability_record;

typedef struct {
    uint64_t began; /* on the strand's clock, as is the next */
    uint64_t noted_before;
    const char *outer_activity;
} open_activity;

static void add_note(task_strand *strand, strand_note note)
{
    note.next = strand->notes;
    strand->notes = arena_copy(recording_memory(strand->recording), &note, sizeof note);
    strand->noted_time += note.is_stage ? 0 : note.time;
}

/* An adaptor's name goes with its pipeline; the other names outlive the manager. */
static const char *activity_of(const plait_event *event)
{
    return event->kind == PLAIT_EVENT_ADAPTOR ? "Sharing out functions" : event->name;
}

static void begin(const plait_hook_call *call)
{
    task_strand *strand = worker_strand(frame_of(call->event)->self);
    if (!strand)
        return;
    *(open_activity *)call->event_state =
        (open_activity){strand_clock(frame_of(call->event)->self, event_time(call->event)),
                        strand->noted_time, strand->activity};
    strand->activity = call->event->kind == PLAIT_EVENT_ADAPTOR ? "Short passes" : call->event->name;
}

static void end(const plait_hook_call *call)
{
    const plait_event *event = call->event;
    task_strand *strand = worker_strand(frame_of(event)->self);
    if (!strand)
        return;
    const open_activity *activity = call->event_state;
    strand->activity = activity->outer_activity;
    uint64_t whole = strand_clock(frame_of(event)->self, event_time(event)) - activity->began;
    uint64_t own = whole - MIN(whole, strand->noted_time - activity->noted_before);
    if (event->kind == PLAIT_EVENT_STAGE)
        add_note(strand, (strand_note){event->name, .is_stage = true, .time = whole});
    if (own < SHORTEST_NOTE)
        return;
    const char *subject = NULL;
    if (event->pass) {
        text_span label = body_label(event->anchor);
        subject = arena_printf(recording_memory(strand->recording), "%.*s", TEXT_ARGUMENTS(label));
    }
    add_note(strand, (strand_note){activity_of(event), subject, .time = own});
}

static bool finish(void *data, plait_diagnostics *diagnostics)
{
    scalability_record *record = data;
    recording_stop(&record->recording, record->pool);
    scalability_findings findings = {.threads = scheduler_thread_count(record->pool),
                                     .wall = clock_now() - record->start};
    findings_derive(&findings, &record->recording);
    bool written = true;
    buffer text = {0};
    if (record->stream) {
        findings_write_text(&findings, &text);
        written = report_to_stream(&text, record->stream, diagnostics);
    }
    if (record->json_path) {
        findings_write_json(&findings, &text);
        written &= report_to_file(&text, record->json_path, diagnostics);
    }
    arena_free(&findings.graph.memory);
    return written;
}

static void destroy(void *data)
{
    scalability_record *record = data;
    recording_stop(&record->recording, record->pool);
    recording_free(&record->recording);
    free(record->json_path);
    free(record);
}

static void count_start_up(scalability_record *record)
{
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    uint64_t time = (uint64_t)used.tv_sec * 1000000000 + (uint64_t)used.tv_nsec;
    task_strand *root = &record->recording.root;
    record->start -= time;
    root->own_time += time;
    add_note(root, (strand_note){"Start-up", .is_stage = true, .time = time});
    add_note(root, (strand_note){"Start-up", .time = time});
}

void plait_enable_scalability_report(plait_pass_manager *manager, const plait_scalability_options *options)
{
    static const plait_instrumentation hooks = {
        .before_pass = begin,
        .after_pass = end,
        .after_pass_failed = end,
        .before_stage = begin,
        .after_stage = end,
        .event_state_size = sizeof(open_activity),
        .finish = finish,
        .destroy = destroy,
    };
    scalability_record *record = memory_zeroed(1, sizeof *record);
    record->stream = options->stream;
    if (options->json_path)
        record->json_path = memory_copy_text(options->json_path, strlen(options->json_path));
    record->pool = manager->context->pool;
    record->start = clock_now();
    recording_start(&record->recording, record->pool);
    if (options->whole_process)
        count_start_up(record);
    plait_add_instrumentation(manager, &hooks, record);
}
