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

/* Replaces an op or block argument with a value of the same type, and erases it. A mark (NODE_MARKED) stays,
 * on a copy. Returns false, having changed nothing, if that copy cannot be made. Moves the insertion point.
 */
bool replace_value(plait_rewriter *rewriter, plait_ref node, plait_ref value);

/* Gives every use of a pinned op from another block a copy of that op in its own block. */
void localize_pinned_ops(plait_rewriter *rewriter, arena *scratch);
