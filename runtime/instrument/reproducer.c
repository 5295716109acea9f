/* Saves what it takes to make a pass fail or crash again. The module is copied before each outermost step of
 * the pipeline, and the file holds that one step, with the copy cut down to the function that failed.
 *
 * A pass on the module might treat a function differently once it stands alone. So a function that such a
 * pass runs a pipeline on is copied too, and the file holds it as it was then, with just that pipeline. */
#include "runtime/instrument/reproducer.h"

#include "plait/reports.h"
#include "runtime/instrument/events.h"
#include "runtime/instrument/report_text.h"
#include "runtime/pipeline/symbols.h"
#include "support/output.h"

typedef struct {
    plait_pass_manager *manager;
    char *path;
    pthread_mutex_t lock; /* guards the rest, and every run's `failed` */
    buffer text;
    char *source; /* the file that the text is about; NULL while there is none */
} reproducer_record;

/* A function that failed. */
typedef struct {
    plait_body *place;       /* in the module's copy; NULL for no function */
    plait_body *replacement; /* its own later copy, or NULL */
    buffer pipeline;         /* what to run on that */
} failed_function;

/* One run of a pipeline on a module. */
typedef struct {
    plait_body *root;
    plait_body *copy; /* from before the current step; NULL if there has been none */
    bool copy_is_current;
    bool step_is_pass;
    buffer pipeline;
    failed_function failed; /* the first in this step */
} watched_run;

/* An event's state. */
typedef struct {
    watched_run *run;        /* NULL outside any */
    const plait_event *list; /* the one at whose start a function was copied, or NULL */
    plait_body *function;    /* that copy */
} event_place;

static watched_run *run_of(const plait_hook_call *call)
{
    return ((const event_place *)call->event_state)->run;
}

static void inherit_run(const plait_hook_call *call)
{
    if (call->parent_state)
        *(event_place *)call->event_state = *(const event_place *)call->parent_state;
}

static void forget_failure(failed_function *failed)
{
    if (failed->replacement)
        body_destroy(failed->replacement);
    buffer_free(&failed->pipeline);
    *failed = (failed_function){0};
}

static bool is_outermost_step(const plait_event *event)
{
    return event->parent && event->parent->kind == PLAIT_EVENT_STAGE;
}

static void describe_step(buffer *out, const event_frame *frame)
{
    const plait_op_description *root = body_description(frame->event.anchor);
    out->size = 0;
    buffer_printf(out, "%s(", root->name);
    if (frame->event.pass)
        pipeline_print_element(out, frame->step->item.element, root);
    else
        plan_print_adaptor(out, frame->adaptor, root);
    buffer_append_char(out, ')');
}

static void drop_copy(watched_run *run)
{
    if (run->copy)
        body_destroy(run->copy);
    run->copy = NULL;
}

static void before_step(const plait_hook_call *call)
{
    inherit_run(call);
    watched_run *run = run_of(call);
    if (!run || !is_outermost_step(call->event))
        return;
    describe_step(&run->pipeline, frame_of(call->event));
    run->step_is_pass = call->event->pass;
    forget_failure(&run->failed);
    if (run->copy_is_current)
        return;
    drop_copy(run);
    body_commit_attributes(run->root);
    plait_body *copy = body_clone(run->root);
    copy->parent = run->root->parent;
    copy->anchor = run->root->anchor;
    copy->child_index = run->root->child_index;
    run->copy = copy;
    run->copy_is_current = true;
}

static void after_step(const plait_hook_call *call)
{
    watched_run *run = run_of(call);
    if (run && is_outermost_step(call->event) && call->event->changed)
        run->copy_is_current = false;
}

/* What stands for a body in the copy; NULL if it is newer than that. */
static plait_body *counterpart(const watched_run *run, const plait_body *body)
{
    if (body == run->root)
        return run->copy;
    const plait_body *scope = body->parent ? counterpart(run, body->parent) : NULL;
    plait_ref symbol = body_symbol(body).symbol;
    for (uint32_t step = 0; scope && step < scope->child_size.count; step++) {
        plait_body *candidate = scope->children[(body->child_index + step) % scope->child_size.count];
        if (candidate && body_symbol(candidate).symbol == symbol)
            return candidate;
    }
    return NULL;
}

