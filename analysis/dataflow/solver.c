#include "analysis/dataflow/solver.h"

/* The code to be analyzed. */

/* For the last op of a block. */
static bool may_return(const plait_body *body, plait_ref op)
{
    uint32_t cursor = 0;
    plait_block block = node_at(body, op)->parent;
    return !meaning_of(body, op) && !block_parent_op(body, block) && !block_next_edge(body, block, &cursor);
}

static void add_unit(plait_solver *self, const plait_body *body, const dominance *tree,
                     bool has_unknown_callers)
{
    solver_unit unit = {
        .body = body, .first_task = self->ops.count, .has_unknown_callers = has_unknown_callers};
    VECTOR_RESERVE(self->memory, &self->ops, (size_t)self->ops.count + body_weight(body));
    for (plait_ref op = 0; (op = dominance_next_op(tree, body, op));) {
        VECTOR_PUSH(self->memory, &self->ops, op);
        if (meaning_of(body, op) == PLAIT_MEANING_RETURN)
            unit.result_count = MAX(unit.result_count, op_operand_count(body, op));
        else if (!node_at(body, op)->next && may_return(body, op))
            unit.has_unknown_exit = unit.has_unknown_callers = true;
    }
    self->units[self->unit_count++] = unit;
}

plait_solver solver_for_body(const plait_body *body, const dominance *tree, arena *memory)
{
    plait_solver self = {.memory = memory, .units = ARENA_ARRAY(memory, solver_unit, 1)};
    add_unit(&self, body, tree, true);
    return self;
}

static plait_solver solver_for_table(const call_graph *graph, arena *memory, arena *scratch)
{
    plait_solver self = {
        .memory = memory, .graph = graph, .units = ARENA_ARRAY(memory, solver_unit, graph->function_count)};
    for (uint32_t i = 0; i < graph->function_count; i++) {
        const call_graph_function *function = &graph->functions[i];
        dominance tree = dominance_compute(function->body, memory, scratch);
        add_unit(&self, function->body, &tree, function_has_unknown_callers(function));
    }
    return self;
}

static bool is_symbol_table(const plait_body *body)
{
    return (body_description(body)->traits & PLAIT_TRAIT_SYMBOL_TABLE) != 0;
}

plait_solver *plait_solver_for_pass(plait_pass_state *state)
{
    plait_body *body = plait_pass_anchor(state);
    arena *memory = pass_scratch(state);
    plait_solver solver =
        is_symbol_table(body)
            ? solver_for_table(plait_get_analysis(state, &call_graph_analysis), memory, memory)
            : solver_for_body(body, plait_get_analysis(state, &dominance_analysis), memory);
    return arena_copy(memory, &solver, sizeof solver);
}

plait_solver *plait_solver_for_analysis(plait_analysis_state *state)
{
    plait_body *body = plait_analysis_anchor(state);
    arena *memory = analysis_memory(state);
    plait_solver solver =
        is_symbol_table(body)
            ? solver_for_table(plait_analysis_require(state, &call_graph_analysis), memory,
                               analysis_scratch(state))
            : solver_for_body(body, plait_analysis_require(state, &dominance_analysis), memory);
    return arena_copy(memory, &solver, sizeof solver);
}

/* The work list: tasks that have not started, after a heap of those to be run again. */

static void enqueue(plait_solution *self, uint32_t task)
{
    if (!bitset_add(&self->queued, task))
        return;
    VECTOR_PUSH(self->solver->memory, &self->heap, task);
    uint32_t *heap = self->heap.items, place = self->heap.count - 1;
    for (; place && heap[(place - 1) / 2] > task; place = (place - 1) / 2)
        heap[place] = heap[(place - 1) / 2];
    heap[place] = task;
}

static uint32_t dequeue(plait_solution *self)
{
    uint32_t *heap = self->heap.items;
    uint32_t first = heap[0], last = VECTOR_POP(&self->heap), place = 0;
    for (uint32_t child; (child = 2 * place + 1) < self->heap.count; place = child) {
        child += child + 1 < self->heap.count && heap[child + 1] < heap[child];
        if (heap[child] >= last)
            break;
        heap[place] = heap[child];
    }
    heap[place] = last;
    bitset_remove(&self->queued, first);
    return first;
}

