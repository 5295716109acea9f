/* The inside of the rematerializer, for the rollbacker and the pass. */
#pragma once

#include "analysis/liveness.h"
#include "plait/rematerializer.h"
#include "support/hash_map.h"
#include "support/vector.h"

/* Where an op stands. Ops that the body began with have rising positions; a copy shares that of the op that
 * it was put before. */
typedef struct {
    uint32_t position;       /* 0 if it is unreachable */
    uint32_t memory_version; /* equal versions, one dominating the other, have no write between them */
    plait_register reg;
} op_place;

typedef struct {
    plait_ref op; /* kept while it is deleted */
    plait_register origin;
    plait_block block;
    bool reads_memory; /* that may change */
    uint32_t stamp;    /* the latest search that listed it */
} register_info;

struct plait_reuse_map {
    hash_map stand_ins;
};

struct plait_rematerializer {
    plait_rewriter *rewriter;
    plait_body *body;
    arena memory;
    dominance tree;
    plait_region *scopes;    /* by block: the innermost region of an op that values may not be brought into */
    VECTOR(op_place) places; /* by node */
    VECTOR(register_info) registers;
    VECTOR(plait_rematerializer_listener *) listeners; /* NULL where one was removed during an event */
    bool is_notifying;
    uint32_t stamp;
    u32_vector pending, listed; /* for searches */
};

/* As plait_rematerializer_create, for one that is zero-initialized. The caller frees `memory` afterwards. */
void rematerializer_init(plait_rematerializer *self, plait_rewriter *rewriter, const dominance *tree);

/* For two ops of one block. */
bool op_precedes(const plait_rematerializer *self, plait_ref first, plait_ref second);

/* Whether a new use of the value may go before the op. */
bool is_available_at(const plait_rematerializer *self, plait_ref value, plait_ref op);

/* Whether a copy of the register before the op would have the register's value. */
bool can_copy_to(const plait_rematerializer *self, plait_register reg, plait_ref op);

/* Some ops take only values that are defined in particular regions. `stand_in` is a node at the copy's place.
 */
bool accepts_stand_in(const plait_body *body, plait_ref user, plait_ref value, plait_ref stand_in);

/* The steps that all changes are made of. Each tells the listeners, and does nothing more. */

void move_use(plait_rematerializer *self, plait_ref user, uint32_t index, plait_ref value);
plait_register create_copy(plait_rematerializer *self, plait_register reg, plait_ref before,
                           const hash_map *stand_ins);
void delete_op(plait_rematerializer *self, plait_ref op);

/* `saved` is the op's node as it was just before it was deleted; all done since must have been undone. */
void restore_op(plait_rematerializer *self, plait_ref op, const ir_node *saved);

/* Deletes the op if nothing uses it, and then all that dies with it. */
void delete_if_unused(plait_rematerializer *self, plait_ref op);
