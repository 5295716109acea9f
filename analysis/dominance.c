/* Semi-NCA (Georgiadis, 2005) on the graph of edges, plus an arc from each block to the entries of the
 * regions in it. Block 0 stands for the anchor, the root. For post-dominance the edges are reversed, and the
 * root leads to every block that has no edge. */
#include "analysis/dominance.h"

#include "analysis/depth_first.h"
#include "runtime/pipeline/analysis_cache.h"

/* Indexed by depth-first number, and holding such numbers. */
typedef struct {
    uint32_t ancestor; /* the parent, until path compression shortens it */
    uint32_t semi;
    uint32_t label;
    uint32_t dominator;
} vertex;

typedef struct {
    const plait_body *body;
    block_search search;
    vertex *vertices;
    uint32_t *stack;
} tree_builder;

/* A block's edges are searched in order, and then the regions in it, the newest first. */
static void search_forwards(const plait_body *body, block_search *search, arena *scratch)
{
    plait_region *first_inside = ARENA_ZEROED(scratch, plait_region, body_block_limit(body));
    plait_region *next_inside = ARENA_ARRAY(scratch, plait_region, body->region_size.count);
    for (plait_region region = body->region_size.count; --region;) {
        plait_block holder = node_at(body, region_at(body, region)->op)->parent;
        next_inside[region] = first_inside[holder];
        first_inside[holder] = region;
    }
    plait_block block = 0;
    do {
        for (plait_region region = first_inside[block]; region; region = next_inside[region])
            search_offer(search, region_at(body, region)->first_block);
        const plait_ref *operands = op_operands(body, block_terminator(body, block));
        for (uint32_t i = op_operand_count(body, block_terminator(body, block)); i-- > 0;)
            if (ref_is_edge(operands[i]))
                search_offer(search, edge_target(body, operands[i]));
    } while ((block = search_next(search)));
}

static void search_backwards(const plait_body *body, block_search *search)
{
    for (plait_block block = 1; block < body_block_limit(body); block++) {
        uint32_t cursor = 0;
        if (block_at(body, block)->region && !block_next_edge(body, block, &cursor))
            search_offer(search, block);
    }
    for (plait_block block; (block = search_next(search));)
        for (uint32_t i = block_incoming_count(body, block); i-- > 0;)
            search_offer(search, block_predecessor(body, block, i));
}

/* The vertex of least semidominator on the path from `from` up through the vertices numbered above `current`.
 */
static uint32_t evaluate(tree_builder *self, uint32_t from, uint32_t current)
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

static inline void follow_arc(tree_builder *self, plait_block source, uint32_t number)
{
    uint32_t from = self->search.numbers[source];
    if (from) {
        uint32_t semi = from <= number ? from : self->vertices[evaluate(self, from, number)].semi;
        self->vertices[number].semi = MIN(self->vertices[number].semi, semi);
    }
}

static void find_dominators(tree_builder *self, bool backwards)
{
    const plait_body *body = self->body;
    vertex *vertices = self->vertices;
    for (uint32_t number = 0; number < self->search.count; number++) {
        uint32_t parent = self->search.reached[number].parent;
        vertices[number] = (vertex){parent, parent, number, parent};
    }
    for (uint32_t number = self->search.count; --number;) {
        plait_block block = self->search.reached[number].block;
        uint32_t cursor = 0;
        if (backwards) {
            for (plait_ref edge; (edge = block_next_edge(body, block, &cursor));)
                follow_arc(self, edge_target(body, edge), number);
        } else if (block_incoming_count(body, block) > 1) {
            for (uint32_t i = 0; i < block_incoming_count(body, block); i++)
                follow_arc(self, block_predecessor(body, block, i), number);
        }
    }
    for (uint32_t number = 1; number < self->search.count; number++)
        while (vertices[number].dominator > vertices[number].semi)
            vertices[number].dominator = vertices[vertices[number].dominator].dominator;
}

/* Each subtree gets a run of places from its parent, which hands them out in reverse postorder. */
static void number_tree(const tree_builder *self, dominance *tree, arena *scratch)
{
    const search_arc *reached = self->search.reached;
    const uint32_t *order = search_reverse_postorder(&self->search, scratch);
    uint32_t *next_places = ARENA_ZEROED(scratch, uint32_t, self->search.count); /* at first, descendants */
    for (uint32_t number = self->search.count; --number;)
        next_places[self->vertices[number].dominator] += next_places[number] + 1;
    next_places[0] = 0;
    tree->count = self->search.count - 1;
    for (uint32_t i = 1; i < self->search.count; i++) {
        uint32_t number = order[i], parent = self->vertices[number].dominator, enter = next_places[parent];
        next_places[parent] += next_places[number] + 1;
        next_places[number] = enter + 1;
        tree->nodes[reached[number].block] =
            (dominance_node){reached[parent].block, enter, next_places[parent], 0};
        tree->preorder[enter] = reached[number].block;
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
    tree_builder self = {body, search_begin(body, scratch), ARENA_ARRAY(scratch, vertex, limit),
                         ARENA_ARRAY(scratch, uint32_t, limit)};
    if (backwards)
        search_backwards(body, &self.search);
    else
        search_forwards(body, &self.search, scratch);
    find_dominators(&self, backwards);
    number_tree(&self, &tree, scratch);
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

const dominance *dominance_if_cached(const plait_body *body)
{
    const analysis_slot *slot =
        slots_search(atomic_load_explicit(&body->analyses, memory_order_acquire), &dominance_analysis);
    return slot ? slot->result : NULL;
}

const dominance *pass_renew_dominance(plait_pass_state *state)
{
    analyses_drop_all(plait_pass_anchor(state));
    return plait_get_analysis(state, &dominance_analysis);
}
