/* Leaves a function with at most one return. */
#pragma once

#include "ir/rewriter.h"

/* In structured control flow: whether it returns from inside a construct, or more than once. */
bool has_early_return(const plait_body *body, arena *scratch);

/* In structured control flow the return ends up outside every construct. False, with nothing changed, if no
 * block argument can carry the result. */
bool merge_returns(plait_rewriter *rewriter, arena *scratch);
