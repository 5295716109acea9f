/* Semi-NCA (Georgiadis, 2005) on the graph of edges, plus an arc from each block to the entries of the
 * regions in it. Block 0 stands for the anchor, the root. For post-dominance the edges are reversed, and the
 * root leads to every block that has no edge. */
#include "analysis/dominance.h"

/* Indexed by depth-first number, and holding such numbers. */
typedef struct {
    plait_block block;
    uint32_t parent;
    uint32_t ancestor; /* the parent, until path compression shortens it */
    uint32_t semi;
    uint32_t label;
    uint32_t dominator;
    uint32_t cursor; /* how far the search is through the block's edges */
} vertex;

typedef struct {
    const plait_body *body;
    vertex *vertices;
    uint32_t *numbers;        /* by block; 0 if not reached */
    plait_block *first_inner; /* by block: the entries of the regions in it, linked through next_inner */
    plait_block *next_inner;
    uint32_t *postorder;
    uint32_t *stack;
    uint32_t count;
    bool backwards;
} search;

static void list_region_entries(search *self)
{
    const plait_body *body = self->body;
    for (plait_region region = 1; region < body->region_size.count; region++) {
        plait_block entry = region_at(body, region)->first_block;
        if (!entry)
            continue;
        plait_block holder = node_at(body, region_at(body, region)->op)->parent;
        self->next_inner[entry] = self->first_inner[holder];
        self->first_inner[holder] = entry;
    }
}

static void list_exits(search *self)
{
    for (plait_block block = 1; block < body_block_limit(self->body); block++) {
        uint32_t cursor = 0;
        if (block_at(self->body, block)->region && !block_next_edge(self->body, block, &cursor)) {
            self->next_inner[block] = self->first_inner[0];
            self->first_inner[0] = block;
        }
    }
}

/* Yields the block's successors, or else its predecessors, then none. */
static plait_block next_neighbour(const plait_body *body, plait_block block, uint32_t *cursor, bool backwards)
{
    if (backwards)
        return *cursor < block_incoming_count(body, block) ? block_predecessor(body, block, (*cursor)++) : 0;
    plait_ref edge = block_next_edge(body, block, cursor);
    return edge ? edge_target(body, edge) : 0;
}

static plait_block next_successor(search *self, vertex *at)
{
    plait_block neighbour = next_neighbour(self->body, at->block, &at->cursor, self->backwards);
    if (neighbour)
        return neighbour;
    plait_block entry = self->first_inner[at->block];
    self->first_inner[at->block] = entry ? self->next_inner[entry] : 0;
    return entry;
}

static void search_depth_first(search *self)
{
    uint32_t finished = 0;
    self->vertices[0] = (vertex){0};
    self->count = 1;
    for (uint32_t at = 0;;) {
        plait_block successor = next_successor(self, &self->vertices[at]);
        if (!successor) {
            if (at == 0)
                return;
            self->postorder[finished++] = at;
            at = self->vertices[at].parent;
        } else if (!self->numbers[successor]) {
            uint32_t number = self->numbers[successor] = self->count++;
            self->vertices[number] = (vertex){successor, at, at, at, number, at, 0};
            at = number;
        }
    }
}

/* The vertex of least semidominator on the path from `from` up through the vertices numbered above `current`.
 */
static uint32_t evaluate(search *self, uint32_t from, uint32_t current)
{
    vertex *vertices = self->vertices;
    uint32_t depth = 0;
    for (uint32_t at = from; vertices[at].ancestor > current; at = vertices[at].ancestor)
        self->stack[depth++] = at;
    while (depth) {
        vertex *lower = &vertices[self->stack[--depth]];
        const vertex *upper = &vertices[lower->ancestor];
        if (vertices[upper->label].semi < vertices[lower->label].semi)
            lower->label = upper->label;
        lower->ancestor = upper->ancestor;
    }
    return vertices[from].label;
}

static void find_dominators(search *self)
{
    vertex *vertices = self->vertices;
    for (uint32_t number = self->count; --number;) {
        vertex *at = &vertices[number];
        uint32_t cursor = 0;
        for (plait_block block; (block = next_neighbour(self->body, at->block, &cursor, !self->backwards));) {
            uint32_t from = self->numbers[block];
            if (from) {
                uint32_t semi = from <= number ? from : vertices[evaluate(self, from, number)].semi;
                at->semi = MIN(at->semi, semi);
            }
        }
    }
    for (uint32_t number = 1; number < self->count; number++)
        while (vertices[number].dominator > vertices[number].semi)
            vertices[number].dominator = vertices[vertices[number].dominator].dominator;
}

