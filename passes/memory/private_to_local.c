/* Turns globals that belong to one invocation into locals, where every function that uses them runs just once
 * in it, and removes those that are only written. One parallel scan finds how each is used and another
 * rewrites. */
#include "analysis/symbol_uses.h"
#include "passes/memory/memory.h"
#include "passes/passes.h"
#include "support/bitset.h"

enum {
    STATISTIC_REMOVED
};

enum {
    GLOBAL_READ = 1 << 0,
    GLOBAL_ESCAPES = 1 << 1,
    GLOBAL_OUTLIVES_A_CALL = 1 << 2
};

typedef struct {
    plait_ref op;
    plait_ref symbol;
    _Atomic uint32_t facts; /* publishes nothing: it is read after the join */
} private_global;

typedef struct {
    plait_pass_state *state;
    const plait_body *table;
    VECTOR(private_global) globals;
    hash_map by_symbol; /* a place in `globals`, plus one */
    bitset symbols;     /* by entity index: the keys of that map, for a quick no */
    VECTOR(plait_body *) functions;
    bool *uses_any;        /* by function */
    plait_ref *candidates; /* by op of the table: its symbol, if that belongs to one invocation */
} localizer;

static private_global *global_of(const localizer *self, plait_ref operand)
{
    bool is_global = bitset_has(&self->symbols, operand - ref_make(REF_ENTITY, 0));
    uint32_t place = is_global ? hash_map_get(&self->by_symbol, operand) : 0;
    return place ? &self->globals.items[place - 1] : NULL;
}

static bool can_go(private_global *global)
{
    uint32_t facts = atomic_load_explicit(&global->facts, memory_order_relaxed);
    return !(facts & GLOBAL_ESCAPES) && (!(facts & GLOBAL_READ) || !(facts & GLOBAL_OUTLIVES_A_CALL));
}

/* Finding out. */

static uint32_t facts_of_use(alias_analysis *aliases, plait_ref user, uint32_t index, u32_vector *pointers)
{
    const plait_body *body = aliases->body;
    pointer_use use = pointer_use_of(body, user, index);
    plait_meaning meaning = meaning_of(body, user);
    if (use == POINTER_DERIVED && meaning == PLAIT_MEANING_ACCESS_CHAIN) {
        if (!pointer_can_move(aliases, user, pointers))
            return GLOBAL_ESCAPES;
        return alias_collect_pointers(aliases, user, pointers) & 1u << POINTER_READ ? GLOBAL_READ : 0;
    }
    if (use == POINTER_READ)
        return GLOBAL_READ;
    return use == POINTER_WRITTEN ? 0 : GLOBAL_ESCAPES;
}

static bool scan_body(const localizer *self, plait_body *body, arena *scratch)
{
    alias_analysis aliases = alias_begin(body, scratch);
    u32_vector pointers = {0};
    uint32_t lifetime =
        body != self->table && body->module->format->runs_once(body) ? 0 : GLOBAL_OUTLIVES_A_CALL;
    bool uses_any = false;
    FOR_EACH_NODE(node, body) {
        for (uint32_t i = 0; i < op_operand_count(body, node); i++) {
            private_global *global = global_of(self, op_operand(body, node, i));
            if (!global || op_has(body, node, PLAIT_TRAIT_DEBUG) ||
                (body == self->table && node == global->op))
                continue;
            uses_any = true;
            atomic_fetch_or_explicit(&global->facts, lifetime | facts_of_use(&aliases, node, i, &pointers),
                                     memory_order_relaxed);
        }
    }
    return uses_any;
}

static void scan_functions(worker *thread, void *context, size_t begin, size_t end)
{
    localizer *self = context;
    for (size_t i = begin; i < end; i++) {
        arena_mark mark = arena_save(worker_scratch(thread));
        self->uses_any[i] = scan_body(self, self->functions.items[i], worker_scratch(thread));
        arena_restore(worker_scratch(thread), mark);
    }
}

/* Rewriting. */

static plait_ref create_local(const localizer *self, plait_rewriter *rewriter, const private_global *global,
                              plait_ref like)
{
    plait_body *body = rewriter->body;
    const format_interface *format = body->module->format;
    const ir_node *definition = node_at(self->table, global->op);
    rewriter_insert_at_start(rewriter, body_entry(body));
    rewriter->location = 0;
    plait_ref held = type_pointee(body->module, value_type(body, global->symbol));
    plait_ref local = build_op(rewriter, like, PLAIT_MEANING_LOCAL, held, NULL, 0);
    rewriter_set_attributes(rewriter, local, definition->attributes);
    rewriter_set_name(rewriter, local, definition->name);
    node_at(body, local)->flags = definition->flags;
    plait_ref initial = format->initial_contents(self->table, global->op);
    if (initial)
        set_initializer(rewriter, local, initial);
    return local;
}

