/* Turns an op's properties into what the IR holds, and back. */
#include "mlir/dialect_text.h"
#include "mlir/dialects/llvm_types.h"
#include "mlir/dialects/schema.h"

const char *mlir_refine_dialect_entity(plait_module *module, arena *scratch, entity_key *key)
{
    if (key->code == MLIR_DIALECT_ATTRIBUTE)
        return refine_flags(scratch, key);
    refine_llvm_type(module, scratch, key);
    return NULL;
}

/* What schemas' hooks use. */

void lower_to_operand(op_lowering *self, plait_ref entity_or_literal)
{
    VECTOR_PUSH(self->instance.scratch, &self->pattern, entity_or_literal);
}

void lower_operands(op_lowering *self, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        lower_to_operand(self, MLIR_NEXT_OPERAND);
}

void lower_to_literals(op_lowering *self, const char *property)
{
    plait_module *module = self->instance.module;
    plait_ref array = entries_take(&self->properties, property);
    for (uint32_t i = 0; i < array_length(module, array); i++)
        lower_to_operand(self, literal_make(module, mlir_dense_integer(module, array, i)));
}

plait_ref raise_literals(const op_raising *self, uint32_t width)
{
    const mlir_op *view = self->view;
    integer_list values = {0};
    for (uint32_t i = 0; i < op_operand_count(view->body, view->op); i++) {
        plait_ref operand = op_operand(view->body, view->op, i);
        if (ref_is_literal(self->module, operand))
            VECTOR_PUSH(self->scratch, &values, literal_value(self->module, operand));
    }
    return integer_array(self->module, width, values.items, values.count);
}

const char *lower_first_property(op_lowering *self)
{
    lower_to_operand(self, entries_take(&self->properties, self->instance.schema->properties[0].name));
    lower_operands(self, self->instance.op->operand_count);
    return NULL;
}

void raise_first_property(op_raising *self)
{
    const mlir_op *view = self->view;
    raise_property(self, schema_of(view->code)->properties[0].name, op_operand(view->body, view->op, 0));
}

const char *lower_predicate(op_lowering *self)
{
    self->code +=
        (uint16_t)mlir_integer_value(self->instance.module, entries_take(&self->properties, "predicate"));
    return NULL;
}

void raise_predicate(op_raising *self)
{
    uint16_t code = self->view->code;
    raise_property(
        self, "predicate",
        mlir_scalar(self->module, signless_type(self->module, 64), (uint64_t)(code - first_variant(code))));
}

/* Lowering. */

/* A property may also be written among the attributes. */
static const char *gather_property(op_lowering *self, const property_definition *property,
                                   entry_list *attributes)
{
    const op_instance *instance = &self->instance;
    plait_ref value = entries_take(attributes, property->name);
    if (!value && strcmp(property->name, SEGMENT_SIZES) == 0) {
        value = entries_take(attributes, "operand_segment_sizes");
        if (!value)
            value = entries_take(&self->properties, "operand_segment_sizes");
    }
    if (value)
        entries_set(&self->properties, text_of(property->name), value);
    else
        value = entries_get(&self->properties, property->name);

    if (!value)
        return property->presence == REQUIRED ? problem(instance, "requires attribute '%s'", property->name)
                                              : NULL;
    if (!attribute_is_of_kind(instance->module, value, property->kind))
        return problem(instance, "attribute '%s' failed to satisfy constraint: %s", property->name,
                       property->kind->summary);
    if (property->presence == DEFAULTED && attribute_is_default(instance->module, value))
        entries_take(&self->properties, property->name);
    return NULL;
}

static bool is_property(const void *schema, text_span name)
{
    return find_property(schema, name) != NULL;
}

