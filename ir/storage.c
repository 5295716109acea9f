/* Allocates, grows and releases the arrays of a body. */
#include "ir/storage.h"

/* An array of capacity 0 points here, so that an empty body allocates nothing. */
static const union {
    ir_node node;
    ir_block block;
    plait_body *child;
} blank = {.block = {0}};

static void *blank_array(array_size *size)
{
    *size = (array_size){.count = 1};
    return (void *)&blank;
}

static void release_array(plait_body *body, void *items, array_size size, size_t item_size)
{
    if (size.capacity)
        heap_release(&body->module->heap, items, size.capacity * item_size);
}

static void *move_array(plait_body *body, void *items, array_size size, size_t capacity, size_t item_size)
{
    void *moved = heap_allocate(&body->module->heap, capacity * item_size);
    memcpy(moved, items, size.count * item_size);
    release_array(body, items, size, item_size);
    return moved;
}

static void *resize_array(plait_body *body, void *items, array_size *size, size_t capacity, size_t item_size)
{
    capacity = heap_usable_size(capacity * item_size) / item_size;
    void *moved = move_array(body, items, *size, capacity, item_size);
    size->capacity = (uint32_t)capacity;
    return moved;
}

static void *grow_array(plait_body *body, void *items, array_size *size, size_t needed, size_t item_size)
{
    if (needed >= REF_INDEX_LIMIT)
        out_of_memory();
    size_t capacity = MAX(needed, MIN((size_t)size->capacity * 2, REF_INDEX_LIMIT - 1));
    return resize_array(body, items, size, capacity, item_size);
}

void body_grow_nodes(plait_body *body, size_t needed)
{
    array_size old = body->node_size;
    body->nodes = grow_array(body, body->nodes, &body->node_size, needed, sizeof(ir_node));
    if (!body->first_uses)
        return;
    uint32_t capacity = body->node_size.capacity;
    body->first_uses = move_array(body, body->first_uses, old, capacity, sizeof(ir_use));
    memset(body->first_uses + old.count, 0, (capacity - old.count) * sizeof(ir_use));
}

void body_grow_operands(plait_body *body, size_t needed)
{
    array_size old = body->operand_size;
    body->operands = grow_array(body, body->operands, &body->operand_size, needed, sizeof(plait_ref));
    if (body->use_links)
        body->use_links =
            move_array(body, body->use_links, old, body->operand_size.capacity, sizeof(ir_use_link));
}

void body_grow_blocks(plait_body *body, size_t needed)
{
    body->blocks = grow_array(body, body->blocks, &body->block_size, needed, sizeof(ir_block));
}

void body_grow_edges(plait_body *body, size_t needed)
{
    body->edges = grow_array(body, body->edges, &body->edge_size, needed, sizeof(ir_edge));
}

void body_grow_regions(plait_body *body, size_t needed)
{
    body->regions = grow_array(body, body->regions, &body->region_size, needed, sizeof(ir_region));
}

void body_grow_children(plait_body *body, size_t needed)
{
    body->children = grow_array(body, body->children, &body->child_size, needed, sizeof(plait_body *));
}

void body_build_uses(plait_body *body)
{
    if (!body->node_size.capacity)
        body_grow_nodes(body, 2);
    if (!body->operand_size.capacity)
        body_grow_operands(body, 2);
    shared_heap *heap = &body->module->heap;
    size_t heads_size = body->node_size.capacity * sizeof(ir_use);
    body->first_uses = memset(heap_allocate(heap, heads_size), 0, heads_size);
    body->use_links = heap_allocate(heap, body->operand_size.capacity * sizeof(ir_use_link));
    /* Backwards, so that each list comes out in the order of its users. What is not local goes on the list of
     * no value, which is then forgotten. */
    const plait_ref *operands = body->operands;
    ir_use *heads = body->first_uses;
    ir_use_link *links = body->use_links;
    for (plait_ref user = body_node_limit(body); --user;) {
        ir_use first = body->nodes[user].operands;
        for (ir_use use = first + body->nodes[user].operand_count; use-- > first;) {
            ir_use *head = &heads[local_or_none(operands[use])];
            links[use] = (ir_use_link){.user = user, .next = *head};
            links[*head].previous = use;
            *head = use;
        }
    }
    heads[0] = 0;
}

static void release_uses(plait_body *body)
{
    if (!body->use_links)
        return;
    release_array(body, body->first_uses, body->node_size, sizeof(ir_use));
    release_array(body, body->use_links, body->operand_size, sizeof(ir_use_link));
    body->first_uses = NULL;
    body->use_links = NULL;
}