/* Each subtree gets a run of places from its parent, which hands them out in reverse postorder. */
static void number_tree(search *self, dominance *tree)
{
    vertex *vertices = self->vertices;
    uint32_t *sizes = self->stack;
    for (uint32_t number = 0; number < self->count; number++)
        sizes[number] = 1;
    for (uint32_t number = self->count; --number;)
        sizes[vertices[number].dominator] += sizes[number];
    vertices[0].cursor = 0;
    for (uint32_t i = tree->count; i-- > 0;) {
        vertex *at = &vertices[self->postorder[i]];
        vertex *parent = &vertices[at->dominator];
        uint32_t enter = parent->cursor;
        parent->cursor += sizes[self->postorder[i]];
        at->cursor = enter + 1;
        tree->nodes[at->block] = (dominance_node){parent->block, enter, parent->cursor, 0};
        tree->preorder[enter] = at->block;
    }
}

static void chain_regions(const plait_body *body, dominance *tree, arena *scratch)
{
    plait_block *following = ARENA_ZEROED(scratch, plait_block, body->region_size.count);
    for (uint32_t i = tree->count; i-- > 0;) {
        plait_block block = tree->preorder[i];
        tree->nodes[block].next = following[block_at(body, block)->region];
        following[block_at(body, block)->region] = block;
    }
}

static dominance compute_tree(const plait_body *body, bool backwards, arena *memory, arena *scratch)
{
    uint32_t limit = body_block_limit(body);
    dominance tree = {.nodes = ARENA_ZEROED(memory, dominance_node, limit),
                      .preorder = ARENA_ARRAY(memory, plait_block, limit)};
    if (limit == 2 && block_at(body, 1)->region) {
        tree.nodes[1].exit = tree.count = tree.preorder[0] = 1;
        return tree;
    }
    arena_mark mark = arena_save(scratch);
    search self = {
        .body = body,
        .vertices = ARENA_ARRAY(scratch, vertex, limit),
        .numbers = ARENA_ZEROED(scratch, uint32_t, limit),
        .first_inner = ARENA_ZEROED(scratch, plait_block, limit),
        .next_inner = ARENA_ARRAY(scratch, plait_block, limit),
        .postorder = ARENA_ARRAY(scratch, uint32_t, limit),
        .stack = ARENA_ARRAY(scratch, uint32_t, limit),
        .backwards = backwards,
    };
    (backwards ? list_exits : list_region_entries)(&self);
    search_depth_first(&self);
    find_dominators(&self);
    tree.count = self.count - 1;
    number_tree(&self, &tree);
    chain_regions(body, &tree, scratch);
    arena_restore(scratch, mark);
    return tree;
}

dominance dominance_compute(const plait_body *body, arena *memory, arena *scratch)
{
    return compute_tree(body, false, memory, scratch);
}

dominance post_dominance_compute(const plait_body *body, arena *memory, arena *scratch)
{
    return compute_tree(body, true, memory, scratch);
}

/* The first op at or after a block, going on through the following regions of the same op. */
static plait_ref first_reachable_op(const dominance *tree, const plait_body *body, plait_region region,
                                    plait_block block)
{
    while (region) {
        for (; block; block = tree->nodes[block].next)
            if (block_at(body, block)->first_op)
                return block_at(body, block)->first_op;
        region = region_at(body, region)->next;
        block = region_at(body, region)->first_block;
    }
    return 0;
}

plait_ref dominance_next_op_outside(const dominance *tree, const plait_body *body, plait_ref op)
{
    while (op) {
        const ir_node *node = node_at(body, op);
        plait_ref next = node_or_next_live(body, node->next);
        if (next)
            return next;
        plait_region region = block_at(body, node->parent)->region;
        next = first_reachable_op(tree, body, region, tree->nodes[node->parent].next);
        if (next)
            return next;
        op = region_at(body, region)->op;
    }
    return 0;
}

plait_ref dominance_first_op(const dominance *tree, const plait_body *body, plait_region first)
{
    return first_reachable_op(tree, body, first, region_at(body, first)->first_block);
}

static const void *compute(plait_analysis_state *state)
{
    dominance *tree = plait_analysis_allocate(state, sizeof *tree);
    *tree = dominance_compute(plait_analysis_anchor(state), analysis_memory(state), analysis_scratch(state));
    return tree;
}

/* A preserved tree may still hold the blocks of regions that have been erased. */
static bool equal(const plait_body *body, const void *preserved, const void *fresh)
{
    const dominance *old = preserved, *now = fresh;
    uint32_t live = 0;
    for (uint32_t i = 0; i < old->count; i++) {
        plait_block block = old->preorder[i];
        if (!block_at(body, block)->region)
            continue;
        if (!block_is_reachable(now, block) || old->nodes[block].parent != now->nodes[block].parent)
            return false;
        live++;
    }
    return live == now->count;
}

const plait_analysis_info dominance_analysis = {.name = "dominance", .compute = compute, .equal = equal};