void slot_watch(plait_solution *self, uint32_t slot, uint32_t task)
{
    uint32_t first = self->first_watchers[slot], added = self->free_watcher;
    if (first && self->watchers.items[first].task == task)
        return;
    if (added) {
        self->free_watcher = self->watchers.items[added].next;
    } else {
        VECTOR_RESERVE(self->solver->memory, &self->watchers, (size_t)self->watchers.count + 1);
        added = self->watchers.count++;
    }
    self->watchers.items[added] = (watcher){task, first};
    self->first_watchers[slot] = added;
}

/* They watch again when they run. */
static void slot_wake_watchers(plait_solution *self, uint32_t slot)
{
    for (uint32_t first; (first = self->first_watchers[slot]);) {
        watcher *woken = &self->watchers.items[first];
        self->first_watchers[slot] = woken->next;
        if (woken->task & WATCHER_COPIES)
            VECTOR_PUSH(self->solver->memory, &self->copies,
                        (slot_pair){slot, woken->task & ~WATCHER_COPIES});
        else
            enqueue(self, woken->task);
        woken->next = self->free_watcher;
        self->free_watcher = first;
    }
}

static bool join_bits(char *into, const char *from, size_t size)
{
    uint64_t gained = 0;
    size_t done = 0;
    for (; done + sizeof gained <= size; done += sizeof gained) {
        uint64_t old, added;
        memcpy(&old, into + done, sizeof old);
        memcpy(&added, from + done, sizeof added);
        gained |= added & ~old;
        old |= added;
        memcpy(into + done, &old, sizeof old);
    }
    for (; done < size; done++) {
        gained |= (uint8_t)(from[done] & ~into[done]);
        into[done] |= from[done];
    }
    return gained != 0;
}

void slot_raise(plait_solution *self, uint32_t slot, const void *state)
{
    void *into = slot_state(self, slot);
    if (self->lattice.join ? self->lattice.join(into, state)
                           : join_bits(into, state, self->lattice.state_size))
        slot_wake_watchers(self, slot);
}

/* Solutions. */

static void reach_everything(plait_solution *self, plait_flow *flow)
{
    const plait_solver *solver = self->solver;
    const solver_unit *unit = flow->unit;
    const plait_flow *limit = self->within ? &self->within->flows[unit - solver->units] : NULL;
    uint32_t end = unit + 1 < solver->units + solver->unit_count ? unit[1].first_task : solver->ops.count;
    for (uint32_t task = unit->first_task; task < end; task++) {
        const ir_node *op = node_at(flow->body, solver->ops.items[task]);
        if (!op->previous && (!limit || plait_flow_reaches(limit, op->parent)))
            bitset_add(&self->reached, flow->blocks + op->parent);
    }
}

plait_solution *solution_create(plait_solver *solver, plait_solution begun, uint32_t cell_count)
{
    arena *memory = solver->memory;
    plait_solution *self = arena_copy(memory, &begun, sizeof begun);
    self->solver = solver;
    self->flows = ARENA_ARRAY(memory, plait_flow, solver->unit_count);
    uint32_t slot_count = 0;
    for (uint32_t i = 0; i < solver->unit_count; i++) {
        const solver_unit *unit = &solver->units[i];
        plait_flow *flow = &self->flows[i];
        *flow = (plait_flow){.solution = self, .unit = unit, .body = unit->body, .nodes = slot_count};
        flow->blocks = flow->nodes + body_node_limit(unit->body);
        flow->exits = flow->blocks + body_block_limit(unit->body);
        flow->cells = flow->nodes + unit_first_cell(unit);
        slot_count = flow->cells + cell_count;
    }
    self->states = arena_zeroed(memory, ((size_t)slot_count + 1) * self->lattice.state_size);
    self->spare_state = slot_state(self, slot_count);
    self->first_watchers = ARENA_ZEROED(memory, uint32_t, slot_count);
    self->reached = bitset_create(memory, slot_count);
    self->queued = bitset_create(memory, solver->ops.count);
    VECTOR_RESERVE(memory, &self->watchers, 2 * (size_t)solver->ops.count + 1);
    self->watchers.count = 1;
    self->finds_reached = !self->is_backward;
    for (uint32_t i = 0; !self->finds_reached && i < solver->unit_count; i++)
        reach_everything(self, &self->flows[i]);
    return self;
}

