#include "analysis/constructs.h"

plait_block *find_constructs(const plait_body *body, const dominance *tree, arena *memory)
{
    plait_block *headers = ARENA_ZEROED(memory, plait_block, body_block_limit(body));
    for (uint32_t place = 0; place < tree->count; place++) {
        plait_block block = tree->preorder[place], parent = tree->nodes[block].parent;
        if (block_at(body, block)->merge_of)
            headers[block] = headers[block_at(body, block)->merge_of];
        else if (block_is_exit(body, block))
            headers[block] = block_at(body, block)->continue_of;
        else
            headers[block] = block_is_header(body, parent) ? parent : headers[parent];
    }
    return headers;
}
