/* Scans the table's bodies in parallel, then finds components by Tarjan's algorithm (1972), without
 * recursion. */
#include "analysis/call_graph.h"

#include "support/vector.h"

index_lists index_lists_group(const uint32_t *keys, const uint32_t *values, uint32_t count,
                              uint32_t key_limit, arena *memory)
{
    uint32_t *first = ARENA_ZEROED(memory, uint32_t, (size_t)key_limit + 2);
    for (uint32_t i = 0; i < count; i++)
        if (keys[i] < key_limit)
            first[keys[i] + 2]++;
    for (uint32_t key = 0; key < key_limit; key++)
        first[key + 2] += first[key + 1];
    uint32_t *items = ARENA_ARRAY(memory, uint32_t, first[key_limit + 1]);
    for (uint32_t i = 0; i < count; i++)
        if (keys[i] < key_limit)
            items[first[keys[i] + 1]++] = values ? values[i] : i;
    return (index_lists){first, items};
}

/* Scanning. */

typedef struct {
    call_graph *graph;
    _Atomic(bool) *referenced; /* by function; read only after the join */
} scan;

typedef struct {
    const scan *shared;
    arena *scratch;
    hash_map seen;
    u32_vector pending;
} reference_search;

static void push_reference(reference_search *search, const plait_module *module, plait_ref ref)
{
    if (!ref_is_entity(ref))
        return;
    const entity *found = entity_at(module, ref);
    if (!(found->flags & ENTITY_HAS_SYMBOLS))
        return;
    uint32_t *seen = hash_map_at(search->scratch, &search->seen, ref);
    if (!*seen)
        VECTOR_PUSH(search->scratch, &search->pending, ref);
    *seen = 1;
}

static void note_references(reference_search *search, const plait_module *module)
{
    while (search->pending.count) {
        plait_ref ref = VECTOR_POP(&search->pending);
        uint32_t function = call_graph_find(search->shared->graph, ref);
        if (function != NO_FUNCTION)
            atomic_store_explicit(&search->shared->referenced[function], true, memory_order_relaxed);
        const entity *found = entity_at(module, ref);
        push_reference(search, module, found->type);
        push_reference(search, module, found->decorations);
        for (uint32_t i = 0; i < found->child_count; i++)
            push_reference(search, module, found->children[i]);
    }
}

/* Where constants are operands, so is the symbol that an op defines. */
static bool defines_first_operand(const plait_body *body, plait_ref op)
{
    return body->module->format->constants_are_operands ||
           op_operand(body, op, 0) == body->module->format->symbol(body, op).symbol;
}

/* Returns the number of calls. Their callees count as references unless the body is a listed function's. */
static uint32_t scan_body(reference_search *search, const plait_body *body, bool is_listed)
{
    uint32_t call_count = 0;
    FOR_EACH_NODE(node, body) {
        if (op_has(body, node, PLAIT_TRAIT_DEBUG))
            continue;
        uint32_t first = is_listed && meaning_of(body, node) == PLAIT_MEANING_CALL;
        call_count += first;
        if (op_has(body, node, PLAIT_TRAIT_SYMBOL) && op_operand_count(body, node))
            first = defines_first_operand(body, node);
        for (uint32_t i = first; i < op_operand_count(body, node); i++)
            push_reference(search, body->module, op_operand(body, node, i));
        push_reference(search, body->module, node_at(body, node)->attributes);
    }
    note_references(search, body->module);
    return call_count;
}

static void scan_nested(reference_search *search, const plait_body *outer)
{
    for (const plait_body *body = outer; (body = body_next_nested(outer, body));)
        scan_body(search, body, false);
}

static uint64_t function_weight(void *context, size_t index)
{
    const scan *shared = context;
    return body_weight(shared->graph->functions[index].body) / 8 + 1;
}

static void count_calls(worker *self, void *context, size_t begin, size_t end)
{
    reference_search search = {.shared = context, .scratch = worker_scratch(self)};
    call_graph *graph = search.shared->graph;
    for (size_t i = begin; i < end; i++) {
        graph->first_call[i + 1] = scan_body(&search, graph->functions[i].body, true);
        scan_nested(&search, graph->functions[i].body);
    }
}

