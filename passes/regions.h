/* Ops that steer control through their regions: IF, FOR, WHILE, SCOPE and REGION_SWITCH. */
#pragma once

#include "ir/rewriter.h"

enum {
    FOR_FIRST_CARRIED = 3 /* among a FOR's operands */
};

/* Whether values enter and leave the op's regions in a way that passes know and may change. */
static inline bool op_steers_regions(const plait_body *body, plait_ref op)
{
    plait_meaning meaning = meaning_of(body, op);
    return meaning >= PLAIT_MEANING_IF && meaning <= PLAIT_MEANING_REGION_SWITCH &&
           meaning != PLAIT_MEANING_LOOP;
}

/* None if the op has no such region or it has no block. */
plait_block region_entry(const plait_body *body, plait_ref op, uint32_t index);

/* Replaces the op with the ops of one of its blocks, or with nothing for none. The block's arguments take
 * `values`, and the op's results the operands of the block's terminator from `first_result` on. */
void replace_with_block(plait_rewriter *rewriter, plait_ref op, plait_block block, const plait_ref *values,
                        uint32_t first_result);

/* Drops the results and carried values of such an op for which `used`, by node, is false. */
void drop_unused_results(plait_rewriter *rewriter, plait_ref op, const bool *used, arena *scratch);
