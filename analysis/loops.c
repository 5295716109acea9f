/* Finds natural loops innermost first, searching backwards from their back edges and collapsing each into its
 * header with union-find (Tarjan, 1974), so that the cost does not grow with the nesting. */
#include "analysis/loops.h"

#include "support/vector.h"

typedef struct {
    const plait_body *body;
    const dominance *tree;
    arena *scratch;
    plait_block *leaders;   /* by block: towards the header that it is collapsed into */
    plait_block *enclosing; /* by block: the header of the innermost loop around it, its own apart */
    bool *is_header;
    u32_vector pending;
    VECTOR(loop_info) found; /* each after its parent */
} loop_search;

static plait_block find_leader(plait_block *leaders, plait_block block)
{
    plait_block leader = block;
    while (leaders[leader])
        leader = leaders[leader];
    while (block != leader) {
        plait_block next = leaders[block];
        leaders[block] = leader;
        block = next;
    }
    return leader;
}

static void push_predecessors(loop_search *search, plait_block block, plait_block header)
{
    for (uint32_t i = 0; i < block_incoming_count(search->body, block); i++) {
        plait_block from = block_predecessor(search->body, block, i);
        if (block_dominates(search->tree, header, from))
            VECTOR_PUSH(search->scratch, &search->pending, from);
    }
}

static void collapse_loop(loop_search *search, plait_block header)
{
    push_predecessors(search, header, header);
    search->is_header[header] = search->pending.count != 0;
    while (search->pending.count) {
        plait_block block = find_leader(search->leaders, VECTOR_POP(&search->pending));
        if (block == header)
            continue;
        search->leaders[block] = search->enclosing[block] = header;
        push_predecessors(search, block, header);
    }
}

static uint32_t add_loop(loop_search *search, plait_block header, plait_ref op, uint32_t parent)
{
    uint32_t depth = search->found.items[parent].depth + 1;
    VECTOR_PUSH(search->scratch, &search->found,
                (loop_info){.header = header, .op = op, .parent = parent, .depth = depth});
    return search->found.count - 1;
}

/* `op_loops` goes by the first region of an op. */
static uint32_t loop_around_region(loop_search *search, plait_block block, const uint32_t *innermost,
                                   uint32_t *op_loops)
{
    const plait_body *body = search->body;
    plait_ref op = block_parent_op(body, block);
    if (!op)
        return 0;
    uint32_t outer = innermost[node_block(body, op)];
    if (!meaning_is_loop(meaning_of(body, op)))
        return outer;
    uint32_t *loop = &op_loops[op_first_region(body, op)];
    if (!*loop)
        *loop = add_loop(search, 0, op, outer);
    return *loop;
}

static void assign_blocks(loop_search *search, uint32_t *innermost)
{
    uint32_t *op_loops = ARENA_ZEROED(search->scratch, uint32_t, search->body->region_size.count);
    VECTOR_PUSH(search->scratch, &search->found, (loop_info){0});
    for (uint32_t i = 0; i < search->tree->count; i++) {
        plait_block block = search->tree->preorder[i];
        uint32_t outer = search->enclosing[block] ? innermost[search->enclosing[block]]
                                                  : loop_around_region(search, block, innermost, op_loops);
        innermost[block] = search->is_header[block] ? add_loop(search, block, 0, outer) : outer;
    }
}

/* Copies the loops out in preorder and returns their new numbers. */
static uint32_t *number_loops(const loop_search *search, loop_info *loops)
{
    uint32_t count = search->found.count;
    const loop_info *found = search->found.items;
    uint32_t *descendants = ARENA_ZEROED(search->scratch, uint32_t, count);
    for (uint32_t i = count; --i;)
        descendants[found[i].parent] += descendants[i] + 1;
    uint32_t *numbers = ARENA_ZEROED(search->scratch, uint32_t, count);
    loops[0] = (loop_info){.end = 1};
    for (uint32_t i = 1; i < count; i++) {
        uint32_t parent = numbers[found[i].parent];
        uint32_t number = numbers[i] = loops[parent].end;
        loops[parent].end += descendants[i] + 1;
        loops[number] = found[i];
        loops[number].parent = parent;
        loops[number].end = number + 1;
    }
    return numbers;
}

static void group_blocks(loop_forest *forest, const dominance *tree, const uint32_t *numbers)
{
    loop_info *loops = forest->loops;
    for (uint32_t i = 0; i < tree->count; i++) {
        uint32_t *loop = &forest->innermost[tree->preorder[i]];
        *loop = numbers[*loop];
        loops[*loop].block_end++;
    }
    for (uint32_t i = 1; i < forest->count; i++)
        loops[i].own_block_end = loops[i].first_block = loops[i - 1].first_block + loops[i - 1].block_end;
    for (uint32_t i = 0; i < tree->count; i++)
        forest->blocks[loops[forest->innermost[tree->preorder[i]]].own_block_end++] = tree->preorder[i];
    for (uint32_t i = 0; i < forest->count; i++)
        loops[i].block_end = loops[loops[i].end - 1].own_block_end;
}

loop_forest loops_compute(const plait_body *body, const dominance *tree, arena *memory, arena *scratch)
{
    uint32_t limit = body_block_limit(body);
    loop_forest forest = {.innermost = ARENA_ZEROED(memory, uint32_t, limit),
                          .blocks = ARENA_ARRAY(memory, plait_block, tree->count),
                          .block_limit = limit};
    arena_mark mark = arena_save(scratch);
    loop_search search = {.body = body,
                          .tree = tree,
                          .scratch = scratch,
                          .leaders = ARENA_ZEROED(scratch, plait_block, limit),
                          .enclosing = ARENA_ZEROED(scratch, plait_block, limit),
                          .is_header = ARENA_ZEROED(scratch, bool, limit)};
    for (uint32_t i = tree->count; i-- > 0;)
        collapse_loop(&search, tree->preorder[i]);
    assign_blocks(&search, forest.innermost);
    forest.count = search.found.count;
    forest.loops = ARENA_ARRAY(memory, loop_info, forest.count);
    group_blocks(&forest, tree, number_loops(&search, forest.loops));
    if (memory != scratch)
        arena_restore(scratch, mark);
    return forest;
}

static const void *compute(plait_analysis_state *state)
{
    const dominance *tree = plait_analysis_require(state, &dominance_analysis);
    loop_forest *forest = plait_analysis_allocate(state, sizeof *forest);
    *forest =
        loops_compute(plait_analysis_anchor(state), tree, analysis_memory(state), analysis_scratch(state));
    return forest;
}

static bool equal(const plait_body *body, const void *preserved, const void *fresh)
{
    const loop_forest *old = preserved, *now = fresh;
    for (plait_block block = 1; block < body_block_limit(body); block++) {
        const loop_info *a = &old->loops[block_loop(old, block)], *b = &now->loops[block_loop(now, block)];
        if (block_at(body, block)->region &&
            (a->header != b->header || a->op != b->op || a->depth != b->depth))
            return false;
    }
    return true;
}

const plait_analysis_info loops_analysis = {.name = "loops", .compute = compute, .equal = equal};
