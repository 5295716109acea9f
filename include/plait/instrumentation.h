/* Watching pipelines run. Hooks are called with no lock held, from every thread at once. */
#ifndef PLAIT_INSTRUMENTATION_H
#define PLAIT_INSTRUMENTATION_H

#include "plait/pipeline.h"

#include <stdio.h>

typedef enum {
    PLAIT_EVENT_STAGE,    /* a part of the job on one module: reading it, the whole run, writing it */
    PLAIT_EVENT_ADAPTOR,  /* sharing out the anchor's children; it comes to the pass hooks, as in MLIR */
    PLAIT_EVENT_PIPELINE, /* a list of passes on one child, or a dynamic pipeline */
    PLAIT_EVENT_PASS,
    PLAIT_EVENT_ANALYSIS /* a computation, never a cache hit */
} plait_event_kind;

typedef struct plait_event plait_event;

/* Something that begins and ends on one thread. It lasts from its before-hooks to its after-hooks. */
struct plait_event {
    plait_event_kind kind;
    const char *name;   /* of the stage, pass or analysis; for a pipeline, of its anchor's op */
    plait_body *anchor; /* hooks may read it; NULL while a module is read or written */
    const plait_pass_info *pass;
    const plait_analysis_info *analysis;

    /* The event that this one is part of, perhaps on another thread. NULL for a stage, or if that event began
     * before there was any instrumentation. */
    const plait_event *parent;
    uint32_t position; /* of a pass or adaptor in its list; of a pipeline among those of its adaptor */
    uint32_t count;    /* of an adaptor's pipelines */
    unsigned worker;   /* numbers the threads from 0 */

    /* An `each_body` pass on a body nested in the anchor that the pipeline gave it. */
    bool inherited;

    /* For after-hooks. */
    bool changed;
    bool failed;
    bool discarded;             /* another thread published the same analysis first */
    const uint64_t *statistics; /* what this run of the pass counted, in the order of its list */
};

/* What one instrumentation gets at one hook. */
typedef struct {
    const plait_event *event;
    void *data;         /* as given to plait_add_instrumentation */
    void *worker_state; /* this thread's, zero at first */
    void *event_state;  /* this event's, zero at first and the same in its after-hook */
    /* The parent event's, to be read only. NULL if this instrumentation did not see that event begin. */
    const void *parent_state;
} plait_hook_call;

typedef void plait_hook(const plait_hook_call *call);

/* A stretch of one thread's time, in nanoseconds on CLOCK_MONOTONIC. */
typedef struct {
    bool is_wait;  /* it had nothing to do at a join; otherwise it ran work that it stole */
    bool was_idle; /* it stole with nothing at all to do, not while it waited at a join */
    unsigned worker;
    unsigned victim; /* whom it stole from */
    uint64_t begin;
    uint64_t end;
} plait_worker_span;

/* Any hook may be NULL. Before-hooks run in the order of adding and after-hooks in reverse, and an event's
 * after-hooks go to exactly those who were there for its before-hooks, also on failure or cancellation. */
typedef struct {
    plait_hook *before_pipeline;
    plait_hook *after_pipeline;
    plait_hook *before_pass;
    plait_hook *after_pass;
    plait_hook *after_pass_failed;
    plait_hook *before_analysis;
    plait_hook *after_analysis;
    plait_hook *before_stage;
    plait_hook *after_stage;

    /* The scheduler's part in an event. The call has no `event_state`. */
    void (*worker_span)(const plait_hook_call *call, const plait_worker_span *span);

    size_t worker_state_size;
    size_t event_state_size;

    /* Its hooks run one at a time, under a lock of its own. */
    bool serialized;

    /* Keeps `each_body` passes from fusing, so that their hooks on an anchor enclose all their work in it. */
    bool separates_passes;

    /* From plait_pass_manager_finish: `merge` for each thread's state in turn, then `finish`. */
    void (*merge)(void *data, void *worker_state);
    bool (*finish)(void *data, plait_diagnostics *diagnostics);

    /* From plait_pass_manager_report_crash, with the state of the thread that crashed. */
    void (*crashed)(void *data, void *worker_state);

    /* From plait_pass_manager_destroy, in this order. */
    void (*destroy_worker_state)(void *worker_state);
    void (*destroy)(void *data);
} plait_instrumentation;

/* Copies `hooks`. Any thread may call it at any time, even from a hook or a pass. */
PLAIT_API void plait_add_instrumentation(plait_pass_manager *manager, const plait_instrumentation *hooks,
                                         void *data);

/* For a plugin: has `install` called on every pass manager that the context creates from now on. */
PLAIT_API void plait_register_instrumentation(plait_context *context,
                                              void (*install)(plait_pass_manager *manager));

/* From before_pass, skips the pass; from that or after_pass, makes it fail with this error. */
PLAIT_API void plait_hook_fail(const plait_hook_call *call, const char *message);

/* Says where plait_hook_write writes, for runs that start later. The first stream given stays. */
PLAIT_API void plait_pass_manager_set_transcript(plait_pass_manager *manager, FILE *stream);

/* From a pass or pipeline hook, writes text that comes out as it would with one thread. So does an analysis's
 * hook when a pass asked for it on its own thread; otherwise that text is dropped. */
PLAIT_API void plait_hook_write(const plait_hook_call *call, const char *text, size_t size);

#endif
