/* Chooses the roots, and writes each function's part of the report in parallel. */
#include "passes/activity/report.h"

#include "ir/query.h"
#include "runtime/instrument/json_text.h"

typedef struct {
    const activity_request *request;
    const activity_format *format;
    const call_graph *graph;
    activity_context *contexts;
    bool *is_root;
    buffer *texts;         /* by function; a run of functions writes to its first one's */
    plait_ref *attributes; /* by function, when annotating */
} reporter;

/* Ports. */

void add_parameter_ports(const activity_summary *summary, uint32_t index, bool with_value, port_set *set)
{
    if (with_value)
        port_set_add(set, value_port(index));
    add_class_ports(summary, summary->value_classes[index], true, set);
}

void add_result_ports(const activity_request *request, const plait_body *body,
                      const activity_summary *summary, port_set *outputs)
{
    for (plait_block block = 1; block < body_block_limit(body); block++) {
        plait_ref op = block_at(body, block)->region ? block_terminator(body, block) : 0;
        for (uint32_t i = 0; meaning_of(body, op) == PLAIT_MEANING_RETURN &&
                             i < MIN(op_operand_count(body, op), summary->result_count);
             i++) {
            plait_ref type = value_type(body, op_operand(body, op, i));
            if (request->has_duplicated_results || type_holds_floats(body->module, type))
                port_set_add(outputs, value_port(i));
            if (request->has_duplicated_results || type_points_to_floats(body->module, type))
                add_class_ports(summary, summary->value_classes[summary->parameter_count + i], true, outputs);
        }
    }
}

/* Whether parameter or result `index`, counted as in `value_classes`, is among the sources or the sinks. */
static bool has_origin(const activity_summary *summary, const port_set *ports, uint32_t index, bool are_sinks)
{
    bool is_result = index >= summary->parameter_count;
    port_set own = {0};
    if (is_result == are_sinks)
        port_set_add(&own, value_port(is_result ? index - summary->parameter_count : index));
    if (are_sinks || !is_result)
        add_class_ports(summary, summary->value_classes[index], true, &own);
    return ports_meet(own.words, summary->words, ports);
}

/* Verdicts. */

typedef struct {
    bool is_varied, is_useful, is_active;
} verdict;

static verdict judge_port(const activity_view *view, uint32_t port)
{
    const activity_summary *summary = &view->function->summary;
    const activity_context *context = view->context;
    verdict result = {
        .is_varied = ports_have(context->inputs.words, port) ||
                     ports_meet(summary->rows + port * summary->words, summary->words, &context->inputs),
        .is_useful = ports_have(context->outputs.words, port),
    };
    for (uint32_t output = 0; output < summary->value_count + summary->class_count; output++)
        result.is_useful |= ports_have(context->outputs.words, output) &&
                            ports_have(summary->rows + output * summary->words, port);
    result.is_active = result.is_varied && result.is_useful;
    return result;
}

static bool global_is_active(const activity_view *view, plait_ref symbol)
{
    const activity_summary *summary = &view->function->summary;
    port_set ports = {0};
    add_class_ports(summary, port_of_global(summary, symbol), true, &ports);
    for (uint32_t port = summary->value_count; port < summary->value_count + summary->class_count; port++)
        if (ports_have(ports.words, port) && judge_port(view, port).is_active)
            return true;
    return false;
}

static verdict judge(const activity_view *view, const activity_subject *subject)
{
    plait_ref value = subject->value;
    if (ref_is_local(value))
        return (verdict){value_is_varied(view, value), value_is_useful(view, value),
                         value_is_active(view, value)};
    return (verdict){subject->is_active, subject->is_active,
                     subject->is_active || (value && global_is_active(view, value))};
}

/* Text. */

typedef struct {
    const activity_request *request;
    const activity_view *view;
    text_span function;
    buffer *out;
} writer;

static void write_origins(const writer *self, const port_set *ports, bool are_sinks)
{
    const activity_summary *summary = &self->view->function->summary;
    const char *separator = "";
    buffer_append_char(self->out, '[');
    for (uint32_t i = 0; i < summary->parameter_count + summary->result_count; i++) {
        if (!has_origin(summary, ports, i, are_sinks))
            continue;
        bool is_result = i >= summary->parameter_count;
        uint32_t number = is_result ? i - summary->parameter_count : i;
        if (self->request->is_json)
            buffer_printf(self->out, "%s\"%s%u\"", separator, is_result ? "result" : "arg", number);
        else
            buffer_printf(self->out, "%s#enzyme.%sorigin<@%.*s(%u)>", separator, is_result ? "ret" : "arg",
                          TEXT_ARGUMENTS(self->function), number);
        separator = ", ";
    }
    buffer_append_char(self->out, ']');
}