static void list_calls(worker *self, void *context, size_t begin, size_t end)
{
    (void)self;
    const call_graph *graph = ((const scan *)context)->graph;
    for (uint32_t i = (uint32_t)begin; i < end; i++) {
        const plait_body *body = graph->functions[i].body;
        for (uint32_t place = graph->first_call[i], op = 1; place < graph->first_call[i + 1]; op++)
            if (meaning_of(body, op) == PLAIT_MEANING_CALL)
                graph->calls[place++] = (call_site){op, i, call_graph_find(graph, op_operand(body, op, 0))};
    }
}

static bool is_listed_function(const plait_body *table, plait_ref op)
{
    return op_has(table, op, PLAIT_TRAIT_FUNCTION) && op_has(table, op, PLAIT_TRAIT_SYMBOL) &&
           op_body(table, op) && !block_parent_op(table, node_block(table, op));
}

static uint64_t symbol_weight(void *context, size_t index)
{
    (void)context, (void)index;
    return 8;
}

static void look_up_symbols(worker *self, void *context, size_t begin, size_t end)
{
    (void)self;
    for (call_graph_function *function = (call_graph_function *)context + begin; begin < end;
         begin++, function++)
        function->definition =
            function->body->module->format->symbol(function->body->parent, function->body->anchor);
}

static void list_functions(worker *self, call_graph *graph, const plait_body *table, arena *memory)
{
    graph->functions = ARENA_ARRAY(memory, call_graph_function, table->child_size.count);
    FOR_EACH_REGION(region, table, table->first_region)
        FOR_EACH_BLOCK(block, table, region)
            FOR_EACH_OP(op, table, block)
                if (is_listed_function(table, op))
                    graph->functions[graph->function_count++] =
                        (call_graph_function){.body = op_body(table, op)};
    parallel_for(self,
                 &(parallel_range){graph->function_count, symbol_weight, look_up_symbols, graph->functions});
    for (uint32_t i = 0; i < graph->function_count; i++) {
        graph->total_weight += body_weight(graph->functions[i].body);
        if (graph->functions[i].definition.symbol)
            *hash_map_at(memory, &graph->by_symbol, graph->functions[i].definition.symbol) = i + 1;
    }
}

static void scan_outside_functions(worker *self, const scan *shared, const plait_body *table)
{
    reference_search search = {.shared = shared, .scratch = worker_scratch(self)};
    arena_mark mark = arena_save(search.scratch);
    scan_body(&search, table, false);
    for (uint32_t i = 1; i < table->child_size.count; i++) {
        const plait_body *child = table->children[i];
        /* What a nested table names is in its own scope. */
        if (child && !is_listed_function(table, child->anchor) &&
            !op_has(table, child->anchor, PLAIT_TRAIT_SYMBOL_TABLE)) {
            scan_body(&search, child, false);
            scan_nested(&search, child);
        }
    }
    arena_restore(search.scratch, mark);
}

static void find_calls(worker *self, call_graph *graph, const plait_body *table, arena *memory)
{
    uint32_t count = graph->function_count;
    scan shared = {graph, ARENA_ZEROED(memory, _Atomic(bool), count)};
    graph->first_call = ARENA_ZEROED(memory, uint32_t, count + 1);
    parallel_for(self, &(parallel_range){count, function_weight, count_calls, &shared});
    scan_outside_functions(self, &shared, table);
    for (uint32_t i = 0; i < count; i++) {
        graph->first_call[i + 1] += graph->first_call[i];
        graph->functions[i].is_referenced = atomic_load_explicit(&shared.referenced[i], memory_order_relaxed);
    }
    graph->calls = ARENA_ARRAY(memory, call_site, graph->first_call[count]);
    if (graph->first_call[count])
        parallel_for(self, &(parallel_range){count, function_weight, list_calls, &shared});
}

/* Components. */

typedef struct {
    uint32_t number; /* in the order of discovery, from 1; UINT32_MAX once it has a component */
    uint32_t lowest;
    uint32_t next_call;
    uint32_t parent;
    uint32_t below; /* on the stack of functions that have no component yet */
} search_vertex;

