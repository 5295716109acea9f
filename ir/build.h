/* Fills a body that is being read or cloned: no listener hears of it and the body has no use lists yet.
 * Until it has, its builder may also write node fields and operands in place, to resolve forward references.
 */
#pragma once

#include "ir/body.h"

/* All that makes an op, but for its regions. */
typedef struct {
    uint16_t code;
    uint16_t flags;
    plait_ref type; /* of the first result */
    plait_ref attributes;
    plait_ref location;
    uint32_t name;
    uint32_t operand_count;
    const plait_ref *operands; /* not in this body's own array; an edge among them passes to the op */
    uint32_t extra_result_count;
    const plait_ref *extra_result_types;
} op_state;

typedef struct {
    uint32_t nodes;
    uint32_t operands; /* count one more for each edge */
    uint32_t blocks;
    uint32_t edges;
} body_room;

/* Makes room for this much more, so that a reader that knows the sizes never copies. */
void body_reserve(plait_body *body, body_room more);

/* Adds a region to an op that is not isolated, or to the anchor for none. */
plait_region body_append_region(plait_body *body, plait_ref op);

/* A block in no region yet, so that edges can refer to it before its place is known. */
plait_block body_create_block(plait_body *body);

/* Puts such a block after another of the region, or first for none. */
void body_insert_block(plait_body *body, plait_region region, plait_block after, plait_block block);

/* Creates a block at the end of the region. */
plait_block body_append_block(plait_body *body, plait_region region);

/* Its operands, one for each edge that the block has or gets, start as none. */
plait_ref body_append_argument(plait_body *body, plait_block block, plait_ref type);

/* An edge into the block, to be given to a terminator as an operand. It passes none to each argument. */
plait_ref body_create_edge(plait_body *body, plait_block target);

/* Makes room for this many incoming edges, in the block and in each argument that it has. */
void body_reserve_incoming(plait_body *body, plait_block block, uint32_t count);

/* An op in no block yet. */
plait_ref body_create_op(plait_body *body, const op_state *state);

/* Creates an op at the end of the block. */
plait_ref body_append_op(plait_body *body, plait_block block, const op_state *state);

/* Hands a chain of regions from body_create_region to an op that has none. */
void body_attach_regions(plait_body *body, plait_ref op, plait_region first);

/* A region of no op yet, chained after `previous` if that is not none: for syntax that gives an op's regions
 * before its results. */
plait_region body_create_region(plait_body *body, plait_region previous);

/* Makes `child` the body of an isolated op, which then owns it. */
void body_adopt(plait_body *body, plait_ref op, plait_body *child);

/* Makes the block a header, or for no merge block a plain block, and keeps the back references true. */
void body_set_structure(plait_body *body, plait_block header, plait_block merge, plait_block continue_target);

static inline plait_ref *body_operands_in_place(plait_body *body, plait_ref node)
{
    assert(!body->use_links);
    return body->operands + node_at(body, node)->operands;
}
