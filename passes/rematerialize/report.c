/* The pass that lists every function's peak register pressure. */
#include "analysis/pressure.h"
#include "passes/passes.h"
#include "passes/report_format.h"
#include "runtime/instrument/json_text.h"

typedef struct {
    const plait_body *body;
    uint32_t place; /* among the functions */
    int64_t peak;
    plait_ref op;   /* before which it is reached */
    uint32_t block; /* that op's, counted in program order from 0 */
    uint32_t block_count;
    int64_t *block_peaks; /* in the same order; on malloc, and only for JSON */
} function_peak;

typedef struct {
    VECTOR(function_peak) functions;
    bool is_json;
} report;

static void list_functions(report *self, const plait_body *anchor, arena *memory)
{
    const plait_body *body = anchor;
    for (plait_ref op = 0;;) {
        if (!op && body_description(body)->traits & PLAIT_TRAIT_FUNCTION && body_entry(body))
            VECTOR_PUSH(memory, &self->functions, (function_peak){body, .place = self->functions.count});
        op = body->child_size.count > 1 ? body_next_op(body, op) : 0;
        if (op && op_body(body, op)) {
            body = op_body(body, op);
            op = 0;
        } else if (!op && body == anchor) {
            return;
        } else if (!op) {
            op = body->anchor;
            body = body->parent;
        }
    }
}

static void measure_function(function_peak *function, bool lists_blocks, arena *scratch)
{
    const plait_body *body = function->body;
    dominance tree = dominance_compute(body, scratch, scratch);
    liveness live = liveness_compute(body, &tree, scratch, scratch);
    register_pressure pressure = pressure_compute(body, &live, &(register_sizes){.memory = scratch}, scratch);
    function->peak = pressure.peak;
    function->op =
        live.point_count ? live.ops[pressure.peak_point] : block_at(body, body_entry(body))->first_op;
    function->block_peaks = lists_blocks ? memory_zeroed(body_block_limit(body), sizeof(int64_t)) : NULL;
    for (plait_ref op = 0; (op = body_next_op(body, op));) {
        if (node_at(body, op)->previous)
            continue;
        if (node_block(body, op) == node_block(body, function->op))
            function->block = function->block_count;
        if (lists_blocks)
            function->block_peaks[function->block_count] = pressure.block_peaks[node_block(body, op)];
        function->block_count++;
    }
}

static uint64_t function_weight(void *context, size_t index)
{
    return body_weight(((const report *)context)->functions.items[index].body);
}

static void measure_functions(worker *self, void *context, size_t begin, size_t end)
{
    report *shared = context;
    for (size_t i = begin; i < end; i++) {
        arena_mark mark = arena_save(worker_scratch(self));
        measure_function(&shared->functions.items[i], shared->is_json, worker_scratch(self));
        arena_restore(worker_scratch(self), mark);
    }
}

static int compare_peaks(const void *a, const void *b)
{
    const function_peak *first = a;
    const function_peak *second = b;
    if (first->peak != second->peak)
        return first->peak > second->peak ? -1 : 1;
    return first->place < second->place ? -1 : 1;
}

static text_span function_name(const function_peak *function, buffer *spare)
{
    const plait_body *body = function->body;
    text_span name = {0};
    if (body_description(body)->traits & PLAIT_TRAIT_SYMBOL)
        name = body->module->format->symbol(body->parent, body->anchor).name;
    if (name.length)
        return name;
    spare->size = 0;
    buffer_printf(spare, "function#%u", function->place);
    return (text_span){spare->bytes, spare->size};
}

static void write_text(buffer *out, const function_peak *function, text_span name)
{
    const format_interface *format = function->body->module->format;
    source_place place = format->locate(function->body, function->op);
    for (size_t i = 0; i < name.length; i++)
        buffer_append_char(out, (unsigned char)name.bytes[i] < ' ' ? '?' : name.bytes[i]);
    buffer_printf(out, ": peak %lld before %.*s in block %u", (long long)function->peak,
                  TEXT_ARGUMENTS(format->op_name(function->body, function->op)), function->block);
    if (place.line)
        buffer_printf(out, " at %.*s:%u:%u", TEXT_ARGUMENTS(place.file), place.line, place.column);
    else if (place.word)
        buffer_printf(out, " at word %u", place.word);
    buffer_append_char(out, '\n');
}

static void write_json(buffer *out, const function_peak *function, text_span name)
{
    const format_interface *format = function->body->module->format;
    source_place place = format->locate(function->body, function->op);
    buffer_append_string(out, "\n  {\"name\": ");
    json_append_string(out, name);
    buffer_printf(out, ", \"index\": %u, \"peak\": %lld, \"op\": ", function->place,
                  (long long)function->peak);
    json_append_string(out, format->op_name(function->body, function->op));
    buffer_printf(out, ", \"block\": %u", function->block);
    if (place.line) {
        buffer_append_string(out, ", \"file\": ");
        json_append_string(out, place.file);
        buffer_printf(out, ", \"line\": %u, \"column\": %u", place.line, place.column);
    } else if (place.word) {
        buffer_printf(out, ", \"word\": %u", place.word);
    }
    buffer_append_string(out, ", \"block_peaks\": [");
    for (uint32_t i = 0; i < function->block_count; i++)
        buffer_printf(out, i ? ", %lld" : "%lld", (long long)function->block_peaks[i]);
    buffer_append_string(out, "]}");
}

static plait_pass_result run(plait_pass_state *state)
{
    report self = {.is_json = report_is_json(state, 0)};
    list_functions(&self, plait_pass_anchor(state), pass_scratch(state));
    parallel_for(pass_worker(state),
                 &(parallel_range){self.functions.count, function_weight, measure_functions, &self});
    if (self.functions.count)
        qsort(self.functions.items, self.functions.count, sizeof(function_peak), compare_peaks);
    buffer out = {0};
    buffer spare = {0};
    buffer_append_string(&out, self.is_json ? "{\"functions\": [" : "");
    for (uint32_t i = 0; i < self.functions.count; i++) {
        const function_peak *function = &self.functions.items[i];
        buffer_append_string(&out, self.is_json && i ? "," : "");
        (self.is_json ? write_json : write_text)(&out, function, function_name(function, &spare));
        free(function->block_peaks);
    }
    buffer_append_string(&out, self.is_json ? "]}\n" : "");
    if (out.size)
        diagnose(pass_diagnostics(state), PLAIT_REPORT, NULL, "%s", buffer_string(&out));
    buffer_free(&out);
    buffer_free(&spare);
    return PLAIT_UNCHANGED;
}

static bool initialize(plait_pass_state *state, void **shared)
{
    (void)shared;
    return check_report_format(state, 0);
}

static const plait_option_info options[] = {REPORT_FORMAT_OPTION};

const plait_pass_info print_register_pressure_pass = {
    .name = "print-register-pressure",
    .summary = "List each function's peak register pressure, worst first",
    .options = options,
    .option_count = COUNT_OF(options),
    .initialize = initialize,
    .run = run,
};
