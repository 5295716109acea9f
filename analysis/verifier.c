/* Checks the ends of blocks, which the dominator tree rests on, and then every op in one walk down that tree.
 */
#include "analysis/verifier.h"

#include "analysis/dominance.h"
#include "ir/meaning.h"
#include "ir/query.h"

typedef struct {
    const plait_body *body;
    plait_diagnostics *out;
    dominance tree;
    plait_block *defined_in; /* by op or argument: its block, once the walk has passed it */
} verifier;

static const plait_op_description *region_owner(const plait_body *body, plait_block block)
{
    plait_ref op = block_parent_op(body, block);
    return op ? op_description(body, op) : body_description(body);
}

static bool owner_error(const verifier *self, plait_block block, const char *message)
{
    plait_ref op = block_parent_op(self->body, block);
    diagnose_node(self->out, PLAIT_ERROR, op ? self->body : self->body->parent, op ? op : self->body->anchor,
                  "%s", message);
    return false;
}

/* Dominance. */

static bool is_available(const verifier *self, plait_ref value, plait_block user_block)
{
    if (!ref_is_local(value) || !self->defined_in)
        return true;
    const plait_body *body = self->body;
    plait_ref definition = value_definition(body, value);
    plait_block block = node_at(body, definition)->parent;
    return block_dominates(&self->tree, block, user_block) &&
           (self->defined_in[definition] || block_is_graph(body, block));
}

static bool dominance_error(const verifier *self, plait_ref op, uint32_t index, plait_ref value)
{
    diagnose_node(self->out, PLAIT_ERROR, self->body, op, "operand #%u does not dominate this use", index);
    diagnose_node(self->out, PLAIT_NOTE, self->body, value_definition(self->body, value),
                  "operand defined here");
    return false;
}

/* Edges. */

static bool verify_edge_target(const verifier *self, plait_ref op, plait_ref edge)
{
    const plait_body *body = self->body;
    plait_block target = edge_target(body, edge);
    if (!target || block_at(body, target)->region != block_at(body, node_block(body, op))->region)
        return op_error(self->out, body, op, "branches to a block of a different region");
    return !block_is_entry(body, target) ||
           owner_error(self, target, "entry block of region may not have predecessors");
}

static bool verify_edge(const verifier *self, plait_ref op, uint32_t operand)
{
    const plait_body *body = self->body;
    plait_ref edge = op_operand(body, op, operand);
    if (node_at(body, op)->next)
        return op_error(self->out, body, op, "with block successors must terminate its parent block");
    /* A terminator's results are available from its edges on. */
    if (self->defined_in)
        self->defined_in[op] = node_block(body, op);
    uint32_t index = 0;
    FOR_EACH_ARGUMENT(argument, body, edge_target(body, edge)) {
        plait_ref value = edge_value(body, edge, argument);
        if (meaning_of(body, op) && (!value || (ref_is_local(value) && node_is_erased(body, value))))
            return op_error(self->out, body, op, "passes no value for block argument #%u", index);
        if (meaning_of(body, op) && value_type(body, value) != value_type(body, argument))
            return op_error(self->out, body, op, "passes a value of the wrong type for block argument #%u",
                            index);
        if (!is_available(self, value, node_block(body, op)))
            return dominance_error(self, op, operand, value);
        index++;
    }
    return true;
}

/* Ops. */

static inline bool is_value(const plait_body *body, plait_ref operand)
{
    return value_type(body, operand) || entity_kind_of(body->module, operand) == ENTITY_SYMBOL;
}

static inline bool operand_fits(const plait_body *body, plait_ref operand, char kind)
{
    if (kind == 'v')
        return is_value(body, operand);
    if (kind == 'l')
        return ref_is_literal(body->module, operand);
    return kind == '*' || (kind == 'e' && ref_is_edge(operand));
}

static bool verify_local_operand(const verifier *self, plait_ref op, uint32_t index)
{
    const plait_body *body = self->body;
    plait_ref value = op_operand(body, op, index);
    if (node_is_erased(body, value))
        return op_error(self->out, body, op, "uses an erased value as operand #%u", index);
    return is_available(self, value, node_block(body, op)) ||
           (op_has(body, op, PLAIT_TRAIT_DEBUG) && body->module->format->markers_look_ahead) ||
           dominance_error(self, op, index, value);
}

