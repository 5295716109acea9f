/* Every change that a pass makes to a body. Keeps use lists and edges true, and tells listeners. */
#pragma once

#include "ir/build.h"

typedef struct rewrite_listener rewrite_listener;

/* Embed one in your own state. Any hook may be NULL, and none may change the body. */
struct rewrite_listener {
    /* An op or block argument was created, or an op moved. */
    void (*inserted)(rewrite_listener *self, plait_ref node);
    /* An op or block argument is about to go; its operands are still there. */
    void (*erasing)(rewrite_listener *self, plait_ref node);
    /* One of the node's operands, which was `old`, has changed. */
    void (*operand_changed)(rewrite_listener *self, plait_ref node, plait_ref old);
    rewrite_listener *next;
};

struct plait_rewriter {
    plait_body *body;
    rewrite_listener *listeners;
    bool changed;                /* set by every change */
    uint32_t control_flow_edits; /* grows with every change to blocks, edges or regions */

    /* New ops go into `block` before `before`, or at its end for none, and take this location. */
    plait_block block;
    plait_ref before;
    plait_ref location;
};

static inline plait_rewriter rewriter_for(plait_body *body)
{
    return (plait_rewriter){.body = body};
}

void rewriter_add_listener(plait_rewriter *rewriter, rewrite_listener *listener);
void rewriter_remove_listener(plait_rewriter *rewriter, rewrite_listener *listener);

/* The insertion point. The first two take the op's location too; the others leave the location alone. */
static inline void rewriter_insert_before(plait_rewriter *rewriter, plait_ref op)
{
    const ir_node *node = node_at(rewriter->body, op);
    rewriter->block = node->parent;
    rewriter->before = op;
    rewriter->location = node->location;
}

void rewriter_insert_after(plait_rewriter *rewriter, plait_ref op);
void rewriter_insert_at_start(plait_rewriter *rewriter, plait_block block);
void rewriter_insert_at_end(plait_rewriter *rewriter, plait_block block);

/* Ops. */

/* Creates an op at the insertion point, with the rewriter's location if the state has none. */
plait_ref rewriter_create(plait_rewriter *rewriter, const op_state *state);

/* Copies an op of this body that has no regions or edges to the insertion point, without its name. */
plait_ref rewriter_clone(plait_rewriter *rewriter, plait_ref op);

/* Moves an op, with its regions, to the insertion point. */
void rewriter_move(plait_rewriter *rewriter, plait_ref op);

/* Erases an op with its edges, regions and body. Debug markers on its results are dealt with; any other
 * remaining user must be erased before the pass ends. */
void rewriter_erase(plait_rewriter *rewriter, plait_ref op);

/* Brings back an erased op that had no regions or edges, given its node as it was just before. Its operands
 * and the op that followed it must be there. */
void rewriter_revive(plait_rewriter *rewriter, plait_ref op, const ir_node *saved);

/* Takes an operand from a debug marker. A marker of a variable's value says from now on that it is unknown;
 * other markers are erased. */
void rewriter_forget_in_marker(plait_rewriter *rewriter, plait_ref marker, uint32_t index);

/* The same for every marker that names an argument or a result of an op. */
void rewriter_forget_value(plait_rewriter *rewriter, plait_ref node);

/* Also sets what an edge passes to a block argument: the index is then the edge's position. */
void rewriter_set_operand(plait_rewriter *rewriter, plait_ref node, uint32_t index, plait_ref value);

/* Replaces an op's whole list, which must not point into the body. Edges that it no longer holds are erased.
 */
void rewriter_set_operands(plait_rewriter *rewriter, plait_ref op, const plait_ref *operands, uint32_t count);

void rewriter_set_attributes(plait_rewriter *rewriter, plait_ref node, plait_ref attributes);
void rewriter_set_type(plait_rewriter *rewriter, plait_ref value, plait_ref type);
void rewriter_set_location(plait_rewriter *rewriter, plait_ref node, plait_ref location);
void rewriter_set_name(plait_rewriter *rewriter, plait_ref node, uint32_t name);
void rewriter_set_anchor_attributes(plait_rewriter *rewriter, plait_ref attributes);

/* Points every use of a local value at another value. */
void rewriter_replace_uses(plait_rewriter *rewriter, plait_ref value, plait_ref replacement);

/* Replaces the uses of a block argument, or of an op with one result, and erases it. */
void rewriter_replace(plait_rewriter *rewriter, plait_ref node, plait_ref replacement);

/* Block arguments. */

/* Its operands start as none; set each before the pass ends. */
plait_ref rewriter_add_argument(plait_rewriter *rewriter, plait_block block, plait_ref type);
void rewriter_erase_argument(plait_rewriter *rewriter, plait_ref argument);

/* Edges. These keep the lists true but know nothing of structured control flow. */

/* To be given to a new terminator. It passes none to each argument until rewriter_set_edge_value. */
plait_ref rewriter_create_edge(plait_rewriter *rewriter, plait_block target);

/* The same, with the target and the values of an existing edge. */
plait_ref rewriter_copy_edge(plait_rewriter *rewriter, plait_ref edge);

void rewriter_set_edge_value(plait_rewriter *rewriter, plait_ref edge, plait_ref argument, plait_ref value);

/* Gives an edge another target, to whose arguments it passes none. */
void rewriter_redirect_edge(plait_rewriter *rewriter, plait_ref edge, plait_block target);

/* Blocks. */

/* An empty block after another, in the same region. */
plait_block rewriter_create_block(plait_rewriter *rewriter, plait_block after);

/* Moves `first` and the ops after it in its block to the insertion point, which is in another block. */
void rewriter_move_rest(plait_rewriter *rewriter, plait_ref first);

/* Erases a block's ops and leaves its arguments. */
void rewriter_clear_block(plait_rewriter *rewriter, plait_block block);

/* Erases a block and all in it. No edge may lead to it: clear every block of a dead cycle first. */
void rewriter_erase_block(plait_rewriter *rewriter, plait_block block);

/* As body_set_structure. A block that stops being a header loses its hints. */
void rewriter_set_structure(plait_rewriter *rewriter, plait_block header, plait_block merge,
                            plait_block continue_target);

/* Makes `to` the header of what `from` headed, hints included. */
void rewriter_move_structure(plait_rewriter *rewriter, plait_block from, plait_block to);

/* Hands the regions of an op that is not isolated to another that has none. */
void rewriter_move_regions(plait_rewriter *rewriter, plait_ref from, plait_ref to);
