#include "passes/value_table.h"

#include "ir/query.h"

value_table value_table_create(const plait_body *body, const dominance *tree, arena *memory)
{
    value_table table = {body, tree, memory,
                         .scopes = ARENA_ZEROED(memory, uint32_t, body->region_size.count),
                         .last_pooled = ARENA_ZEROED(memory, plait_ref, body->region_size.count)};
    hash_index_reserve(memory, &table.index, body_weight(body) * 3 / 4 + 1);
    VECTOR_RESERVE(memory, &table.entries, body_weight(body));
    return table;
}

/* The outermost region that values of this one may come from: no use is added across an unknown op. */
static plait_region find_scope(value_table *table, plait_region region)
{
    const plait_body *body = table->body;
    plait_region outer = region;
    while (!table->scopes[outer]) {
        plait_ref op = region_at(body, outer)->op;
        if (!op || op_has(body, op, PLAIT_TRAIT_OPAQUE))
            table->scopes[outer] = outer;
        else
            outer = block_at(body, node_block(body, op))->region;
    }
    return table->scopes[region] = table->scopes[outer];
}

static bool commutes(const plait_body *body, plait_ref node)
{
    return op_has(body, node, PLAIT_TRAIT_COMMUTATIVE) && op_operand_count(body, node) == 2;
}

/* The first two operands count in either order, so that a commutative op needs no case of its own. */
static inline uint32_t hash_node(const plait_body *body, plait_ref node, uint32_t context, plait_block block)
{
    const ir_node *fields = node_at(body, node);
    const plait_ref *operands = op_operands(body, node);
    uint64_t hash = hash_mix((uint64_t)fields->type << 32 | fields->attributes,
                             ((uint64_t)context << 16 | fields->code) + ((uint64_t)block << 40));
    uint32_t count = fields->operand_count;
    if (count == 0)
        return (uint32_t)hash;
    plait_ref first = operands[0], second = operands[count > 1];
    hash = hash_mix(hash, (uint64_t)MIN(first, second) << 32 | MAX(first, second));
    for (uint32_t i = 2; i < count; i++)
        hash = hash_mix(hash, operands[i]);
    return (uint32_t)hash;
}

static bool are_equal(const plait_body *body, plait_ref a, plait_ref b)
{
    const ir_node *first = node_at(body, a), *second = node_at(body, b);
    if (first->code != second->code || first->attributes != second->attributes ||
        first->operand_count != second->operand_count)
        return false;
    for (;; first++, second++) {
        if (first->type != second->type || node_own_flags(first) != node_own_flags(second))
            return false;
        if (!(first->flags & NODE_MORE_RESULTS))
            break;
    }
    const plait_ref *x = op_operands(body, a), *y = op_operands(body, b);
    if (commutes(body, a) && x[0] == y[1] && x[1] == y[0])
        return true;
    return !op_operand_count(body, a) || memcmp(x, y, op_operand_count(body, a) * sizeof *x) == 0;
}

/* For a node whose hash is not new. */
__attribute__((noinline)) static plait_ref find_or_replace(value_table *table, value_entry wanted,
                                                           uint32_t hash, bool stays_in_block)
{
    const plait_body *body = table->body;
    plait_block block = node_at(body, wanted.node)->parent;
    value_entry *reusable = NULL;
    uint32_t probe = 0;
    for (hash_index_slot *slot; (slot = hash_index_next(&table->index, hash, &probe));) {
        value_entry *known = &table->entries.items[slot->value - 1];
        if (node_is_erased(body, known->node) || known->node == wanted.node) {
            reusable = known;
        } else if (known->context == wanted.context && are_equal(body, known->node, wanted.node)) {
            plait_block home = node_at(body, known->node)->parent;
            if (home == block || (!stays_in_block && block_dominates(table->tree, home, block)))
                return known->node;
            /* The walk has left the subtree of that one for good. */
            reusable = known;
        }
    }
    if (reusable) {
        *reusable = wanted;
    } else {
        VECTOR_PUSH(table->memory, &table->entries, wanted);
        hash_index_add(table->memory, &table->index, hash, table->entries.count);
    }
    return 0;
}

static inline plait_ref find_or_add(value_table *table, value_entry wanted, bool stays_in_block)
{
    plait_block block = stays_in_block ? node_at(table->body, wanted.node)->parent : 0;
    uint32_t hash = hash_node(table->body, wanted.node, wanted.context, block);
    uint32_t count = table->entries.count;
    if (count == table->entries.capacity || !hash_index_try_add(&table->index, hash, count + 1))
        return find_or_replace(table, wanted, hash, stays_in_block);
    table->entries.items[table->entries.count++] = wanted;
    return 0;
}

plait_ref value_table_visit(value_table *table, plait_ref node)
{
    const plait_body *body = table->body;
    plait_block block = node_at(body, node)->parent;
    if (node_is_argument(body, node))
        return block_has_known_edges(body, block) ? find_or_add(table, (value_entry){node, 0}, true) : 0;
    bool stays_in_block = false;
    if (!op_is_plain(body, node)) {
        uint32_t effects = op_own_effects(body, node);
        if (!effects_are_removable(effects) && !op_has(body, node, PLAIT_TRAIT_DEBUG))
            table->writes++;
        if (effects & PLAIT_EFFECT_ALLOCATE || !op_is_removable(body, node) || !value_type(body, node) ||
            node_at(body, node)->regions)
            return 0;
        if (effects || op_has(body, node, PLAIT_TRAIT_CONVERGENT))
            return find_or_add(table, (value_entry){node, table->writes}, true);
        stays_in_block = op_has(body, node, PLAIT_TRAIT_PINNED);
    }
    if (!node_at(body, node)->type)
        return 0;
    plait_region region = block_at(body, block)->region;
    plait_region scope = table->scopes[region] ? table->scopes[region] : find_scope(table, region);
    return find_or_add(table, (value_entry){node, scope}, stays_in_block);
}

void replace_with_equal(plait_rewriter *rewriter, plait_ref node, plait_ref equal)
{
    for (uint32_t i = 1; i < op_result_count(rewriter->body, node); i++)
        rewriter_replace_uses(rewriter, node + i, equal + i);
    rewriter_replace(rewriter, node, equal);
}

void value_table_pool(value_table *table, plait_rewriter *rewriter, plait_ref op)
{
    const plait_body *body = table->body;
    plait_region scope = find_scope(table, block_at(body, node_block(body, op))->region);
    plait_ref last = table->last_pooled[scope];
    plait_ref place = !node_is_erased(body, last)
                          ? node_at(body, last)->next
                          : block_at(body, region_at(body, scope)->first_block)->first_op;
    /* Where constants are operands, the few that are ops may have to follow the variables. */
    if (place != op && !body->module->format->constants_are_operands) {
        rewriter_insert_before(rewriter, place);
        rewriter_move(rewriter, op);
    }
    plait_ref equal = value_table_visit(table, op);
    if (equal)
        replace_with_equal(rewriter, op, equal);
    else
        table->last_pooled[scope] = op;
}
