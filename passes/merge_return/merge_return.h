/* Leaves a function with at most one return. */
#pragma once

#include "ir/rewriter.h"

/* In structured control flow: whether it returns from inside a construct, or more than once. */
bool has_early_return(const plait_body *body, arena *scratch);

/* A copy, for the caller to destroy, that its parent does not list. In structured control flow its return is
 * outside every construct. NULL if some value would need a block argument that its type does not allow; with
 * `may_spill` such a result goes through a local variable, which the format may forbid too. */
plait_body *copy_with_one_return(const plait_body *function, bool may_spill, arena *scratch);
