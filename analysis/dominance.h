/* The dominator tree of a body. One tree covers all its regions: the entry block of a nested region hangs
 * under the block that holds the region's op. */
#pragma once

#include "runtime/pass.h"

typedef struct {
    plait_block parent;   /* the immediate dominator; none for an entry of the anchor */
    uint32_t enter, exit; /* its subtree is preorder[enter] up to preorder[exit]; both 0 if unreachable */
    plait_block next;     /* the next block of the same region in preorder */
} dominance_node;

typedef struct {
    dominance_node *nodes; /* by block */
    /* The reachable blocks, each after its dominators. A block's nested regions come before the other blocks
     * that it dominates, and those come in reverse postorder. */
    plait_block *preorder;
    uint32_t count;
} dominance;

/* The tree goes in `memory`; `scratch` may be the same arena. */
dominance dominance_compute(const plait_body *body, arena *memory, arena *scratch);

/* The same over reversed edges, each region by itself. A block that reaches no exit counts as unreachable. */
dominance post_dominance_compute(const plait_body *body, arena *memory, arena *scratch);

static inline bool block_is_reachable(const dominance *tree, plait_block block)
{
    return tree->nodes[block].exit != 0;
}

/* True if they are the same block; false if either is unreachable. */
static inline bool block_dominates(const dominance *tree, plait_block a, plait_block b)
{
    const dominance_node *above = &tree->nodes[a];
    return tree->nodes[b].enter - above->enter < above->exit - above->enter && block_is_reachable(tree, b);
}

/* The first reachable op in a chain of regions; none if there is none. */
plait_ref dominance_first_op(const dominance *tree, const plait_body *body, plait_region first);

/* As dominance_next_op, passing over the op's regions. */
plait_ref dominance_next_op_outside(const dominance *tree, const plait_body *body, plait_ref op);

/* The next reachable op in an order that puts every op after those that dominate it, and an op's regions
 * right after the op; the first for none. `op` may have been erased since the walk reached it. */
static inline plait_ref dominance_next_op(const dominance *tree, const plait_body *body, plait_ref op)
{
    const ir_node *node = node_at(body, op);
    if (LIKELY(!node->regions && !node_is_erased(body, node->next)))
        return node->next;
    plait_region region = op ? op_first_region(body, op) : body->first_region;
    plait_ref inner = region ? dominance_first_op(tree, body, region) : 0;
    return inner ? inner : dominance_next_op_outside(tree, body, op);
}

/* Gives a `dominance`. */
extern const plait_analysis_info dominance_analysis;

/* The body's cached tree; NULL if it has none. */
const dominance *dominance_if_cached(const plait_body *body);

/* For a pass that has changed control flow: drops all of its anchor's analyses, and caches a new tree. */
const dominance *pass_renew_dominance(plait_pass_state *state);

/* How a pass ends that may have changed control flow: keeps the tree if it has not, and gives the outcome. */
static inline plait_pass_result pass_outcome_with_dominance(plait_pass_state *state)
{
    if (!plait_pass_rewriter(state)->control_flow_edits)
        plait_preserve(state, &dominance_analysis);
    return pass_outcome(state);
}
