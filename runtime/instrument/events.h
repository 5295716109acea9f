/* The pass manager's instrumentations, and the events that call their hooks. */
#pragma once

#include "plait/instrumentation.h"
#include "runtime/pass_manager.h"
#include "runtime/pipeline/plan.h"
#include "support/per_thread.h"

#include <pthread.h>

typedef struct {
    plait_instrumentation hooks;
    void *data;
    size_t state_offset; /* of its part of an event's states */
    per_thread worker_states;
    pthread_mutex_t lock; /* recursive; used only if it is `serialized` */
} installed_instrumentation;

/* Never changed once published. A later list starts with the entries of an earlier one. */
typedef struct hook_list {
    uint32_t count;
    size_t state_size;
    bool separates_passes;
    bool watches_passes;       /* some hook hears of passes or analyses */
    struct hook_list *earlier; /* kept to the end, since events under way still use it */
    installed_instrumentation *entries[];
} hook_list;

/* That of the stage that runs the pipeline. */
#define PIPELINE_STAGE_NAME "Pipeline"

typedef struct pass_checker pass_checker;

struct plait_pass_manager {
    plait_context *context;
    plait_verification verification;
    _Atomic(bool) needs_valid_ir;      /* something looks at the IR between passes; publishes nothing */
    pass_checker *checker;             /* or NULL */
    _Atomic(bool) cancelled;           /* publishes nothing */
    _Atomic(uintptr_t) crash_reporter; /* a thread, or 0; publishes nothing */
    _Atomic(hook_list *) hooks;        /* NULL for none; a release publishes the list */
    _Atomic(transcript *) transcript;  /* likewise */
    pthread_mutex_t lock;              /* held to replace either */
};

static inline const hook_list *manager_hooks(plait_pass_manager *manager)
{
    return atomic_load_explicit(&manager->hooks, memory_order_acquire);
}

static inline bool manager_is_cancelled(const plait_pass_manager *manager)
{
    return atomic_load_explicit(&manager->cancelled, memory_order_relaxed);
}

/* Where the work on one body says things, so that they come out in module order. */
typedef struct {
    plait_diagnostics *diagnostics;
    transcript_section *section;
} event_outlet;

/* An event under way. The caller sets `event`, and the member of the union that goes with its kind. */
struct event_frame {
    plait_event event;
    union {
        const plan_step *step;
        const plan_adaptor *adaptor;
        const pass_plan *plan;
    };

    /* While the event lasts this is its worker's observer, which is how forked tasks find their parent. */
    task_observer observer;
    task_observer *outer;
    worker *self;
    plait_pass_manager *manager;
    const hook_list *hooks;
    const event_outlet *outlet; /* NULL if hooks can neither write nor fail */
    char *states;
    void *first_worker_state; /* there is seldom a second instrumentation, so this one's is handed down */
    arena_mark mark;
    uint64_t time; /* see event_time; the caller of a pass sets it, to 0 or to a reading just made */
    bool hook_failed;
};

/* Calls the before-hooks of a manager that has some. False if one failed the pass. Until event_end, the
 * worker's scratch memory must not be restored to an earlier mark. */
bool event_begin(event_frame *frame, worker *self, plait_pass_manager *manager, const event_outlet *outlet);

/* Calls the after-hooks. */
void event_end(event_frame *frame);

/* The same for an event that has an outcome, which the hooks may turn into a failure. */
plait_pass_result event_end_with(event_frame *frame, plait_pass_result result);

/* That of the event under way on this worker; NULL if there is none. */
plait_pass_manager *event_current_manager(const worker *self);

/* Likewise, if that event began on this very worker, since only one thread at a time may use an outlet. */
const event_outlet *event_current_outlet(const worker *self);

/* For a crash: the innermost event that the calling thread works for, as the instrumentation with this data
 * sees it. The event is NULL if there is none. */
plait_hook_call event_on_this_thread(plait_pass_manager *manager, const void *data);

/* For built-in instrumentations: more about an event than plait_event tells. */
static inline const event_frame *frame_of(const plait_event *event)
{
    return (const event_frame *)event;
}

/* When the event began or, in an after-hook, ended. All hooks share one reading of the clock. */
static inline uint64_t event_time(const plait_event *event)
{
    event_frame *frame = (event_frame *)event;
    if (!frame->time)
        frame->time = clock_now();
    return frame->time;
}

/* The calling thread's. */
void *instrumentation_worker_state(installed_instrumentation *entry);
