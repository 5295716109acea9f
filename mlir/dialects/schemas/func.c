/* The func dialect. */
#include "mlir/dialects/checks.h"
#include "mlir/dialects/schemas/functions.h"
#include "mlir/dialects/syntax.h"
#include "support/arena_printf.h"

/* A function's arguments or results, as they are parsed. */
typedef struct {
    u32_vector types;
    u32_vector attributes;
    bool has_attributes;
} signature_side;

static bool parse_typed_item(op_parser *self, signature_side *side, bool may_have_attributes)
{
    plait_ref type = mlir_parse_type(self->parser);
    if (!type)
        return false;
    plait_ref attributes = 0;
    if (may_have_attributes && next_is(self, '{') && !(attributes = mlir_parse_dictionary(self->parser)))
        return false;
    side->has_attributes |= mlir_entry_count(self->module, attributes) != 0;
    VECTOR_PUSH(self->scratch, &side->types, type);
    VECTOR_PUSH(self->scratch, &side->attributes, attributes);
    return true;
}

static bool parse_parameter(op_parser *self, signature_side *inputs, argument_list *arguments)
{
    mlir_argument argument = {0};
    bool is_named = next_is(self, '%');
    if (inputs->types.count && is_named != (arguments->count > 0))
        return PARSE_ERROR(self,
                           is_named ? "expected type instead of SSA identifier" : "expected SSA identifier");
    if (is_named && !(mlir_parse_argument_name(self->parser, &argument) && mlir_expect(self->parser, ":")))
        return false;
    if (!parse_typed_item(self, inputs, true) ||
        !mlir_parse_optional_location(self->parser, &argument.location))
        return false;
    argument.type = VECTOR_LAST(&inputs->types);
    if (is_named)
        VECTOR_PUSH(self->scratch, arguments, argument);
    return true;
}

/* From after the opening parenthesis. `arguments` is NULL for results. */
static bool parse_side(op_parser *self, signature_side *side, argument_list *arguments)
{
    if (mlir_accept(self->parser, ")"))
        return true;
    do {
        if (!(arguments ? parse_parameter(self, side, arguments) : parse_typed_item(self, side, true)))
            return false;
    } while (mlir_accept(self->parser, ","));
    return mlir_expect(self->parser, ")");
}

static void set_side_attributes(op_parser *self, const char *property, signature_side *side)
{
    if (!side->has_attributes)
        return;
    for (uint32_t i = 0; i < side->attributes.count; i++)
        if (!side->attributes.items[i])
            side->attributes.items[i] = mlir_dictionary(self->module, NULL, 0);
    set_property(self, property,
                 mlir_compound(self->module, MLIR_ARRAY, side->attributes.items, side->attributes.count));
}

static bool parse_signature(op_parser *self, argument_list *arguments)
{
    signature_side inputs = {0}, results = {0};
    if (!mlir_expect(self->parser, "(") || !parse_side(self, &inputs, arguments))
        return false;
    if (mlir_accept(self->parser, "->") &&
        !(mlir_accept(self->parser, "(") ? parse_side(self, &results, NULL)
                                         : parse_typed_item(self, &results, false)))
        return false;
    set_side_attributes(self, "arg_attrs", &inputs);
    set_property(self, "function_type",
                 mlir_function_type(self->module, inputs.types.items, inputs.types.count, results.types.items,
                                    results.types.count));
    set_side_attributes(self, "res_attrs", &results);
    return true;
}

