/* The loops of a body, in one forest: natural loops of blocks, and ops that repeat their regions. A cycle
 * with several entries is no loop. */
#pragma once

#include "analysis/dominance.h"

typedef struct {
    plait_block header; /* of a natural loop; none for an op's */
    plait_ref op;       /* that repeats its regions; none for a natural loop */
    uint32_t parent;
    uint32_t depth;
    uint32_t end; /* the loops nested in it are numbered from the next one up to this */
    /* Places in `blocks`: its own are from the first up to the second, then come those of nested loops. */
    uint32_t first_block, own_block_end, block_end;
} loop_info;

typedef struct {
    /* In preorder. Loop 0 stands for the body itself, at depth 0. */
    loop_info *loops;
    uint32_t count;
    uint32_t *innermost; /* by block; 0 for one that is unreachable */
    plait_block
        *blocks; /* the reachable ones by loop, and each loop's own in the dominator tree's preorder */
    uint32_t block_limit;
} loop_forest;

/* The forest goes in `memory`; `scratch` may be the same arena. */
loop_forest loops_compute(const plait_body *body, const dominance *tree, arena *memory, arena *scratch);

/* Gives a `loop_forest`. */
extern const plait_analysis_info loops_analysis;

static inline bool meaning_is_loop(plait_meaning meaning)
{
    return meaning == PLAIT_MEANING_FOR || meaning == PLAIT_MEANING_LOOP || meaning == PLAIT_MEANING_WHILE;
}

/* 0 for a block that is newer than the forest. */
static inline uint32_t block_loop(const loop_forest *forest, plait_block block)
{
    return block < forest->block_limit ? forest->innermost[block] : 0;
}

static inline uint32_t block_loop_depth(const loop_forest *forest, plait_block block)
{
    return forest->loops[block_loop(forest, block)].depth;
}

/* True if they are the same loop. */
static inline bool loop_encloses(const loop_forest *forest, uint32_t outer, uint32_t inner)
{
    return outer <= inner && inner < forest->loops[outer].end;
}

static inline bool loop_contains(const loop_forest *forest, uint32_t loop, plait_block block)
{
    return loop_encloses(forest, loop, block_loop(forest, block));
}
