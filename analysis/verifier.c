#include "analysis/verifier.h"

#include "analysis/dominance.h"
#include "ir/meaning.h"
#include "ir/query.h"
#include "support/bitset.h"

typedef struct {
    const plait_body *body;
    plait_diagnostics *out;
    dominance tree;
    bitset defined; /* ops whose results the walk has passed */
} verifier;

static const plait_op_description *region_owner(const plait_body *body, plait_block block)
{
    plait_ref op = block_parent_op(body, block);
    return op ? op_description(body, op) : body_description(body);
}

static bool is_only_block(const plait_body *body, plait_block block)
{
    return !block_at(body, block)->previous && !block_at(body, block)->next;
}

static bool owner_error(const verifier *self, plait_block block, const char *message)
{
    plait_ref op = block_parent_op(self->body, block);
    diagnose_node(self->out, PLAIT_ERROR, op ? self->body : self->body->parent, op ? op : self->body->anchor,
                  "%s", message);
    return false;
}

/* Operands by meaning. */

static bool is_value(const plait_body *body, plait_ref operand)
{
    return value_type(body, operand) || entity_kind_of(body->module, operand) == ENTITY_SYMBOL;
}

static bool operand_fits(const plait_body *body, plait_ref operand, char kind)
{
    if (kind == 'v')
        return is_value(body, operand);
    return kind == 'e' ? ref_is_edge(operand) : kind != 'l' || ref_is_literal(body->module, operand);
}

static bool verify_meaning(const verifier *self, plait_ref op)
{
    const plait_body *body = self->body;
    const plait_op_description *description = op_description(body, op);
    const meaning_signature *signature = meaning_signature_of((plait_meaning)description->meaning);
    const plait_ref *operands = op_operands(body, op);
    uint32_t count = op_operand_count(body, op);
    const char *kind = signature->operands;
    for (uint32_t i = 0; i < count; i++) {
        if (!*kind)
            kind = signature->repeated;
        if (!*kind)
            return op_error(self->out, body, op, "has too many operands");
        if (!operand_fits(body, operands[i], *kind++))
            return op_error(self->out, body, op, "has the wrong kind of operand #%u", i);
    }
    if (*kind)
        return op_error(self->out, body, op, "has too few operands");
    if (signature->has_result && !value_type(body, op))
        return op_error(self->out, body, op, "must have a result");
    if (signature->has_address &&
        (description->address >= count || !is_value(body, operands[description->address])))
        return op_error(self->out, body, op, "lacks an address");
    if (signature->has_value &&
        (description->value >= count || !is_value(body, operands[description->value])))
        return op_error(self->out, body, op, "lacks a value");
    return true;
}

/* Blocks and edges. */

static bool verify_edge(const verifier *self, plait_ref op, plait_ref edge)
{
    const plait_body *body = self->body;
    plait_block target = edge_target(body, edge);
    if (node_at(body, op)->next)
        return op_error(self->out, body, op, "with block successors must terminate its parent block");
    if (!target || block_at(body, target)->region != block_at(body, node_block(body, op))->region)
        return op_error(self->out, body, op, "branches to a block of a different region");
    if (block_is_entry(body, target))
        return owner_error(self, target, "entry block of region may not have predecessors");
    if (!meaning_of(body, op))
        return true;
    uint32_t index = 0;
    FOR_EACH_ARGUMENT(argument, body, target) {
        plait_ref value = edge_value(body, edge, argument);
        if (!value || (ref_is_local(value) && node_is_erased(body, value)))
            return op_error(self->out, body, op, "passes no value for block argument #%u", index);
        if (value_type(body, value) != value_type(body, argument))
            return op_error(self->out, body, op, "passes a value of the wrong type for block argument #%u",
                            index);
        index++;
    }
    return true;
}

static bool verify_op(const verifier *self, plait_ref op)
{
    const plait_body *body = self->body;
    const ir_node *node = node_at(body, op);
    if (node->next && op_has(body, op, PLAIT_TRAIT_TERMINATOR))
        return op_error(self->out, body, op, "must be the last operation in the parent block");
    for (uint32_t i = 0; i < node->operand_count; i++) {
        plait_ref operand = body->operands[node->operands + i];
        if (ref_is_local(operand) && node_is_erased(body, operand))
            return op_error(self->out, body, op, "uses an erased value as operand #%u", i);
        if (ref_is_edge(operand) && !verify_edge(self, op, operand))
            return false;
    }
    return !meaning_of(body, op) || verify_meaning(self, op);
}

