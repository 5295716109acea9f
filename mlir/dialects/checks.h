/* What schemas use to check lists of types, regions and lists of numbers. Each `check` returns as a
 * schema's hook does. */
#pragma once

#include "mlir/dialects/schema.h"

static inline type_list operand_types_in(const op_instance *self, value_range range)
{
    return (type_list){self->op->operand_types + range.first, range.count};
}

static inline type_list all_operand_types(const op_instance *self)
{
    return (type_list){self->op->operand_types, self->op->operand_count};
}

static inline type_list all_result_types(const op_instance *self)
{
    return (type_list){self->op->result_types, self->op->result_count};
}

/* None if the region is empty. */
static inline plait_block entry_of(const mlir_op *op, uint32_t region)
{
    return region_at(op->region_body, op->regions[region])->first_block;
}

static inline plait_ref first_argument_of(const mlir_op *op, uint32_t region)
{
    return block_at(op->region_body, entry_of(op, region))->first_argument;
}

type_list argument_types(const plait_body *body, plait_block block, arena *scratch);

/* Of an op whose operands are all values, from `first` on. */
type_list types_of_operands(const plait_body *body, plait_ref op, uint32_t first, arena *scratch);

/* NULL if the lists are equal. `what` names the first. */
const char *check_types(const op_instance *self, const char *what, type_list types, type_list wanted);

/* The region must be one block, which ends in the op `terminator` unless that is 0. */
const char *check_one_block(const op_instance *self, uint32_t region, uint16_t terminator);

/* As check_one_block; and the block takes `arguments`, and its terminator's operands are `yielded`. */
const char *check_body(const op_instance *self, uint32_t region, type_list arguments, uint16_t terminator,
                       type_list yielded);

/* `count` times the type, and then `rest`. */
type_list prepend_types(const op_instance *self, plait_ref type, uint32_t count, type_list rest);

/* A dense array with `count` numbers, in which each MLIR_DYNAMIC stands for an operand of the group. */
const char *check_mixed_list(const op_instance *self, const char *property, uint32_t group, uint32_t count);
