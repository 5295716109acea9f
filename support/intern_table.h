/* A lock-free, insert-only set of caller-allocated nodes.
 *
 * Each bucket is a digital search tree on the hash's bits (Coffman and Eve, 1970), so the table grows by
 * linking a leaf with one compare-and-swap: nothing is ever moved, resized or freed under a reader. */
#pragma once

#include "support/memory.h"

#include <stdatomic.h>

typedef struct intern_node intern_node;

struct intern_node {
    _Atomic(intern_node *) children[2]; /* a release here publishes the child and all its owner wrote */
    uint32_t hash;
    uint32_t value; /* the caller's */
};

typedef struct {
    _Atomic(intern_node *) *buckets; /* publish like children */
    uint32_t mask;
} intern_table;

/* A walk along the path of one hash. */
typedef struct {
    _Atomic(intern_node *) *link;
    uint32_t hash;
    uint32_t path;
} intern_cursor;

/* `expected` only tunes speed: a table holding n times as many is log2(n) steps deeper. */
void intern_table_init(intern_table *table, size_t expected);
void intern_table_destroy(intern_table *table);

static inline intern_cursor intern_begin(const intern_table *table, uint32_t hash)
{
    return (intern_cursor){&table->buckets[hash & table->mask], hash, hash};
}

/* The next node with the cursor's hash, for the caller to compare; NULL at the end of the path. */
static inline intern_node *intern_next(intern_cursor *cursor)
{
    for (;;) {
        intern_node *node = atomic_load_explicit(cursor->link, memory_order_acquire);
        if (!node)
            return NULL;
        cursor->link = &node->children[cursor->path >> 31];
        cursor->path <<= 1;
        if (node->hash == cursor->hash)
            return node;
    }
}

/* After intern_next gave NULL: links a node whose `hash` is set and whose children are null. False if
 * another thread got there first; go on with intern_next, since it may have added the same key. */
static inline bool intern_try_link(intern_cursor *cursor, intern_node *node)
{
    intern_node *empty = NULL;
    return atomic_compare_exchange_strong_explicit(cursor->link, &empty, node, memory_order_release,
                                                   memory_order_relaxed);
}
