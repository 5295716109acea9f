/* Removes the symbols that no root reaches. Symbols are looked up and bodies scanned in parallel; only the
 * marking is serial. */
#include "analysis/symbol_uses.h"
#include "passes/passes.h"
#include "support/bitset.h"
#include "support/hash_map.h"

enum {
    STATISTIC_ERASED
};

typedef struct {
    plait_body *body;
    symbol_definition *definitions; /* by op */
    bitset live;                    /* by op */
    hash_map ops;                   /* by symbol */
    hash_map children;              /* by op: the place of its table, if it is one */
    hash_map expanded;              /* entities whose symbols are marked */
} symbol_table;

typedef struct {
    uint32_t table;
    plait_ref op;
} live_op;

typedef struct {
    worker *self;
    plait_module *module;
    arena *scratch;
    VECTOR(symbol_table) tables;
    VECTOR(plait_body *) bodies; /* all that are no table of ours */
    VECTOR(live_op) pending;
    u32_vector entities;
    uint32_t candidates;
} marker;

static void mark_op(marker *self, uint32_t table, plait_ref op)
{
    if (op && bitset_add(&self->tables.items[table].live, op))
        VECTOR_PUSH(self->scratch, &self->pending, (live_op){table, op});
}

static void look_up_symbols(worker *self, void *context, size_t begin, size_t end)
{
    (void)self;
    const symbol_table *table = context;
    const plait_body *body = table->body;
    for (plait_ref op = (plait_ref)begin; op < end; op++) {
        bool defines = op_has(body, op, PLAIT_TRAIT_SYMBOL) && !block_parent_op(body, node_block(body, op));
        table->definitions[op] = defines ? body->module->format->symbol(body, op) : (symbol_definition){0};
    }
}

static void add_table(marker *self, plait_body *body)
{
    uint32_t limit = body_node_limit(body);
    symbol_table table = {body, ARENA_ARRAY(self->scratch, symbol_definition, limit),
                          .live = bitset_create(self->scratch, limit)};
    parallel_for(self->self, &(parallel_range){limit, weigh_symbol_look_up, look_up_symbols, &table});
    hash_map_reserve(self->scratch, &table.ops, limit);
    hash_map_reserve(self->scratch, &table.expanded, limit);
    VECTOR_PUSH(self->scratch, &self->tables, table);
}

static void list_op(marker *self, uint32_t table, plait_ref op)
{
    plait_body *body = self->tables.items[table].body, *child = op_body(body, op);
    symbol_definition definition = self->tables.items[table].definitions[op];
    uint32_t *known = definition.symbol
                          ? hash_map_at(self->scratch, &self->tables.items[table].ops, definition.symbol)
                          : NULL;
    if (!known || *known || definition.is_root)
        mark_op(self, table, op);
    else
        self->candidates++;
    if (known && !*known)
        *known = op;
    if (child && op_has(body, op, PLAIT_TRAIT_SYMBOL_TABLE)) {
        *hash_map_at(self->scratch, &self->tables.items[table].children, op) = self->tables.count;
        add_table(self, child);
    } else {
        for (plait_body *nested = child; nested; nested = body_next_nested(child, nested))
            VECTOR_PUSH(self->scratch, &self->bodies, nested);
    }
}

static uint64_t weigh_body(void *context, size_t index)
{
    return body_weight(((marker *)context)->bodies.items[index]) / 8 + 1;
}

static void scan_bodies(worker *self, void *context, size_t begin, size_t end)
{
    for (size_t i = begin; i < end; i++)
        analysis_get(self, ((marker *)context)->bodies.items[i], &symbol_uses_analysis);
}

/* Marks each step of a symbol's path. */
static void mark_symbol(marker *self, uint32_t table, plait_ref symbol)
{
    const entity *path = entity_at(self->module, symbol);
    mark_op(self, table, hash_map_get(&self->tables.items[table].ops, symbol));
    for (uint32_t i = 0;
         i < path->child_count && entity_kind_of(self->module, path->children[i]) == ENTITY_SYMBOL; i++) {
        plait_ref op = hash_map_get(&self->tables.items[table].ops, path->children[i]);
        mark_op(self, table, op);
        table = op ? hash_map_get(&self->tables.items[table].children, op) : 0;
        if (!table)
            return;
    }
}

