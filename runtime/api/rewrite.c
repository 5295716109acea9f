/* The public functions that change bodies. Each carries the isolation check. */
#include "ir/clone.h"
#include "runtime/check/checker.h"
#include "runtime/pipeline/siblings.h"

plait_rewriter *plait_edit(plait_pass_state *state, plait_body *body)
{
    if (body == state->rewriter.body)
        return &state->rewriter;
    plait_rewriter *rewriter = ARENA_ZEROED(pass_scratch(state), plait_rewriter, 1);
    if (!body)
        report_broken_rule(state, "asks to edit a body, but gives NULL");
    if (!body || !check_access(state, body, ACCESS_CHANGE))
        return rewriter;
    if (!body_is_new_sibling(body))
        pass_changed_nested(state, body);
    *rewriter = rewriter_for(body);
    return rewriter;
}

/* A rewriter that was refused has no body. One that a pass took from another run is caught only by checks. */
static bool may_change(const plait_rewriter *rewriter)
{
    return rewriter->body && may_access(rewriter->body, ACCESS_CHANGE);
}

void plait_insert_before(plait_rewriter *rewriter, plait_ref op)
{
    if (may_change(rewriter))
        rewriter_insert_before(rewriter, op);
}

void plait_insert_after(plait_rewriter *rewriter, plait_ref op)
{
    if (may_change(rewriter))
        rewriter_insert_after(rewriter, op);
}

void plait_insert_at_end(plait_rewriter *rewriter, plait_block block)
{
    if (may_change(rewriter))
        rewriter_insert_at_end(rewriter, block);
}

static bool may_insert(const plait_rewriter *rewriter)
{
    return may_change(rewriter) && rewriter->block;
}

plait_ref plait_build(plait_rewriter *rewriter, plait_ref like, plait_meaning meaning, plait_ref type,
                      const plait_ref *operands, uint32_t count)
{
    if (!may_insert(rewriter))
        return 0;
    return rewriter->body->module->format->build(rewriter, like, meaning, type, operands, count);
}

plait_ref plait_build_constant(plait_rewriter *rewriter, plait_ref like, plait_ref constant)
{
    if (!may_insert(rewriter) || !constant)
        return 0;
    return rewriter->body->module->format->materialize(rewriter, like, constant);
}

plait_ref plait_create_op(plait_rewriter *rewriter, const plait_op_spec *spec)
{
    if (!may_insert(rewriter) || !spec->description)
        return 0;
    op_state state = op_state_from_spec(rewriter->body->module, spec);
    plait_ref op = rewriter_create(rewriter, &state);
    if (op_has(rewriter->body, op, PLAIT_TRAIT_ISOLATED))
        body_adopt(rewriter->body, op, body_with_empty_block(rewriter->body->module));
    return op;
}

plait_ref plait_copy_op(plait_rewriter *rewriter, plait_ref op)
{
    if (!may_insert(rewriter) || op_has(rewriter->body, op, PLAIT_TRAIT_ISOLATED))
        return 0;
    if (!op_first_region(rewriter->body, op) &&
        !op_has(rewriter->body, op, PLAIT_TRAIT_TERMINATOR | PLAIT_TRAIT_OPAQUE))
        return rewriter_clone(rewriter, op);
    arena scratch = {0};
    cloner copier = cloner_create(rewriter, rewriter->body, &scratch);
    plait_ref copy = clone_op(&copier, op);
    clone_finish(&copier);
    arena_free(&scratch);
    return copy;
}

void plait_move_op(plait_rewriter *rewriter, plait_ref op)
{
    if (may_insert(rewriter))
        rewriter_move(rewriter, op);
}

void plait_erase_op(plait_rewriter *rewriter, plait_ref op)
{
    if (may_change(rewriter))
        rewriter_erase(rewriter, op);
}

void plait_set_operand(plait_rewriter *rewriter, plait_ref op, uint32_t index, plait_ref value)
{
    if (may_change(rewriter))
        rewriter_set_operand(rewriter, op, index, value);
}

void plait_replace_uses(plait_rewriter *rewriter, plait_ref value, plait_ref replacement)
{
    if (may_change(rewriter))
        rewriter_replace_uses(rewriter, value, replacement);
}

void plait_set_attributes(plait_rewriter *rewriter, plait_ref op, plait_ref attributes)
{
    if (!may_change(rewriter))
        return;
    if (op)
        rewriter_set_attributes(rewriter, op, attributes);
    else
        rewriter_set_anchor_attributes(rewriter, attributes);
}

plait_block plait_add_region(plait_rewriter *rewriter, plait_ref op)
{
    if (!may_change(rewriter) || op_has(rewriter->body, op, PLAIT_TRAIT_ISOLATED))
        return 0;
    rewriter->changed = true;
    return body_append_block(rewriter->body, body_append_region(rewriter->body, op));
}

plait_block plait_add_block(plait_rewriter *rewriter, plait_block after)
{
    return may_change(rewriter) ? rewriter_create_block(rewriter, after) : 0;
}

plait_ref plait_add_argument(plait_rewriter *rewriter, plait_block block, plait_ref type)
{
    return may_change(rewriter) ? rewriter_add_argument(rewriter, block, type) : 0;
}

plait_ref plait_make_edge(plait_rewriter *rewriter, plait_block target, const plait_ref *values)
{
    if (!may_change(rewriter))
        return 0;
    plait_ref edge = rewriter_create_edge(rewriter, target);
    FOR_EACH_ARGUMENT(argument, rewriter->body, target)
        rewriter_set_edge_value(rewriter, edge, argument, *values++);
    return edge;
}
