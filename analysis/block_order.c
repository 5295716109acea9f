#include "analysis/block_order.h"

#include "support/bitset.h"

typedef struct {
    plait_block block;
    uint32_t step;
} search_frame;

/* What is searched first ends up last: so the merge block, the continue target, then the edges backwards. */
static bool next_successor(const plait_body *body, search_frame *frame, plait_block *successor)
{
    const ir_block *block = block_at(body, frame->block);
    uint32_t step = frame->step++;
    if (step < 2) {
        *successor = step == 0 ? block->merge : block->continue_target;
        return true;
    }
    uint32_t count = op_operand_count(body, block->last_op);
    if (step - 2 >= count)
        return false;
    plait_ref operand = op_operand(body, block->last_op, count - 1 - (step - 2));
    *successor = ref_is_edge(operand) ? edge_target(body, operand) : 0;
    return true;
}

static u32_vector reverse_postorder(const plait_body *body, plait_region region, bitset *seen, arena *memory)
{
    u32_vector order = {0};
    VECTOR(search_frame) stack = {0};
    plait_block entry = region_at(body, region)->first_block;
    if (entry) {
        bitset_add(seen, entry);
        VECTOR_PUSH(memory, &stack, (search_frame){entry, 0});
    }
    while (stack.count) {
        plait_block successor;
        if (!next_successor(body, &VECTOR_LAST(&stack), &successor))
            VECTOR_PUSH(memory, &order, VECTOR_POP(&stack).block);
        else if (successor && bitset_add(seen, successor))
            VECTOR_PUSH(memory, &stack, (search_frame){successor, 0});
    }
    for (uint32_t i = 0; i < order.count / 2; i++) {
        plait_block block = order.items[i];
        order.items[i] = order.items[order.count - 1 - i];
        order.items[order.count - 1 - i] = block;
    }
    return order;
}

u32_vector structured_order(const plait_body *body, plait_region region, arena *memory)
{
    bitset seen = bitset_create(memory, body_block_limit(body));
    return reverse_postorder(body, region, &seen, memory);
}

u32_vector layout_order(const plait_body *body, plait_region region, arena *memory)
{
    bitset seen = {0};
    u32_vector order = {0};
    if (body->control_flow_changed) {
        seen = bitset_create(memory, body_block_limit(body));
        order = reverse_postorder(body, region, &seen, memory);
    }
    FOR_EACH_BLOCK(block, body, region)
        if (!bitset_has(&seen, block))
            VECTOR_PUSH(memory, &order, block);
    return order;
}