static void mark_entities(marker *self, uint32_t table)
{
    while (self->entities.count) {
        plait_ref ref = VECTOR_POP(&self->entities);
        uint32_t *expanded = hash_map_at(self->scratch, &self->tables.items[table].expanded, ref);
        if ((*expanded)++)
            continue;
        const entity *whole = entity_at(self->module, ref);
        if (whole->kind == ENTITY_SYMBOL)
            mark_symbol(self, table, ref);
        for (uint32_t i = 0; i < (whole->kind == ENTITY_SYMBOL ? 2 : entity_part_count(whole)); i++) {
            plait_ref part = entity_part(whole, i);
            if (ref_is_entity(part) && entity_at(self->module, part)->flags & ENTITY_HAS_SYMBOLS)
                VECTOR_PUSH(self->scratch, &self->entities, part);
        }
    }
}

static void mark_uses(marker *self, live_op live)
{
    plait_body *body = self->tables.items[live.table].body, *child = op_body(body, live.op);
    append_symbol_uses(body, live.op, &self->entities, self->scratch);
    if (op_has(body, live.op, PLAIT_TRAIT_SYMBOL_TABLE))
        child = NULL;
    for (plait_body *nested = child; nested; nested = body_next_nested(child, nested)) {
        const u32_vector *uses = analysis_get(self->self, nested, &symbol_uses_analysis);
        for (uint32_t i = 0; i < uses->count; i++)
            VECTOR_PUSH(self->scratch, &self->entities, uses->items[i]);
    }
    for (plait_ref op = live.op; op_first_region(body, live.op) && (op = op_next_nested(body, live.op, op));)
        mark_op(self, live.table, op);
    mark_entities(self, live.table);
}

static void sweep_table(plait_pass_state *state, const symbol_table *table)
{
    plait_body *body = table->body;
    plait_rewriter nested = rewriter_for(body);
    plait_rewriter *rewriter = body == plait_pass_anchor(state) ? plait_pass_rewriter(state) : &nested;
    uint64_t erased = 0;
    FOR_EACH_REGION(region, body, body->first_region)
        FOR_EACH_BLOCK(block, body, region)
            FOR_EACH_OP_SAFELY(op, body, block)
                if (!bitset_has(&table->live, op) && !value_first_use(body, op)) {
                    rewriter_erase(rewriter, op);
                    erased++;
                }
    if (nested.changed)
        pass_changed_nested(state, body);
    plait_count(state, STATISTIC_ERASED, erased);
}

/* A table inside a dead symbol goes with it, and is neither changed nor reported. */
static void sweep(plait_pass_state *state, marker *self)
{
    bitset stays = bitset_create(self->scratch, self->tables.count);
    bitset_add(&stays, 0);
    for (uint32_t i = 0; i < self->tables.count; i++) {
        symbol_table *table = &self->tables.items[i];
        if (!bitset_has(&stays, i))
            continue;
        sweep_table(state, table);
        if (table->children.count)
            FOR_EACH_NODE(op, table->body)
                bitset_add(&stays, hash_map_get(&table->children, op));
    }
}

static plait_pass_result run(plait_pass_state *state)
{
    plait_body *anchor = plait_pass_anchor(state);
    marker self = {pass_worker(state), anchor->module, .scratch = pass_scratch(state)};
    add_table(&self, anchor);
    for (uint32_t i = 0; i < self.tables.count; i++) {
        const plait_body *body = self.tables.items[i].body;
        FOR_EACH_REGION(region, body, body->first_region)
            FOR_EACH_BLOCK(block, body, region)
                FOR_EACH_OP(op, body, block)
                    list_op(&self, i, op);
    }
    if (!self.candidates)
        return PLAIT_UNCHANGED;
    parallel_for(self.self, &(parallel_range){self.bodies.count, weigh_body, scan_bodies, &self});
    while (self.pending.count)
        mark_uses(&self, VECTOR_POP(&self.pending));
    sweep(state, &self);
    return pass_outcome(state);
}

static const plait_statistic_info statistics[] = {
    [STATISTIC_ERASED] = {"num-dce'd", "Symbols removed"},
};

const plait_pass_info symbol_dce_pass = {
    .name = "symbol-dce",
    .summary = "Remove the functions and globals that nothing visible reaches",
    .anchor_traits = PLAIT_TRAIT_SYMBOL_TABLE,
    .only_optimizes = true,
    .statistics = statistics,
    .statistic_count = COUNT_OF(statistics),
    .run = run,
};
