/* Lays out the ops of the root body beforehand, so that threads can fill them in. */
#include "spirv/read/reader.h"

#include "ir/storage.h"

void reserve_root_ops(reader *self, uint32_t variable_operands)
{
    plait_body *root = module_root(self->module);
    uint32_t ops = self->variable_count + self->functions.count;
    if (!ops)
        return;
    ir_block *block = block_at(root, spirv_root_block(root));
    block->first_op = body_take_nodes(root, ops);
    block->last_op = ops;
    self->function_operands =
        body_take_operands(root, variable_operands + FUNCTION_OPERANDS * self->functions.count) +
        variable_operands;
    body_grow_children(root, 1 + self->functions.count);
    memset(root->children + 1, 0, self->functions.count * sizeof(plait_body *));
    root->child_size.count += self->functions.count;
}

void place_root_op(reader *self, plait_ref op, ir_use operands, const op_state *state)
{
    plait_body *root = module_root(self->module);
    *node_at(root, op) = (ir_node){.code = state->code,
                                   .parent = spirv_root_block(root),
                                   .previous = op - 1,
                                   .next = op + 1 < body_node_limit(root) ? op + 1 : 0,
                                   .operands = operands,
                                   .operand_count = state->operand_count,
                                   .attributes = state->attributes,
                                   .location = state->location,
                                   .name = state->name};
    memcpy(root->operands + operands, state->operands, state->operand_count * sizeof(plait_ref));
}
