/* What the dialects remember about a module. Forgetting it changes no result. */
#pragma once

#include "mlir/module_data.h"

enum {
    REMEMBERED_SHAPES = 2048
};

/* Each thread's own. */
typedef struct {
    /* The table in which a symbol was last missing, and its number of nodes. */
    const plait_body *lacking_table;
    uint32_t lacking_size;

    uint64_t verified[REMEMBERED_SHAPES]; /* the shapes of ops that fit their schemas */
} thread_cache;

static inline thread_cache *thread_cache_of(const plait_module *module)
{
    return per_thread_get(&module_data(module)->thread_caches, sizeof(thread_cache));
}
