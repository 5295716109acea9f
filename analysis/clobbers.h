/* What may be written in the code that a walk down the dominator tree passes over. */
#pragma once

#include "analysis/alias.h"
#include "analysis/dominance.h"

typedef struct {
    memory_set *before_block; /* on any path to the block from the end of its immediate dominator */
    memory_set *in_regions;   /* by an op's first region: anywhere in that op's regions */
} clobbers;

/* Linear: where exact answers would cost more, every join gets all that the body writes. */
clobbers clobbers_compute(alias_analysis *aliases, const dominance *tree);

/* By block: what `touched` gives for any op in it, at any depth. Fills `in_regions` likewise. */
memory_set *memory_sets_by_block(alias_analysis *aliases, const dominance *tree,
                                 memory_set (*touched)(alias_analysis *aliases, plait_ref op),
                                 memory_set *in_regions);
