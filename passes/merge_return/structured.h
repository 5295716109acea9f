/* Merging returns in structured control flow. */
#pragma once

#include "ir/rewriter.h"

static inline bool block_returns(const plait_body *body, plait_block block)
{
    return meaning_of(body, block_terminator(body, block)) == PLAIT_MEANING_RETURN;
}

/* Leaves one return like `model`, outside every construct, with a result of `type` or none. Returns whether
 * values may no longer dominate their uses. */
bool lift_returns(plait_rewriter *rewriter, plait_ref model, plait_ref type, arena *scratch);
