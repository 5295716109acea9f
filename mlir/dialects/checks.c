/* The checks that several schemas share. */
#include "mlir/dialects/checks.h"

type_list argument_types(const plait_body *body, plait_block block, arena *scratch)
{
    u32_vector types = {0};
    FOR_EACH_ARGUMENT(argument, body, block)
        VECTOR_PUSH(scratch, &types, value_type(body, argument));
    return (type_list){types.items, types.count};
}

type_list types_of_operands(const plait_body *body, plait_ref op, uint32_t first, arena *scratch)
{
    uint32_t count = op_operand_count(body, op) - MIN(first, op_operand_count(body, op));
    plait_ref *types = ARENA_ARRAY(scratch, plait_ref, count);
    for (uint32_t i = 0; i < count; i++)
        types[i] = value_type(body, op_operand(body, op, first + i));
    return (type_list){types, count};
}

type_list prepend_types(const op_instance *self, plait_ref type, uint32_t count, type_list rest)
{
    plait_ref *types = ARENA_ARRAY(self->scratch, plait_ref, count + rest.count);
    for (uint32_t i = 0; i < count; i++)
        types[i] = type;
    copy_bytes(types + count, rest.items, rest.count * sizeof *types);
    return (type_list){types, count + rest.count};
}

const char *check_types(const op_instance *self, const char *what, type_list types, type_list wanted)
{
    if (types.count != wanted.count)
        return problem(self, "has the wrong number of %ss: expected %u, but found %u", what, wanted.count,
                       types.count);
    for (uint32_t i = 0; i < types.count; i++)
        if (types.items[i] != wanted.items[i])
            return problem(self, "type mismatch for %s #%u: expected %s, but found %s", what, i,
                           quoted(self, wanted.items[i]), quoted(self, types.items[i]));
    return NULL;
}

const char *check_one_block(const op_instance *self, uint32_t region, uint16_t terminator)
{
    const plait_body *body = self->op->region_body;
    plait_block block = entry_of(self->op, region);
    if (!block)
        return problem(self, "region #%u failed to verify constraint: region with 1 blocks", region);
    if (block_at(body, block)->next)
        return problem(self, "expects region #%u to have 0 or 1 blocks", region);
    if (terminator && code_of(body, block_terminator(body, block)) != terminator)
        return problem(self, "expects regions to end with '%s'", body->descriptions[terminator].name);
    return NULL;
}

const char *check_body(const op_instance *self, uint32_t region, type_list arguments, uint16_t terminator,
                       type_list yielded)
{
    const plait_body *body = self->op->region_body;
    plait_block block = entry_of(self->op, region);
    const char *fault = check_one_block(self, region, terminator);
    if (!fault)
        fault = check_types(self, "region argument", argument_types(body, block, self->scratch), arguments);
    return fault ? fault
                 : check_types(self, "yielded value",
                               types_of_operands(body, block_terminator(body, block), 0, self->scratch),
                               yielded);
}

const char *check_mixed_list(const op_instance *self, const char *property, uint32_t group, uint32_t count)
{
    const char *name = self->schema->operands[group].name;
    integer_list numbers = array_integers(self->module, instance_property(self, property), self->scratch);
    if (numbers.count != count)
        return problem(self, "expected %u values in '%s', got %u", count, property, numbers.count);
    uint32_t dynamic = 0;
    for (uint32_t i = 0; i < count; i++)
        dynamic += numbers.items[i] == MLIR_DYNAMIC;
    if (dynamic != self->operands[group].count)
        return problem(
            self, "expected the number of '%s' to match the number of dynamic entries in '%s' (%u vs %u)",
            name, property, self->operands[group].count, dynamic);
    return NULL;
}
