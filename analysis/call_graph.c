/* Scans the table's bodies in parallel, then finds components by Tarjan's algorithm (1972), without
 * recursion. */
#include "analysis/call_graph.h"

#include "analysis/symbol_uses.h"

/* Scanning. */

enum {
    RECENT_ENTITIES = 256
};

typedef struct {
    call_graph *graph;
    const plait_body *table;
    _Atomic(bool) *referenced; /* by function; read only after the join */
    call_site **found;         /* by function: its calls, in the module's heap until they are gathered */
} scan;

typedef struct {
    const scan *shared;
    arena *scratch;
    hash_map seen;
    u32_vector pending;
    VECTOR(call_site) calls;
    plait_ref recent[1 + RECENT_ENTITIES]; /* looked at already; the first stands for all that is no entity */
} reference_search;

static void push_entity(reference_search *search, const plait_module *module, plait_ref ref)
{
    if (!(entity_at(module, ref)->flags & ENTITY_HAS_SYMBOLS))
        return;
    uint32_t *seen = hash_map_at(search->scratch, &search->seen, ref);
    if (!*seen)
        VECTOR_PUSH(search->scratch, &search->pending, ref);
    *seen = 1;
}

/* Its one branch is nearly always the same, though which operands are entities cannot be predicted. */
static inline void push_reference(reference_search *search, const plait_module *module, plait_ref ref)
{
    uint32_t entity_mask = -(uint32_t)ref_is_entity(ref);
    plait_ref *recent = &search->recent[(1 + ref % RECENT_ENTITIES) & entity_mask];
    if (*recent != (ref & entity_mask))
        push_entity(search, module, *recent = ref);
}

static void note_references(reference_search *search, const plait_module *module)
{
    while (search->pending.count) {
        plait_ref ref = VECTOR_POP(&search->pending);
        uint32_t function = call_graph_find(search->shared->graph, ref);
        if (function != NO_FUNCTION)
            atomic_store_explicit(&search->shared->referenced[function], true, memory_order_relaxed);
        const entity *found = entity_at(module, ref);
        for (uint32_t i = 0; i < entity_part_count(found); i++)
            push_reference(search, module, entity_part(found, i));
    }
}

/* Where constants are operands, so is the symbol that an op defines. */
static bool defines_first_operand(const plait_body *body, plait_ref op)
{
    return body->module->format->constants_are_operands ||
           op_operand(body, op, 0) == body->module->format->symbol(body, op).symbol;
}

/* Lists a call if `caller` is a listed function; otherwise its callee counts as a reference. */
static inline void scan_node(reference_search *search, const plait_body *body, plait_ref node,
                             uint32_t caller)
{
    const plait_op_description *description = op_description(body, node);
    const plait_ref *operands = op_operands(body, node);
    uint32_t first = 0, count = op_operand_count(body, node);
    if (description->traits & PLAIT_TRAIT_DEBUG)
        return;
    if (description->meaning == PLAIT_MEANING_CALL && caller != NO_FUNCTION)
        VECTOR_PUSH(search->scratch, &search->calls,
                    (call_site){node, caller, call_graph_find(search->shared->graph, operands[first++])});
    if (description->traits & PLAIT_TRAIT_SYMBOL && count)
        first = defines_first_operand(body, node);
    for (uint32_t i = first; i < count; i++)
        push_reference(search, body->module, operands[i]);
    if (node_at(body, node)->attributes)
        push_reference(search, body->module, node_at(body, node)->attributes);
}

static void scan_with_nested(reference_search *search, const plait_body *outer, uint32_t caller)
{
    for (const plait_body *body = outer; body; body = body_next_nested(outer, body))
        FOR_EACH_NODE(node, body)
            scan_node(search, body, node, body == outer ? caller : NO_FUNCTION);
    note_references(search, outer->module);
}

static uint64_t function_weight(void *context, size_t index)
{
    const scan *shared = context;
    return shared->graph->functions[index].weight / 8 + 1;
}

static void scan_functions(worker *self, void *context, size_t begin, size_t end)
{
    const scan *shared = context;
    reference_search search = {.shared = shared, .scratch = worker_scratch(self)};
    for (size_t i = begin; i < end; i++) {
        search.calls.count = 0;
        scan_with_nested(&search, shared->graph->functions[i].body, (uint32_t)i);
        shared->graph->first_call[i + 1] = search.calls.count;
        size_t size = search.calls.count * sizeof(call_site);
        if (size)
            shared->found[i] =
                memcpy(heap_allocate(&shared->table->module->heap, size), search.calls.items, size);
    }
}

