/* Cuts a module down to one body and the symbols that it leads to. A name keeps its symbol in every scope. */
#include "runtime/instrument/reproducer.h"
#include "runtime/pipeline/symbols.h"
#include "support/bitset.h"

typedef struct {
    plait_body *body;
    plait_ref op;
    uint32_t next; /* another definition of the same symbol, counted from 1 */
    bool is_kept;
} removable_op;

typedef struct {
    plait_module *module;
    arena memory;
    VECTOR(removable_op) candidates;
    uint32_t *definitions; /* by entity index, counted from 1 */
    bitset seen;
    u32_vector pending; /* entities that lead to symbols */
} cutter;

static void use_entity(cutter *self, plait_ref ref)
{
    if (!ref_is_entity(ref) || !(entity_at(self->module, ref)->flags & ENTITY_HAS_SYMBOLS) ||
        bitset_has(&self->seen, ref_index(ref)))
        return;
    bitset_add(&self->seen, ref_index(ref));
    VECTOR_PUSH(&self->memory, &self->pending, ref);
}

static void use_node(cutter *self, const plait_body *body, plait_ref node)
{
    use_entity(self, node_at(body, node)->type);
    use_entity(self, node_at(body, node)->attributes);
    for (uint32_t i = 0; i < op_operand_count(body, node); i++)
        use_entity(self, op_operand(body, node, i));
}

static bool is_scope(const plait_body *body)
{
    return !body->parent->parent || (body_description(body)->traits & PLAIT_TRAIT_SYMBOL_TABLE);
}

static bool is_removable(const plait_body *body, plait_ref op)
{
    return is_scope(body) && node_is_op(body, op) && !op_result_count(body, op) &&
           op_has(body, op, PLAIT_TRAIT_SYMBOL | PLAIT_TRAIT_ISOLATED);
}

static void keep_op(cutter *self, const plait_body *body, plait_ref op)
{
    use_node(self, body, op);
    const plait_body *inner = op_body(body, op);
    if (inner)
        FOR_EACH_NODE(node, inner)
            if (!is_removable(inner, node))
                keep_op(self, inner, node);
}

static bool is_on_path(const plait_body *body, const plait_body *kept)
{
    while (kept && kept != body)
        kept = kept->parent;
    return kept;
}

static void list_candidates(cutter *self, plait_body *body, const plait_body *kept)
{
    FOR_EACH_NODE(op, body) {
        if (!is_removable(body, op))
            continue;
        if (is_on_path(op_body(body, op), kept)) {
            keep_op(self, body, op);
            continue;
        }
        /* Index 0 stands in for an op with no name, which nothing can refer to. */
        plait_ref symbol = op_symbol(body, op).symbol;
        uint32_t *first = &self->definitions[symbol ? ref_index(symbol) + 1 : 0];
        VECTOR_PUSH(&self->memory, &self->candidates, (removable_op){body, op, *first, false});
        *first = self->candidates.count;
    }
}

static void follow(cutter *self, plait_ref ref)
{
    const entity *used = entity_at(self->module, ref);
    use_entity(self, used->type);
    use_entity(self, used->decorations);
    for (uint32_t i = 0; i < used->child_count; i++)
        use_entity(self, used->children[i]);
    for (uint32_t at = self->definitions[ref_index(ref) + 1]; at; at = self->candidates.items[at - 1].next) {
        removable_op *definition = &self->candidates.items[at - 1];
        definition->is_kept = true;
        keep_op(self, definition->body, definition->op);
    }
}

void cut_down_to(plait_body *root, plait_body *kept)
{
    cutter self = {.module = root->module};
    /* Asking for a symbol may make its entity. */
    for (plait_body *body = root; body; body = body_next_nested(root, body))
        FOR_EACH_NODE(op, body)
            op_symbol(body, op);
    uint32_t limit = entity_index_limit(self.module);
    self.definitions = ARENA_ZEROED(&self.memory, uint32_t, limit + 1);
    self.seen = bitset_create(&self.memory, limit);
    keep_op(&self, root->parent, root->anchor);
    for (plait_body *body = root; body; body = body_next_nested(root, body))
        list_candidates(&self, body, kept);
    while (self.pending.count)
        follow(&self, VECTOR_POP(&self.pending));
    /* Backwards, so that an op goes before the one around it. */
    for (uint32_t i = self.candidates.count; i--;) {
        plait_rewriter rewriter = rewriter_for(self.candidates.items[i].body);
        if (!self.candidates.items[i].is_kept)
            rewriter_erase(&rewriter, self.candidates.items[i].op);
    }
    arena_free(&self.memory);
}