static plait_flow *flow_of_place(const plait_solution *self, uint32_t place)
{
    uint32_t low = 0;
    for (uint32_t high = self->solver->unit_count; high - low > 1;) {
        uint32_t middle = (low + high) / 2;
        *(self->solver->units[middle].first_task <= place ? &low : &high) = middle;
    }
    return &self->flows[low];
}

/* First in, first out, so that changes that travel together are joined before they go on. */
static void make_due_copies(plait_solution *self)
{
    while (self->copies.count) {
        uint32_t due = self->copies.count;
        for (uint32_t i = 0; i < due; i++)
            slot_copy(self, self->copies.items[i].from, self->copies.items[i].to);
        self->copies.count -= due;
        memmove(self->copies.items, self->copies.items + due,
                self->copies.count * sizeof *self->copies.items);
    }
}

void solution_run(plait_solution *self, void (*visit)(plait_flow *flow, plait_ref op))
{
    const u32_vector *ops = &self->solver->ops;
    self->is_solving = true;
    while (self->heap.count || self->started_count < ops->count) {
        self->task = self->heap.count ? dequeue(self) : self->started_count++;
        uint32_t place = self->is_backward ? ops->count - 1 - self->task : self->task;
        plait_flow *flow = flow_of_place(self, place);
        uint32_t block = flow->blocks + node_at(flow->body, ops->items[place])->parent;
        if (bitset_has(&self->reached, block))
            visit(flow, ops->items[place]);
        else if (self->finds_reached)
            slot_watch(self, block, self->task);
        make_due_copies(self);
    }
    self->is_solving = false;
}

void flow_reach(plait_flow *flow, plait_block block)
{
    plait_solution *self = flow->solution;
    if (self->finds_reached && bitset_add(&self->reached, flow->blocks + block))
        slot_wake_watchers(self, flow->blocks + block);
}

void flow_list_successors(plait_flow *flow, plait_ref op, const int64_t *choice)
{
    plait_solution *self = flow->solution;
    const plait_sparse_analysis *limit = self->within ? self->within->sparse : NULL;
    plait_ref selector = op_selector(flow->body, op);
    plait_choice made = PLAIT_CHOICE_ANY;
    int64_t value;
    if (!choice && selector && limit && limit->choose && limit->direction == PLAIT_FORWARD)
        made = limit->choose(&self->within->flows[flow - self->flows], selector, &value);
    self->successors.count = 0;
    if (made != PLAIT_CHOICE_PENDING)
        list_successors(flow->body, op, made == PLAIT_CHOICE_KNOWN ? &value : choice, self->solver->memory,
                        &self->successors);
}

plait_flow *flow_of_callee(const plait_flow *flow, plait_ref call)
{
    const call_graph *graph = flow->solution->solver->graph;
    uint32_t callee = graph ? call_graph_find(graph, op_operand(flow->body, call, 0)) : NO_FUNCTION;
    if (callee == NO_FUNCTION || !body_entry(graph->functions[callee].body) ||
        flow->solution->solver->units[callee].has_unknown_exit)
        return NULL;
    /* The linker may put another definition in the place of such a function. */
    symbol_definition definition = graph->functions[callee].definition;
    return definition.is_root && definition.never_inline ? NULL : &flow->solution->flows[callee];
}

plait_flow *plait_solution_flow(const plait_solution *solution, const plait_body *body)
{
    const plait_solver *solver = solution->solver;
    uint32_t unit = 0;
    if (solver->graph && body && body->parent && body_description(body)->traits & PLAIT_TRAIT_SYMBOL)
        unit =
            call_graph_find(solver->graph, body->module->format->symbol(body->parent, body->anchor).symbol);
    return unit < solver->unit_count && solver->units[unit].body == body ? &solution->flows[unit] : NULL;
}

const plait_body *plait_flow_body(const plait_flow *flow)
{
    return flow->body;
}

void *plait_flow_context(const plait_flow *flow)
{
    return flow->solution->context;
}

bool plait_flow_reaches(const plait_flow *flow, plait_block block)
{
    return block < flow->exits - flow->blocks && bitset_has(&flow->solution->reached, flow->blocks + block);
}
