#include "analysis/depth_first.h"

block_search search_begin(const plait_body *body, arena *memory)
{
    size_t limit = body_block_limit(body);
    block_search search = {
        .numbers = ARENA_ZEROED(memory, uint32_t, limit),
        .reached = ARENA_ARRAY(memory, search_arc, limit),
        .count = 1,
        .offers = ARENA_ARRAY(memory, search_arc, body->edge_size.count + 2 * limit),
    };
    search.reached[0] = (search_arc){0};
    return search;
}

/* Each subtree of the search is one run of the order, its top first. A parent hands its children their runs
 * from the end of its own. */
uint32_t *search_reverse_postorder(const block_search *search, arena *memory)
{
    uint32_t *order = ARENA_ARRAY(memory, uint32_t, search->count);
    uint32_t *ends = ARENA_ZEROED(memory, uint32_t, search->count); /* at first, the counts of descendants */
    for (uint32_t number = search->count; --number;)
        ends[search->reached[number].parent] += ends[number] + 1;
    order[0] = 0;
    ends[0] = search->count;
    for (uint32_t number = 1; number < search->count; number++) {
        uint32_t *room = &ends[search->reached[number].parent], end = *room;
        *room = end - ends[number] - 1;
        order[*room] = number;
        ends[number] = end;
    }
    return order;
}