static bool rewrite_body(const localizer *self, plait_body *body, arena *scratch)
{
    plait_rewriter rewriter = rewriter_for(body);
    hash_map by_symbol = {0};
    u32_vector unread = {0};
    for (plait_ref node = 1, limit = body_node_limit(body); node < limit; node++) {
        for (uint32_t i = 0; i < op_operand_count(body, node); i++) {
            private_global *global = global_of(self, op_operand(body, node, i));
            if (!global || !can_go(global))
                continue;
            if (op_has(body, node, PLAIT_TRAIT_DEBUG)) {
                rewriter_erase(&rewriter, node);
                continue;
            }
            uint32_t *local = hash_map_at(scratch, &by_symbol, global->symbol);
            if (!*local) {
                *local = create_local(self, &rewriter, global, node);
                if (!(atomic_load_explicit(&global->facts, memory_order_relaxed) & GLOBAL_READ))
                    VECTOR_PUSH(scratch, &unread, *local);
            }
            move_pointer_use(&rewriter, node, i, *local, scratch);
        }
    }
    alias_analysis aliases = alias_begin(body, scratch);
    u32_vector pointers = {0};
    for (uint32_t i = 0; i < unread.count; i++)
        erase_if_write_only(&rewriter, &aliases, unread.items[i], &pointers);
    return rewriter.changed;
}

static void rewrite_functions(worker *thread, void *context, size_t begin, size_t end)
{
    localizer *self = context;
    for (size_t i = begin; i < end; i++) {
        arena_mark mark = arena_save(worker_scratch(thread));
        if (self->uses_any[i] && rewrite_body(self, self->functions.items[i], worker_scratch(thread)))
            pass_changed_nested(self->state, self->functions.items[i]);
        else if (self->uses_any[i])
            body_trim(self->functions.items[i]);
        arena_restore(worker_scratch(thread), mark);
    }
}

static uint64_t weigh_function(void *context, size_t index)
{
    const localizer *self = context;
    return body_weight(self->functions.items[index]) / 4;
}

static void find_candidates(worker *thread, void *context, size_t begin, size_t end)
{
    (void)thread;
    const localizer *self = context;
    const plait_body *table = self->table;
    const format_interface *format = table->module->format;
    for (plait_ref op = (plait_ref)begin; op < end; op++) {
        bool is_global = op_has(table, op, PLAIT_TRAIT_SYMBOL) && !op_body(table, op);
        plait_ref symbol = is_global ? format->symbol(table, op).symbol : 0;
        bool is_private = symbol && format->memory_class_of(table, symbol) == MEMORY_INVOCATION;
        plait_ref held = is_private ? type_pointee(table->module, value_type(table, symbol)) : 0;
        self->candidates[op] = held && can_build(table, op, PLAIT_MEANING_LOCAL, held) ? symbol : 0;
    }
}

static void list_symbols(localizer *self, arena *scratch)
{
    const plait_body *table = self->table;
    self->candidates = ARENA_ARRAY(scratch, plait_ref, body_node_limit(table));
    parallel_for(pass_worker(self->state),
                 &(parallel_range){body_node_limit(table), weigh_symbol_look_up, find_candidates, self});
    for (plait_ref op = 0; (op = body_next_op(table, op));) {
        if (op_body(table, op)) {
            VECTOR_PUSH(scratch, &self->functions, op_body(table, op));
        } else if (self->candidates[op]) {
            VECTOR_PUSH(scratch, &self->globals, (private_global){.op = op, .symbol = self->candidates[op]});
            *hash_map_at(scratch, &self->by_symbol, self->candidates[op]) = self->globals.count;
        }
    }
}

static plait_pass_result run(plait_pass_state *state)
{
    plait_body *table = plait_pass_anchor(state);
    arena *scratch = pass_scratch(state);
    localizer self = {.state = state, .table = table};
    if (table->module->format->runs_once)
        list_symbols(&self, scratch);
    if (self.globals.count == 0)
        return PLAIT_UNCHANGED;
    self.symbols = bitset_create(scratch, entity_index_limit(table->module));
    for (uint32_t i = 0; i < self.globals.count; i++)
        bitset_add(&self.symbols, ref_index(self.globals.items[i].symbol));
    self.uses_any = ARENA_ARRAY(scratch, bool, self.functions.count);
    scan_body(&self, table, scratch);
    parallel_range range = {self.functions.count, weigh_function, scan_functions, &self};
    parallel_for(pass_worker(state), &range);
    range.run = rewrite_functions;
    parallel_for(pass_worker(state), &range);
    for (uint32_t i = 0; i < self.globals.count; i++) {
        if (can_go(&self.globals.items[i])) {
            rewriter_erase(plait_pass_rewriter(state), self.globals.items[i].op);
            plait_count(state, STATISTIC_REMOVED, 1);
        }
    }
    return pass_outcome(state);
}

static const plait_statistic_info statistics[] = {
    [STATISTIC_REMOVED] = {"removed-globals", "Globals that became locals or went"},
};

const plait_pass_info private_to_local_pass = {
    .name = "private-to-local",
    .summary = "Make an invocation's globals local to its entry point, and remove those never read",
    .anchor_traits = PLAIT_TRAIT_SYMBOL_TABLE,
    .only_optimizes = true,
    .statistics = statistics,
    .statistic_count = COUNT_OF(statistics),
    .run = run,
};
