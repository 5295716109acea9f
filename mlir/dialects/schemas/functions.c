/* Checks functions, calls and returns against function types. */
#include "mlir/dialects/schemas/functions.h"

#include "mlir/dialects/checks.h"
#include "mlir/dialects/llvm_types.h"
#include "support/arena_printf.h"

static const char *check_attribute_list(const op_instance *self, const char *property, const char *noun,
                                        uint32_t count)
{
    plait_ref attributes = instance_property(self, property);
    if (!attributes)
        return NULL;
    const entity *list = entity_at(self->module, attributes);
    if (list->child_count != count)
        return problem(
            self,
            "expects %s attribute array to have the same number of elements as the number of function "
            "%ss, got %u, but expected %u",
            noun, noun, list->child_count, count);
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t k = 0; k < mlir_entry_count(self->module, list->children[i]); k++) {
            text_span name = mlir_text(self->module, mlir_entry_at(self->module, list->children[i], k).name);
            if (!memchr(name.bytes, '.', name.length))
                return problem(self, "%ss may only have dialect attributes", noun);
        }
    }
    return NULL;
}

const char *check_function(const op_instance *self)
{
    plait_ref type = instance_property(self, "function_type");
    if (entity_kind_of(self->module, type) != TYPE_FUNCTION)
        return NULL;
    type_list inputs = function_inputs(self->module, type);
    const char *fault = check_attribute_list(self, "arg_attrs", "argument", inputs.count);
    if (!fault)
        fault = check_attribute_list(self, "res_attrs", "result", function_results(self->module, type).count);
    plait_block entry = entry_of(self->op, 0);
    if (fault || !entry)
        return fault;
    type_list arguments = argument_types(self->op->region_body, entry, self->scratch);
    if (arguments.count != inputs.count)
        return problem(self, "entry block must have %u arguments to match function signature", inputs.count);
    for (uint32_t i = 0; i < inputs.count; i++)
        if (arguments.items[i] != inputs.items[i])
            return problem(
                self,
                "type of entry block argument #%u(%s) must match the type of the corresponding argument "
                "in function signature(%s)",
                i, quoted(self, arguments.items[i]), quoted(self, inputs.items[i]));
    return NULL;
}

const char *check_return(const plait_body *body, plait_ref op, arena *scratch)
{
    const plait_module *module = body->module;
    if (block_parent_op(body, node_block(body, op)) || !body->parent)
        return NULL;
    plait_ref attributes = body_attributes(body), type = named_attribute(module, attributes, "function_type");
    if (!schema_of(code_of(body->parent, body->anchor)) || entity_kind_of(module, type) != TYPE_FUNCTION)
        return NULL;
    type_list results = function_results(module, type);
    if (op_operand_count(body, op) != results.count)
        return arena_printf(
            scratch, "has %u operands, but enclosing function (@%s) returns %u", op_operand_count(body, op),
            mlir_text(module, named_attribute(module, attributes, "sym_name")).bytes, results.count);
    for (uint32_t i = 0; i < results.count; i++) {
        plait_ref given = value_type(body, op_operand(body, op, i));
        if (given != results.items[i])
            return arena_printf(scratch,
                                "type of return operand %u (%s) doesn't match function result type (%s)", i,
                                mlir_quote_entity(module, given, scratch),
                                mlir_quote_entity(module, results.items[i], scratch));
    }
    return NULL;
}

const char *check_call_types(const plait_body *body, plait_ref op, plait_ref type, arena *scratch)
{
    const plait_module *module = body->module;
    if (entity_kind_of(module, type) != TYPE_FUNCTION)
        return NULL;
    type_list inputs = function_inputs(module, type), results = function_results(module, type);
    uint32_t count = op_operand_count(body, op) - 1;
    if (count < inputs.count || (count > inputs.count && !llvm_function_is_variadic(module, type)))
        return "incorrect number of operands for callee";
    for (uint32_t i = 0; i < inputs.count; i++) {
        plait_ref given = value_type(body, op_operand(body, op, i + 1));
        if (given != inputs.items[i])
            return arena_printf(
                scratch,
                "operand type mismatch: expected operand type %s, but provided %s for operand number %u",
                mlir_quote_entity(module, inputs.items[i], scratch),
                mlir_quote_entity(module, given, scratch), i);
    }
    if (op_result_count(body, op) != results.count)
        return "incorrect number of results for callee";
    for (uint32_t i = 0; i < results.count; i++)
        if (value_type(body, op + i) != results.items[i])
            return arena_printf(scratch, "result type mismatch at index %u", i);
    return NULL;
}

const char *resolve_operand(const plait_body *body, plait_ref op, const char *noun, arena *scratch,
                            op_place *definition)
{
    plait_ref symbol = op_operand(body, op, 0);
    *definition = (op_place){0};
    if (find_symbol((op_place){body, op}, symbol, definition) != SYMBOL_MISSING)
        return NULL;
    return arena_printf(scratch, "'%s' does not reference a valid %s", mlir_text(body->module, symbol).bytes,
                        noun);
}
