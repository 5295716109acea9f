/* The names that mlir-opt gives the results of some ops, such as `%c0_i32` and `%alloc`. */
#include "mlir/dialects/schema.h"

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
