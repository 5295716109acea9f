/* Depth-first search over a body's blocks, along whatever arcs the caller gives:
 *
 *     search_offer(&search, start);
 *     for (plait_block block; (block = search_next(&search));)
 *         ...search_offer for each successor; the last one offered is searched first...
 *
 * Blocks are numbered from 1 as they are reached. Number 0 is a root above those that were offered first. */
#pragma once

#include "ir/body.h"

typedef struct {
    plait_block block;
    uint32_t parent; /* a number */
} search_arc;

typedef struct {
    uint32_t *numbers;   /* by block; 0 if it was not reached */
    search_arc *reached; /* by number */
    uint32_t count;      /* with the root */
    search_arc *offers;
    uint32_t offer_count;
} block_search;

/* There may be an offer for each edge and two for each block. */
block_search search_begin(const plait_body *body, arena *memory);

/* None is ignored. */
static inline void search_offer(block_search *search, plait_block successor)
{
    search->offers[search->offer_count] = (search_arc){successor, search->count - 1};
    search->offer_count += successor != 0;
}

/* None at the end. */
static inline plait_block search_next(block_search *search)
{
    while (search->offer_count) {
        search_arc arc = search->offers[--search->offer_count];
        if (!search->numbers[arc.block]) {
            search->numbers[arc.block] = search->count;
            search->reached[search->count++] = arc;
            return arc.block;
        }
    }
    return 0;
}

/* The numbers of a finished search in reverse postorder, so the root first. */
uint32_t *search_reverse_postorder(const block_search *search, arena *memory);
