/* Describes an op of the IR in MLIR's own terms. */
#include "mlir/op.h"

static void view_operands(const plait_body *body, plait_ref op, arena *scratch, mlir_op *view)
{
    const plait_ref *operands = op_operands(body, op);
    uint32_t count = op_operand_count(body, op);
    bool edges_pass_values = meaning_of(body, op) != PLAIT_MEANING_NONE;
    u32_vector values = {ARENA_ARRAY(scratch, plait_ref, count), 0, count}, successors = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (ref_is_local(operands[i]))
            VECTOR_PUSH(scratch, &values, operands[i]);
        if (!ref_is_edge(operands[i]))
            continue;
        plait_block target = edge_target(body, operands[i]);
        VECTOR_PUSH(scratch, &successors, target);
        if (edges_pass_values)
            FOR_EACH_ARGUMENT(argument, body, target)
                VECTOR_PUSH(scratch, &values, edge_value(body, operands[i], argument));
    }
    plait_ref *types = ARENA_ARRAY(scratch, plait_ref, values.count);
    for (uint32_t i = 0; i < values.count; i++)
        types[i] = value_type(body, values.items[i]);
    view->operands = values.items;
    view->operand_types = types;
    view->operand_count = values.count;
    view->successors = successors.items;
    view->successor_count = successors.count;
}

static void view_with_attributes(const plait_body *body, plait_ref op, plait_ref attributes, arena *scratch,
                                 mlir_op *view)
{
    const plait_body *own = op_body(body, op);
    *view = (mlir_op){.code = node_at(body, op)->code,
                      .result_count = op_result_count(body, op),
                      .body = body,
                      .op = op,
                      .region_body = own ? own : body};
    view_operands(body, op, scratch, view);

    plait_ref *results = ARENA_ARRAY(scratch, plait_ref, view->result_count);
    for (uint32_t i = 0; i < view->result_count; i++)
        results[i] = node_at(body, op + i)->type;
    view->result_types = results;

    u32_vector regions = {0};
    FOR_EACH_REGION(region, view->region_body, own ? own->first_region : op_first_region(body, op))
        VECTOR_PUSH(scratch, &regions, region);
    view->regions = regions.items;
    view->region_count = regions.count;
    mlir_raise_op(attributes, scratch, view);
}

void mlir_view_op(const plait_body *body, plait_ref op, arena *scratch, mlir_op *view)
{
    view_with_attributes(body, op, node_at(body, op)->attributes, scratch, view);
}

void mlir_view_anchor(const plait_body *body, arena *scratch, mlir_op *view)
{
    view_with_attributes(body->parent, body->anchor, body_attributes(body), scratch, view);
}