static plait_body *function_around(const watched_run *run, const plait_body *body)
{
    while (body && body->parent && !(body_description(body)->traits & PLAIT_TRAIT_FUNCTION))
        body = body->parent;
    return body && body->parent ? counterpart(run, body) : NULL;
}

static unsigned depth_of(const plait_body *body)
{
    unsigned depth = 0;
    for (; body->parent; body = body->parent)
        depth++;
    return depth;
}

static bool comes_before(const plait_body *a, const plait_body *b)
{
    if (a->parent == b->parent)
        return a->child_index < b->child_index;
    unsigned left = depth_of(a), right = depth_of(b);
    return comes_before(left >= right ? a->parent : a, right >= left ? b->parent : b);
}

static void open_anchors(buffer *out, const plait_body *body)
{
    if (body->parent->parent)
        open_anchors(out, body->parent);
    buffer_printf(out, "%s(", body_description(body)->name);
}

/* An `each_body` pass comes back by itself to the adaptor that it has in the plan. */
static buffer describe_list(const plait_event *list)
{
    const pass_plan *plan = frame_of(list)->plan;
    const plait_op_description *anchor = body_description(list->anchor);
    buffer text = {0};
    open_anchors(&text, list->anchor);
    for (uint32_t i = 0; i < plan->steps.count; i++) {
        const plan_step *step = &plan->steps.items[i];
        if (step->pass)
            pipeline_print_element(&text, step->item.element, anchor);
        else if (!step->adaptor->only_inherited)
            plan_print_adaptor(&text, step->adaptor, anchor);
        else
            continue;
        buffer_append_char(&text, ',');
    }
    text.size -= text.bytes[text.size - 1] == ',';
    buffer_append_repeated(&text, ')', depth_of(list->anchor));
    return text;
}

static failed_function failure_at(const plait_hook_call *call)
{
    const event_place *place = call->event_state;
    failed_function failed = {.place = function_around(place->run, call->event->anchor)};
    if (failed.place && place->list) {
        failed.replacement = body_clone(place->function);
        failed.pipeline = describe_list(place->list);
    }
    return failed;
}

static void before_list(const plait_hook_call *call)
{
    inherit_run(call);
    event_place *place = call->event_state;
    const plait_body *body = call->event->anchor;
    if (place->run && place->run->step_is_pass && !place->list &&
        (body_description(body)->traits & PLAIT_TRAIT_FUNCTION)) {
        place->list = call->event;
        place->function = body_clone(body);
    }
}

static void note_failure(reproducer_record *record, watched_run *run, failed_function failed)
{
    pthread_mutex_lock(&record->lock);
    if (failed.place && (!run->failed.place || comes_before(failed.place, run->failed.place))) {
        failed_function later = run->failed;
        run->failed = failed;
        failed = later;
    }
    pthread_mutex_unlock(&record->lock);
    forget_failure(&failed);
}

static void after_list(const plait_hook_call *call)
{
    const event_place *place = call->event_state;
    if (place->run && call->event->failed)
        note_failure(call->data, place->run, failure_at(call));
    if (place->list == call->event)
        body_destroy(place->function);
}

static void put_in_place(failed_function *failed)
{
    plait_body *old = failed->place, *fresh = failed->replacement;
    fresh->parent = old->parent;
    fresh->anchor = old->anchor;
    fresh->child_index = old->child_index;
    old->parent->children[old->child_index] = fresh;
    body_destroy(old);
    failed->place = fresh;
    failed->replacement = NULL;
}

/* On a pool of its own, since the run's may have crashed. */
static void append_module(buffer *text, const plait_module *module)
{
    const format_interface *format = module->format;
    print_options options = {.debug_info = true};
    scheduler *pool = scheduler_create(1);
    worker *self = scheduler_enter(pool);
    output_sink sink = {.pending = *text};
    if (format->write_text)
        format->write_text(self, module, &options, &sink);
    else
        format->print(module_root(module), &options, worker_scratch(self), &sink.pending);
    *text = sink.pending;
    scheduler_leave(self);
    scheduler_destroy(pool);
}