static bool parse_function(op_parser *self)
{
    static const char *const visibilities[] = {"private", "public", "nested"};
    static const char *const inferred[] = {"sym_name", "sym_visibility", "function_type"};
    for (size_t i = 0; i < COUNT_OF(visibilities) && !self->properties.list.count; i++)
        if (mlir_accept_keyword(self->parser, visibilities[i]))
            set_property(self, "sym_visibility", mlir_string(self->module, text_of(visibilities[i])));
    plait_ref name = mlir_parse_symbol_name(self->parser);
    argument_list arguments = {0};
    if (!name || !parse_signature(self, &arguments))
        return false;
    set_property(self, "sym_name", name);

    const char *position = mlir_position(self->parser);
    if (!parse_keyword_attributes(self))
        return false;
    for (size_t i = 0; i < COUNT_OF(inferred); i++)
        if (mlir_lookup(self->module, self->attributes, inferred[i]))
            return mlir_error(
                self->parser, position,
                "'%s' is an inferred attribute and should not be specified in the explicit attribute "
                "dictionary",
                inferred[i]);
    if (!next_is(self, '{')) {
        VECTOR_PUSH(self->scratch, &self->regions, mlir_empty_region(self->parser));
        return true;
    }
    position = mlir_position(self->parser);
    return parse_region(self, &arguments, 0) &&
           (!mlir_region_is_empty(self->parser, self->regions.items[0]) ||
            mlir_error(self->parser, position, "expected non-empty function body"));
}

/* None if the item has none. */
static plait_ref item_attributes(const op_printer *self, plait_ref list, uint32_t index)
{
    plait_ref attributes = list ? entity_at(self->module, list)->children[index] : 0;
    return mlir_entry_count(self->module, attributes) ? attributes : 0;
}

/* Without an `argument` to start from, there are no names. */
static void print_side(op_printer *self, type_list types, plait_ref list, plait_ref argument)
{
    print_text(self, "(");
    for (uint32_t i = 0; i < types.count; i++) {
        plait_ref attributes = item_attributes(self, list, i);
        print_text(self, i ? ", " : "");
        if (argument) {
            mlir_print_argument(self->printer, argument, attributes);
            argument = node_at(self->op->region_body, argument)->next;
            continue;
        }
        mlir_print_entity(self->printer, types.items[i]);
        if (attributes)
            print_entity(self, " ", attributes);
    }
    print_text(self, ")");
}

static void print_function(op_printer *self)
{
    const op_instance *instance = &self->instance;
    plait_ref visibility = instance_property(instance, "sym_visibility");
    plait_ref type = instance_property(instance, "function_type"),
              result_list = instance_property(instance, "res_attrs");
    bool has_body = entry_of(self->op, 0);
    print_text(self, " ");
    if (visibility) {
        buffer_append_text(self->out, mlir_text(self->module, visibility));
        print_text(self, " ");
    }
    mlir_print_symbol_name(self->printer, mlir_text(self->module, instance_property(instance, "sym_name")));
    print_side(self, function_inputs(self->module, type), instance_property(instance, "arg_attrs"),
               has_body ? first_argument_of(self->op, 0) : 0);

    type_list results = function_results(self->module, type);
    print_text(self, results.count ? " -> " : "");
    if (results.count == 1 && !item_attributes(self, result_list, 0))
        mlir_print_result_types(self->printer, results.items, 1);
    else if (results.count)
        print_side(self, results, result_list, 0);
    print_attributes(self, " attributes ", "sym_name sym_visibility function_type arg_attrs res_attrs");
    if (has_body) {
        print_text(self, " ");
        mlir_print_region(self->printer, self->op->regions[0], MLIR_PRINT_TERMINATORS);
    }
}

static const char *check_func(const op_instance *self)
{
    if (entry_of(self->op, 0))
        return check_function(self);
    plait_ref visibility = instance_property(self, "sym_visibility");
    bool is_public = !visibility || text_is(mlir_text(self->module, visibility), "public");
    return is_public ? "symbol declaration cannot have public visibility" : check_function(self);
}

static const attribute_kind function_type_attribute = {"type attribute of function type",
                                                       .kind = MLIR_FUNCTION_TYPE};

const op_schema function_schema = {
    .properties = {{"sym_name", &string_attribute, REQUIRED},
                   {"function_type", &function_type_attribute, REQUIRED},
                   {"sym_visibility", &string_attribute, IF_GIVEN},
                   {"arg_attrs", &dictionaries_attribute, IF_GIVEN},
                   {"res_attrs", &dictionaries_attribute, IF_GIVEN},
                   {"no_inline", &unit_attribute, IF_GIVEN}},
    .regions = 1,
    .parse = parse_function,
    .print = print_function,
    .check = check_func,
    .check_in_place = check_symbol,
};

