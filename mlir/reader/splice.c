/* Prefix sums give each part its place in the body's arrays, and the parts are then copied in parallel. */
#include "mlir/reader/splice.h"

#include "ir/storage.h"

enum {
    /* The blank, and the region or block that holds a part's ops, are not copied. */
    FIRST_NESTED = 2
};

/* What to add to each kind of number. */
typedef struct {
    uint32_t nodes, operands, blocks, edges, regions, children;
    plait_ref before, after; /* the ops around the part's own */
} part_shift;

typedef struct {
    plait_body *body;
    plait_block block;
    plait_body *const *parts;
    part_shift *shifts;
} splice_plan;

static uint32_t shifted(uint32_t number, uint32_t shift)
{
    return number ? number + shift : 0;
}

static void copy_operands(plait_body *body, const plait_body *part, const part_shift *shift, uint32_t first,
                          uint32_t count)
{
    for (uint32_t i = first; i < first + count; i++) {
        plait_ref operand = part->operands[i];
        body->operands[i + shift->operands] = operand + (ref_is_local(operand)  ? shift->nodes
                                                         : ref_is_edge(operand) ? shift->edges
                                                                                : 0);
    }
}

static void copy_nodes(const splice_plan *plan, const plait_body *part, const part_shift *shift)
{
    plait_body *body = plan->body;
    for (plait_ref index = 1; index < body_node_limit(part); index++) {
        ir_node node = part->nodes[index];
        copy_operands(body, part, shift, node.operands, node.operand_count);
        node.operands += shift->operands;
        node.previous = shifted(node.previous, shift->nodes);
        node.next = shifted(node.next, shift->nodes);
        if (node.code == CODE_EXTRA_RESULT) {
            node.parent += shift->nodes;
        } else if (node.parent >= FIRST_NESTED) {
            node.parent += shift->blocks;
        } else {
            node.parent = plan->block;
            node.previous = node.previous ? node.previous : shift->before;
            node.next = node.next ? node.next : shift->after;
        }
        plait_body *child = op_body(part, index);
        node.regions = shifted(node.regions, child ? shift->children : shift->regions);
        if (child) {
            child->parent = body;
            child->anchor = index + shift->nodes;
            child->child_index = node.regions;
            body->children[node.regions] = child;
        }
        body->nodes[index + shift->nodes] = node;
    }
}

static void copy_control_flow(plait_body *body, const plait_body *part, const part_shift *shift)
{
    for (plait_block index = FIRST_NESTED; index < part->block_size.count; index++) {
        const ir_block *block = &part->blocks[index];
        copy_operands(body, part, shift, block->incoming, block->incoming_count);
        body->blocks[index + shift->blocks] = (ir_block){
            .region = block->region + shift->regions,
            .previous = shifted(block->previous, shift->blocks),
            .next = shifted(block->next, shift->blocks),
            .first_op = shifted(block->first_op, shift->nodes),
            .last_op = shifted(block->last_op, shift->nodes),
            .first_argument = shifted(block->first_argument, shift->nodes),
            .last_argument = shifted(block->last_argument, shift->nodes),
            .incoming = block->incoming + shift->operands,
            .incoming_count = block->incoming_count,
            .incoming_capacity = block->incoming_capacity,
        };
    }
    for (uint32_t index = 1; index < part->edge_size.count; index++) {
        const ir_edge *edge = &part->edges[index];
        body->edges[index + shift->edges] =
            (ir_edge){edge->op + shift->nodes, edge->target + shift->blocks, edge->position};
    }
    for (plait_region index = FIRST_NESTED; index < part->region_size.count; index++) {
        const ir_region *region = &part->regions[index];
        body->regions[index + shift->regions] = (ir_region){
            shifted(region->op, shift->nodes), shifted(region->next, shift->regions),
            shifted(region->first_block, shift->blocks), shifted(region->last_block, shift->blocks)};
    }
}

static void copy_parts(worker *self, void *context, size_t begin, size_t end)
{
    (void)self;
    const splice_plan *plan = context;
    for (size_t i = begin; i < end; i++) {
        plait_body *part = plan->parts[i];
        copy_nodes(plan, part, &plan->shifts[i]);
        copy_control_flow(plan->body, part, &plan->shifts[i]);
        part->child_size.count = 1;
        body_destroy(part);
    }
}

static uint64_t part_weight(void *context, size_t index)
{
    return body_node_limit(((const splice_plan *)context)->parts[index]);
}

/* Adds a part's entries from `first` on to a total, and returns their shift. */
static uint32_t place(size_t *total, array_size part, uint32_t first)
{
    uint32_t shift = (uint32_t)*total - first;
    *total += part.count - first;
    return shift;
}

static void extend(plait_body *body, array_size *size, size_t total, void (*grow)(plait_body *, size_t))
{
    if (total > size->count && total > size->capacity)
        grow(body, total);
    size->count = (uint32_t)total;
}

static void make_room(splice_plan *plan, uint32_t count)
{
    plait_body *body = plan->body;
    size_t nodes = body->node_size.count, operands = body->operand_size.count,
           blocks = body->block_size.count;
    size_t edges = body->edge_size.count, regions = body->region_size.count,
           children = body->child_size.count;
    for (uint32_t i = 0; i < count; i++) {
        const plait_body *part = plan->parts[i];
        plan->shifts[i] = (part_shift){.nodes = place(&nodes, part->node_size, 1),
                                       .operands = place(&operands, part->operand_size, 1),
                                       .blocks = place(&blocks, part->block_size, FIRST_NESTED),
                                       .edges = place(&edges, part->edge_size, 1),
                                       .regions = place(&regions, part->region_size, FIRST_NESTED),
                                       .children = place(&children, part->child_size, 1)};
    }
    extend(body, &body->node_size, nodes, body_grow_nodes);
    extend(body, &body->operand_size, operands, body_grow_operands);
    extend(body, &body->block_size, blocks, body_grow_blocks);
    extend(body, &body->edge_size, edges, body_grow_edges);
    extend(body, &body->region_size, regions, body_grow_regions);
    extend(body, &body->child_size, children, body_grow_children);
}

static void link_parts(splice_plan *plan, uint32_t count)
{
    ir_block *block = block_at(plan->body, plan->block);
    plait_ref *link = block->last_op ? &node_at(plan->body, block->last_op)->next : &block->first_op;
    for (uint32_t i = 0; i < count; i++) {
        const ir_block *ops = block_at(plan->parts[i], FIRST_NESTED - 1);
        if (!ops->first_op)
            continue;
        *link = ops->first_op + plan->shifts[i].nodes;
        link = &plan->shifts[i].after;
        plan->shifts[i].before = block->last_op;
        block->last_op = ops->last_op + plan->shifts[i].nodes;
    }
}

void splice_bodies(worker *self, plait_body *body, plait_block block, plait_body *const *parts,
                   uint32_t count)
{
    if (!count)
        return;
    arena *scratch = worker_scratch(self);
    arena_mark mark = arena_save(scratch);
    splice_plan plan = {body, block, parts, ARENA_ARRAY(scratch, part_shift, count)};
    make_room(&plan, count);
    link_parts(&plan, count);
    parallel_for(self, &(parallel_range){count, part_weight, copy_parts, &plan});
    arena_restore(scratch, mark);
}
