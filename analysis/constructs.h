/* The constructs of structured control flow: selections and loops, each from its header up to its merge
 * block. */
#pragma once

#include "analysis/dominance.h"

static inline bool block_is_header(const plait_body *body, plait_block block)
{
    return block_at(body, block)->merge != 0;
}

static inline bool block_is_loop_header(const plait_body *body, plait_block block)
{
    return block_at(body, block)->continue_target != 0;
}

/* Whether an edge to it leaves a construct: it is a merge block, or the continue target of another block. */
static inline bool block_is_exit(const plait_body *body, plait_block block)
{
    const ir_block *target = block_at(body, block);
    return target->merge_of || (target->continue_of && target->continue_of != block);
}

/* By reachable block, the header of the innermost construct around it; none at the top. A header is counted
 * with what is outside its own construct, and a continue construct with its loop. */
plait_block *find_constructs(const plait_body *body, const dominance *tree, arena *memory);