const op_schema return_schema = {
    .operands = {{"operands", &any_type, VARIADIC}},
    .parents = {FUNC_FUNC},
    .format = "&{ %operands : !operands}",
    .check_in_place = check_return,
};

/* Calls. */

/* Sets `type` to that of the func.func that the op's first operand names; none if nobody can tell. */
static const char *resolve_function(const plait_body *body, plait_ref op, arena *scratch, plait_ref *type)
{
    op_place callee;
    const char *fault = resolve_operand(body, op, "function", scratch, &callee);
    *type = 0;
    if (fault || !callee.op)
        return fault;
    if (code_of(callee.body, callee.op) != FUNC_FUNC)
        return arena_printf(scratch, "'%s' does not reference a valid function",
                            mlir_text(body->module, op_operand(body, op, 0)).bytes);
    *type = op_attribute(callee.body, callee.op, "function_type");
    return NULL;
}

static const char *check_call(const plait_body *body, plait_ref op, arena *scratch)
{
    plait_ref type;
    const char *fault = resolve_function(body, op, scratch, &type);
    return fault ? fault : check_call_types(body, op, type, scratch);
}

static const char *lower_call(op_lowering *self)
{
    self->flags = entries_get(&self->properties, "no_inline") ? NODE_MODIFIED : 0;
    return lower_first_property(self);
}

const op_schema call_schema = {
    .operands = {{"operands", &any_type, VARIADIC}},
    .results = {{"results", &any_type, VARIADIC}},
    .properties = {{"callee", &flat_symbol_attribute, REQUIRED},
                   {"arg_attrs", &dictionaries_attribute, IF_GIVEN},
                   {"res_attrs", &dictionaries_attribute, IF_GIVEN},
                   {"no_inline", &unit_attribute, IF_GIVEN}},
    .format = " #callee(%operands)&=",
    .lower = lower_call,
    .raise = raise_first_property,
    .check_in_place = check_call,
};

static bool parse_indirect_call(op_parser *self)
{
    if (!parse_operand(self, &self->operands) || !parse_bracketed_operands(self, "()", &self->operands) ||
        !parse_attributes(self))
        return false;
    VECTOR_PUSH(self->scratch, &self->operand_types, 0);
    plait_ref type = parse_colon_function_type(self);
    self->operand_types.items[0] = type;
    return type;
}

static const char *check_indirect_call(const plait_body *body, plait_ref op, arena *scratch)
{
    return check_call_types(body, op, value_type(body, op_operand(body, op, 0)), scratch);
}

const op_schema call_indirect_schema = {
    .operands = {{"callee", &function_type, SINGLE}, {"callee_operands", &any_type, VARIADIC}},
    .results = {{"results", &any_type, VARIADIC}},
    .properties = {{"arg_attrs", &dictionaries_attribute, IF_GIVEN},
                   {"res_attrs", &dictionaries_attribute, IF_GIVEN}},
    .format = " %callee(%callee_operands)& : !callee",
    .parse = parse_indirect_call,
    .check_in_place = check_indirect_call,
};

static const char *check_function_constant(const plait_body *body, plait_ref op, arena *scratch)
{
    plait_ref type;
    const char *fault = resolve_function(body, op, scratch, &type);
    return fault || !type || type == value_type(body, op) ? fault
                                                          : "reference to function with mismatched type";
}

const op_schema function_constant_schema = {
    .results = {{"f", &any_type, SINGLE}},
    .properties = {{"value", &flat_symbol_attribute, REQUIRED}},
    .names_results = true,
    .format = "& #value : !f",
    .lower = lower_first_property,
    .raise = raise_first_property,
    .check_in_place = check_function_constant,
};
