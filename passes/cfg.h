/* Changes to control flow that keep it structured where the format needs that. */
#pragma once

#include "analysis/constructs.h"
#include "analysis/dominance.h"

/* The edge that a branch takes if its condition or selector has this constant entity as its value. */
plait_ref cfg_edge_for(const plait_body *body, plait_ref terminator, plait_ref constant);

/* The edge that a branch with a choice always takes; none if that is not known. */
plait_ref cfg_decided_edge(const plait_body *body, plait_ref terminator);

/* Makes an edge's block always take it, and returns whether that changed anything. A switch's construct
 * stays, for the breaks in it. A structured loop keeps its back edge, so that is refused. What becomes
 * unreachable is left for cfg_remove_unreachable. The tree may be out of date by edges that have gone. */
bool cfg_take_edge(plait_rewriter *rewriter, const dominance *tree, plait_ref edge);

/* Ends the block with a plain branch along an edge, its own or a new one, whatever its structure. `like` is
 * an op whose dialect suits. */
void cfg_set_branch(plait_rewriter *rewriter, plait_block block, plait_ref like, plait_ref edge);

/* Removes the construct of a header that has one way through it (a default-only switch, a loop that never
 * continues, a selection with a plain branch), if no break from a nested construct needs it. */
bool cfg_dissolve_construct(plait_rewriter *rewriter, plait_block header);

/* Erases unreachable blocks. Merge blocks and continue targets that are still named become stubs. */
void cfg_remove_unreachable(plait_rewriter *rewriter, const dominance *tree, arena *scratch);

/* Replaces a two-way branch whose arms join at once with selects, running up to `budget` of their ops
 * speculatively. */
bool cfg_convert_to_selects(plait_rewriter *rewriter, plait_block block, uint32_t budget);

/* Merges the target of the block's plain branch into it, if nothing else leads there and it is allowed. */
bool cfg_merge_successor(plait_rewriter *rewriter, plait_block block);

/* Sends the edges into a block that only branches on to where it would send them. */
void cfg_bypass_block(plait_rewriter *rewriter, const dominance *tree, plait_block block, arena *scratch);

/* Moves a block's ops, but for its terminator, before another op that runs on other paths too. */
void cfg_hoist_ops(plait_rewriter *rewriter, plait_block block, plait_ref before);

/* One round of all of these over a body that has no unreachable block but stubs. It may leave some. */
void cfg_simplify(plait_rewriter *rewriter, const dominance *tree, uint32_t budget, arena *scratch);
