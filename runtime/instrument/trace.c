/* Writes Chrome's trace format. Each thread formats its own spans and hands them over in large pieces. */
#include "plait/reports.h"
#include "runtime/instrument/events.h"
#include "runtime/instrument/json_text.h"
#include "runtime/instrument/report_text.h"
#include "runtime/pipeline/symbols.h"
#include "support/output.h"

/* Writing a span takes longer than most passes on a small function, so past a thread's first few thousand
 * only those are kept that are long enough to see. */
enum {
    SPANS_ALWAYS_KEPT = 2000,
    SHORTEST_LATER_SPAN = 10000,
    PIECE_SIZE = 256 << 10
};

typedef struct {
    char *path;
    uint64_t start;
    pthread_mutex_t lock; /* guards the sink */
    output_sink sink;
    uint64_t omitted;
    bool is_committed;
} trace_record;

typedef struct {
    buffer text;
    uint64_t written;
    uint64_t omitted;
    uint64_t idle_since; /* on a helper: when its last stolen work ended, or 0 */
    unsigned worker;
    bool has_track;
} thread_trace;

typedef struct {
    const char *name;
    const char *category;
    uint64_t begin;
    uint64_t end;
    unsigned worker;
} trace_span;

static void append_microseconds(buffer *out, const char *key, uint64_t nanoseconds)
{
    buffer_append_string(out, key);
    buffer_append_unsigned(out, nanoseconds / 1000);
    unsigned rest = (unsigned)(nanoseconds % 1000);
    char fraction[] = {'.', (char)('0' + rest / 100), (char)('0' + rest / 10 % 10), (char)('0' + rest % 10)};
    buffer_append(out, fraction, sizeof fraction);
}

/* Leaves the span's arguments open. */
static void open_span(const trace_record *record, thread_trace *thread, const trace_span *span)
{
    buffer *out = &thread->text;
    if (!thread->has_track || thread->worker != span->worker)
        buffer_printf(out,
                      ",\n{\"ph\":\"M\",\"pid\":1,\"tid\":%u,\"name\":\"thread_name\",\"args\":{\"name\":"
                      "\"worker %u\"}}",
                      span->worker, span->worker);
    thread->has_track = true;
    thread->worker = span->worker;
    thread->written++;
    buffer_append_string(out, ",\n{\"ph\":\"X\",\"pid\":1,\"tid\":");
    buffer_append_unsigned(out, span->worker);
    uint64_t begin = MAX(span->begin, record->start);
    append_microseconds(out, ",\"ts\":", begin - record->start);
    append_microseconds(out, ",\"dur\":", MAX(span->end, begin) - begin);
    buffer_append_string(out, ",\"cat\":\"");
    buffer_append_string(out, span->category);
    buffer_append_string(out, "\",\"name\":");
    json_append_string(out, text_of(span->name));
    buffer_append_string(out, ",\"args\":{");
}

static void hand_over(trace_record *record, thread_trace *thread)
{
    pthread_mutex_lock(&record->lock);
    output_append(&record->sink, thread->text.bytes, thread->text.size);
    pthread_mutex_unlock(&record->lock);
    thread->text.size = 0;
}

static void close_span(trace_record *record, thread_trace *thread)
{
    buffer_append_string(&thread->text, "}}");
    if (thread->text.size >= PIECE_SIZE)
        hand_over(record, thread);
}

static bool is_kept(thread_trace *thread, const trace_span *span)
{
    bool kept = span->end - span->begin >= SHORTEST_LATER_SPAN || thread->written < SPANS_ALWAYS_KEPT;
    thread->omitted += !kept;
    return kept;
}

static void begin(const plait_hook_call *call)
{
    *(uint64_t *)call->event_state = event_time(call->event);
}

