/* Making values, and putting one in the place of another, under the rules that every pass must keep. */
#pragma once

#include "ir/format.h"
#include "ir/query.h"

/* Whether an op without regions may simply go. A constant stays for a debug marker, since it costs no code.
 */
static inline bool op_is_dead(plait_body *body, plait_ref op)
{
    return !op_is_used(body, op) && op_is_removable(body, op) && !node_at(body, op)->regions &&
           !(meaning_of(body, op) == PLAIT_MEANING_CONSTANT && value_first_use(body, op));
}

/* False for a declaration, and for a table that holds nothing but symbols. Such a table can be long, and a
 * pass on it runs on one thread. */
bool body_has_code(const plait_body *body);

/* The format's hook of the same name. */
static inline bool can_build(const plait_body *body, plait_ref like, plait_meaning meaning, plait_ref type)
{
    return body->module->format->can_build(body, like, meaning, type);
}

/* The format's `build`, but none if an operand is none. Even after can_build it may refuse operands whose
 * types are wrong, so only an op without value operands is sure to be made. */
plait_ref build_op(plait_rewriter *rewriter, plait_ref like, plait_meaning meaning, plait_ref type,
                   const plait_ref *operands, uint32_t count);

/* The same for a fixed list of operands. */
#define BUILD(rewriter, like, meaning, type, ...)                                             \
    build_op(rewriter, like, PLAIT_MEANING_##meaning, type, (const plait_ref[]){__VA_ARGS__}, \
             (uint32_t)COUNT_OF(((const plait_ref[]){__VA_ARGS__})))

/* A value that holds a constant entity, or none for none. Any op that it takes goes at the insertion point.
 */
static inline plait_ref make_constant(plait_rewriter *rewriter, plait_ref like, plait_ref constant)
{
    const format_interface *format = rewriter->body->module->format;
    if (!constant || format->constants_are_operands)
        return constant;
    return format->materialize(rewriter, like, constant);
}

/* An undefined value, or zero where the dialect has none; none if the type allows neither. */
plait_ref make_undefined(plait_rewriter *rewriter, plait_ref like, plait_ref type);

/* Whether a value needs a marked copy in order to stand for this node. */
static inline bool would_lose_mark(const plait_body *body, const ir_node *replaced, plait_ref value)
{
    return replaced->flags & NODE_MARKED && ref_is_local(value) &&
           !(node_at(body, value)->flags & NODE_MARKED);
}

/* That copy, at the insertion point; none if it cannot be made. */
plait_ref make_marked_copy(plait_rewriter *rewriter, plait_ref like, ir_node replaced, plait_ref value);

/* Replaces an op or block argument with a value of the same type, and erases it. A mark (NODE_MARKED) stays,
 * on a copy. Returns false, having changed nothing, if that copy cannot be made. Moves the insertion point.
 */
bool replace_value(plait_rewriter *rewriter, plait_ref node, plait_ref value);

/* Gives every use of a pinned op from another block a copy of that op in its own block. */
void localize_pinned_ops(plait_rewriter *rewriter, arena *scratch);