void body_reset_arrays(plait_body *body)
{
    body->nodes = blank_array(&body->node_size);
    body->operands = blank_array(&body->operand_size);
    body->blocks = blank_array(&body->block_size);
    body->edges = blank_array(&body->edge_size);
    body->regions = blank_array(&body->region_size);
    body->children = blank_array(&body->child_size);
    body->first_uses = NULL;
    body->use_links = NULL;
    body->erased_nodes = 0;
}

void body_release_arrays(plait_body *body)
{
    release_uses(body);
    release_array(body, body->nodes, body->node_size, sizeof(ir_node));
    release_array(body, body->operands, body->operand_size, sizeof(plait_ref));
    release_array(body, body->blocks, body->block_size, sizeof(ir_block));
    release_array(body, body->edges, body->edge_size, sizeof(ir_edge));
    release_array(body, body->regions, body->region_size, sizeof(ir_region));
    release_array(body, body->children, body->child_size, sizeof(plait_body *));
    body_reset_arrays(body);
}

void body_clear(plait_body *body)
{
    assert(body->child_size.count == 1);
    body_release_arrays(body);
    body->first_region = 0;
}

static void *trim_array(plait_body *body, void *items, array_size *size, size_t item_size)
{
    bool worth_copying = size->capacity > size->count + size->count / 3 + 4;
    return worth_copying ? resize_array(body, items, size, size->count, item_size) : items;
}

void body_trim(plait_body *body)
{
    release_uses(body);
    body->nodes = trim_array(body, body->nodes, &body->node_size, sizeof(ir_node));
    body->operands = trim_array(body, body->operands, &body->operand_size, sizeof(plait_ref));
    body->blocks = trim_array(body, body->blocks, &body->block_size, sizeof(ir_block));
    body->edges = trim_array(body, body->edges, &body->edge_size, sizeof(ir_edge));
}

plait_body *body_create(plait_module *module)
{
    plait_body *body = heap_allocate(&module->heap, sizeof *body);
    *body = (plait_body){.module = module, .descriptions = module->descriptions};
    body_reset_arrays(body);
    return body;
}

static void *copy_array(plait_body *copy, void *items, array_size from, array_size *size, size_t item_size)
{
    *size = (array_size){.count = from.count};
    return from.capacity ? resize_array(copy, items, size, from.count, item_size) : items;
}

/* The copy's children are still the source's. */
static plait_body *copy_body(plait_module *module, const plait_body *source)
{
    plait_body *copy = body_create(module);
    copy->first_region = source->first_region;
    copy->erased_nodes = source->erased_nodes;
    copy->control_flow_changed = source->control_flow_changed;
    copy->nodes = copy_array(copy, source->nodes, source->node_size, &copy->node_size, sizeof(ir_node));
    copy->operands =
        copy_array(copy, source->operands, source->operand_size, &copy->operand_size, sizeof(plait_ref));
    copy->blocks = copy_array(copy, source->blocks, source->block_size, &copy->block_size, sizeof(ir_block));
    copy->edges = copy_array(copy, source->edges, source->edge_size, &copy->edge_size, sizeof(ir_edge));
    copy->regions =
        copy_array(copy, source->regions, source->region_size, &copy->region_size, sizeof(ir_region));
    copy->children =
        copy_array(copy, source->children, source->child_size, &copy->child_size, sizeof(plait_body *));
    return copy;
}

plait_body *body_clone(const plait_body *source)
{
    return body_clone_into(source->module, source);
}

plait_body *body_clone_into(plait_module *module, const plait_body *source)
{
    plait_body *root = copy_body(module, source);
    for (plait_body *body = root; body; body = body_next_nested(root, body)) {
        for (uint32_t i = 1; i < body->child_size.count; i++) {
            const plait_body *original = body->children[i];
            if (!original)
                continue;
            plait_body *child = body->children[i] = copy_body(module, original);
            child->parent = body;
            child->anchor = original->anchor;
            child->child_index = i;
        }
    }
    return root;
}

/* Takes the last child out of the body; NULL if it has none. */
static plait_body *pop_child(plait_body *body)
{
    while (body->child_size.count > 1) {
        plait_body *child = body->children[--body->child_size.count];
        if (child)
            return child;
    }
    return NULL;
}

void body_destroy(plait_body *body)
{
    plait_module *module = body->module;
    for (const plait_body *outside = body->parent; body != outside;) {
        plait_body *child = pop_child(body);
        if (child) {
            body = child;
            continue;
        }
        plait_body *parent = body->parent;
        if (atomic_load_explicit(&body->analyses, memory_order_relaxed))
            module->drop_analyses(body);
        body_release_arrays(body);
        heap_release(&module->heap, body, sizeof *body);
        body = parent;
    }
}
