#include "ir/build.h"

#include "ir/storage.h"

static bool lacks_room(array_size size, uint32_t more)
{
    return more && (size_t)size.count + more > size.capacity;
}

void body_reserve(plait_body *body, body_room more)
{
    if (lacks_room(body->node_size, more.nodes))
        body_grow_nodes(body, (size_t)body->node_size.count + more.nodes);
    if (lacks_room(body->operand_size, more.operands))
        body_grow_operands(body, (size_t)body->operand_size.count + more.operands);
    if (lacks_room(body->block_size, more.blocks))
        body_grow_blocks(body, (size_t)body->block_size.count + more.blocks);
    if (lacks_room(body->edge_size, more.edges))
        body_grow_edges(body, (size_t)body->edge_size.count + more.edges);
}

plait_region body_create_region(plait_body *body, plait_region previous)
{
    if (lacks_room(body->region_size, 1))
        body_grow_regions(body, body->region_size.count + 1);
    plait_region region = body->region_size.count++;
    body->regions[region] = (ir_region){.op = region_at(body, previous)->op};
    if (previous)
        region_at(body, previous)->next = region;
    return region;
}

void body_attach_regions(plait_body *body, plait_ref op, plait_region first)
{
    *(op ? &node_at(body, op)->regions : &body->first_region) = first;
    FOR_EACH_REGION(region, body, first)
        region_at(body, region)->op = op;
}

plait_region body_append_region(plait_body *body, plait_ref op)
{
    plait_region last = 0;
    FOR_EACH_REGION(region, body, op ? op_first_region(body, op) : body->first_region)
        last = region;
    plait_region region = body_create_region(body, last);
    if (!last)
        body_attach_regions(body, op, region);
    return region;
}

plait_block body_create_block(plait_body *body)
{
    body_reserve(body, (body_room){.blocks = 1});
    plait_block block = body->block_size.count++;
    body->blocks[block] = (ir_block){0};
    return block;
}

void body_insert_block(plait_body *body, plait_region region, plait_block after, plait_block block)
{
    ir_region *holder = region_at(body, region);
    plait_block *link = after ? &block_at(body, after)->next : &holder->first_block;
    ir_block *inserted = block_at(body, block);
    inserted->region = region;
    inserted->previous = after;
    inserted->next = *link;
    *(*link ? &block_at(body, *link)->previous : &holder->last_block) = block;
    *link = block;
}

plait_block body_append_block(plait_body *body, plait_region region)
{
    plait_block block = body_create_block(body);
    body_insert_block(body, region, region_at(body, region)->last_block, block);
    return block;
}

plait_ref body_append_argument(plait_body *body, plait_block block, plait_ref type)
{
    ir_block *holder = block_at(body, block);
    ir_use operands = body_take_operands(body, holder->incoming_capacity);
    plait_ref argument = body_take_nodes(body, 1);
    body->nodes[argument] = (ir_node){
        .code = CODE_ARGUMENT,
        .type = type,
        .parent = block,
        .operands = operands,
        .operand_count = holder->incoming_count,
    };
    for (uint32_t i = 0; i < holder->incoming_count; i++)
        body->operands[operands + i] = 0;
    node_list_insert(body, &holder->first_argument, &holder->last_argument, 0, argument);
    return argument;
}

static ir_use move_list(plait_body *body, plait_ref user, ir_use from, uint32_t count, uint32_t capacity)
{
    ir_use to = body_take_operands(body, capacity);
    for (uint32_t i = 0; i < count; i++) {
        use_unlink(body, from + i);
        use_set(body, to + i, user, body->operands[from + i]);
    }
    return to;
}

void body_reserve_incoming(plait_body *body, plait_block block, uint32_t count)
{
    ir_block *target = block_at(body, block);
    if (count <= target->incoming_capacity)
        return;
    target->incoming_capacity = count;
    target->incoming = move_list(body, 0, target->incoming, target->incoming_count, count);
    FOR_EACH_ARGUMENT(argument, body, block) {
        ir_node *node = node_at(body, argument);
        node->operands = move_list(body, argument, node->operands, node->operand_count, count);
    }
}

void body_attach_edge(plait_body *body, plait_ref edge, plait_block target)
{
    ir_block *block = block_at(body, target);
    if (block->incoming_count == block->incoming_capacity)
        body_reserve_incoming(body, target, MAX(block->incoming_count * 2, 1));
    uint32_t position = block->incoming_count++;
    body->operands[block->incoming + position] = edge;
    edge_at(body, edge)->target = target;
    edge_at(body, edge)->position = position;
    FOR_EACH_ARGUMENT(argument, body, target) {
        ir_node *node = node_at(body, argument);
        body->operands[node->operands + node->operand_count++] = 0;
    }
}

plait_ref body_create_edge(plait_body *body, plait_block target)
{
    body_reserve(body, (body_room){.edges = 1});
    plait_ref edge = ref_make(REF_EDGE, body->edge_size.count++);
    edge_at(body, edge)->op = 0;
    body_attach_edge(body, edge, target);
    return edge;
}

plait_ref body_create_op(plait_body *body, const op_state *state)
{
    ir_use operands = body_take_operands(body, state->operand_count);
    plait_ref op = body_take_nodes(body, 1 + state->extra_result_count);
    body->nodes[op] = (ir_node){
        .code = state->code,
        .flags = state->flags & (uint16_t) ~(NODE_MORE_RESULTS | NODE_RULE_MEMORY),
        .type = state->type,
        .operands = operands,
        .operand_count = state->operand_count,
        .attributes = state->attributes,
        .location = state->location,
        .name = state->name,
    };
    for (uint32_t i = 0; i < state->extra_result_count; i++) {
        body->nodes[op + i].flags |= NODE_MORE_RESULTS;
        body->nodes[op + i + 1] =
            (ir_node){.code = CODE_EXTRA_RESULT, .type = state->extra_result_types[i], .parent = op};
    }
    for (uint32_t i = 0; i < state->operand_count; i++) {
        plait_ref operand = state->operands[i];
        use_set(body, operands + i, op, operand);
        if (ref_is_edge(operand))
            edge_at(body, operand)->op = op;
    }
    return op;
}

plait_ref body_append_op(plait_body *body, plait_block block, const op_state *state)
{
    plait_ref op = body_create_op(body, state);
    body_insert_op(body, block, 0, op);
    return op;
}

void body_adopt(plait_body *body, plait_ref op, plait_body *child)
{
    assert(op_has(body, op, PLAIT_TRAIT_ISOLATED));
    if (lacks_room(body->child_size, 1))
        body_grow_children(body, body->child_size.count + 1);
    child->parent = body;
    child->anchor = op;
    child->child_index = body->child_size.count++;
    body->children[child->child_index] = child;
    node_at(body, op)->regions = child->child_index;
}

void body_set_structure(plait_body *body, plait_block header, plait_block merge, plait_block continue_target)
{
    ir_block *block = block_at(body, header);
    if (block_at(body, block->merge)->merge_of == header)
        block_at(body, block->merge)->merge_of = 0;
    if (block_at(body, block->continue_target)->continue_of == header)
        block_at(body, block->continue_target)->continue_of = 0;
    block->merge = merge;
    block->continue_target = continue_target;
    if (merge)
        block_at(body, merge)->merge_of = header;
    if (continue_target)
        block_at(body, continue_target)->continue_of = header;
}
