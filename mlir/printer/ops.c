/* Prints ops, blocks and regions, and serves custom syntax. */
#include "mlir/printer/printer.h"

enum {
    INDENTATION_STEP = 2
};

buffer *mlir_printer_output(mlir_printer *printer)
{
    return printer->out;
}

arena *mlir_printer_scratch(mlir_printer *printer)
{
    return printer->scratch;
}

void mlir_print_newline(mlir_printer *printer, uint32_t extra)
{
    put(printer, "\n");
    size_t start = printer->out->size;
    print_indentation(printer);
    if (printer->recorder)
        record_hole(printer, start, HOLE_INDENTATION, 0);
    buffer_append_repeated(printer->out, ' ', extra);
}

void mlir_print_value(mlir_printer *printer, plait_ref value)
{
    size_t start = printer->out->size;
    append_value_name(printer->out, &printer->names->values[value]);
    if (printer->recorder)
        record_hole(printer, start, HOLE_VALUE, value);
}

void mlir_print_values(mlir_printer *printer, const plait_ref *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (i)
            put(printer, ", ");
        mlir_print_value(printer, values[i]);
    }
}

void print_block_name(mlir_printer *printer, plait_block block)
{
    put(printer, "^bb");
    buffer_append_unsigned(printer->out, printer->names->blocks[block]);
}

void mlir_print_successor(mlir_printer *printer, plait_block block)
{
    size_t start = printer->out->size;
    print_block_name(printer, block);
    if (printer->recorder)
        record_hole(printer, start, HOLE_BLOCK, block);
}

void mlir_print_argument_name(mlir_printer *printer, plait_ref argument)
{
    append_value_name(printer->out, &printer->region_names->values[argument]);
}

void mlir_print_argument(mlir_printer *printer, plait_ref argument, plait_ref attributes)
{
    const ir_node *node = node_at(printer->region_names->body, argument);
    mlir_print_argument_name(printer, argument);
    put(printer, ": ");
    mlir_print_entity(printer, node->type);
    if (mlir_entry_count(printer->module, attributes)) {
        put(printer, " ");
        mlir_print_entity(printer, attributes);
    }
    if (printer->options.debug_info) {
        put(printer, " ");
        print_location(printer, node->location, false);
    }
}

/* Blocks and regions. */

