#include "ir/clone.h"

#include "ir/format.h"
#include "ir/storage.h"

cloner cloner_create(plait_rewriter *rewriter, const plait_body *source, arena *scratch)
{
    return (cloner){
        .rewriter = rewriter,
        .source = source,
        .scratch = scratch,
        .values = ARENA_ZEROED(scratch, plait_ref, body_node_limit(source)),
        .blocks = ARENA_ZEROED(scratch, plait_block, body_block_limit(source)),
        .value_limit = body_node_limit(source),
        .block_limit = body_block_limit(source),
        .first_copy = body_node_limit(rewriter->body),
    };
}

static plait_ref copy_location(cloner *self, plait_ref location)
{
    if (!(location | self->call_location) || !self->is_inlining)
        return location;
    uint32_t *copy = hash_map_at(self->scratch, &self->locations, (uint64_t)location + 1);
    if (!*copy)
        *copy = self->source->module->format->inlined_location(self->source->module, location,
                                                               self->call_location);
    return *copy;
}

static void copy_arguments(cloner *self, plait_block block, plait_block copy)
{
    plait_body *body = self->rewriter->body;
    self->blocks[block] = copy;
    body_reserve_incoming(body, copy, block_incoming_count(self->source, block));
    FOR_EACH_ARGUMENT(argument, self->source, block) {
        ir_node original = *node_at(self->source, argument);
        self->values[argument] = rewriter_add_argument(self->rewriter, copy, original.type);
        ir_node *node = node_at(body, self->values[argument]);
        node->flags = original.flags;
        node->attributes = original.attributes;
        node->location = copy_location(self, original.location);
    }
}

plait_block clone_block(cloner *self, plait_block block, plait_block after)
{
    copy_arguments(self, block, rewriter_create_block(self->rewriter, after));
    return self->blocks[block];
}

static void copy_regions(cloner *self, plait_ref op, plait_ref copy)
{
    plait_body *body = self->rewriter->body;
    const plait_body *child = op_body(self->source, op);
    if (child)
        body_adopt(body, copy, body_clone(child));
    plait_region last = 0;
    FOR_EACH_REGION(region, self->source, op_first_region(self->source, op)) {
        last = last ? body_create_region(body, last) : body_append_region(body, copy);
        FOR_EACH_BLOCK(block, self->source, region) {
            copy_arguments(self, block, body_append_block(body, last));
            VECTOR_PUSH(self->scratch, &self->unfilled, block);
        }
    }
}

static plait_ref copy_edge(cloner *self, plait_ref edge)
{
    plait_body *body = self->rewriter->body;
    plait_block target = edge_target(self->source, edge);
    plait_ref copy = rewriter_create_edge(self->rewriter, cloned_block(self, target));
    plait_ref argument = block_at(body, cloned_block(self, target))->first_argument;
    FOR_EACH_ARGUMENT(original, self->source, target) {
        if (!argument)
            break;
        rewriter_set_edge_value(self->rewriter, copy, argument,
                                cloned_value(self, edge_value(self->source, edge, original)));
        argument = node_at(body, argument)->next;
    }
    return copy;
}

/* Whether what stands for an operand is defined just as the operand is. */
static bool is_faithful(const cloner *self, plait_ref operand, plait_ref value)
{
    return value == operand ? !ref_is_local(value) || self->source == self->rewriter->body
                            : ref_is_local(value) && value >= self->first_copy;
}

static inline void copy_operands(cloner *self, plait_ref op)
{
    plait_body *body = self->rewriter->body;
    plait_ref copy = self->values[op];
    ir_use from = node_at(self->source, op)->operands, to = node_at(body, copy)->operands;
    for (uint32_t i = 0, count = op_operand_count(body, copy); i < count; i++) {
        plait_ref operand = self->source->operands[from + i], value = cloned_value(self, operand);
        if (UNLIKELY(ref_is_edge(operand))) {
            value = copy_edge(self, operand);
            edge_at(body, value)->op = copy;
        } else if (!is_faithful(self, operand, value)) {
            node_forget_rules(body, copy);
        }
        use_set(body, to + i, copy, value);
    }
    for (rewrite_listener *listener = self->rewriter->listeners; listener; listener = listener->next)
        if (listener->inserted)
            listener->inserted(listener, copy);
}

static bool operands_must_wait(const cloner *self, plait_ref op)
{
    const plait_body *source = self->source;
    if (!node_at(source, op)->next || node_at(source, op)->regions || op_has(source, op, PLAIT_TRAIT_DEBUG))
        return true;
    const plait_ref *operands = op_operands(source, op);
    for (uint32_t i = 0; !self->follows_dominance && i < op_operand_count(source, op); i++)
        if (ref_is_local(operands[i]) && !self->values[operands[i]])
            return true;
    return false;
}

static plait_ref copy_op(cloner *self, plait_ref op, plait_block block, plait_ref before)
{
    plait_body *body = self->rewriter->body;
    bool waits = operands_must_wait(self, op);
    plait_ref copy = body_copy_nodes(body, self->source, op);
    for (plait_ref result = copy; result < body_node_limit(body); result++)
        self->values[op + (result - copy)] = result;
    ir_node *node = node_at(body, copy);
    node->location = copy_location(self, node->location);
    if (node->attributes && self->is_inlining && body->module->format->inlined_attributes)
        node->attributes = body->module->format->inlined_attributes(body->module, node->attributes);
    body_insert_op(body, block, before, copy);
    self->rewriter->changed = true;
    if (!waits) {
        copy_operands(self, op);
        return copy;
    }
    memset(body->operands + node->operands, 0, node->operand_count * sizeof(plait_ref));
    VECTOR_PUSH(self->scratch, &self->ops, op);
    if (node_at(self->source, op)->regions)
        copy_regions(self, op, copy);
    return copy;
}

plait_ref clone_op(cloner *self, plait_ref op)
{
    return copy_op(self, op, self->rewriter->block, self->rewriter->before);
}

void clone_structure(cloner *self, plait_block header)
{
    if (block_at(self->source, header)->merge)
        VECTOR_PUSH(self->scratch, &self->headers, header);
}

static void copy_block_contents(cloner *self, plait_block block)
{
    FOR_EACH_OP(op, self->source, block)
        copy_op(self, op, self->blocks[block], 0);
    clone_structure(self, block);
}

static void copy_structure(cloner *self, plait_block header)
{
    ir_block original = *block_at(self->source, header);
    plait_block copy = self->blocks[header];
    rewriter_set_structure(self->rewriter, copy, cloned_block(self, original.merge),
                           cloned_block(self, original.continue_target));
    block_at(self->rewriter->body, copy)->control = original.control;
    block_at(self->rewriter->body, copy)->flags = original.flags;
}

void clone_finish(cloner *self)
{
    for (uint32_t i = 0; i < self->unfilled.count; i++)
        copy_block_contents(self, self->unfilled.items[i]);
    for (uint32_t i = 0; i < self->ops.count; i++)
        copy_operands(self, self->ops.items[i]);
    for (uint32_t i = 0; i < self->headers.count; i++)
        copy_structure(self, self->headers.items[i]);
    self->ops.count = self->headers.count = self->unfilled.count = 0;
    self->first_copy = body_node_limit(self->rewriter->body);
}