static void write_both_origins(const writer *self, plait_ref value, const char *before_sources,
                               const char *before_sinks)
{
    port_set sources, sinks;
    value_ports(self->view, value, &sources, &sinks);
    buffer_append_string(self->out, before_sources);
    write_origins(self, &sources, false);
    buffer_append_string(self->out, before_sinks);
    write_origins(self, &sinks, true);
}

static void write_text_subject(const writer *self, const activity_subject *subject)
{
    buffer *out = self->out;
    buffer_append_string(out, "  ");
    if (subject->name.length)
        json_append_string(out, subject->name);
    if (subject->place.line)
        buffer_printf(out, subject->name.length ? " (%.*s:%u)" : "%.*s:%u",
                      TEXT_ARGUMENTS(subject->place.file), subject->place.line);
    if (self->request->is_relative && ref_is_local(subject->value)) {
        buffer_printf(out, "(#%u)", subject->value - value_definition(self->view->body, subject->value));
        write_both_origins(self, subject->value, "\n    sources: ", "\n    sinks:   ");
        buffer_append_char(out, '\n');
    } else {
        buffer_append_string(out, judge(self->view, subject).is_active ? ": Active\n" : ": Constant\n");
    }
}

static const char *truth(bool value)
{
    return value ? "true" : "false";
}

static void write_json_subject(const writer *self, const activity_subject *subject)
{
    buffer *out = self->out;
    verdict answer = judge(self->view, subject);
    buffer_append_char(out, '{');
    if (subject->name.length) {
        buffer_append_string(out, "\"name\": ");
        json_append_string(out, subject->name);
        buffer_append_string(out, ", ");
    }
    if (subject->place.line) {
        buffer_append_string(out, "\"file\": ");
        json_append_string(out, subject->place.file);
        buffer_printf(out, ", \"line\": %u, ", subject->place.line);
    }
    buffer_printf(out, "\"active\": %s", truth(answer.is_active));
    if (ref_is_local(subject->value)) {
        buffer_printf(out, ", \"varied\": %s, \"useful\": %s", truth(answer.is_varied),
                      truth(answer.is_useful));
        write_both_origins(self, subject->value, ", \"sources\": ", ", \"sinks\": ");
    }
    buffer_append_char(out, '}');
}

static void write_memory(const writer *self)
{
    const activity_summary *summary = &self->view->function->summary;
    for (uint32_t i = 0; i < summary->parameter_count; i++) {
        uint32_t port = summary->value_classes[i];
        for (uint32_t depth = 0; port != NO_PORT && depth < summary->class_count; depth++) {
            verdict answer = judge_port(self->view, summary->value_count + port);
            buffer_printf(self->out, "  memory of argument %u at depth %u: in %d out %d\n", i, depth,
                          answer.is_varied, answer.is_useful);
            port = summary->classes[port].pointee == port ? NO_PORT : summary->classes[port].pointee;
        }
    }
}

/* In JSON every function is followed by a comma, and the last one is taken off. */
static void write_function(const writer *self, const subject_vector *subjects)
{
    const activity_request *request = self->request;
    if (!request->is_json) {
        buffer_append_string(self->out, request->is_relative ? "processing function @" : "@");
        buffer_append_text(self->out, self->function);
        buffer_append_string(self->out, ":\n");
        for (uint32_t i = 0; i < subjects->count; i++)
            write_text_subject(self, &subjects->items[i]);
        if (request->is_verbose)
            write_memory(self);
        return;
    }
    buffer_append_string(self->out, "\n  {\"name\": ");
    json_append_string(self->out, self->function);
    buffer_append_string(self->out, ", \"values\": [");
    for (uint32_t i = 0; i < subjects->count; i++) {
        buffer_append_string(self->out, i ? ",\n    " : "\n    ");
        write_json_subject(self, &subjects->items[i]);
    }
    buffer_append_string(self->out, "]},");
}

/* The stages. */

static activity_view view_of(const reporter *self, size_t function)
{
    return (activity_view){self->graph->functions[function].body,
                           self->request->activity->functions[function], &self->contexts[function]};
}

static void choose_contexts(worker *thread, void *context, size_t begin, size_t end)
{
    (void)thread;
    const reporter *self = context;
    for (size_t i = begin; i < end; i++) {
        activity_view view = view_of(self, i);
        port_set separate = {0};
        self->contexts[i] = (activity_context){.is_reached = self->is_root[i]};
        if (self->is_root[i]) {
            self->format->choose_ports(self->request, view.body, &view.function->summary, &self->contexts[i],
                                       &separate);
            assume_aliasing(&view.function->summary, &separate, &self->contexts[i]);
        }
    }
}

