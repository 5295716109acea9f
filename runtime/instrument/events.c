/* Calls hooks. No lock is taken, but for an instrumentation that asks for its own. */
#include "runtime/instrument/events.h"

#include "ir/body.h"
#include "ir/diagnostics.h"
#include "runtime/context.h"

typedef struct {
    size_t before;
    size_t after;
} hook_offsets;

#define HOOKS(kind)                                                                                   \
    {                                                                                                 \
        offsetof(plait_instrumentation, before_##kind), offsetof(plait_instrumentation, after_##kind) \
    }

static const hook_offsets hooks_by_kind[] = {
    [PLAIT_EVENT_STAGE] = HOOKS(stage),       [PLAIT_EVENT_ADAPTOR] = HOOKS(pass),
    [PLAIT_EVENT_PIPELINE] = HOOKS(pipeline), [PLAIT_EVENT_PASS] = HOOKS(pass),
    [PLAIT_EVENT_ANALYSIS] = HOOKS(analysis),
};

static event_frame *frame_observed_by(task_observer *observer)
{
    return observer ? (event_frame *)((char *)observer - offsetof(event_frame, observer)) : NULL;
}

plait_pass_manager *event_current_manager(const worker *self)
{
    const event_frame *frame = frame_observed_by(worker_observer(self));
    return frame ? frame->manager : NULL;
}

const event_outlet *event_current_outlet(const worker *self)
{
    const event_frame *frame = frame_observed_by(worker_observer(self));
    return frame && frame->self == self ? frame->outlet : NULL;
}

void *instrumentation_worker_state(installed_instrumentation *entry)
{
    size_t size = entry->hooks.worker_state_size;
    return size ? per_thread_get(&entry->worker_states, size) : NULL;
}

static inline plait_hook_call call_for(const event_frame *frame, uint32_t index, void *worker_state)
{
    installed_instrumentation *entry = frame->hooks->entries[index];
    const event_frame *parent = frame_of(frame->event.parent);
    return (plait_hook_call){
        .event = &frame->event,
        .data = entry->data,
        .worker_state = worker_state,
        .event_state = frame->states + entry->state_offset,
        .parent_state = parent && index < parent->hooks->count ? parent->states + entry->state_offset : NULL,
    };
}

plait_hook_call event_on_this_thread(plait_pass_manager *manager, const void *data)
{
    const event_frame *frame = frame_observed_by(scheduler_own_observer(manager->context->pool));
    for (uint32_t i = 0; frame && i < frame->hooks->count; i++)
        if (frame->hooks->entries[i]->data == data)
            return call_for(frame, i, NULL);
    return (plait_hook_call){0};
}

static void enter(installed_instrumentation *entry)
{
    if (entry->hooks.serialized)
        pthread_mutex_lock(&entry->lock);
}

static void leave(installed_instrumentation *entry)
{
    if (entry->hooks.serialized)
        pthread_mutex_unlock(&entry->lock);
}

static inline void call_hook(const event_frame *frame, uint32_t index, size_t offset)
{
    installed_instrumentation *entry = frame->hooks->entries[index];
    plait_hook *hook = *(plait_hook *const *)((const char *)&entry->hooks + offset);
    if (!hook)
        return;
    plait_hook_call call =
        call_for(frame, index, index ? instrumentation_worker_state(entry) : frame->first_worker_state);
    enter(entry);
    hook(&call);
    leave(entry);
}

static void observe(task_observer *observer, worker *self, const worker *victim, uint64_t begin, uint64_t end)
{
    const event_frame *frame = frame_observed_by(observer);
    plait_worker_span span = {!victim,
                              victim && !worker_is_joining(self),
                              worker_index(self),
                              victim ? worker_index(victim) : 0,
                              begin,
                              end};
    for (uint32_t i = 0; i < frame->hooks->count; i++) {
        installed_instrumentation *entry = frame->hooks->entries[i];
        if (!entry->hooks.worker_span)
            continue;
        plait_hook_call call = call_for(frame, i, instrumentation_worker_state(entry));
        call.event_state = NULL;
        enter(entry);
        entry->hooks.worker_span(&call, &span);
        leave(entry);
    }
}

static void open_frame(event_frame *frame, worker *self, plait_pass_manager *manager)
{
    frame->self = self;
    frame->manager = manager;
    frame->hook_failed = false;
    if (frame->event.kind != PLAIT_EVENT_PASS)
        frame->time = 0;
    frame->observer.observe = observe;
    frame->outer = worker_observer(self);
    const event_frame *parent = frame_observed_by(frame->outer);
    bool has_parent = parent && parent->manager == manager && frame->event.kind != PLAIT_EVENT_STAGE;
    frame->event.parent = has_parent ? &parent->event : NULL;
    frame->event.worker = worker_index(self);
    frame->first_worker_state = has_parent && parent->self == self
                                    ? parent->first_worker_state
                                    : instrumentation_worker_state(frame->hooks->entries[0]);
    worker_set_observer(self, &frame->observer);
    for (uint32_t i = 0; i < frame->hooks->count; i++)
        call_hook(frame, i, hooks_by_kind[frame->event.kind].before);
}

static void close_frame(event_frame *frame)
{
    size_t offset = hooks_by_kind[frame->event.kind].after;
    if (frame->event.failed && offset == offsetof(plait_instrumentation, after_pass))
        offset = offsetof(plait_instrumentation, after_pass_failed);
    frame->time = 0;
    for (uint32_t i = frame->hooks->count; i--;)
        call_hook(frame, i, offset);
    worker_set_observer(frame->self, frame->outer);
}

bool event_begin(event_frame *frame, worker *self, plait_pass_manager *manager, const event_outlet *outlet)
{
    arena *scratch = worker_scratch(self);
    frame->hooks = manager_hooks(manager);
    frame->outlet = outlet;
    frame->mark = arena_save(scratch);
    frame->states = arena_zeroed(scratch, frame->hooks->state_size);
    open_frame(frame, self, manager);
    return !frame->hook_failed;
}

void event_end(event_frame *frame)
{
    close_frame(frame);
    arena_restore(worker_scratch(frame->self), frame->mark);
}

plait_pass_result event_end_with(event_frame *frame, plait_pass_result result)
{
    frame->event.changed = result == PLAIT_CHANGED;
    frame->event.failed = result == PLAIT_FAILED;
    event_end(frame);
    return frame->hook_failed ? PLAIT_FAILED : result;
}

event_frame *pass_manager_begin_stage(worker *self, plait_pass_manager *manager, const char *name)
{
    const hook_list *hooks = manager_hooks(manager);
    if (!hooks)
        return NULL;
    event_frame *stage = memory_zeroed(1, sizeof *stage + hooks->state_size);
    stage->event = (plait_event){.kind = PLAIT_EVENT_STAGE, .name = name};
    stage->hooks = hooks;
    stage->states = (char *)(stage + 1);
    open_frame(stage, self, manager);
    return stage;
}

void pass_manager_end_stage(event_frame *stage)
{
    if (stage)
        close_frame(stage);
    free(stage);
}

void plait_hook_fail(const plait_hook_call *call, const char *message)
{
    event_frame *frame = (event_frame *)call->event;
    if (frame->event.kind != PLAIT_EVENT_PASS && frame->event.kind != PLAIT_EVENT_ADAPTOR)
        return;
    const plait_body *body = frame->event.anchor;
    frame->hook_failed = true;
    diagnose_node(frame->outlet->diagnostics, PLAIT_ERROR, body->parent, body->anchor, "%s", message);
}

void plait_hook_write(const plait_hook_call *call, const char *text, size_t size)
{
    const event_outlet *outlet = frame_of(call->event)->outlet;
    if (outlet)
        transcript_write(outlet->section, (text_span){text, size});
}
