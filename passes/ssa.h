/* The SSA builder: given the value that a variable has at the end of some blocks, it finds its value anywhere
 * in the same region, adding just the block arguments that the questions asked need.
 *
 * One variable at a time: ssa_begin, every ssa_define, then questions. Control flow must not change while a
 * builder is in use. The cost of a variable follows its definitions and questions, not the body's size. */
#pragma once

#include "analysis/dominance.h"

typedef struct ssa_builder ssa_builder;

typedef struct {
    plait_ref type;
    plait_ref undefined; /* the value where no definition reaches; may be none if ssa_peek vouches for all */
    uint16_t flags;      /* for new block arguments */
    plait_ref location;  /* likewise */
} ssa_variable;

ssa_builder *ssa_create(plait_rewriter *rewriter, const dominance *tree, arena *memory);

void ssa_begin(ssa_builder *self, const ssa_variable *variable);

/* A later call for the same block overrides an earlier one. Unreachable blocks are ignored. */
void ssa_define(ssa_builder *self, plait_block block, plait_ref value);

/* Whether every block that might need an argument may take one: branches alone lead to it. */
bool ssa_can_add_arguments(ssa_builder *self);

/* The value on entry to a block if one definition alone reaches it, otherwise none. Adds nothing. */
plait_ref ssa_peek(ssa_builder *self, plait_block block);

plait_ref ssa_value_at_start(ssa_builder *self, plait_block block);
plait_ref ssa_value_at_end(ssa_builder *self, plait_block block);

/* The block arguments added for this variable so far. */
const plait_ref *ssa_added_arguments(const ssa_builder *self, uint32_t *count);

/* After control flow was rerouted: brings each value to those of its uses that it no longer dominates, by way
 * of block arguments that are undefined on the paths that miss it. Values that no block argument may hold
 * (logical pointers, handles) are computed again beside their uses. Returns false if some use could not be
 * reached in either way. */
bool ssa_repair_dominance(plait_rewriter *rewriter, arena *scratch);
