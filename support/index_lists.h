/* Many lists of numbers in one array, as for the arcs of a graph. */
#pragma once

#include "support/arena.h"

/* A list for each number i: items[first[i]] up to items[first[i + 1]]. */
typedef struct {
    const uint32_t *first;
    const uint32_t *items;
} index_lists;

/* Lists, for each key below `key_limit`, the values that are paired with it, in order. A pair with any other
 * key is left out. NULL `values` stand for the places in `keys`. */
index_lists index_lists_group(const uint32_t *keys, const uint32_t *values, uint32_t count,
                              uint32_t key_limit, arena *memory);