/* A run of functions writes its part of the report, or in the last stage annotates. */
static void visit_reached(worker *thread, void *context, size_t begin, size_t end)
{
    const reporter *self = context;
    arena *scratch = worker_scratch(thread);
    for (size_t i = begin; i < end; i++) {
        activity_view view = view_of(self, i);
        const call_graph_function *function = &self->graph->functions[i];
        if (!view.function || !view.context->is_reached)
            continue;
        arena_mark mark = arena_save(scratch);
        if (self->attributes) {
            self->attributes[i] = self->format->annotate(self->request, &view, function->body, scratch);
            pass_changed_nested(self->request->state, function->body);
        } else {
            subject_vector subjects = {0};
            self->format->list_subjects(self->request, &view, scratch, &subjects);
            write_function(&(writer){self->request, &view, function->definition.name, &self->texts[begin]},
                           &subjects);
        }
        arena_restore(scratch, mark);
    }
}

static uint64_t weigh_function(void *context, size_t index)
{
    const reporter *self = context;
    return body_weight(self->graph->functions[index].body);
}

static void for_each_function(reporter *self,
                              void (*run)(worker *thread, void *context, size_t begin, size_t end))
{
    parallel_for(pass_worker(self->request->state),
                 &(parallel_range){self->graph->function_count, weigh_function, run, self});
}

static void choose_roots(const reporter *self)
{
    const activity_request *request = self->request;
    for (uint32_t i = 0; i < self->graph->function_count; i++)
        self->is_root[i] = request->activity->functions[i] && !request->functions.count &&
                           (self->graph->functions[i].definition.is_root || request->is_relative);
    for (size_t name = 0; name < request->functions.count; name++) {
        bool is_found = false;
        for (uint32_t i = 0; i < self->graph->function_count; i++)
            if (request->activity->functions[i] &&
                text_is(self->graph->functions[i].definition.name, request->functions.items[name]))
                is_found = self->is_root[i] = true;
        if (!is_found)
            plait_report(request->state, PLAIT_WARNING, 0, "no function '%s' with a body",
                         request->functions.items[name]);
    }
}

static void publish(const reporter *self)
{
    buffer all = {0};
    if (self->request->is_json)
        buffer_append_string(&all, "{\"functions\": [");
    for (uint32_t i = 0; i < self->graph->function_count; i++) {
        if (self->texts[i].size)
            buffer_append(&all, self->texts[i].bytes, self->texts[i].size);
        buffer_free(&self->texts[i]);
    }
    if (self->request->is_json) {
        all.size -= all.bytes[all.size - 1] == ',';
        buffer_append_string(&all, "]}\n");
    }
    if (all.size)
        diagnose(pass_diagnostics(self->request->state), PLAIT_REPORT, NULL, "%s", buffer_string(&all));
    buffer_free(&all);
}

plait_pass_result report_activity(activity_request *request, const activity_format *format)
{
    plait_pass_state *state = request->state;
    arena *scratch = pass_scratch(state);
    request->activity = plait_get_analysis(state, &activity_analysis);
    if (!format->prepare(request))
        return PLAIT_FAILED;
    const call_graph *graph = request->activity->graph;
    reporter self = {
        .request = request,
        .format = format,
        .graph = graph,
        .contexts = ARENA_ARRAY(scratch, activity_context, graph->function_count),
        .is_root = ARENA_ARRAY(scratch, bool, graph->function_count),
        .texts = ARENA_ZEROED(scratch, buffer, graph->function_count),
    };
    choose_roots(&self);
    for_each_function(&self, choose_contexts);
    if (format->reports_callees)
        spread_contexts(pass_worker(state), request->activity, self.contexts);
    for_each_function(&self, visit_reached);
    publish(&self);
    if (!request->annotates)
        return PLAIT_UNCHANGED;
    spread_contexts(pass_worker(state), request->activity, self.contexts);
    self.attributes = ARENA_ZEROED(scratch, plait_ref, graph->function_count);
    for_each_function(&self, visit_reached);
    for (uint32_t i = 0; i < graph->function_count; i++)
        if (self.attributes[i])
            rewriter_set_attributes(plait_pass_rewriter(state), graph->functions[i].body->anchor,
                                    self.attributes[i]);
    return PLAIT_CHANGED;
}
