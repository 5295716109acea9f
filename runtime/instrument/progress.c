/* A line on a terminal that says how far a long run has come. A thread of its own draws it. */
#include "plait/reports.h"
#include "runtime/instrument/events.h"

#include <errno.h>
#include <signal.h>
#include <time.h>

enum {
    COUNTER_COUNT = 64,
    FIRST_DRAWING = 1000000000,
    LATER_DRAWINGS = 200000000
};

/* No atomic here publishes anything. */
typedef struct {
    FILE *terminal;
    uint64_t start;
    _Atomic(const char *) stage;
    _Atomic(uint64_t) modules;
    _Atomic(uint64_t) announced;
    struct {
        _Alignas(CACHE_LINE) _Atomic(uint64_t) lists;
    } finished[COUNTER_COUNT]; /* by worker, so that they do not contend */

    pthread_t drawer;
    bool has_drawer;
    pthread_mutex_t lock; /* guards `stopping` */
    pthread_cond_t stopped;
    bool stopping;
} progress_line;

static void begin_stage(const plait_hook_call *call)
{
    progress_line *self = call->data;
    atomic_store_explicit(&self->stage, call->event->name, memory_order_relaxed);
    if (call->event->anchor)
        atomic_fetch_add_explicit(&self->modules, 1, memory_order_relaxed);
}

/* An adaptor's first list announces them all; a dynamic pipeline announces itself. */
static void begin_list(const plait_hook_call *call)
{
    progress_line *self = call->data;
    const plait_event *parent = call->event->parent;
    bool is_shared_out = parent && parent->kind == PLAIT_EVENT_ADAPTOR;
    if (!is_shared_out || call->event->position == 0)
        atomic_fetch_add_explicit(&self->announced, is_shared_out ? parent->count : 1, memory_order_relaxed);
}

static void end_list(const plait_hook_call *call)
{
    progress_line *self = call->data;
    atomic_fetch_add_explicit(&self->finished[call->event->worker % COUNTER_COUNT].lists, 1,
                              memory_order_relaxed);
}

/* The cursor is left at the start of the line, so that anything else that is printed covers it. */
static void draw(progress_line *self)
{
    unsigned long long finished = 0;
    for (size_t i = 0; i < COUNTER_COUNT; i++)
        finished += atomic_load_explicit(&self->finished[i].lists, memory_order_relaxed);
    unsigned long long announced = atomic_load_explicit(&self->announced, memory_order_relaxed);
    unsigned long long modules = atomic_load_explicit(&self->modules, memory_order_relaxed);
    buffer line = {0};
    buffer_printf(&line, "\r\033[K[%.1f s] ", (double)(clock_now() - self->start) / 1e9);
    if (modules > 1)
        buffer_printf(&line, "Module %llu", modules);
    else
        buffer_append_string(&line, atomic_load_explicit(&self->stage, memory_order_relaxed));
    if (announced)
        buffer_printf(&line, ": %llu of %llu function runs", finished, MAX(announced, finished));
    (void)fprintf(self->terminal, "%s\r", buffer_string(&line));
    (void)fflush(self->terminal);
    buffer_free(&line);
}

static void *keep_drawing(void *data)
{
    progress_line *self = data;
    bool has_drawn = false;
    pthread_mutex_lock(&self->lock);
    for (uint64_t due = self->start + FIRST_DRAWING; !self->stopping;) {
        struct timespec deadline = {(time_t)(due / 1000000000), (long)(due % 1000000000)};
        if (pthread_cond_timedwait(&self->stopped, &self->lock, &deadline) != ETIMEDOUT)
            continue;
        if (atomic_load_explicit(&self->stage, memory_order_relaxed)) {
            draw(self);
            has_drawn = true;
        }
        due = clock_now() + LATER_DRAWINGS;
    }
    pthread_mutex_unlock(&self->lock);
    if (has_drawn) {
        (void)fputs("\r\033[K", self->terminal);
        (void)fflush(self->terminal);
    }
    return NULL;
}

static bool stop_drawing(void *data, plait_diagnostics *diagnostics)
{
    (void)diagnostics;
    progress_line *self = data;
    pthread_mutex_lock(&self->lock);
    self->stopping = true;
    pthread_cond_signal(&self->stopped);
    pthread_mutex_unlock(&self->lock);
    if (self->has_drawer)
        pthread_join(self->drawer, NULL);
    self->has_drawer = false;
    return true;
}

static void destroy(void *data)
{
    progress_line *self = data;
    stop_drawing(self, NULL);
    pthread_cond_destroy(&self->stopped);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

void plait_enable_progress(plait_pass_manager *manager, FILE *terminal)
{
    static const plait_instrumentation hooks = {
        .before_stage = begin_stage,
        .before_pipeline = begin_list,
        .after_pipeline = end_list,
        .finish = stop_drawing,
        .destroy = destroy,
    };
    progress_line *self = memory_aligned(CACHE_LINE, sizeof *self);
    *self = (progress_line){.terminal = terminal, .start = clock_now()};
    pthread_mutex_init(&self->lock, NULL);
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&self->stopped, &attributes);
    pthread_condattr_destroy(&attributes);

    sigset_t all, original;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &original);
    self->has_drawer = pthread_create(&self->drawer, NULL, keep_drawing, self) == 0;
    pthread_sigmask(SIG_SETMASK, &original, NULL);
    plait_add_instrumentation(manager, &hooks, self);
}
