/* The constructs of structured control flow: selections and loops, each from its header up to its merge
 * block. */
#pragma once

#include "ir/body.h"
#include "support/vector.h"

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

/* A header counts as outside its own construct, and a continue construct as inside its loop. */
typedef struct {
    plait_block header;    /* of the innermost construct around the block */
    plait_block loop;      /* the same among loops */
    plait_block breakable; /* the same among loops and switches */
    uint32_t depth;
    bool in_continue; /* of any loop */
    bool is_reached;  /* by edges and structural references */
} construct_place;

typedef struct {
    construct_place *places; /* by block */
    u32_vector order;        /* as from structured_order */
} construct_map;

/* Covers the anchor's first region. */
construct_map find_constructs(const plait_body *body, arena *memory);
