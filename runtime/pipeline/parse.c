/* Builds pipelines from text in MLIR's grammar:
 *
 *     top     = anchor "(" list ")"
 *     list    = element { "," element }
 *     element = anchor "(" list ")" | name [ "{" options "}" ]
 */
#include "runtime/context.h"
#include "runtime/pipeline/executor.h"
#include "runtime/pipeline/options.h"
#include "support/arena_printf.h"

typedef struct {
    plait_pipeline *pipeline;
    text_span whole;
    size_t at;
    plait_diagnostics *out;
} pipeline_parser;

/* Where the elements that are being read go. */
typedef struct {
    pass_list *list;
    unsigned depth;
    bool nests;
} destination;

enum {
    EXCERPT_MARGIN = 60
};

/* An error with a caret under `offset`, in as much of that line as fits a terminal. */
PRINTF_LIKE(3, 4) static bool fail_at(const pipeline_parser *self, size_t offset, const char *format, ...)
{
    const char *text = self->whole.bytes;
    size_t begin = offset, end = offset;
    while (begin && offset - begin < EXCERPT_MARGIN && text[begin - 1] != '\n')
        begin--;
    while (end < self->whole.length && end - offset < EXCERPT_MARGIN && text[end] != '\n')
        end++;
    source_place place = {.column = (uint32_t)(offset - begin + 1), .excerpt = {text + begin, end - begin}};
    va_list arguments;
    va_start(arguments, format);
    diagnose_with(self->out, PLAIT_ERROR, &place, format, arguments);
    va_end(arguments);
    return false;
}

static text_span rest_of(const pipeline_parser *self)
{
    return (text_span){self->whole.bytes + self->at, self->whole.length - self->at};
}

/* Passes over spaces. NUL at the end. */
static char peek(pipeline_parser *self)
{
    while (self->at < self->whole.length && strchr(" \t\r\n", self->whole.bytes[self->at]))
        self->at++;
    if (self->at == self->whole.length)
        return '\0';
    return self->whole.bytes[self->at];
}

static bool accept(pipeline_parser *self, char expected)
{
    bool matches = peek(self) == expected;
    self->at += matches;
    return matches;
}

static text_span take_name(pipeline_parser *self)
{
    peek(self);
    size_t begin = self->at;
    while (self->at < self->whole.length && !strchr(" \t\r\n,(){}", self->whole.bytes[self->at]))
        self->at++;
    return (text_span){self->whole.bytes + begin, self->at - begin};
}

static size_t offset_of(const pipeline_parser *self, text_span part)
{
    return (size_t)(part.bytes - self->whole.bytes);
}

static void inherit_needs(arena *memory, pass_instance *instance, const pass_list *list)
{
    for (uint32_t i = 0; i < list->elements.count; i++) {
        const pass_instance *inner = list->elements.items[i].pass;
        for (uint32_t j = 0; inner && j < inner->parent_analyses.count; j++)
            VECTOR_PUSH(memory, &instance->parent_analyses, inner->parent_analyses.items[j]);
        instance->adds_siblings |= inner && inner->adds_siblings;
    }
}

static void gather_needs(arena *memory, pass_instance *instance)
{
    const plait_pass_info *pass = instance->info;
    instance->adds_siblings = pass->adds_siblings;
    for (size_t i = 0; i < pass->parent_analysis_count; i++)
        VECTOR_PUSH(memory, &instance->parent_analyses, pass->parent_analyses[i]);
    for (size_t i = 0; i < pass->option_count; i++)
        if (pass->options[i].type == PLAIT_OPTION_PIPELINE)
            inherit_needs(memory, instance, &instance->options[i].pipeline->root);
}

static bool add_pass(const pipeline_parser *self, destination to, const plait_pass_info *pass,
                     text_span options)
{
    plait_pipeline *pipeline = self->pipeline;
    arena *memory = &pipeline->memory;
    pass_instance *instance = ARENA_ARRAY(memory, pass_instance, 1);
    *instance = (pass_instance){.info = pass,
                                .context = pipeline->context,
                                .options = ARENA_ZEROED(memory, option_value, pass->option_count)};
    VECTOR_PUSH(memory, &pipeline->instances, instance);
    if (!options_parse(pipeline, instance, options, to.depth, self->out) ||
        !pass_initialize(instance, self->out))
        return false;
    gather_needs(memory, instance);
    VECTOR_PUSH(memory, &to.list->elements, (pipeline_element){.pass = instance, .nests = to.nests});
    return true;
}

static bool parse_whole_list(pipeline_parser *self, destination to);