static inline bool verify_operands(const verifier *self, plait_ref op, const meaning_signature *signature)
{
    const plait_body *body = self->body;
    const ir_node *node = node_at(body, op);
    const char *kind = signature->operands;
    for (uint32_t i = 0; i < node->operand_count; i++, kind++) {
        plait_ref operand = body->operands[node->operands + i];
        if (ref_is_local(operand)) {
            bool is_passed =
                self->defined_in && block_dominates(&self->tree, self->defined_in[operand], node->parent);
            if (UNLIKELY(!is_passed) && !verify_local_operand(self, op, i))
                return false;
        } else if (ref_is_edge(operand) && !verify_edge(self, op, i)) {
            return false;
        }
        kind = *kind ? kind : signature->repeated;
        if (UNLIKELY(!operand_fits(body, operand, *kind)))
            return *kind ? op_error(self->out, body, op, "has the wrong kind of operand #%u", i)
                         : op_error(self->out, body, op, "has too many operands");
    }
    return !*kind || op_error(self->out, body, op, "has too few operands");
}

static inline bool has_value_at(const plait_body *body, plait_ref op, uint32_t index)
{
    return index < op_operand_count(body, op) && is_value(body, op_operand(body, op, index));
}

static bool verify_op(const verifier *self, plait_ref op)
{
    const plait_body *body = self->body;
    const plait_op_description *description = op_description(body, op);
    const meaning_signature *signature = meaning_signature_of((plait_meaning)description->meaning);
    if (description->traits & PLAIT_TRAIT_TERMINATOR && node_at(body, op)->next)
        return op_error(self->out, body, op, "must be the last operation in the parent block");
    if (!verify_operands(self, op, signature))
        return false;
    if (signature->has_result && !node_at(body, op)->type)
        return op_error(self->out, body, op, "must have a result");
    if (signature->has_address && !has_value_at(body, op, description->address))
        return op_error(self->out, body, op, "lacks an address");
    return !signature->has_value || has_value_at(body, op, description->value) ||
           op_error(self->out, body, op, "lacks a value");
}

/* Blocks. */

/* Checks all but dominance. */
static bool verify_ops_alone(const verifier *self, plait_block block)
{
    const verifier without_tree = {.body = self->body, .out = self->out};
    FOR_EACH_OP(op, self->body, block)
        if (!verify_op(&without_tree, op))
            return false;
    return true;
}

static bool verify_block_end(const verifier *self, plait_block block)
{
    const plait_body *body = self->body;
    plait_ref last = block_terminator(body, block);
    if (op_has(body, last, PLAIT_TRAIT_TERMINATOR | PLAIT_TRAIT_OPAQUE))
        return true;
    if (block_is_alone(body, block)) {
        uint32_t traits = region_owner(body, block)->traits;
        bool declares = !last && traits & PLAIT_TRAIT_FUNCTION && body->module->format->declares_with_block;
        if (declares || traits & (PLAIT_TRAIT_NO_TERMINATOR | PLAIT_TRAIT_OPAQUE))
            return true;
    }
    if (!last)
        return owner_error(self, block, "empty block: expect at least a terminator");
    if (verify_ops_alone(self, block))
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
    uint32_t cursor = 0;
    for (plait_ref edge; (edge = block_next_edge(body, block, &cursor));)
        if (!verify_edge_target(self, header->last_op, edge))
            return false;
    return verify_block_end(self, block);
}

static bool verify_ops(verifier *self, arena *scratch)
{
    const plait_body *body = self->body;
    const dominance *cached = dominance_if_cached(body);
    self->tree = cached ? *cached : dominance_compute(body, scratch, scratch);
    self->defined_in = ARENA_ZEROED(scratch, plait_block, body_node_limit(body));
    for (plait_block block = 1; block < body_block_limit(body); block++) {
        if (!block_at(body, block)->region)
            continue;
        FOR_EACH_ARGUMENT(argument, body, block)
            self->defined_in[argument] = block;
        if (!block_is_reachable(&self->tree, block) && !verify_ops_alone(self, block))
            return false;
    }
    for (plait_ref op = 0; (op = dominance_next_op(&self->tree, body, op));) {
        /* An op's results are not available in its own regions. */
        self->defined_in[node_at(body, op)->previous] = node_at(body, op)->parent;
        if (!verify_op(self, op))
            return false;
    }
    return true;
}

bool verify_body(const plait_body *body, arena *scratch, plait_diagnostics *out)
{
    verifier self = {.body = body, .out = out};
    for (plait_block block = 1; block < body_block_limit(body); block++)
        if (block_at(body, block)->region && !verify_block(&self, block))
            return false;
    arena_mark mark = arena_save(scratch);
    bool valid = verify_ops(&self, scratch);
    arena_restore(scratch, mark);
    return valid;
}
