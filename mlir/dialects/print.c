/* Prints the pieces that custom syntax is made of. */
#include "mlir/dialects/syntax.h"

void mlir_print_custom(mlir_printer *printer, const mlir_op *view)
{
    op_printer self = {printer, mlir_printer_output(printer), view->body->module, view,
                       instance_of(view, mlir_printer_scratch(printer))};
    (self.instance.schema->print ? self.instance.schema->print : print_by_format)(&self);
}

void print_operand(op_printer *self, const char *text, uint32_t index)
{
    print_text(self, text);
    mlir_print_value(self->printer, self->op->operands[index]);
}

void print_entity(op_printer *self, const char *text, plait_ref ref)
{
    print_text(self, text);
    mlir_print_entity(self->printer, ref);
}

static bool has_word(const char *text, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = text; (at = strstr(at, word)); at += length)
        if (!continues_word(at[length]) && (at == text || !continues_word(at[-1])))
            return true;
    return false;
}

plait_ref property_to_print(const op_printer *self, const property_definition *property)
{
    plait_ref value = instance_property(&self->instance, property->name);
    return value && property->presence >= QUIET && attribute_is_default(self->module, value) ? 0 : value;
}

void print_attributes(op_printer *self, const char *text, const char *elided)
{
    entry_list entries = entries_from(self->module, self->op->attributes, self->instance.scratch);
    for (uint32_t i = 0; i < mlir_entry_count(self->module, self->op->properties); i++) {
        mlir_entry entry = mlir_entry_at(self->module, self->op->properties, i);
        text_span name = mlir_text(self->module, entry.name);
        if (has_word(elided, name.bytes) || text_is(name, SEGMENT_SIZES))
            continue;
        const property_definition *property = find_property(self->instance.schema, name);
        if (!property || property_to_print(self, property))
            entries_set(&entries, name, entry.value);
    }
    if (entries.list.count)
        print_entity(self, text, entries_dictionary(&entries));
}

void print_arrow_types(op_printer *self)
{
    if (!self->op->result_count)
        return;
    print_text(self, " -> ");
    mlir_print_result_types(self->printer, self->op->result_types, self->op->result_count);
}

void print_parenthesized_results(op_printer *self)
{
    if (!self->op->result_count)
        return;
    print_text(self, " -> (");
    mlir_print_types(self->printer, self->op->result_types, self->op->result_count);
    print_text(self, ")");
}

void print_destination(op_printer *self, uint32_t successor, value_range operands)
{
    mlir_print_successor(self->printer, self->op->successors[successor]);
    if (!operands.count)
        return;
    print_text(self, "(");
    print_operands(self, operands);
    print_text(self, " : ");
    mlir_print_types(self->printer, self->op->operand_types + operands.first, operands.count);
    print_text(self, ")");
}

void print_mixed_list(op_printer *self, const char *brackets, plait_ref numbers, value_range operands)
{
    buffer_append_char(self->out, brackets[0]);
    for (uint32_t i = 0, used = 0; i < array_length(self->module, numbers); i++) {
        int64_t number = mlir_dense_integer(self->module, numbers, i);
        print_text(self, i ? ", " : "");
        if (number == MLIR_DYNAMIC && used < operands.count)
            print_operand(self, "", operands.first + used++);
        else
            buffer_append_signed(self->out, number);
    }
    buffer_append_char(self->out, brackets[1]);
}

void print_assignments(op_printer *self, const char *text, plait_ref argument, value_range operands)
{
    if (!operands.count)
        return;
    print_text(self, text);
    for (uint32_t i = 0; i < operands.count && argument; i++) {
        print_text(self, i ? ", " : "(");
        mlir_print_argument_name(self->printer, argument);
        print_operand(self, " = ", operands.first + i);
        argument = node_at(self->op->region_body, argument)->next;
    }
    print_text(self, ")");
}

static bool terminator_says_nothing(const plait_body *body, plait_region region)
{
    plait_ref last = block_terminator(body, region_at(body, region)->first_block);
    const ir_node *node = node_at(body, last);
    plait_region inner = op_first_region(body, last);
    return !node->operand_count && !node->attributes &&
           (!inner || !block_at(body, region_at(body, inner)->first_block)->first_op);
}

void print_body(op_printer *self, uint32_t region)
{
    plait_region printed = self->op->regions[region];
    print_text(self, " ");
    mlir_print_region(self->printer, printed,
                      terminator_says_nothing(self->op->region_body, printed) ? 0 : MLIR_PRINT_TERMINATORS);
}
