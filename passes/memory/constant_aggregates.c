/* Keeps large pieces of constant memory from being copied: a local that only mirrors one is read through to
 * the original, and a load of one that is only taken apart loads just those parts. */
#include "passes/memory/memory.h"

enum {
    /* Up to a 4 by 4 matrix, one load is as cheap as several. */
    SMALL_AGGREGATE_BYTES = 64
};

typedef struct {
    plait_rewriter *rewriter;
    plait_body *body;
    alias_analysis *aliases;
    const dominance *tree;
    u32_vector pointers;
    u32_vector users;
} forwarder;

static void list_users(forwarder *self, plait_ref value)
{
    self->users.count = 0;
    FOR_EACH_USE(use, self->body, value)
        if (!op_has(self->body, use_user(self->body, use), PLAIT_TRAIT_DEBUG))
            VECTOR_PUSH(self->aliases->memory, &self->users, use_user(self->body, use));
}

/* Whether the store is the only one, and every other use of the local comes after it. `passed` holds the ops
 * of the store's block that come before it. */
static bool is_first_and_only_write(forwarder *self, plait_ref store, const uint8_t *passed)
{
    plait_body *body = self->body;
    for (uint32_t i = 0; i < self->pointers.count; i++) {
        FOR_EACH_USE(use, body, self->pointers.items[i]) {
            plait_ref user = use_user(body, use);
            if (user != store && !op_has(body, user, PLAIT_TRAIT_DEBUG) &&
                (meaning_of(body, user) == PLAIT_MEANING_STORE || passed[user] ||
                 !block_dominates(self->tree, node_block(body, store), node_block(body, user))))
                return false;
        }
    }
    return true;
}

static bool is_constant_aggregate_load(forwarder *self, plait_ref value)
{
    const plait_body *body = self->body;
    if (meaning_of(body, value) != PLAIT_MEANING_LOAD || op_is_volatile(body, value))
        return false;
    /* Memory operands promise an alignment that the parts may not have. */
    return type_is_aggregate(body->module, value_type(body, value)) && op_operand_count(body, value) == 1 &&
           !node_own_flags(node_at(body, value)) &&
           type_pointee(body->module, value_type(body, op_address(body, value))) == value_type(body, value) &&
           !alias_access(self->aliases, value).set;
}

static void read_through_copy(forwarder *self, plait_ref store, uint8_t *passed)
{
    plait_body *body = self->body;
    plait_ref local = op_address(body, store), load = op_value(body, store);
    if (meaning_of(body, local) != PLAIT_MEANING_LOCAL || passed[local] > 1)
        return;
    passed[local] = 2;
    if (!is_constant_aggregate_load(self, load) || !pointer_can_move(self->aliases, local, &self->pointers) ||
        !is_first_and_only_write(self, store, passed))
        return;
    FOR_EACH_USE(use, body, local) {
        if (meaning_of(body, use_user(body, use)) == PLAIT_MEANING_DEBUG_DECLARE) {
            rewriter_insert_before(self->rewriter, store);
            body->module->format->describe_value(self->rewriter, use_user(body, use), load);
        }
    }
    rewriter_erase(self->rewriter, store);
    list_users(self, local);
    for (uint32_t i = 0; i < self->users.count; i++)
        move_pointer_use(self->rewriter, self->users.items[i], 0, op_address(body, load),
                         self->aliases->memory);
    rewriter_erase(self->rewriter, local);
}

static bool is_sparsely_extracted(forwarder *self, plait_ref load)
{
    const plait_body *body = self->body;
    plait_ref type = value_type(body, load);
    list_users(self, load);
    for (uint32_t i = 0; i < self->users.count; i++)
        if (meaning_of(body, self->users.items[i]) != PLAIT_MEANING_EXTRACT ||
            node_at(body, self->users.items[i])->flags & NODE_MARKED)
            return false;
    return self->users.count && self->users.count <= type_element_count(body->module, type) / 2 &&
           (self->users.count == 1 || layout_size(&self->aliases->layouts, type) > SMALL_AGGREGATE_BYTES);
}

static void load_parts(forwarder *self, plait_ref load)
{
    plait_body *body = self->body;
    for (uint32_t i = 0; i < self->users.count; i++) {
        plait_ref extract = self->users.items[i], type = value_type(body, extract);
        uint32_t count = op_operand_count(body, extract);
        plait_ref *operands =
            arena_copy(self->aliases->memory, op_operands(body, extract), count * sizeof *operands);
        operands[0] = op_address(body, load);
        for (uint32_t index = 1; index < count; index++)
            operands[index] =
                index_constant(body->module, (uint32_t)literal_value(body->module, operands[index]));
        rewriter_insert_before(self->rewriter, extract);
        plait_ref chain = build_op(self->rewriter, load, PLAIT_MEANING_ACCESS_CHAIN, type, operands, count);
        plait_ref part = chain ? BUILD(self->rewriter, load, LOAD, type, chain) : 0;
        if (part) {
            inherit_marks(self->rewriter, part, extract);
            rewriter_replace(self->rewriter, extract, part);
        }
    }
    if (!value_is_used(body, load))
        rewriter_erase(self->rewriter, load);
}

void forward_constant_aggregates(plait_rewriter *rewriter, alias_analysis *aliases, const dominance *tree,
                                 const u32_vector *loads)
{
    plait_body *body = rewriter->body;
    forwarder self = {.rewriter = rewriter, .body = body, .aliases = aliases, .tree = tree};
    /* Chains that are rebuilt on the way hang from constant memory, so none is looked up here. */
    uint8_t *passed = ARENA_ZEROED(aliases->memory, uint8_t, body_node_limit(body));
    uint32_t limit = body_node_limit(body);
    for (plait_ref op = 0; (op = dominance_next_op(tree, body, op));) {
        if (meaning_of(body, op) == PLAIT_MEANING_STORE && !op_is_volatile(body, op))
            read_through_copy(&self, op, passed);
        if (op < limit && !passed[op])
            passed[op] = 1;
    }
    for (uint32_t i = 0; i < loads->count; i++)
        if (is_constant_aggregate_load(&self, loads->items[i]) &&
            is_sparsely_extracted(&self, loads->items[i]))
            load_parts(&self, loads->items[i]);
}
