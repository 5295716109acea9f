#include "passes/regions.h"

#include "support/vector.h"

plait_block region_entry(const plait_body *body, plait_ref op, uint32_t index)
{
    plait_region region = op_first_region(body, op);
    while (index--)
        region = region_at(body, region)->next;
    return region_at(body, region)->first_block;
}

void replace_with_block(plait_rewriter *rewriter, plait_ref op, plait_block block, const plait_ref *values,
                        uint32_t first_result)
{
    plait_body *body = rewriter->body;
    plait_ref terminator = block_terminator(body, block);
    FOR_EACH_ARGUMENT(argument, body, block)
        rewriter_replace_uses(rewriter, argument, *values++);
    rewriter_insert_before(rewriter, op);
    while (block_at(body, block)->first_op != terminator)
        rewriter_move(rewriter, block_at(body, block)->first_op);
    for (uint32_t i = 0, count = op_result_count(body, op); i < count; i++)
        rewriter_replace_uses(rewriter, op + i, op_operand(body, terminator, first_result + i));
    rewriter_erase(rewriter, op);
}

/* Values that travel side by side: from operands, to a block's arguments and perhaps to the op's results. */
typedef struct {
    bool *kept;
    uint32_t count;
    bool drops_any;
} channels;

static channels find_channels(const plait_body *body, plait_ref op, uint32_t result_count, plait_ref argument,
                              const bool *used, arena *scratch)
{
    channels found = {.count = result_count};
    for (plait_ref at = argument; at && !op; at = node_at(body, at)->next)
        found.count++;
    found.kept = ARENA_ARRAY(scratch, bool, found.count);
    for (uint32_t i = 0; i < found.count; i++, argument = node_at(body, argument)->next) {
        found.kept[i] = (op && used[op + i]) || used[argument];
        found.drops_any |= !found.kept[i];
    }
    return found;
}

static u32_vector kept_operands(const plait_body *body, plait_ref op, uint32_t first, const channels *group,
                                arena *scratch)
{
    u32_vector operands = {0};
    for (uint32_t i = 0; i < op_operand_count(body, op); i++)
        if (i < first || i - first >= group->count || group->kept[i - first])
            VECTOR_PUSH(scratch, &operands, op_operand(body, op, i));
    return operands;
}

static void drop_arguments(plait_rewriter *rewriter, plait_ref argument, const channels *group)
{
    for (uint32_t i = 0; argument; i++, argument = node_at(rewriter->body, argument)->next)
        if (!group->kept[i])
            rewriter_erase_argument(rewriter, argument);
}

static void drop_from_terminators(plait_rewriter *rewriter, plait_ref op, const channels *yielded,
                                  const channels *results, arena *scratch)
{
    plait_body *body = rewriter->body;
    FOR_EACH_REGION(region, body, op_first_region(body, op)) {
        FOR_EACH_BLOCK(block, body, region) {
            plait_ref terminator = block_terminator(body, block);
            bool is_condition = meaning_of(body, terminator) == PLAIT_MEANING_CONDITION;
            if (!is_condition && meaning_of(body, terminator) != PLAIT_MEANING_YIELD)
                continue;
            u32_vector operands =
                kept_operands(body, terminator, is_condition, is_condition ? results : yielded, scratch);
            rewriter_set_operands(rewriter, terminator, operands.items, operands.count);
        }
    }
}

static void rebuild(plait_rewriter *rewriter, plait_ref op, const u32_vector *operands,
                    const channels *results, arena *scratch)
{
    plait_body *body = rewriter->body;
    u32_vector types = {0};
    for (uint32_t i = 0; i < results->count; i++)
        if (results->kept[i])
            VECTOR_PUSH(scratch, &types, value_type(body, op + i));
    const ir_node *old = node_at(body, op);
    op_state state = {.code = old->code,
                      .flags = old->flags,
                      .attributes = old->attributes,
                      .operand_count = operands->count,
                      .operands = operands->items};
    if (types.count) {
        state.type = types.items[0];
        state.extra_result_count = types.count - 1;
        state.extra_result_types = types.items + 1;
    }
    rewriter_insert_before(rewriter, op);
    plait_ref rebuilt = rewriter_create(rewriter, &state), result = rebuilt;
    rewriter_move_regions(rewriter, op, rebuilt);
    for (uint32_t i = 0; i < results->count; i++)
        if (results->kept[i])
            rewriter_replace_uses(rewriter, op + i, result++);
    rewriter_erase(rewriter, op);
}

void drop_unused_results(plait_rewriter *rewriter, plait_ref op, const bool *used, arena *scratch)
{
    plait_body *body = rewriter->body;
    plait_ref first = block_at(body, region_entry(body, op, 0))->first_argument, with_results = 0,
              with_inputs = 0;
    uint32_t first_input = op_operand_count(body, op);
    if (meaning_of(body, op) == PLAIT_MEANING_FOR) {
        with_results = node_at(body, first)->next;
        first_input = FOR_FIRST_CARRIED;
    } else if (meaning_of(body, op) == PLAIT_MEANING_WHILE) {
        with_results = block_at(body, region_entry(body, op, 1))->first_argument;
        with_inputs = first;
        first_input = 0;
    }
    channels results = find_channels(body, op, op_result_count(body, op), with_results, used, scratch);
    channels inputs = meaning_of(body, op) == PLAIT_MEANING_WHILE
                          ? find_channels(body, 0, 0, with_inputs, used, scratch)
                          : results;
    if (!results.drops_any && !inputs.drops_any)
        return;
    drop_from_terminators(rewriter, op, &inputs, &results, scratch);
    drop_arguments(rewriter, with_results, &results);
    drop_arguments(rewriter, with_inputs, &inputs);
    u32_vector operands = kept_operands(body, op, first_input, &inputs, scratch);
    rebuild(rewriter, op, &operands, &results, scratch);
}
