#include "analysis/constructs.h"

#include "analysis/block_order.h"

static void place_once(construct_place *places, plait_block block, construct_place place)
{
    if (block && !places[block].is_reached)
        places[block] = place;
}

/* Places the header's merge block and continue target, and returns the place of what is inside. */
static construct_place enter_construct(const plait_body *body, construct_place *places, plait_block block)
{
    const ir_block *header = block_at(body, block);
    construct_place inside = places[block];
    place_once(places, header->merge, inside);
    inside.header = block;
    inside.depth++;
    if (header->continue_target || meaning_of(body, header->last_op) == PLAIT_MEANING_SWITCH)
        inside.breakable = block;
    if (header->continue_target) {
        inside.loop = block;
        construct_place continuing = inside;
        continuing.in_continue = true;
        place_once(places, header->continue_target, continuing);
        inside.in_continue |= header->continue_target == block;
    }
    return inside;
}

construct_map find_constructs(const plait_body *body, arena *memory)
{
    construct_map map = {ARENA_ZEROED(memory, construct_place, body_block_limit(body)),
                         structured_order(body, body->first_region, memory)};
    place_once(map.places, body_entry(body), (construct_place){.is_reached = true});
    for (uint32_t i = 0; i < map.order.count; i++) {
        plait_block block = map.order.items[i];
        construct_place inside =
            block_is_header(body, block) ? enter_construct(body, map.places, block) : map.places[block];
        uint32_t cursor = 0;
        for (plait_ref edge; (edge = block_next_edge(body, block, &cursor));)
            place_once(map.places, edge_target(body, edge), inside);
    }
    return map;
}
