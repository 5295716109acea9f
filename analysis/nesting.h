/* How the constructs of structured control flow nest. A header counts as outside its own construct. */
#pragma once

#include "ir/body.h"
#include "support/vector.h"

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
construct_map nesting_compute(const plait_body *body, arena *memory);
