/* Copies ops, blocks and regions, within a body or from another body of the same module.
 *
 * Copying has two steps, so that a use may come before its definition: clone_op makes the copies, and
 * clone_finish gives them the operands that had to wait. Nothing else may touch the copies in between.
 * Copies keep their attributes and lose their names. */
#pragma once

#include "ir/rewriter.h"
#include "support/hash_map.h"
#include "support/vector.h"

typedef struct {
    plait_rewriter *rewriter; /* of the body that gets the copies */
    const plait_body *source; /* only read, unless it is that same body */
    arena *scratch;

    /* Copies by original, which the caller may also set. Within one body, what has none stands for itself. */
    plait_ref *values;
    plait_block *blocks;
    uint32_t value_limit, block_limit;

    /* Within one body: ops are copied after their operands, debug markers apart, so no operand need wait. */
    bool follows_dominance;

    /* If set, the copies' locations say that they were inlined at `call_location`. */
    bool is_inlining;
    plait_ref call_location;
    hash_map locations;

    /* What has been copied since the last clone_finish: where its copies start, and the originals. */
    plait_ref first_copy;
    u32_vector ops; /* those whose operands wait */
    u32_vector headers;
    u32_vector unfilled; /* blocks of nested regions */
} cloner;

/* Costs time in the size of the source, so keep one for many copies within a body. It can copy only what the
 * source holds now. */
cloner cloner_create(plait_rewriter *rewriter, const plait_body *source, arena *scratch);

/* What stands for a value in the copy. */
static inline plait_ref cloned_value(const cloner *self, plait_ref value)
{
    return value < self->value_limit && self->values[value] ? self->values[value] : value;
}

static inline plait_block cloned_block(const cloner *self, plait_block block)
{
    return block < self->block_limit && self->blocks[block] ? self->blocks[block] : block;
}

/* Copies an op, with its regions, to the rewriter's insertion point. */
plait_ref clone_op(cloner *self, plait_ref op);

/* Makes an empty block after `after`, with the arguments of `block`, to stand for it. */
plait_block clone_block(cloner *self, plait_block block, plait_block after);

/* Gives what stands for a header the same kind of construct, with its hints. */
void clone_structure(cloner *self, plait_block header);

/* Sets operands, edges and structural references, and tells the rewriter's listeners. An edge passes values
 * to as many arguments as both targets have. */
void clone_finish(cloner *self);
