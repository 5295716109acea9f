/* Value numbering over the dominator tree: finds an earlier op or block argument that yields the same. */
#pragma once

#include "analysis/dominance.h"
#include "support/hash_map.h"
#include "support/vector.h"

typedef struct {
    plait_ref node;
    uint32_t context; /* what else must be equal, such as the state of memory */
} value_entry;

typedef struct {
    const plait_body *body;
    const dominance *tree;
    arena *memory;
    hash_index index; /* of places in `entries`, plus one */
    VECTOR(value_entry) entries;
    uint32_t *scopes;       /* by region, once known: the region in which its values may be shared */
    plait_ref *last_pooled; /* by such a region: the last constant at its start */
    uint32_t writes;        /* how many ops that may change memory have been seen */
} value_table;

/* The tree may be out of date by edges that have gone. */
value_table value_table_create(const plait_body *body, const dominance *tree, arena *memory);

/* Show it every op and argument in the order of dominance_next_op. Returns the equal one that dominates this
 * one, or none. */
plait_ref value_table_visit(value_table *table, plait_ref node);

/* In place of visiting an op without operands: leaves one such op, at the start of the outermost region that
 * may hold it. */
void value_table_pool(value_table *table, plait_rewriter *rewriter, plait_ref op);

/* Replaces every result of `node` with those of the equal one, and erases it. */
void replace_with_equal(plait_rewriter *rewriter, plait_ref node, plait_ref equal);
