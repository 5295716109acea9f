/* Says which ops are written in custom syntax. */
#include "mlir/dialects/symbols.h"

bool mlir_has_custom_syntax(uint16_t code)
{
    return code >= BUILTIN_MODULE && code < UB_POISON;
}

const char *mlir_default_dialect(uint16_t code)
{
    return code == BUILTIN_MODULE ? "builtin" : code == FUNC_FUNC ? "func" : NULL;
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