static bool add_named(const pipeline_parser *self, destination to, text_span name, text_span options)
{
    registry_entry entry = registry_find(&self->pipeline->context->passes, name);
    size_t offset = offset_of(self, name);
    if (!entry.name)
        return fail_at(self, offset, "'%.*s' does not refer to a registered pass or pass pipeline",
                       TEXT_ARGUMENTS(name));
    if (!entry.pass) {
        if (text_without_spaces(options).length)
            return fail_at(self, offset, "pipeline '%s' takes no options", entry.name);
        pipeline_parser inner = {self->pipeline, text_of(entry.pipeline), 0, self->out};
        return parse_whole_list(&inner, (destination){to.list, to.depth + 1, true});
    }
    const char *needed = entry.pass->anchor;
    if (needed && to.list->anchor && !to.nests && !entry.pass->each_body &&
        strcmp(needed, to.list->anchor) != 0)
        return fail_at(self, offset,
                       "can't add pass '%s' restricted to '%s' to a pipeline that runs on '%s', did you "
                       "intend to nest?",
                       entry.name, needed, to.list->anchor);
    return add_pass(self, to, entry.pass, options);
}

static bool parse_list(pipeline_parser *self, destination to);

/* What follows "anchor(". */
static bool parse_anchored(pipeline_parser *self, pass_list *list, text_span anchor, unsigned depth)
{
    if (!text_is(anchor, "any"))
        list->anchor = arena_printf(&self->pipeline->memory, "%.*s", TEXT_ARGUMENTS(anchor));
    bool is_empty_top = depth == 0 && peek(self) == ')';
    if (!is_empty_top && !parse_list(self, (destination){list, depth, false}))
        return false;
    return accept(self, ')') || fail_at(self, self->at, "expected ',' or ')' in the pipeline");
}

static bool parse_element(pipeline_parser *self, destination to)
{
    text_span name = take_name(self);
    if (!name.length)
        return fail_at(self, self->at, "expected a pass or an anchor in the pipeline");
    if (accept(self, '(')) {
        pass_list *nested = ARENA_ZEROED(&self->pipeline->memory, pass_list, 1);
        VECTOR_PUSH(&self->pipeline->memory, &to.list->elements, (pipeline_element){.list = nested});
        return parse_anchored(self, nested, name, to.depth + 1);
    }
    text_span options = {"", 0};
    if (accept(self, '{')) {
        options = rest_of(self);
        size_t length = find_unprotected(options, "}");
        if (length >= options.length)
            return fail_at(self, self->at - 1, "missing closing '}' while processing pass options");
        options.length = length;
        self->at += length + 1;
    }
    return add_named(self, to, name, options);
}

static bool parse_list(pipeline_parser *self, destination to)
{
    if (to.depth > PIPELINE_DEPTH_LIMIT)
        return fail_at(self, self->at, "the pipeline nests more than %d levels deep", PIPELINE_DEPTH_LIMIT);
    do {
        if (!parse_element(self, to))
            return false;
    } while (accept(self, ','));
    return true;
}

static bool parse_whole_list(pipeline_parser *self, destination to)
{
    if (!peek(self))
        return true;
    return parse_list(self, to) && (!peek(self) || fail_at(self, self->at, "expected ',' in the pipeline"));
}

static bool parse_top(pipeline_parser *self)
{
    text_span anchor = take_name(self);
    if (!anchor.length || !accept(self, '('))
        return fail_at(self, offset_of(self, anchor),
                       "expected pass pipeline to be wrapped with the anchor operation type, e.g. "
                       "'builtin.module(...)'");
    return parse_anchored(self, &self->pipeline->root, anchor, 0) &&
           (!peek(self) || fail_at(self, self->at, "unexpected text after the pipeline"));
}

plait_pipeline *plait_pipeline_parse(plait_context *context, const char *text, plait_diagnostics *diagnostics)
{
    pipeline_parser self = {plait_pipeline_create(context), text_of(text), 0, diagnostics};
    if (parse_top(&self))
        return self.pipeline;
    plait_pipeline_destroy(self.pipeline);
    return NULL;
}

/* Keeps what was appended after the first `count` elements, or takes it back. */
static bool end_addition(plait_pipeline *pipeline, uint32_t count, bool succeeded)
{
    if (!succeeded)
        pipeline->root.elements.count = count;
    plan_cache_clear(pipeline->plans);
    return succeeded;
}

bool pipeline_add_list(plait_pipeline *pipeline, text_span list, unsigned depth, plait_diagnostics *out)
{
    pipeline_parser self = {pipeline, list, 0, out};
    uint32_t count = pipeline->root.elements.count;
    return end_addition(pipeline, count,
                        parse_whole_list(&self, (destination){&pipeline->root, depth, true}));
}

bool plait_pipeline_add_list(plait_pipeline *pipeline, const char *list, plait_diagnostics *diagnostics)
{
    return pipeline_add_list(pipeline, text_of(list), 0, diagnostics);
}

bool plait_pipeline_add(plait_pipeline *pipeline, const char *name, const char *options,
                        plait_diagnostics *diagnostics)
{
    pipeline_parser self = {pipeline, text_of(name), 0, diagnostics};
    uint32_t count = pipeline->root.elements.count;
    destination to = {&pipeline->root, 0, true};
    return end_addition(pipeline, count, add_named(&self, to, self.whole, text_of(options ? options : "")));
}