static bool verify_block_end(const verifier *self, plait_block block)
{
    const plait_body *body = self->body;
    plait_ref last = block_terminator(body, block);
    if (op_has(body, last, PLAIT_TRAIT_TERMINATOR | PLAIT_TRAIT_OPAQUE))
        return true;
    if (is_only_block(body, block)) {
        uint32_t traits = region_owner(body, block)->traits;
        /* A declaration may keep its parameters in a block with no ops. */
        bool declares =
            !last && traits & PLAIT_TRAIT_FUNCTION && body->module->format->constants_are_operands;
        if (declares || traits & (PLAIT_TRAIT_NO_TERMINATOR | PLAIT_TRAIT_OPAQUE))
            return true;
    }
    if (!last)
        return owner_error(self, block, "empty block: expect at least a terminator");
    diagnose_node(self->out, PLAIT_ERROR, body, last, "block with no terminator");
    return false;
}

static bool verify_block(const verifier *self, plait_block block)
{
    const plait_body *body = self->body;
    const ir_block *header = block_at(body, block);
    if ((header->merge && !block_at(body, header->merge)->region) ||
        (header->continue_target && !block_at(body, header->continue_target)->region))
        return owner_error(self, block, "a merge block or continue target is missing");
    FOR_EACH_OP(op, body, block)
        if (!verify_op(self, op))
            return false;
    return verify_block_end(self, block);
}

/* Dominance. */

static bool is_available(const verifier *self, plait_ref value, plait_block user_block)
{
    if (!ref_is_local(value))
        return true;
    const plait_body *body = self->body;
    plait_ref definition = value_definition(body, value);
    plait_block block = node_at(body, definition)->parent;
    if (block != user_block && !block_dominates(&self->tree, block, user_block))
        return false;
    return bitset_has(&self->defined, definition) || node_is_argument(body, definition) ||
           block_is_graph(body, block);
}

static bool dominance_error(const verifier *self, plait_ref op, uint32_t index, plait_ref value)
{
    diagnose_node(self->out, PLAIT_ERROR, self->body, op, "operand #%u does not dominate this use", index);
    diagnose_node(self->out, PLAIT_NOTE, self->body, value_definition(self->body, value),
                  "operand defined here");
    return false;
}

static bool verify_uses(verifier *self, plait_ref op)
{
    const plait_body *body = self->body;
    const ir_node *node = node_at(body, op);
    /* An op's results are not available in its own regions. */
    bitset_add(&self->defined, node->previous);
    for (uint32_t i = 0; i < node->operand_count; i++) {
        plait_ref operand = body->operands[node->operands + i];
        if (!ref_is_edge(operand)) {
            /* Debug markers of real modules may name a value before it is defined. */
            if (!is_available(self, operand, node->parent) &&
                !(op_has(body, op, PLAIT_TRAIT_DEBUG) && body->module->format->constants_are_operands))
                return dominance_error(self, op, i, operand);
            continue;
        }
        bitset_add(&self->defined, op);
        FOR_EACH_ARGUMENT(argument, body, edge_target(body, operand))
            if (!is_available(self, edge_value(body, operand, argument), node->parent))
                return dominance_error(self, op, i, edge_value(body, operand, argument));
    }
    return true;
}

static bool verify_dominance(verifier *self, arena *scratch)
{
    const plait_body *body = self->body;
    self->tree = dominance_compute(body, scratch, scratch);
    self->defined = bitset_create(scratch, body_node_limit(body));
    for (plait_ref op = 0; (op = dominance_next_op(&self->tree, body, op));)
        if (!verify_uses(self, op))
            return false;
    return true;
}

bool verify_body(const plait_body *body, arena *scratch, plait_diagnostics *out)
{
    verifier self = {.body = body, .out = out};
    for (plait_block block = 1; block < body_block_limit(body); block++)
        if (block_at(body, block)->region && !verify_block(&self, block))
            return false;
    arena_mark mark = arena_save(scratch);
    bool valid = verify_dominance(&self, scratch);
    arena_restore(scratch, mark);
    return valid;
}
