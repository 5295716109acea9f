#include "runtime/pipeline/symbols.h"

#include "plait/ir.h"
#include "runtime/check/checker.h"
#include "support/hash_map.h"

/* It reads only the scope's own ops, which stand still while its children run, so a child may compute it. */
static const void *compute_symbol_table(plait_analysis_state *state)
{
    const plait_body *scope = plait_analysis_anchor(state);
    hash_map *table = ARENA_ZEROED(analysis_memory(state), hash_map, 1);
    FOR_EACH_NODE(op, scope) {
        plait_ref symbol = op_symbol(scope, op).symbol;
        if (symbol)
            *hash_map_at(analysis_memory(state), table, symbol) = op;
    }
    return table;
}

static const plait_analysis_info symbol_table_analysis = {.name = "symbol-table",
                                                          .compute = compute_symbol_table};

static bool is_inside_anchor(const plait_pass_state *state, const plait_body *body)
{
    return body == state->rewriter.body || body_encloses(state->rewriter.body, body);
}

plait_ref find_symbol_in(plait_pass_state *state, plait_body *scope, plait_ref symbol)
{
    const anchor_run *anchor = state->anchor;
    const hash_map *table = analyses_get(anchor->self, anchor->run->manager, scope, &symbol_table_analysis);
    plait_ref op = symbol ? hash_map_get(table, symbol) : 0;
    if (op && op_symbol(scope, op).symbol == symbol)
        return op;
    bool is_stale =
        state->rewriter.changed || atomic_load_explicit(&state->nested_changed, memory_order_relaxed);
    if (symbol && is_stale && is_inside_anchor(state, scope))
        FOR_EACH_NODE(candidate, scope)
            if (op_symbol(scope, candidate).symbol == symbol)
                return candidate;
    return 0;
}

static plait_body *nearest_scope(plait_body *body)
{
    while (body->parent->parent && !(body_description(body)->traits & PLAIT_TRAIT_SYMBOL_TABLE))
        body = body->parent;
    return body;
}

plait_body *plait_find_symbol(plait_pass_state *state, plait_ref symbol, plait_ref *op)
{
    plait_body *scope = nearest_scope(state->rewriter.body);
    *op = find_symbol_in(state, scope, symbol);
    if (*op || entity_kind_of(scope->module, symbol) != ENTITY_SYMBOL)
        return *op ? scope : NULL;
    const entity *path = entity_at(scope->module, symbol);
    for (uint32_t step = 0; step < path->child_count; step++) {
        if (step)
            scope = op_body(scope, *op);
        if (!scope || !check_access(state, scope, ACCESS_READ))
            return NULL;
        *op = find_symbol_in(state, scope, path->children[step]);
        if (!*op)
            return NULL;
    }
    return *op ? scope : NULL;
}
