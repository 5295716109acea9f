/* Writes one function's part of the activity report. */
#include "passes/activity/report.h"

#include "runtime/instrument/json_text.h"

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

/* Text and JSON. */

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

void write_activity(const activity_request *request, const activity_view *view, text_span function,
                    const subject_vector *subjects, buffer *out)
{
    const writer *self = &(writer){request, view, function, out};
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
