/* Prints an op by its format string. syntax.h describes the directives. */
#include "mlir/dialects/syntax.h"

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
