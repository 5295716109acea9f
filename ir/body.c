/* Walks over a body and the tree of bodies. */
#include "ir/body.h"

uint32_t block_argument_count(const plait_body *body, plait_block block)
{
    uint32_t count = 0;
    FOR_EACH_ARGUMENT(argument, body, block)
        count++;
    return count;
}

/* The first op at or after a block, going on through the following regions of the same op. */
static plait_ref first_op_from(const plait_body *body, plait_region region, plait_block block)
{
    while (region) {
        for (; block; block = block_at(body, block)->next)
            if (block_at(body, block)->first_op)
                return block_at(body, block)->first_op;
        region = region_at(body, region)->next;
        block = region_at(body, region)->first_block;
    }
    return 0;
}

static plait_ref first_op_in(const plait_body *body, plait_region region)
{
    return first_op_from(body, region, region_at(body, region)->first_block);
}

static plait_ref next_within(const plait_body *body, plait_ref ancestor, plait_ref op)
{
    while (op != ancestor) {
        const ir_node *node = node_at(body, op);
        if (node->next)
            return node->next;
        const ir_block *block = block_at(body, node->parent);
        plait_ref next = first_op_from(body, block->region, block->next);
        if (next)
            return next;
        op = region_at(body, block->region)->op;
    }
    return 0;
}

plait_ref op_next_nested(const plait_body *body, plait_ref ancestor, plait_ref op)
{
    plait_region region = op ? op_first_region(body, op) : body->first_region;
    plait_ref inner = region ? first_op_in(body, region) : 0;
    return inner ? inner : next_within(body, ancestor, op);
}

plait_ref body_next_op_outside(const plait_body *body, plait_ref op)
{
    return next_within(body, 0, op);
}

plait_body *body_next_nested(const plait_body *ancestor, const plait_body *body)
{
    for (uint32_t from = 1;; from = body->child_index + 1, body = body->parent) {
        for (uint32_t i = from; i < body->child_size.count; i++)
            if (body->children[i])
                return body->children[i];
        if (body == ancestor)
            return NULL;
    }
}

void body_commit_attributes(plait_body *body)
{
    if (body->has_pending_attributes)
        node_at(body->parent, body->anchor)->attributes = body->pending_attributes;
    body->has_pending_attributes = false;
}
