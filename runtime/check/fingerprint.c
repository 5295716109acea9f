/* Hashes a body by its content, with values and blocks numbered in program order. */
#include "runtime/check/checker.h"
#include "support/hash.h"

typedef struct {
    const plait_body *body;
    uint32_t *values;
    uint32_t *blocks;
    u32_vector block_order;
    uint32_t value_count;
    uint64_t hash;
} fingerprinter;

static void add(fingerprinter *self, uint32_t high, uint32_t low)
{
    self->hash = hash_mix(self->hash, (uint64_t)high << 32 | low);
}

static void list_blocks(fingerprinter *self, plait_region first, arena *scratch)
{
    FOR_EACH_REGION(region, self->body, first) {
        FOR_EACH_BLOCK(block, self->body, region) {
            VECTOR_PUSH(scratch, &self->block_order, block);
            self->blocks[block] = self->block_order.count;
        }
        add(self, self->value_count, self->block_order.count);
    }
}

static void number_node(fingerprinter *self, plait_ref node)
{
    do
        self->values[node] = ++self->value_count;
    while (node_at(self->body, node++)->flags & NODE_MORE_RESULTS);
}

static void add_value(fingerprinter *self, plait_ref value)
{
    add(self, 0, ref_is_local(value) ? self->values[value] : value);
}

static void add_node(fingerprinter *self, plait_ref node)
{
    const ir_node *at = node_at(self->body, node);
    add(self, (uint32_t)at->code << 16 | node_own_flags(at), at->attributes);
    add(self, at->location, at->name);
    do
        add(self, 0, at->type);
    while (at++->flags & NODE_MORE_RESULTS);
}

static void add_op(fingerprinter *self, plait_ref op)
{
    const plait_body *body = self->body;
    add_node(self, op);
    for (uint32_t i = 0; i < op_operand_count(body, op); i++) {
        plait_ref operand = op_operand(body, op, i);
        if (!ref_is_edge(operand)) {
            add_value(self, operand);
            continue;
        }
        add(self, 1, self->blocks[edge_target(body, operand)]);
        FOR_EACH_ARGUMENT(argument, body, edge_target(body, operand))
            add_value(self, edge_value(body, operand, argument));
    }
}

static void add_block(fingerprinter *self, plait_block block)
{
    const ir_block *at = block_at(self->body, block);
    add(self, self->blocks[at->merge], self->blocks[at->continue_target]);
    add(self, at->control, at->flags);
    add(self, 2, at->name);
    FOR_EACH_ARGUMENT(argument, self->body, block)
        add_node(self, argument);
    FOR_EACH_OP(op, self->body, block)
        add_op(self, op);
}

/* Once committed, they are part of the parent. */
static uint64_t uncommitted_attributes(const plait_body *body)
{
    plait_ref attributes = body_attributes(body);
    return attributes == node_at(body->parent, body->anchor)->attributes ? 0 : (uint64_t)attributes + 1;
}

uint64_t body_fingerprint(const plait_body *body, arena *scratch)
{
    arena_mark mark = arena_save(scratch);
    fingerprinter self = {.body = body,
                          .values = ARENA_ZEROED(scratch, uint32_t, body_node_limit(body)),
                          .blocks = ARENA_ZEROED(scratch, uint32_t, body_block_limit(body)),
                          .hash = uncommitted_attributes(body)};
    list_blocks(&self, body->first_region, scratch);
    for (uint32_t i = 0; i < self.block_order.count; i++) {
        plait_block block = self.block_order.items[i];
        FOR_EACH_ARGUMENT(argument, body, block)
            number_node(&self, argument);
        FOR_EACH_OP(op, body, block) {
            number_node(&self, op);
            list_blocks(&self, op_first_region(body, op), scratch);
        }
    }
    for (uint32_t i = 0; i < self.block_order.count; i++)
        add_block(&self, self.block_order.items[i]);
    arena_restore(scratch, mark);
    return self.hash;
}
