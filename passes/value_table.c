#include "passes/value_table.h"

#include "ir/query.h"

value_table value_table_create(const plait_body *body, const dominance *tree, arena *memory)
{
    value_table table = {body, tree, memory,
                         .scopes = ARENA_ZEROED(memory, uint32_t, body->region_size.count)};
    return table;
}

plait_region value_table_scope(value_table *table, plait_region region)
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

static uint32_t hash_node(const plait_body *body, plait_ref node, uint32_t context, plait_block block)
{
    const ir_node *fields = node_at(body, node);
    const plait_ref *operands = op_operands(body, node);
    uint64_t hash = hash_mix((uint64_t)fields->type << 32 | fields->attributes,
                             ((uint64_t)context << 16 | fields->code) + ((uint64_t)block << 40));
    if (commutes(body, node))
        return (uint32_t)hash_mix(hash, (uint64_t)MIN(operands[0], operands[1]) << 32 |
                                            MAX(operands[0], operands[1]));
    for (uint32_t i = 0; i < fields->operand_count; i++)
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
        if (first->type != second->type || first->flags != second->flags)
            return false;
        if (!(first->flags & NODE_MORE_RESULTS))
            break;
    }
    const plait_ref *x = op_operands(body, a), *y = op_operands(body, b);
    if (commutes(body, a) && x[0] == y[1] && x[1] == y[0])
        return true;
    return !op_operand_count(body, a) || memcmp(x, y, op_operand_count(body, a) * sizeof *x) == 0;
}

static plait_ref find_or_add(value_table *table, plait_ref node, uint32_t context, bool stays_in_block)
{
    const plait_body *body = table->body;
    plait_block block = node_block(body, node);
    uint32_t hash = hash_node(body, node, context, stays_in_block ? block : 0), probe = 0;
    if (UNLIKELY(node >= table->contexts.count)) {
        hash_index_reserve(table->memory, &table->index, body_weight(body) * 3 / 4);
        u32_vector_extend(table->memory, &table->contexts, body_node_limit(body));
    }
    table->contexts.items[node] = context;
    hash_index_slot *reusable = NULL;
    for (hash_index_slot *slot; (slot = hash_index_next(&table->index, hash, &probe));) {
        plait_ref known = slot->value;
        if (node_is_erased(body, known) || known == node) {
            reusable = slot;
        } else if (table->contexts.items[known] == context && are_equal(body, known, node)) {
            plait_block home = node_block(body, known);
            if (home == block || (!stays_in_block && block_dominates(table->tree, home, block)))
                return known;
            /* The walk has left the subtree of that one for good. */
            reusable = slot;
        }
    }
    if (reusable)
        reusable->value = node;
    else
        hash_index_add(table->memory, &table->index, hash, node);
    return 0;
}

plait_ref value_table_visit(value_table *table, plait_ref node)
{
    const plait_body *body = table->body;
    plait_block block = node_block(body, node);
    if (node_is_argument(body, node))
        return block_has_known_edges(body, block) ? find_or_add(table, node, 0, true) : 0;
    uint32_t effects = op_own_effects(body, node);
    if (!effects_are_removable(effects) && !op_has(body, node, PLAIT_TRAIT_DEBUG))
        table->writes++;
    if (effects & PLAIT_EFFECT_ALLOCATE || !op_is_removable(body, node) || !value_type(body, node) ||
        node_at(body, node)->regions)
        return 0;
    if (effects || op_has(body, node, PLAIT_TRAIT_CONVERGENT))
        return find_or_add(table, node, table->writes, true);
    return find_or_add(table, node, value_table_scope(table, block_at(body, block)->region),
                       op_has(body, node, PLAIT_TRAIT_PINNED));
}

void replace_with_equal(plait_rewriter *rewriter, plait_ref node, plait_ref equal)
{
    for (uint32_t i = 1; i < op_result_count(rewriter->body, node); i++)
        rewriter_replace_uses(rewriter, node + i, equal + i);
    rewriter_replace(rewriter, node, equal);
}
