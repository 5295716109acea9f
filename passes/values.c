#include "passes/values.h"

#include "support/hash_map.h"
#include "support/vector.h"

bool body_has_code(const plait_body *body)
{
    if (body_has_inner_regions(body))
        return true;
    if (body_entry(body))
        FOR_EACH_NODE(node, body)
            if (!op_has(body, node, PLAIT_TRAIT_SYMBOL))
                return true;
    return false;
}

plait_ref build_op(plait_rewriter *rewriter, plait_ref like, plait_meaning meaning, plait_ref type,
                   const plait_ref *operands, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (!operands[i])
            return 0;
    return rewriter->body->module->format->build(rewriter, like, meaning, type, operands, count);
}

plait_ref make_undefined(plait_rewriter *rewriter, plait_ref like, plait_ref type)
{
    plait_module *module = rewriter->body->module;
    plait_ref value = make_constant(rewriter, like, module->format->undef_constant(module, type));
    if (value || module->format->constants_are_operands)
        return value;
    return make_constant(rewriter, like, constant_zero(module, type));
}

plait_ref make_marked_copy(plait_rewriter *rewriter, plait_ref like, ir_node replaced, plait_ref value)
{
    plait_ref copy = BUILD(rewriter, like, COPY, replaced.type, value);
    if (copy) {
        node_at(rewriter->body, copy)->flags |= NODE_MARKED;
        rewriter_set_attributes(rewriter, copy, replaced.attributes);
    }
    return copy;
}

bool replace_value(plait_rewriter *rewriter, plait_ref node, plait_ref value)
{
    plait_body *body = rewriter->body;
    if (UNLIKELY(would_lose_mark(body, node_at(body, node), value))) {
        if (meaning_of(body, node) == PLAIT_MEANING_COPY)
            return false;
        if (node_is_argument(body, node))
            rewriter_insert_at_start(rewriter, node_block(body, node));
        else
            rewriter_insert_before(rewriter, node);
        value = make_marked_copy(rewriter, node, *node_at(body, node), value);
        if (!value)
            return false;
    }
    rewriter_replace(rewriter, node, value);
    return true;
}

static bool is_pinned_elsewhere(const plait_body *body, plait_ref value, plait_block block)
{
    return ref_is_local(value) && op_has(body, value, PLAIT_TRAIT_PINNED) && node_block(body, value) != block;
}

/* Returns the op to go on from: the first copy, whose own operands may be pinned too, or the next op. */
static plait_ref localize_operands(plait_rewriter *rewriter, plait_ref op, hash_map *copies, arena *scratch)
{
    plait_body *body = rewriter->body;
    plait_block block = node_block(body, op);
    for (uint32_t i = 0; i < op_operand_count(body, op); i++) {
        plait_ref value = op_operand(body, op, i);
        if (!is_pinned_elsewhere(body, value, block))
            continue;
        uint32_t *copy = hash_map_at(scratch, copies, (uint64_t)block << 32 | value);
        bool is_new = !*copy;
        if (is_new) {
            rewriter_insert_before(rewriter, op);
            *copy = rewriter_clone(rewriter, value);
        }
        rewriter_set_operand(rewriter, op, i, *copy);
        if (!value_is_used(body, value))
            rewriter_erase(rewriter, value);
        if (is_new)
            return *copy;
    }
    return body_next_op(body, op);
}

void localize_pinned_ops(plait_rewriter *rewriter, arena *scratch)
{
    plait_body *body = rewriter->body;
    hash_map copies = {0};
    for (plait_ref op = body_next_op(body, 0); op;)
        op = op_has(body, op, PLAIT_TRAIT_DEBUG) ? body_next_op(body, op)
                                                 : localize_operands(rewriter, op, &copies, scratch);
}