/* A format writes its module's root, so for the while the copy takes that place. */
static buffer render(watched_run *run, failed_function *failed)
{
    plait_module *module = run->root->module;
    plait_body **place = &module->top->children[run->root->child_index];
    *place = run->copy;
    if (failed->replacement)
        put_in_place(failed);
    if (failed->place)
        cut_down_to(run->copy, failed->place);
    buffer text = {0};
    reproducer_append_header(&text, module->format);
    append_module(&text, module);
    *place = run->root;
    buffer_append_char(&text, '\n');
    reproducer_append_settings(&text, module->format,
                               buffer_string(failed->pipeline.size ? &failed->pipeline : &run->pipeline));
    return text;
}

static void before_run(const plait_hook_call *call)
{
    if (!call->event->anchor)
        return;
    watched_run *run = ((event_place *)call->event_state)->run = memory_zeroed(1, sizeof *run);
    run->root = call->event->anchor;
}

/* Of a batch's failures, the one whose file's name sorts first is saved. */
static void keep_failure(reproducer_record *record, watched_run *run)
{
    const char *source = run->root->module->file_name;
    pthread_mutex_lock(&record->lock);
    if (!record->source || strcmp(source, record->source) < 0) {
        free(record->source);
        buffer_free(&record->text);
        record->source = memory_copy_text(source, strlen(source));
        record->text = render(run, &run->failed);
    }
    pthread_mutex_unlock(&record->lock);
}

static void after_run(const plait_hook_call *call)
{
    watched_run *run = run_of(call);
    if (!run)
        return;
    if (call->event->failed && run->copy && !manager_is_cancelled(frame_of(call->event)->manager))
        keep_failure(call->data, run);
    forget_failure(&run->failed);
    drop_copy(run);
    buffer_free(&run->pipeline);
    free(run);
}

static bool finish(void *data, plait_diagnostics *diagnostics)
{
    reproducer_record *record = data;
    if (!record->source)
        return true;
    if (!report_to_file(&record->text, record->path, diagnostics))
        return false;
    diagnose(diagnostics, PLAIT_REMARK, &(source_place){.file = text_of(record->source)},
             "reproducer generated at `%s`", record->path);
    return true;
}

static void crashed(void *data, void *worker_state)
{
    const reproducer_record *record = data;
    (void)worker_state;
    plait_hook_call call = event_on_this_thread(record->manager, record);
    const plait_event *event = call.event;
    watched_run *run = event ? run_of(&call) : NULL;
    if (!run || !run->copy)
        return;
    text_span name = body_label(event->anchor);
    (void)fprintf(stderr, "plait: crashed in '%s' on '%.*s'\n", event->name, TEXT_ARGUMENTS(name));
    failed_function failed = failure_at(&call);
    buffer text = render(run, &failed);
    int error = write_whole_file(record->path, &text);
    (void)fprintf(stderr, "plait: reproducer %s `%s`%s%s\n", error ? "not written to" : "generated at",
                  record->path, error ? ": " : "", error ? strerror(error) : "");
}

static void destroy(void *data)
{
    reproducer_record *record = data;
    pthread_mutex_destroy(&record->lock);
    buffer_free(&record->text);
    free(record->source);
    free(record->path);
    free(record);
}

void plait_enable_reproducer(plait_pass_manager *manager, const char *path)
{
    static const plait_instrumentation hooks = {
        .before_pipeline = before_list,
        .after_pipeline = after_list,
        .before_pass = before_step,
        .after_pass = after_step,
        .after_pass_failed = after_step,
        .before_analysis = inherit_run,
        .before_stage = before_run,
        .after_stage = after_run,
        .event_state_size = sizeof(event_place),
        .finish = finish,
        .crashed = crashed,
        .destroy = destroy,
    };
    reproducer_record *record = memory_zeroed(1, sizeof *record);
    record->manager = manager;
    record->path = memory_copy_text(path, strlen(path));
    pthread_mutex_init(&record->lock, NULL);
    atomic_store_explicit(&manager->needs_valid_ir, true, memory_order_relaxed);
    plait_add_instrumentation(manager, &hooks, record);
}