static const char *lower_by_schema(op_lowering *self, mlir_lowered_op *lowered)
{
    op_instance *instance = &self->instance;
    const op_schema *schema = instance->schema;
    const mlir_op *form = instance->op;
    if (form->properties && mlir_kind_of(instance->module, form->properties) != MLIR_DICTIONARY)
        return "has invalid properties: expected a dictionary";
    self->properties = entries_from(instance->module, form->properties, instance->scratch);
    entry_list attributes = entries_from(instance->module, form->attributes, instance->scratch);

    const char *fault = NULL;
    for (uint32_t i = 0; !fault && i < MOST_PROPERTIES && schema->properties[i].name; i++)
        fault = gather_property(self, &schema->properties[i], &attributes);
    if (!schema->keeps_unknown_properties)
        entries_filter(&self->properties, is_property, schema); /* as mlir-opt does */
    if (!fault)
        fault = instance_lay_out(instance, entries_get(&self->properties, SEGMENT_SIZES));
    if (!fault && schema->lower)
        fault = schema->lower(self);
    if (fault)
        return fault;

    mlir_attribute_parts parts = {0, entries_dictionary(&self->properties), entries_dictionary(&attributes)};
    *lowered = (mlir_lowered_op){self->code, self->flags, mlir_op_attributes(instance->module, parts),
                                 self->pattern.count, self->pattern.items};
    return NULL;
}

static bool any_type_mentions(const plait_module *module, const plait_ref *types, uint32_t count,
                              const char *word)
{
    for (uint32_t i = 0; i < count; i++)
        if (mlir_kind_of(module, types[i]) == MLIR_DIALECT_TYPE && mlir_text_has(module, types[i], word))
            return true;
    return false;
}

/* For an op from JSON. */
static bool is_volatile(const plait_module *module, const mlir_op *form)
{
    const char *word = mlir_dialects_of(module)->volatile_keywords.items[form->code];
    return word && (any_type_mentions(module, form->operand_types, form->operand_count, word) ||
                    any_type_mentions(module, form->result_types, form->result_count, word));
}

const char *mlir_lower_op(plait_module *module, const mlir_op *form, arena *scratch, mlir_lowered_op *lowered)
{
    op_lowering self = {{module, scratch, schema_of(form->code), .op = form}, .code = form->code};
    if (self.instance.schema)
        return lower_by_schema(&self, lowered);

    if (form->code == MLIR_CODE_OPAQUE) {
        text_span dialect = dialect_of_name(mlir_text(module, form->name));
        if (dialect_is_complete(dialect))
            return problem(&self.instance, "is unknown: dialect '%.*s' does not allow unknown operations",
                           TEXT_ARGUMENTS(dialect));
    } else if (is_volatile(module, form)) {
        lowered->flags = NODE_VOLATILE;
    }
    lowered->code = form->code;
    lowered->attributes =
        mlir_op_attributes(module, (mlir_attribute_parts){form->name, form->properties, form->attributes});
    return NULL;
}

/* Raising. */

static bool has_defaults(const op_schema *schema)
{
    for (uint32_t i = 0; i < MOST_PROPERTIES; i++)
        if (schema->properties[i].presence == DEFAULTED)
            return true;
    return false;
}

void mlir_raise_op(plait_ref attributes, arena *scratch, mlir_op *view)
{
    plait_module *module = view->body->module;
    mlir_attribute_parts parts = mlir_parts_of(module, attributes);
    view->name = parts.name;
    view->properties = parts.properties;
    view->attributes = parts.discardable;
    const op_schema *schema = schema_of(view->code);
    if (!schema || (!schema->raise && !has_defaults(schema)))
        return;

    op_raising self = {view, module, scratch, entries_from(module, parts.properties, scratch)};
    if (schema->raise)
        schema->raise(&self);
    for (uint32_t i = 0; i < MOST_PROPERTIES; i++) {
        const property_definition *property = &schema->properties[i];
        if (property->presence == DEFAULTED && !entries_get(&self.properties, property->name))
            raise_property(&self, property->name, default_attribute(module, property->kind));
    }
    view->properties = entries_dictionary(&self.properties);
    view->code = first_variant(view->code);
}
