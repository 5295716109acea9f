/* What each thread remembers about a module. Nothing here is shared, and forgetting it changes no result. */
#pragma once

#include "mlir/op.h"
#include "support/hash_map.h"

enum {
    REMEMBERED_SHAPES = 2048
};

typedef struct {
    /* From a hash of a symbol table and a name, to the op that had the name when the table was last indexed.
     */
    hash_map symbols;
    /* The table in which a symbol was last missing, and its number of nodes. */
    const plait_body *lacking_table;
    uint32_t lacking_size;

    uint64_t verified[REMEMBERED_SHAPES]; /* the shapes of ops that fit their schemas */
} thread_cache;

/* The calling thread's. */
thread_cache *thread_cache_of(const plait_module *module);

void dialect_cache_destroy(plait_module *module);
