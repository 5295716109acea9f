/* Times every event. Each thread adds up its own, and remembers the functions that took it longest. */
#include "runtime/instrument/timing.h"

#include "runtime/pipeline/symbols.h"

enum {
    SLOW_LISTS_KEPT = 64
};

typedef struct {
    time_table times;
    uint64_t least_kept;
    uint32_t fastest; /* the place of that among `slowest` */
    function_time slowest[SLOW_LISTS_KEPT];
    row_cache cache;
} thread_timing;

typedef struct {
    const report_row *row;
    elapsed_time began;
} timer;

static elapsed_time read_clocks(const plait_event *event)
{
    uint64_t now = event_time(event);
    return (elapsed_time){now, worker_work_clock(frame_of(event)->self, now)};
}

static void start(const plait_hook_call *call)
{
    timing_record *record = call->data;
    thread_timing *thread = call->worker_state;
    const timer *parent = call->parent_state;
    timer *own = call->event_state;
    own->row = row_for_event(&record->rows, &thread->cache, parent ? parent->row : NULL, call->event);
    own->began = read_clocks(call->event);
}

static uint64_t add_elapsed(const plait_hook_call *call)
{
    elapsed_time now = read_clocks(call->event);
    thread_timing *thread = call->worker_state;
    const timer *own = call->event_state;
    elapsed_time *total = TABLE_AT(&thread->times, own->row->number);
    total->wall += now.wall - own->began.wall;
    total->cpu += now.cpu - own->began.cpu;
    return now.cpu - own->began.cpu;
}

static void stop(const plait_hook_call *call)
{
    add_elapsed(call);
}

static void free_function(function_time *function)
{
    free(function->name);
    free(function->file);
}

static void keep_slow_list(thread_timing *thread, const plait_body *body, uint64_t time)
{
    function_time *place = &thread->slowest[thread->fastest];
    free_function(place);
    buffer name = {0};
    buffer_append_text(&name, body_symbol(body).name);
    if (!name.size)
        buffer_printf(&name, "unnamed function %u", body->child_index);
    buffer_string(&name);
    const char *file = body->module->file_name;
    *place = (function_time){name.bytes, memory_copy_text(file, strlen(file)), time};
    for (uint32_t i = 0; i < SLOW_LISTS_KEPT; i++)
        if (thread->slowest[i].time < thread->slowest[thread->fastest].time)
            thread->fastest = i;
    thread->least_kept = thread->slowest[thread->fastest].time;
}

static void stop_list(const plait_hook_call *call)
{
    uint64_t time = add_elapsed(call);
    thread_timing *thread = call->worker_state;
    const plait_event *event = call->event;
    bool is_part_of_another = event->parent && event->parent->anchor == event->anchor;
    if (time > thread->least_kept && !is_part_of_another &&
        (body_description(event->anchor)->traits & PLAIT_TRAIT_FUNCTION))
        keep_slow_list(thread, event->anchor, time);
}

static void merge(void *data, void *worker_state)
{
    timing_record *record = data;
    thread_timing *thread = worker_state;
    for (uint32_t row = 0; row < thread->times.count; row++) {
        elapsed_time *total = TABLE_AT(&record->times, row);
        total->wall = MAX(total->wall, thread->times.items[row].wall);
        total->cpu += thread->times.items[row].cpu;
    }
    for (uint32_t i = 0; i < SLOW_LISTS_KEPT; i++) {
        if (thread->slowest[i].name)
            VECTOR_PUSH(NULL, &record->functions, thread->slowest[i]);
        thread->slowest[i] = (function_time){0};
    }
}

static void destroy_thread(void *worker_state)
{
    thread_timing *thread = worker_state;
    for (uint32_t i = 0; i < SLOW_LISTS_KEPT; i++)
        free_function(&thread->slowest[i]);
    free(thread->times.items);
}

static void destroy(void *data)
{
    timing_record *record = data;
    for (uint32_t i = 0; i < record->functions.count; i++)
        free_function(&record->functions.items[i]);
    free(record->functions.items);
    free(record->times.items);
    row_tree_destroy(&record->rows);
    free(record);
}

void plait_enable_timing(plait_pass_manager *manager, const plait_timing_options *options)
{
    static const plait_instrumentation hooks = {
        .before_pipeline = start,
        .after_pipeline = stop_list,
        .before_pass = start,
        .after_pass = stop,
        .after_pass_failed = stop,
        .before_analysis = start,
        .after_analysis = stop,
        .before_stage = start,
        .after_stage = stop,
        .worker_state_size = sizeof(thread_timing),
        .event_state_size = sizeof(timer),
        .merge = merge,
        .finish = timing_report,
        .destroy_worker_state = destroy_thread,
        .destroy = destroy,
    };
    timing_record *record = memory_zeroed(1, sizeof *record);
    record->options = *options;
    row_tree_init(&record->rows);
    record->start = clock_now();
    plait_add_instrumentation(manager, &hooks, record);
}