typedef struct {
    call_graph *graph;
    search_vertex *vertices;
    uint32_t discovered;
    uint32_t top;
} component_search;

static void discover(component_search *search, uint32_t function, uint32_t parent)
{
    uint32_t number = ++search->discovered;
    search->vertices[function] =
        (search_vertex){number, number, search->graph->first_call[function], parent, search->top};
    search->top = function;
}

static void close_component(component_search *search, uint32_t root)
{
    bool is_cycle = search->top != root;
    for (uint32_t member = NO_FUNCTION; member != root;) {
        member = search->top;
        search->top = search->vertices[member].below;
        search->vertices[member].number = search->vertices[member].lowest = UINT32_MAX;
        search->graph->functions[member].component = search->graph->component_count;
        search->graph->functions[member].is_recursive |= is_cycle;
    }
    search->graph->component_count++;
}

static void search_from(component_search *search, uint32_t at)
{
    call_graph *graph = search->graph;
    discover(search, at, NO_FUNCTION);
    while (at != NO_FUNCTION) {
        search_vertex *vertex = &search->vertices[at];
        if (vertex->next_call == graph->first_call[at + 1]) {
            if (vertex->lowest == vertex->number)
                close_component(search, at);
            at = vertex->parent;
            continue;
        }
        uint32_t callee = graph->calls[vertex->next_call].callee;
        if (callee != NO_FUNCTION && !search->vertices[callee].number) {
            discover(search, callee, at);
            at = callee;
            continue;
        }
        if (callee != NO_FUNCTION)
            vertex->lowest = MIN(vertex->lowest, search->vertices[callee].lowest);
        graph->functions[at].is_recursive |= callee == at;
        vertex->next_call++;
    }
}

static void find_components(call_graph *graph, arena *scratch)
{
    arena_mark mark = arena_save(scratch);
    component_search search = {graph, ARENA_ZEROED(scratch, search_vertex, graph->function_count), 0, 0};
    for (uint32_t i = 0; i < graph->function_count; i++)
        if (!search.vertices[i].number)
            search_from(&search, i);
    arena_restore(scratch, mark);
}

static void group_lists(call_graph *graph, arena *memory, arena *scratch)
{
    uint32_t call_count = graph->first_call[graph->function_count];
    arena_mark mark = arena_save(scratch);
    uint32_t *from = ARENA_ARRAY(scratch, uint32_t, MAX(call_count, graph->function_count));
    uint32_t *to = ARENA_ARRAY(scratch, uint32_t, call_count);
    for (uint32_t i = 0; i < graph->function_count; i++)
        from[i] = graph->functions[i].component;
    graph->members = index_lists_group(from, NULL, graph->function_count, graph->component_count, memory);
    for (uint32_t i = 0; i < call_count; i++)
        to[i] = graph->calls[i].callee;
    graph->callers = index_lists_group(to, NULL, call_count, graph->function_count, memory);

    uint32_t count = 0;
    for (const call_site *call = graph->calls; call < graph->calls + call_count; call++) {
        if (call->callee == NO_FUNCTION)
            continue;
        from[count] = graph->functions[call->caller].component;
        to[count] = graph->functions[call->callee].component;
        count += from[count] != to[count];
    }
    graph->component_callers = index_lists_group(to, from, count, graph->component_count, memory);
    graph->component_callees = index_lists_group(from, to, count, graph->component_count, memory);
    if (memory != scratch)
        arena_restore(scratch, mark);
}

call_graph call_graph_compute(worker *self, const plait_body *table, arena *memory)
{
    call_graph graph = {0};
    list_functions(self, &graph, table, memory);
    find_calls(self, &graph, table, memory);
    find_components(&graph, worker_scratch(self));
    group_lists(&graph, memory, worker_scratch(self));
    return graph;
}

static const void *compute(plait_analysis_state *state)
{
    call_graph *graph = plait_analysis_allocate(state, sizeof *graph);
    *graph = call_graph_compute(analysis_worker(state), plait_analysis_anchor(state), analysis_memory(state));
    return graph;
}

const plait_analysis_info call_graph_analysis = {.name = "call-graph", .compute = compute};
