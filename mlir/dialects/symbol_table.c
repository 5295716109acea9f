/* Each table has one index, which all threads share. Passes change tables without telling it, so what it says
 * is checked, and an index that has missed a name is extended or replaced. */
#include "mlir/dialects/symbol_table.h"

#include "mlir/dialects/cache.h"

enum {
    NAMES_PER_CLUSTER = 32
};

/* Open addressing. A slot holds a name and then the lowest op that has it. Slots publish nothing. */
typedef struct {
    const plait_body *table;
    uint32_t mask;
    _Atomic uint32_t node_limit; /* how far the table was indexed; publishes nothing */
    _Atomic bool has_duplicates; /* likewise */
    _Atomic uint64_t slots[];
} symbol_index;

typedef struct {
    intern_node node;
    const plait_body *table;
    _Atomic(symbol_index *) index; /* a release publishes it. Old ones last as long as the module. */
} table_record;

static plait_block table_block(const plait_body *table)
{
    return table->first_region ? region_at(table, table->first_region)->first_block : 0;
}

/* None unless the node is one of the table's own ops and has a name. */
static plait_ref defined_name(const plait_body *table, plait_ref node)
{
    bool is_member = node < body_node_limit(table) && node_is_op(table, node) &&
                     node_at(table, node)->parent == table_block(table);
    return is_member ? symbol_name(table, node) : 0;
}

static table_record *record_of(const plait_body *table)
{
    uint32_t hash = (uint32_t)hash_mix(0, (uintptr_t)table);
    intern_cursor cursor = intern_begin(&module_data(table->module)->symbol_tables, hash);
    for (;;) {
        for (intern_node *node; (node = intern_next(&cursor));)
            if (((table_record *)node)->table == table)
                return (table_record *)node;
        table_record *fresh = arena_allocate(heap_arena(&table->module->heap), sizeof *fresh);
        *fresh = (table_record){.node.hash = hash, .table = table};
        if (intern_try_link(&cursor, &fresh->node))
            return fresh;
    }
}

/* Making an index. */

static symbol_index *empty_index(const plait_body *table)
{
    uint32_t count = 4u << (31 - __builtin_clz(body_node_limit(table)));
    symbol_index *index = heap_allocate(&table->module->heap, sizeof *index + count * sizeof *index->slots);
    *index = (symbol_index){.table = table, .mask = count - 1, .node_limit = body_node_limit(table)};
    memset((void *)index->slots, 0, count * sizeof *index->slots);
    return index;
}

/* Names that were made one after another start close together, which keeps a large index in cache. */
static uint32_t first_slot(plait_ref name)
{
    return ref_index(name) + (uint32_t)hash_mix(0, ref_index(name) / NAMES_PER_CLUSTER);
}

static void add_name(symbol_index *index, plait_ref name, plait_ref op)
{
    uint64_t entry = (uint64_t)name << 32 | op;
    for (uint32_t place = first_slot(name);; place++) {
        _Atomic uint64_t *slot = &index->slots[place & index->mask];
        uint64_t held = atomic_load_explicit(slot, memory_order_relaxed);
        while (!held || held >> 32 == name) {
            if (held && held != entry)
                atomic_store_explicit(&index->has_duplicates, true, memory_order_relaxed);
            if ((held && held <= entry) ||
                atomic_compare_exchange_weak_explicit(slot, &held, entry, memory_order_relaxed,
                                                      memory_order_relaxed))
                return;
        }
    }
}

static void index_nodes(worker *self, void *context, size_t begin, size_t end)
{
    (void)self;
    symbol_index *index = context;
    for (plait_ref node = (plait_ref)begin; node < end; node++) {
        plait_ref name = defined_name(index->table, node);
        if (name)
            add_name(index, name, node);
    }
}

static symbol_index *publish(symbol_index *index)
{
    atomic_store_explicit(&record_of(index->table)->index, index, memory_order_release);
    return index;
}

bool mlir_index_symbols(worker *self, const plait_body *table)
{
    symbol_index *index = empty_index(table);
    parallel_for(self,
                 &(parallel_range){.count = body_node_limit(table), .run = index_nodes, .context = index});
    return !atomic_load_explicit(&publish(index)->has_duplicates, memory_order_relaxed);
}

static symbol_index *index_again(const plait_body *table)
{
    symbol_index *index = empty_index(table);
    index_nodes(NULL, index, 0, body_node_limit(table));
    return publish(index);
}

/* Takes in the ops that were added since, if there is room, so that adding symbols one by one stays linear.
 */
static symbol_index *extended(symbol_index *index)
{
    if (!index)
        return NULL;
    uint32_t limit = body_node_limit(index->table);
    uint32_t done = atomic_load_explicit(&index->node_limit, memory_order_relaxed);
    if (done < limit && limit <= index->mask / 4 * 3) {
        index_nodes(NULL, index, done, limit);
        atomic_store_explicit(&index->node_limit, limit, memory_order_relaxed);
    }
    return index;
}

/* Asking. */

/* None unless the index knows an op that still has the name. It may be NULL. */
static plait_ref look_up(const symbol_index *index, plait_ref name)
{
    for (uint32_t place = first_slot(name); index; place++) {
        uint64_t held = atomic_load_explicit(&index->slots[place & index->mask], memory_order_relaxed);
        if (!held || held >> 32 == name)
            return defined_name(index->table, (plait_ref)held) == name ? (plait_ref)held : 0;
    }
    return 0;
}

static symbol_index *index_of(const plait_body *table)
{
    return extended(atomic_load_explicit(&record_of(table)->index, memory_order_acquire));
}

/* A symbol that a new index lacks too fails the run. The further misses in that table trust the index, so
 * that many errors stay linear. */
plait_ref symbol_table_find(const plait_body *table, plait_ref symbol)
{
    plait_ref name = mlir_string(table->module, mlir_text(table->module, symbol));
    plait_ref found = look_up(index_of(table), name);
    if (found)
        return found;
    thread_cache *cache = thread_cache_of(table->module);
    if (cache->lacking_table == table && cache->lacking_size == body_node_limit(table))
        return 0;
    found = look_up(index_again(table), name);
    cache->lacking_table = found ? NULL : table;
    cache->lacking_size = body_node_limit(table);
    return found;
}

/* The first op that the index does not lead to; none if it leads to all that have names. */
static plait_ref first_unlisted(const plait_body *table, const symbol_index *index)
{
    FOR_EACH_OP(op, table, table_block(table))
        if (symbol_name(table, op) && look_up(index, symbol_name(table, op)) != op)
            return op;
    return 0;
}

bool verify_symbol_table(const plait_body *table, plait_diagnostics *out)
{
    if (!first_unlisted(table, index_of(table)))
        return true;
    symbol_index *index = index_again(table);
    if (!atomic_load_explicit(&index->has_duplicates, memory_order_relaxed))
        return true;
    plait_ref op = first_unlisted(table, index), name = symbol_name(table, op);
    diagnose_node(out, PLAIT_ERROR, table, op, "redefinition of symbol named '%.*s'",
                  TEXT_ARGUMENTS(mlir_text(table->module, name)));
    diagnose_node(out, PLAIT_NOTE, table, look_up(index, name), "see existing symbol definition here");
    return false;
}
