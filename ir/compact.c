/* Copies what is left of a body into arrays of just the right size. */
#include "ir/build.h"
#include "ir/storage.h"

typedef struct {
    const plait_body *old;
    plait_body *fresh;
    /* New numbers by old; 0 for what is dropped. */
    plait_ref *nodes;
    plait_block *blocks;
    uint32_t *edges;
    plait_region *regions;
    body_room room;
    uint32_t region_count;
} renumbering;

bool body_is_sparse(const plait_body *body)
{
    return body->erased_nodes > 32 + body->node_size.count / 3;
}

static void number_regions(renumbering *map, plait_region first)
{
    FOR_EACH_REGION(region, map->old, first)
        map->regions[region] = ++map->region_count;
}

static void number_node(renumbering *map, plait_ref node)
{
    map->room.operands += op_operand_count(map->old, node);
    number_regions(map, op_first_region(map->old, node));
    do
        map->nodes[node] = ++map->room.nodes;
    while (node_at(map->old, node++)->flags & NODE_MORE_RESULTS);
}

static void number_block(renumbering *map, plait_block block)
{
    const plait_body *body = map->old;
    map->blocks[block] = ++map->room.blocks;
    map->room.operands += block_incoming_count(body, block);
    for (uint32_t i = 0; i < block_incoming_count(body, block); i++)
        map->edges[ref_index(block_incoming(body, block, i))] = ++map->room.edges;
    FOR_EACH_ARGUMENT(argument, body, block)
        number_node(map, argument);
    FOR_EACH_OP(op, body, block)
        number_node(map, op);
}

static ir_use copy_operands(renumbering *map, ir_use from, uint32_t count)
{
    ir_use to = body_take_operands(map->fresh, count);
    for (uint32_t i = 0; i < count; i++) {
        plait_ref operand = map->old->operands[from + i];
        if (operand < REF_INDEX_LIMIT)
            operand = map->nodes[operand];
        else if (ref_is_edge(operand))
            operand = ref_make(REF_EDGE, map->edges[ref_index(operand)]);
        map->fresh->operands[to + i] = operand;
    }
    return to;
}

static void copy_node(renumbering *map, plait_ref old)
{
    ir_node node = *node_at(map->old, old);
    node.parent = node.code == CODE_EXTRA_RESULT ? map->nodes[node.parent] : map->blocks[node.parent];
    node.previous = map->nodes[node.previous];
    node.next = map->nodes[node.next];
    node.operands = copy_operands(map, node.operands, node.operand_count);
    node.regions = map->regions[op_first_region(map->old, old)];
    map->fresh->nodes[map->nodes[old]] = node;
    plait_body *child = op_body(map->old, old);
    if (child)
        body_adopt(map->fresh, map->nodes[old], child);
}

static void copy_block(renumbering *map, plait_block old)
{
    ir_block block = *block_at(map->old, old);
    block.region = map->regions[block.region];
    plait_block *blocks[] = {&block.previous,        &block.next,     &block.merge,
                             &block.continue_target, &block.merge_of, &block.continue_of};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        *blocks[i] = map->blocks[*blocks[i]];
    plait_ref *nodes[] = {&block.first_op, &block.last_op, &block.first_argument, &block.last_argument};
    for (size_t i = 0; i < COUNT_OF(nodes); i++)
        *nodes[i] = map->nodes[*nodes[i]];
    block.incoming = copy_operands(map, block.incoming, block.incoming_count);
    block.incoming_capacity = block.incoming_count;
    map->fresh->blocks[map->blocks[old]] = block;
}

static void copy_edges_and_regions(renumbering *map)
{
    const plait_body *old = map->old;
    for (uint32_t i = 1; i < old->edge_size.count; i++) {
        const ir_edge *edge = &old->edges[i];
        if (map->edges[i])
            map->fresh->edges[map->edges[i]] =
                (ir_edge){map->nodes[edge->op], map->blocks[edge->target], edge->position};
    }
    for (plait_region i = 1; i < old->region_size.count; i++) {
        const ir_region *region = &old->regions[i];
        if (map->regions[i])
            map->fresh->regions[map->regions[i]] =
                (ir_region){map->nodes[region->op], map->regions[region->next],
                            map->blocks[region->first_block], map->blocks[region->last_block]};
    }
}

static void allocate_arrays(renumbering *map)
{
    plait_body *body = map->fresh;
    body_reset_arrays(body);
    body_reserve(body, map->room);
    body_grow_regions(body, map->region_count + 1);
    body->node_size.count += map->room.nodes;
    body->block_size.count += map->room.blocks;
    body->edge_size.count += map->room.edges;
    body->region_size.count += map->region_count;
    body->first_region = map->regions[body->first_region];
}

void body_compact(plait_body *body, arena *scratch)
{
    arena_mark mark = arena_save(scratch);
    plait_body old = *body;
    renumbering map = {
        .old = &old,
        .fresh = body,
        .nodes = ARENA_ZEROED(scratch, plait_ref, old.node_size.count),
        .blocks = ARENA_ZEROED(scratch, plait_block, old.block_size.count),
        .edges = ARENA_ZEROED(scratch, uint32_t, old.edge_size.count),
        .regions = ARENA_ZEROED(scratch, plait_region, old.region_size.count),
    };
    number_regions(&map, old.first_region);
    for (plait_block block = 1; block < old.block_size.count; block++)
        if (old.blocks[block].region)
            number_block(&map, block);

    allocate_arrays(&map);
    for (plait_ref node = 1; node < old.node_size.count; node++)
        if (map.nodes[node])
            copy_node(&map, node);
    for (plait_block block = 1; block < old.block_size.count; block++)
        if (map.blocks[block])
            copy_block(&map, block);
    copy_edges_and_regions(&map);
    body_release_arrays(&old);
    arena_restore(scratch, mark);
}