static void end(const plait_hook_call *call)
{
    static const char *const categories[] = {[PLAIT_EVENT_STAGE] = "stage",
                                             [PLAIT_EVENT_ADAPTOR] = "adaptor",
                                             [PLAIT_EVENT_PIPELINE] = "pipeline",
                                             [PLAIT_EVENT_PASS] = "pass",
                                             [PLAIT_EVENT_ANALYSIS] = "analysis"};
    const plait_event *event = call->event;
    thread_trace *thread = call->worker_state;
    trace_span span = {event->name, categories[event->kind], *(uint64_t *)call->event_state,
                       event_time(event), event->worker};
    if (event->kind != PLAIT_EVENT_STAGE && !is_kept(thread, &span))
        return;
    open_span(call->data, thread, &span);
    if (event->anchor) {
        bool is_stage = event->kind == PLAIT_EVENT_STAGE;
        buffer_append_string(&thread->text, is_stage ? "\"file\":" : "\"on\":");
        json_append_string(&thread->text,
                           is_stage ? text_of(event->anchor->module->file_name) : body_label(event->anchor));
        if (event->failed || event->changed)
            buffer_append_string(&thread->text, event->failed ? ",\"failed\":true" : ",\"changed\":true");
    }
    close_span(call->data, thread);
}

static void add_idle(trace_record *record, thread_trace *thread, unsigned worker_number, uint64_t from,
                     uint64_t to)
{
    trace_span span = {"idle", "scheduler", from, MAX(from, to), worker_number};
    if (!is_kept(thread, &span))
        return;
    open_span(record, thread, &span);
    close_span(record, thread);
}

static void add_worker_span(const plait_hook_call *call, const plait_worker_span *seen)
{
    trace_record *record = call->data;
    thread_trace *thread = call->worker_state;
    if (seen->is_wait) {
        add_idle(record, thread, seen->worker, seen->begin, seen->end);
        return;
    }
    if (seen->was_idle) {
        add_idle(record, thread, seen->worker, MAX(thread->idle_since, record->start), seen->begin);
        thread->idle_since = seen->end;
    }
    open_span(record, thread, &(trace_span){"steal", "scheduler", seen->begin, seen->end, seen->worker});
    buffer_append_string(&thread->text, "\"victim\":");
    buffer_append_unsigned(&thread->text, seen->victim);
    buffer_append_string(&thread->text, ",\"part of\":");
    json_append_string(&thread->text, text_of(call->event->name));
    close_span(record, thread);
}

static void merge(void *data, void *worker_state)
{
    trace_record *record = data;
    thread_trace *thread = worker_state;
    record->omitted += thread->omitted;
    hand_over(record, thread);
}

static bool finish(void *data, plait_diagnostics *diagnostics)
{
    trace_record *record = data;
    buffer tail = {0};
    buffer_printf(&tail, "\n],\"otherData\":{\"short_spans_omitted\":%llu}}\n",
                  (unsigned long long)record->omitted);
    output_append(&record->sink, tail.bytes, tail.size);
    buffer_free(&tail);
    record->is_committed = true;
    return report_written(record->path, output_commit(&record->sink), diagnostics);
}

static void destroy_thread(void *worker_state)
{
    buffer_free(&((thread_trace *)worker_state)->text);
}

static void destroy(void *data)
{
    trace_record *record = data;
    if (!record->is_committed)
        output_abandon(&record->sink);
    pthread_mutex_destroy(&record->lock);
    free(record->path);
    free(record);
}

void plait_enable_trace(plait_pass_manager *manager, const char *path)
{
    static const plait_instrumentation hooks = {
        .before_pipeline = begin,
        .after_pipeline = end,
        .before_pass = begin,
        .after_pass = end,
        .after_pass_failed = end,
        .before_analysis = begin,
        .after_analysis = end,
        .before_stage = begin,
        .after_stage = end,
        .worker_span = add_worker_span,
        .worker_state_size = sizeof(thread_trace),
        .event_state_size = sizeof(uint64_t),
        .merge = merge,
        .finish = finish,
        .destroy_worker_state = destroy_thread,
        .destroy = destroy,
    };
    static const char head[] = "{\"traceEvents\":[\n{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\","
                               "\"args\":{\"name\":\"plait\"}}";
    trace_record *record = memory_zeroed(1, sizeof *record);
    record->path = memory_copy_text(path, strlen(path));
    record->start = clock_now();
    pthread_mutex_init(&record->lock, NULL);
    record->sink = output_to_path(record->path);
    output_append(&record->sink, head, strlen(head));
    plait_add_instrumentation(manager, &hooks, record);
}
