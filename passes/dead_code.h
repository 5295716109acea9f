/* Finds what is live by marking from the side effects backwards, so that dead cycles go too, and erases the
 * rest: ops, block arguments, results of region ops, and storage that is only written. */
#pragma once

#include "ir/rewriter.h"
#include "support/vector.h"

/* A fact that may become true: a value is used, something in a block is live, or an op is live. Only for an
 * op with regions does being live differ from having its first result used. */
typedef uint32_t live_fact;

typedef struct {
    live_fact consequence;
    uint32_t next;
} live_implication;

typedef struct {
    plait_body *body;
    arena *scratch;
    uint32_t node_limit;
    uint32_t block_limit;
    uint32_t fact_count;
    bool branches_may_die;
    bool *holds;         /* by fact */
    bool *is_ahead;      /* by fact: the walk will come to it, so it need not be pending */
    u32_vector pending;  /* facts that hold and have not been followed */
    u32_vector doubtful; /* the nodes that were not used when the walk passed them, and ops with regions */
    uint32_t *first_implication; /* by fact; NULL until there is one */
    VECTOR(live_implication) implications;
} live_marker;

static inline live_fact fact_used(plait_ref value)
{
    return value;
}

static inline live_fact fact_live(const live_marker *self, plait_ref op)
{
    plait_region region = op_first_region(self->body, op);
    return region ? self->node_limit + self->block_limit + region : op;
}

static inline live_fact fact_block(const live_marker *self, plait_block block)
{
    return self->node_limit + block;
}

/* If branches may die, the caller says which blocks depend on each, and rewrites those that stay unmarked. */
live_marker marker_create(plait_body *body, bool branches_may_die, arena *scratch);

/* Both before marker_run. */
void marker_assert(live_marker *self, live_fact fact);
void marker_imply(live_marker *self, live_fact cause, live_fact consequence);

void marker_run(live_marker *self);

/* Erases what is not marked, but no terminator. Returns how many ops and arguments. */
uint64_t marker_sweep(live_marker *self, plait_rewriter *rewriter);

/* All of it, with every branch live. */
uint64_t eliminate_dead_code(plait_rewriter *rewriter, arena *scratch);
