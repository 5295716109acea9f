#include "analysis/block_order.h"

#include "analysis/depth_first.h"
#include "ir/format.h"

/* What is searched first ends up last: so the merge block, the continue target, then the edges backwards.
 * Where the first two are only hints, they could put a block before its dominator. */
static block_search search_region(const plait_body *body, plait_region region, arena *memory)
{
    bool is_structured = body->module->format->is_structured(body->module);
    block_search search = search_begin(body, memory);
    search_offer(&search, region_at(body, region)->first_block);
    for (plait_block block; (block = search_next(&search));) {
        uint32_t cursor = 0;
        for (plait_ref edge; (edge = block_next_edge(body, block, &cursor));)
            search_offer(&search, edge_target(body, edge));
        if (is_structured) {
            search_offer(&search, block_at(body, block)->continue_target);
            search_offer(&search, block_at(body, block)->merge);
        }
    }
    return search;
}

static u32_vector blocks_in_order(const block_search *search, arena *memory)
{
    u32_vector order = {search_reverse_postorder(search, memory), search->count - 1, search->count};
    for (uint32_t i = 0; i < order.count; i++)
        order.items[i] = search->reached[order.items[i + 1]].block;
    return order;
}

u32_vector structured_order(const plait_body *body, plait_region region, arena *memory)
{
    block_search search = search_region(body, region, memory);
    return blocks_in_order(&search, memory);
}

u32_vector layout_order(const plait_body *body, plait_region region, arena *memory)
{
    block_search search = {0};
    u32_vector order = {0};
    if (body->control_flow_changed && !block_is_alone(body, region_at(body, region)->first_block)) {
        search = search_region(body, region, memory);
        order = blocks_in_order(&search, memory);
    }
    FOR_EACH_BLOCK(block, body, region)
        if (!search.numbers || !search.numbers[block])
            VECTOR_PUSH(memory, &order, block);
    return order;
}
