/* Dumps IR around passes, into the transcript or into a tree of files. */
#include "plait/reports.h"
#include "runtime/context.h"
#include "runtime/instrument/dump_tree.h"
#include "runtime/instrument/events.h"
#include "runtime/pipeline/options.h"
#include "runtime/pipeline/symbols.h"
#include "support/arena_printf.h"

typedef struct {
    plait_ir_printing_options options;
    arena memory;
    dump_tree *tree; /* NULL for the transcript */
} ir_printer;

/* Takes the next of some names, separated by commas, off `rest`. */
static text_span next_name(const char **rest)
{
    text_span name = {*rest, strcspn(*rest, ",")};
    *rest = (*rest)[name.length] ? *rest + name.length + 1 : NULL;
    return text_without_spaces(name);
}

static bool is_listed(const char *names, text_span wanted)
{
    while (names)
        if (text_equal(next_name(&names), wanted))
            return true;
    return false;
}

static void dump_body(const plait_hook_call *call, const plait_body *body, const char *moment)
{
    const ir_printer *self = call->data;
    const plait_event *event = call->event;
    const format_interface *format = body->module->format;
    buffer text = {0};
    buffer_printf(&text, "%s -----// IR Dump %s %s%s (%s) //----- //\n", format->comment_marker, moment,
                  event->name, event->failed ? " Failed" : "", event->name);
    arena *scratch = worker_scratch(frame_of(event)->self);
    arena_mark mark = arena_save(scratch);
    /* Custom syntax relies on rules that a failed pass may have broken. */
    format->print(body, &(print_options){self->options.generic || event->failed, self->options.debug_info},
                  scratch, &text);
    arena_restore(scratch, mark);
    while (text.bytes[text.size - 1] == '\n')
        text.size--;
    buffer_append_string(&text, "\n\n");
    if (self->tree)
        dump_tree_write(self->tree, body, event->name, &text);
    else
        plait_hook_write(call, text.bytes, text.size);
    buffer_free(&text);
}

static void dump_selected(const plait_hook_call *call, const plait_body *body, const char *moment)
{
    const char *functions = ((const ir_printer *)call->data)->options.functions;
    if (!functions || is_listed(functions, body_symbol(body).name)) {
        dump_body(call, body, moment);
        return;
    }
    for (plait_ref op = 0; body->child_size.count > 1 && (op = body_next_op(body, op));)
        if (op_body(body, op))
            dump_selected(call, op_body(body, op), moment);
}

static bool is_wanted(const plait_event *event, bool all, const char *names)
{
    return event->pass && !event->inherited && (all || is_listed(names, text_of(event->name)));
}

static void before(const plait_hook_call *call)
{
    const plait_ir_printing_options *options = &((const ir_printer *)call->data)->options;
    if (is_wanted(call->event, options->before_all, options->before))
        dump_selected(call, call->event->anchor, "Before");
}

static void after(const plait_hook_call *call)
{
    const plait_ir_printing_options *options = &((const ir_printer *)call->data)->options;
    const plait_event *event = call->event;
    bool is_spared = options->only_after_failure || (options->only_after_change && !event->changed);
    if (is_wanted(event, options->after_all, options->after) && (event->failed || !is_spared))
        dump_selected(call, event->anchor, "After");
}

static bool finish(void *data, plait_diagnostics *diagnostics)
{
    const ir_printer *self = data;
    return !self->tree || dump_tree_was_written(self->tree, diagnostics);
}

static void destroy(void *data)
{
    ir_printer *self = data;
    if (self->tree)
        dump_tree_destroy(self->tree);
    arena_free(&self->memory);
    free(self);
}

static bool names_passes(plait_context *context, const char *names, plait_diagnostics *out)
{
    while (names) {
        text_span name = next_name(&names);
        if (!registry_find(&context->passes, name).pass) {
            diagnose(out, PLAIT_ERROR, NULL,
                     "cannot print IR around '%.*s', which is not a pass; see --list-passes",
                     TEXT_ARGUMENTS(name));
            return false;
        }
    }
    return true;
}

static ir_printer *create_printer(const plait_ir_printing_options *given)
{
    ir_printer *self = memory_zeroed(1, sizeof *self);
    plait_ir_printing_options *options = &self->options;
    *options = *given;
    const char **strings[] = {&options->before, &options->after, &options->functions};
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        if (*strings[i])
            *strings[i] = arena_printf(&self->memory, "%s", *strings[i]);
    bool narrows = options->only_after_change || options->only_after_failure;
    if (!options->after && (narrows || (!options->before && !options->before_all)))
        options->after_all = true;
    if (options->tree_directory)
        self->tree = dump_tree_create(options->tree_directory, options->folder_per_module);
    return self;
}

bool plait_enable_ir_printing(plait_pass_manager *manager, const plait_ir_printing_options *options,
                              plait_diagnostics *diagnostics)
{
    static const plait_instrumentation hooks = {.before_pass = before,
                                                .after_pass = after,
                                                .after_pass_failed = after,
                                                .separates_passes = true,
                                                .finish = finish,
                                                .destroy = destroy};
    if (options->only_after_change && options->only_after_failure) {
        diagnose(diagnostics, PLAIT_ERROR, NULL,
                 "IR is printed only after a change or only after a failure, not both");
        return false;
    }
    if (!names_passes(manager->context, options->before, diagnostics) ||
        !names_passes(manager->context, options->after, diagnostics))
        return false;
    if (!options->tree_directory)
        plait_pass_manager_set_transcript(manager, options->stream);
    atomic_store_explicit(&manager->needs_valid_ir, true, memory_order_relaxed);
    plait_add_instrumentation(manager, &hooks, create_printer(options));
    return true;
}
