/* Prints the pieces that custom syntax is made of, and whole ops by their format strings. */
#include "mlir/dialects/symbols.h"
#include "mlir/dialects/syntax.h"

void mlir_print_custom(mlir_printer *printer, const mlir_op *view)
{
    op_printer self = {printer, mlir_printer_output(printer), view->body->module, view,
                       instance_of(view, mlir_printer_scratch(printer))};
    (self.instance.schema->print ? self.instance.schema->print : print_by_format)(&self);
}

static bool has_even_bounds(const plait_body *body, plait_ref parallel)
{
    plait_ref sizes = op_attribute(body, parallel, SEGMENT_SIZES);
    int64_t steps = mlir_dense_integer(body->module, sizes, 2);
    return mlir_dense_integer(body->module, sizes, 0) == steps &&
           mlir_dense_integer(body->module, sizes, 1) == steps;
}

/* mlir-opt reads no `%name#1` among the values that a switch passes by default. */
static bool has_plain_default(const plait_body *body, plait_ref op)
{
    plait_ref edge = op_operand(body, op, 1);
    FOR_EACH_ARGUMENT(argument, body, edge_target(body, edge)) {
        const ir_node *value = node_at(body, edge_value(body, edge, argument));
        if (value->code == CODE_EXTRA_RESULT || value->flags & NODE_MORE_RESULTS)
            return false;
    }
    return true;
}

/* Custom syntax gives a case as a signed number of 64 bits. */
static bool has_narrow_cases(const plait_body *body, plait_ref op)
{
    plait_ref cases = op_attribute(body, op, "case_values");
    const entity *flag = entity_at(body->module, value_type(body, op_operand(body, op, 0)));
    if (!cases || flag->extent <= 64)
        return true;
    text_span data = mlir_text(body->module, cases);
    size_t size = mlir_element_size(body->module, entity_ref(flag));
    for (const unsigned char *value = (const void *)data.bytes; data.length;
         value += size, data.length -= size)
        for (uint32_t bit = 64; bit < flag->extent; bit++)
            if ((value[bit / 8] >> bit % 8 & 1) != value[7] >> 7)
                return false;
    return true;
}

bool mlir_fits_custom_syntax(const plait_body *body, plait_ref op)
{
    switch (node_at(body, op)->code) {
    case CF_SWITCH:
        return has_plain_default(body, op);
    case CF_WIDE_SWITCH:
        return has_narrow_cases(body, op);
    case SCF_PARALLEL:
        return has_even_bounds(body, op);
    case MEMREF_DMA_START:
        return !node_at(body, op)->attributes;
    default:
        return true;
    }
}

/* Pieces. */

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

/* None if it is missing or goes without saying. */
static plait_ref property_to_print(const op_printer *self, const property_definition *property)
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

/* Format strings. */

static void print_property(op_printer *self, const property_definition *property)
{
    const attribute_kind *kind = property->kind;
    plait_ref value = instance_property(&self->instance, property->name);
    if (kind->cases)
        print_text(self, kind->cases[mlir_integer_value(self->module, value)]);
    else if (kind->flags)
        print_text(self, mlir_text(self->module, value).bytes + strlen(kind->flags->prefix));
    else if (kind->kind == MLIR_AFFINE_MAP)
        buffer_append_text(self->out, mlir_text(self->module, value));
    else if (kind->kind == MLIR_DENSE_ARRAY)
        print_mixed_list(self, "[]", value, (value_range){0});
    else if (kind->kind != MLIR_UNIT)
        mlir_print_without_type(self->printer, value);
}

static value_range operand_range(const op_printer *self, text_span group)
{
    return self->instance.operands[find_group(self->instance.schema->operands, MOST_OPERAND_GROUPS, group)];
}

static void print_group_types(op_printer *self, text_span name)
{
    uint32_t result = find_group(self->instance.schema->results, MOST_RESULT_GROUPS, name);
    bool is_result = result < MOST_RESULT_GROUPS;
    value_range range = is_result ? self->instance.results[result] : operand_range(self, name);
    mlir_print_types(self->printer,
                     (is_result ? self->op->result_types : self->op->operand_types) + range.first,
                     range.count);
}

static bool optional_is_present(const op_printer *self, const char *format)
{
    const char *anchor = strpbrk(format, "%#");
    text_span name = word_at(anchor + 1);
    return *anchor == '%' ? operand_range(self, name).count
                          : property_to_print(self, find_property(self->instance.schema, name));
}

/* Prints a directive that has a name, and returns what follows it. */
static const char *print_named(op_printer *self, const char *format, uint32_t *successor)
{
    const op_schema *schema = self->instance.schema;
    text_span name = word_at(format + 1);
    if (*format == '%') {
        print_operands(self, operand_range(self, name));
    } else if (*format == '!') {
        print_group_types(self, name);
    } else if (*format == '#') {
        print_property(self, find_property(schema, name));
    } else if (*format == '^') {
        print_destination(self, (*successor)++, operand_range(self, name));
    } else {
        value_range operands = operand_range(self, name);
        name = word_at(name.bytes + name.length + 1);
        print_mixed_list(self, "[]", instance_property(&self->instance, find_property(schema, name)->name),
                         operands);
    }
    return name.bytes + name.length;
}

void print_by_format(op_printer *self)
{
    const mlir_op *op = self->op;
    uint32_t successor = 0;
    for (const char *format = self->instance.schema->format; *format;) {
        if (strchr("%!#^*", *format)) {
            format = print_named(self, format, &successor);
            continue;
        }
        char character = *format++;
        if (character == '&') {
            print_attributes(self, " ", self->instance.schema->format);
        } else if (character == '=') {
            print_text(self, " : ");
            mlir_print_function_type(self->printer, op->operand_types, op->operand_count, op->result_types,
                                     op->result_count);
        } else if (character == '{') {
            format = optional_is_present(self, format) ? format : strchr(format, '}');
        } else if (character != '}') {
            buffer_append_char(self->out, character);
        }
    }
}

/* Names of results. */

static void append_constant_name(const plait_module *module, plait_ref value, buffer *name)
{
    const entity *constant = entity_at(module, value);
    if (constant->code != MLIR_INTEGER) {
        buffer_append_string(name, "cst");
    } else if (is_signless(module, constant->type, 1)) {
        buffer_append_string(name, entity_bits(constant) ? "true" : "false");
    } else {
        buffer_append_char(name, 'c');
        buffer_append_signed(name, mlir_integer_value(module, value));
        if (mlir_kind_of(module, constant->type) != MLIR_INDEX_TYPE) {
            buffer_append_string(name, "_i");
            buffer_append_unsigned(name, entity_at(module, constant->type)->extent);
        }
    }
}

bool mlir_result_name(const plait_body *body, plait_ref op, uint32_t result, buffer *name)
{
    uint16_t code = node_at(body, op)->code;
    const op_schema *schema = schema_of(code);
    if (code == ARITH_CONSTANT) {
        append_constant_name(body->module, op_operand(body, op, 0), name);
    } else if (code == MEMREF_EXTRACT_STRIDED_METADATA) {
        uint32_t rank = mlir_rank(body->module, value_type(body, op_operand(body, op, 0)));
        if (result > 2 && result != 2 + rank)
            return false;
        buffer_append_string(name,
                             (const char *[]){"base_buffer", "offset", "sizes", "strides"}[MIN(result, 3)]);
    } else if (schema && schema->names_results) {
        buffer_append_string(name, schema->results[result].name);
    } else {
        return false;
    }
    return true;
}
