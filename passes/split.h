/* Adding blocks, in ways that keep control flow structured. */
#pragma once

#include "ir/format.h"

/* Builds a branch along an edge at the insertion point, in the dialect of `like`, which must allow one. */
void build_branch(plait_rewriter *rewriter, plait_ref like, plait_ref edge);

/* The same along a new edge, which it returns and which passes nothing. */
plait_ref append_branch(plait_rewriter *rewriter, plait_ref like, plait_block target);

/* Moves an op and all after it, with any selection that they open, to a new block that the old one branches
 * to. The block must not head a loop. */
plait_block split_block(plait_rewriter *rewriter, plait_ref first);

/* Moves every op of a loop header into the loop's body, where blocks can be split freely. */
void empty_loop_header(plait_rewriter *rewriter, plait_block header);

/* Sends some of the edges into `target` through a new block with the same arguments. */
plait_block gather_edges(plait_rewriter *rewriter, plait_block target, const plait_ref *edges,
                         uint32_t count);
