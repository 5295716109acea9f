/* Chooses the roots, and writes each function's part of the report in parallel. */
#include "passes/activity/report.h"

#include "ir/query.h"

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
        port_set restricted = {0};
        self->contexts[i] = (activity_context){.is_reached = self->is_root[i]};
        if (self->is_root[i]) {
            self->format->choose_ports(self->request, view.body, &view.function->summary, &self->contexts[i],
                                       &restricted);
            assume_aliasing(&view.function->summary, &restricted, &self->contexts[i]);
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
            write_activity(self->request, &view, function->definition.name, &subjects, &self->texts[begin]);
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