static void gather_calls(worker *self, void *context, size_t begin, size_t end)
{
    (void)self;
    const scan *shared = context;
    const call_graph *graph = shared->graph;
    for (size_t i = begin; i < end; i++) {
        size_t size = (graph->first_call[i + 1] - graph->first_call[i]) * sizeof(call_site);
        if (size) {
            memcpy(graph->calls + graph->first_call[i], shared->found[i], size);
            heap_release(&shared->table->module->heap, shared->found[i], size);
        }
    }
}

static bool is_listed_function(const plait_body *table, plait_ref op)
{
    return op_has(table, op, PLAIT_TRAIT_FUNCTION) && op_has(table, op, PLAIT_TRAIT_SYMBOL) &&
           op_body(table, op) && !block_parent_op(table, node_block(table, op));
}

/* Takes a range of the table's own nodes. */
static void scan_outside_functions(worker *self, void *context, size_t begin, size_t end)
{
    reference_search search = {.shared = context, .scratch = worker_scratch(self)};
    const plait_body *table = search.shared->table;
    for (plait_ref node = (plait_ref)begin; node < end; node++) {
        if (node_is_erased(table, node))
            continue;
        scan_node(&search, table, node, NO_FUNCTION);
        /* What a nested table names is in its own scope. */
        if (op_body(table, node) && !is_listed_function(table, node) &&
            !op_has(table, node, PLAIT_TRAIT_SYMBOL_TABLE))
            scan_with_nested(&search, op_body(table, node), NO_FUNCTION);
    }
    note_references(&search, table->module);
}

/* Notes all that the serial steps ask about a function, which spares them a cache miss for each. */
static void describe_functions(worker *self, void *context, size_t begin, size_t end)
{
    (void)self;
    for (size_t i = begin; i < end; i++) {
        call_graph_function *function = (call_graph_function *)context + i;
        const plait_body *body = function->body;
        function->definition = body->module->format->symbol(body->parent, body->anchor);
        function->weight = body_weight(body);
        function->is_defined = body_entry(body) != 0;
    }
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
    parallel_for(self, &(parallel_range){graph->function_count, weigh_symbol_look_up, describe_functions,
                                         graph->functions});
    hash_map_reserve(memory, &graph->by_symbol, graph->function_count);
    for (uint32_t i = 0; i < graph->function_count; i++) {
        graph->total_weight += graph->functions[i].weight;
        if (graph->functions[i].definition.symbol)
            *hash_map_at(memory, &graph->by_symbol, graph->functions[i].definition.symbol) = i + 1;
    }
}

static void find_calls(worker *self, call_graph *graph, const plait_body *table, arena *memory)
{
    uint32_t count = graph->function_count;
    scan shared = {graph, table, ARENA_ZEROED(memory, _Atomic(bool), count),
                   ARENA_ARRAY(memory, call_site *, count)};
    graph->first_call = ARENA_ZEROED(memory, uint32_t, count + 1);
    parallel_for(self, &(parallel_range){count, function_weight, scan_functions, &shared});
    parallel_for(self, &(parallel_range){body_node_limit(table), NULL, scan_outside_functions, &shared});
    for (uint32_t i = 0; i < count; i++) {
        graph->first_call[i + 1] += graph->first_call[i];
        graph->functions[i].is_referenced = atomic_load_explicit(&shared.referenced[i], memory_order_relaxed);
    }
    graph->calls = ARENA_ARRAY(memory, call_site, graph->first_call[count]);
    parallel_for(self, &(parallel_range){count, NULL, gather_calls, &shared});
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

static void list_members(call_graph *graph, arena *memory)
{
    uint32_t *components = ARENA_ARRAY(memory, uint32_t, graph->function_count);
    for (uint32_t i = 0; i < graph->function_count; i++)
        components[i] = graph->functions[i].component;
    graph->members =
        index_lists_group(components, NULL, graph->function_count, graph->component_count, memory);
}

static void list_callers(call_graph *graph, arena *memory, arena *scratch)
{
    uint32_t call_count = graph->first_call[graph->function_count];
    uint32_t *from = ARENA_ARRAY(scratch, uint32_t, call_count);
    uint32_t *to = ARENA_ARRAY(scratch, uint32_t, call_count);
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
}

call_graph call_graph_compute(worker *self, const plait_body *table, arena *memory)
{
    call_graph graph = {0};
    list_functions(self, &graph, table, memory);
    find_calls(self, &graph, table, memory);
    find_components(&graph, worker_scratch(self));
    list_members(&graph, memory);
    return graph;
}

static const void *compute(plait_analysis_state *state)
{
    call_graph *graph = plait_analysis_allocate(state, sizeof *graph);
    *graph = call_graph_compute(analysis_worker(state), plait_analysis_anchor(state), analysis_memory(state));
    list_callers(graph, analysis_memory(state), analysis_scratch(state));
    return graph;
}

const plait_analysis_info call_graph_analysis = {.name = "call-graph", .compute = compute};