static int compare_numbers(const void *a, const void *b)
{
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static void print_predecessors(mlir_printer *printer, plait_block block)
{
    const plait_body *body = printer->names->body;
    uint32_t count = block_incoming_count(body, block);
    if (!count) {
        put(printer, block_is_entry(body, block) ? "" : "  // no predecessors");
        return;
    }
    arena_mark mark = arena_save(printer->scratch);
    uint32_t *numbers = ARENA_ARRAY(printer->scratch, uint32_t, count);
    bool is_sorted = true;
    for (uint32_t i = 0; i < count; i++) {
        numbers[i] = printer->names->blocks[block_predecessor(body, block, i)];
        is_sorted &= !i || numbers[i - 1] <= numbers[i];
    }
    if (!is_sorted)
        qsort(numbers, count, sizeof *numbers, compare_numbers);
    put(printer, "  // ");
    if (count > 1)
        buffer_append_unsigned(printer->out, count);
    put(printer, count > 1 ? " preds:" : "pred:");
    for (uint32_t i = 0; i < count; i++) {
        put(printer, i ? ", ^bb" : " ^bb");
        buffer_append_unsigned(printer->out, numbers[i]);
    }
    arena_restore(printer->scratch, mark);
}

static void print_label(mlir_printer *printer, plait_block block)
{
    const plait_body *body = printer->names->body;
    printer->region_names = printer->names;
    print_indentation(printer);
    print_block_name(printer, block);
    FOR_EACH_ARGUMENT(argument, body, block) {
        put(printer, node_at(body, argument)->previous ? ", " : "(");
        mlir_print_argument(printer, argument, 0);
    }
    put(printer, block_at(body, block)->first_argument ? "):" : ":");
    print_predecessors(printer, block);
    put(printer, "\n");
}

static void print_block_ops(mlir_printer *printer, plait_block block, plait_ref end)
{
    printer->indentation += INDENTATION_STEP;
    (printer->planner ? share_out_ops : print_ops)(printer, block_at(printer->names->body, block)->first_op,
                                                   end);
    printer->indentation -= INDENTATION_STEP;
}

void print_blocks(mlir_printer *printer, plait_block first, plait_block end)
{
    for (plait_block block = first; block != end; block = block_at(printer->names->body, block)->next) {
        print_label(printer, block);
        print_block_ops(printer, block, 0);
    }
}

void mlir_print_region(mlir_printer *printer, plait_region region, uint32_t flags)
{
    mlir_printer inner = *printer;
    inner.names = printer->region_names;
    inner.default_dialect = printer->region_dialect;
    const plait_body *body = inner.names->body;
    put(printer, "{\n");
    plait_block first = region_at(body, region)->first_block;
    if (first) {
        const ir_block *entry = block_at(body, first);
        if ((flags & MLIR_PRINT_EMPTY_BLOCK && !entry->first_op) ||
            (flags & MLIR_PRINT_ENTRY_ARGUMENTS && entry->first_argument))
            print_label(&inner, first);
        bool hides_last =
            !(flags & MLIR_PRINT_TERMINATORS) && op_has(body, entry->last_op, PLAIT_TRAIT_TERMINATOR);
        print_block_ops(&inner, first, hides_last ? entry->last_op : 0);
        (inner.planner ? share_out_blocks : print_blocks)(&inner, entry->next, 0);
    }
    print_indentation(printer);
    put(printer, "}");
}

/* Ops. */

static void print_generic(mlir_printer *printer, const mlir_op *view)
{
    print_quoted(printer->out, view->name ? mlir_text(printer->module, view->name)
                                          : text_of(printer->module->descriptions[view->code].name));
    put(printer, "(");
    mlir_print_values(printer, view->operands, view->operand_count);
    put(printer, ")");
    for (uint32_t i = 0; i < view->successor_count; i++) {
        put(printer, i ? ", " : "[");
        mlir_print_successor(printer, view->successors[i]);
    }
    put(printer, view->successor_count ? "]" : "");
    if (view->properties) {
        put(printer, " <");
        mlir_print_entity(printer, view->properties);
        put(printer, ">");
    }
    for (uint32_t i = 0; i < view->region_count; i++) {
        put(printer, i ? ", " : " (");
        mlir_print_region(printer, view->regions[i],
                          MLIR_PRINT_ENTRY_ARGUMENTS | MLIR_PRINT_TERMINATORS | MLIR_PRINT_EMPTY_BLOCK);
    }
    put(printer, view->region_count ? ")" : "");
    if (view->attributes) {
        put(printer, " ");
        mlir_print_entity(printer, view->attributes);
    }
    put(printer, " : ");
    mlir_print_function_type(printer, view->operand_types, view->operand_count, view->result_types,
                             view->result_count);
}

static void print_view(mlir_printer *printer, const mlir_op *view)
{
    printer->region_dialect = "";
    if (printer->options.generic || !mlir_has_custom_syntax(view->code) ||
        !mlir_fits_custom_syntax(view->body, view->op)) {
        print_generic(printer, view);
        return;
    }
    const char *name = printer->module->descriptions[view->code].name;
    const char *inner_dialect = view->region_count ? mlir_default_dialect(view->code) : NULL;
    size_t prefix = strlen(printer->default_dialect);
    bool drops_prefix =
        strncmp(name, printer->default_dialect, prefix) == 0 && strrchr(name, '.') == name + prefix;
    put(printer, drops_prefix ? name + prefix + 1 : name);
    printer->region_dialect = inner_dialect ? inner_dialect : "";
    mlir_print_custom(printer, view);
}

void print_op_text(mlir_printer *printer, plait_ref op)
{
    const plait_body *body = printer->names->body, *own = op_body(body, op);
    arena_mark mark = arena_save(printer->scratch);
    mlir_op view;
    mlir_view_op(body, op, printer->scratch, &view);
    printer->region_names = !own ? printer->names
                                 : name_body(printer, own, printer->names,
                                             printer->planner ? &printer->thread->memory : printer->scratch);
    print_view(printer, &view);
    arena_restore(printer->scratch, mark);
}

static void print_results(mlir_printer *printer, plait_ref op)
{
    const body_names *names = printer->names;
    for (plait_ref result = op;; result++) {
        append_value_name(printer->out, &names->values[result]);
        if (LIKELY(!(node_at(names->body, result)->flags & NODE_MORE_RESULTS)))
            break;
        if (names->groups && names->groups[result]) {
            printer->out->size -= strlen("#0");
            put(printer, ":");
            buffer_append_unsigned(printer->out, names->groups[result]);
            result += names->groups[result] - 1;
            if (!(node_at(names->body, result)->flags & NODE_MORE_RESULTS))
                break;
        }
        put(printer, ", ");
    }
    put(printer, " = ");
}

static void end_op(mlir_printer *printer, const ir_node *node)
{
    if (printer->options.debug_info) {
        put(printer, " ");
        print_location(printer, node->location, true);
    }
    put(printer, "\n");
}

void print_ops(mlir_printer *printer, plait_ref first, plait_ref end)
{
    const plait_body *body = printer->names->body;
    for (plait_ref op = first; op != end; op = node_at(body, op)->next) {
        const ir_node *node = node_at(body, op);
        print_indentation(printer);
        if (node->type)
            print_results(printer, op);
        (node->regions || !printer->writer ? print_op_text : print_op_from_template)(printer, op);
        end_op(printer, node);
    }
}

void print_anchor(mlir_printer *printer, const plait_body *body, arena *memory)
{
    mlir_op view;
    mlir_view_anchor(body, printer->scratch, &view);
    if (view.operand_count || view.result_count || view.successor_count)
        printer->names = name_body(printer, body->parent, NULL, memory);
    printer->region_names = name_body(printer, body, printer->names, memory);
    printer->default_dialect = "builtin";
    if (view.result_count)
        print_results(printer, body->anchor);
    print_view(printer, &view);
    end_op(printer, node_at(body->parent, body->anchor));
}

void mlir_print_body(const plait_body *body, const print_options *options, arena *scratch, buffer *out)
{
    arena_mark mark = arena_save(scratch);
    buffer name_text = {0};
    mlir_printer printer = {
        .out = out, .scratch = scratch, .module = body->module, .options = *options, .name_text = &name_text};
    print_anchor(&printer, body, scratch);
    buffer_free(&name_text);
    arena_restore(scratch, mark);
}
