/* Replaces a loop by a run of its turns. */
#pragma once

#include "ir/clone.h"
#include "passes/unroll/trip_count.h"

typedef struct {
    loop_edges edges;
    /* The header first and each block after its dominators, with the blocks that end inside the loop. */
    const plait_block *blocks;
    uint32_t block_count;
    /* How many of them the last turn needs: those that are not past the exit come first. */
    uint32_t last_turn_block_count;
    uint32_t repeats;
} counted_loop;

/* `copier` copies within the body. Constants are folded and straight runs of blocks joined on the way. */
void expand_loop(cloner *copier, const counted_loop *loop);
