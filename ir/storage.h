/* The arrays and links behind a body, for the files of ir/ that change them. */
#pragma once

#include "ir/body.h"

void body_grow_nodes(plait_body *body, size_t needed);
void body_grow_operands(plait_body *body, size_t needed);
void body_grow_blocks(plait_body *body, size_t needed);
void body_grow_edges(plait_body *body, size_t needed);
void body_grow_regions(plait_body *body, size_t needed);
void body_grow_children(plait_body *body, size_t needed);

/* Releases the arrays and leaves the body with blanks alone. Its children are not touched. */
void body_release_arrays(plait_body *body);

/* Gives a body blank arrays, forgetting those that it had. */
void body_reset_arrays(plait_body *body);

/* The first of `count` new, uninitialized nodes. */
static inline plait_ref body_take_nodes(plait_body *body, uint32_t count)
{
    uint32_t first = body->node_size.count;
    if (UNLIKELY((size_t)first + count > body->node_size.capacity))
        body_grow_nodes(body, (size_t)first + count);
    body->node_size.count += count;
    return first;
}

/* The first of `count` new, uninitialized places in the operand array. */
static inline ir_use body_take_operands(plait_body *body, uint32_t count)
{
    uint32_t first = body->operand_size.count;
    if (UNLIKELY((size_t)first + count > body->operand_size.capacity))
        body_grow_operands(body, (size_t)first + count);
    body->operand_size.count += count;
    return first;
}

/* A copy of an op and its further results, in no block, without name or regions, and with uninitialized
 * places for its operands. */
static inline plait_ref body_copy_nodes(plait_body *body, const plait_body *source, plait_ref op)
{
    ir_use operands = body_take_operands(body, op_operand_count(source, op));
    plait_ref copy = body_node_limit(body), last;
    do {
        last = body_take_nodes(body, 1);
        body->nodes[last] = source->nodes[op++];
        body->nodes[last].parent = copy;
        body->nodes[last].name = 0;
    } while (UNLIKELY(body->nodes[last].flags & NODE_MORE_RESULTS));
    body->nodes[copy].operands = operands;
    body->nodes[copy].regions = 0;
    return copy;
}

/* For whoever changes a node's operands, type or attributes. */
static inline void node_forget_rules(plait_body *body, plait_ref node)
{
    body->nodes[node].flags = node_own_flags(&body->nodes[node]);
}

/* Fills a place that holds no use. */
static inline void use_set(plait_body *body, ir_use use, plait_ref user, plait_ref value)
{
    body->operands[use] = value;
    if (!body->use_links || !ref_is_local(value))
        return;
    ir_use next = body->first_uses[value];
    body->use_links[use] = (ir_use_link){.user = user, .next = next};
    body->use_links[next].previous = use;
    body->first_uses[value] = use;
}

/* Takes the place off its value's list. Link 0 is a blank that absorbs writes. */
static inline void use_unlink(plait_body *body, ir_use use)
{
    plait_ref value = body->operands[use];
    if (!body->use_links || !ref_is_local(value))
        return;
    ir_use_link link = body->use_links[use];
    body->use_links[link.next].previous = link.previous;
    if (link.previous)
        body->use_links[link.previous].next = link.next;
    else
        body->first_uses[value] = link.next;
}

/* Puts an edge that has no target last among a block's incoming edges. */
void body_attach_edge(plait_body *body, plait_ref edge, plait_block target);

/* Links a node into the list with these ends, before another or last for none. */
static inline void node_list_insert(plait_body *body, plait_ref *first, plait_ref *last, plait_ref before,
                                    plait_ref node)
{
    plait_ref *back_link = before ? &node_at(body, before)->previous : last;
    node_at(body, node)->previous = *back_link;
    node_at(body, node)->next = before;
    *(*back_link ? &node_at(body, *back_link)->next : first) = node;
    *back_link = node;
}

/* The node keeps its own links. */
static inline void node_list_remove(plait_body *body, plait_ref *first, plait_ref *last, plait_ref node)
{
    const ir_node *removed = node_at(body, node);
    *(removed->previous ? &node_at(body, removed->previous)->next : first) = removed->next;
    *(removed->next ? &node_at(body, removed->next)->previous : last) = removed->previous;
}

/* Puts an op that is in no block before another of this block, or last for none. */
static inline void body_insert_op(plait_body *body, plait_block block, plait_ref before, plait_ref op)
{
    ir_block *holder = block_at(body, block);
    node_at(body, op)->parent = block;
    node_list_insert(body, &holder->first_op, &holder->last_op, before, op);
}
