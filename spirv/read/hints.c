/* In a kernel a merge instruction is only a hint, and may name any blocks. Passes take it for a construct, so
 * one that describes none is dropped. */
#include "spirv/read/function_reader.h"

#include "analysis/constructs.h"
#include "analysis/dominance.h"
#include "ir/build.h"

static bool has_back_edge(const plait_body *body, const dominance *tree, plait_block header)
{
    plait_block continue_target = block_at(body, header)->continue_target;
    for (uint32_t i = 0; i < block_incoming_count(body, header); i++)
        if (block_dominates(tree, continue_target, block_predecessor(body, header, i)))
            return true;
    return false;
}

/* Compilers name a loop's exit as its merge block even where other paths lead there too. */
static bool heads_construct(const plait_body *body, const dominance *tree, plait_block header)
{
    const ir_block *block = block_at(body, header);
    if (!block->continue_target)
        return block_dominates(tree, header, block->merge) || !block_is_reachable(tree, block->merge);
    return block_at(body, block->continue_target)->continue_of == header &&
           block_dominates(tree, header, block->continue_target) && has_back_edge(body, tree, header) &&
           !block_dominates(tree, block->merge, block->continue_target);
}

void drop_false_hints(plait_body *body, arena *scratch)
{
    dominance tree = {0};
    for (plait_block header = 1; header < body_block_limit(body); header++) {
        if (!block_is_header(body, header))
            continue;
        if (!tree.nodes)
            tree = dominance_compute(body, scratch, scratch);
        if (heads_construct(body, &tree, header))
            continue;
        body_set_structure(body, header, 0, 0);
        block_at(body, header)->control = block_at(body, header)->flags = 0;
    }
}
