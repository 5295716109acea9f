/* Solves the functions of a symbol table callees first, and hands contexts down callers first, both on the
 * dependency scheduler. */
#include "passes/activity/function.h"

enum {
    /* Functions that call each other are solved in turn until their summaries hold still. Past either limit,
     * the calls among them count as calls of unknown code. */
    MOST_RECURSIVE_FUNCTIONS = 8,
    MOST_ROUNDS = 8
};

/* Summaries. */

typedef struct {
    module_activity *activity;
    arena *memory;
    pthread_mutex_t memory_lock;
} module_solver;

static void *allocate_result(void *context, size_t size)
{
    module_solver *self = context;
    pthread_mutex_lock(&self->memory_lock);
    void *block = arena_allocate(self->memory, size);
    pthread_mutex_unlock(&self->memory_lock);
    return block;
}

static bool summaries_are_equal(const activity_summary *a, const activity_summary *b)
{
    size_t row_words = (a->value_count + a->class_count) * a->words;
    return memcmp(a, b, offsetof(activity_summary, value_classes)) == 0 &&
           memcmp(a->value_classes, b->value_classes,
                  (a->parameter_count + a->result_count) * sizeof(uint32_t)) == 0 &&
           memcmp(a->classes, b->classes, a->class_count * sizeof(class_port)) == 0 &&
           memcmp(a->globals, b->globals, a->global_count * sizeof(global_port)) == 0 &&
           memcmp(a->rows, b->rows, row_words * sizeof(uint64_t)) == 0;
}

/* Returns whether any summary changed. */
static bool solve_members(worker *thread, module_solver *self, uint32_t component, uint32_t unknown_component)
{
    module_activity *activity = self->activity;
    const index_lists *members = &activity->graph->members;
    bool changed = false;
    for (uint32_t i = members->first[component]; i < members->first[component + 1]; i++) {
        uint32_t function = members->items[i];
        if (!body_entry(activity->graph->functions[function].body))
            continue;
        const function_activity *old = activity->functions[function];
        activity->functions[function] = solve_function(activity, function, unknown_component,
                                                       worker_scratch(thread), allocate_result, self);
        changed |= !old || !summaries_are_equal(&old->summary, &activity->functions[function]->summary);
    }
    return changed;
}

static bool is_recursive(const call_graph *graph, uint32_t component)
{
    return graph->functions[graph->members.items[graph->members.first[component]]].is_recursive;
}

static void solve_component(worker *thread, void *context, uint32_t component)
{
    module_solver *self = context;
    const call_graph *graph = self->activity->graph;
    uint32_t size = graph->members.first[component + 1] - graph->members.first[component];
    if (is_recursive(graph, component) && size <= MOST_RECURSIVE_FUNCTIONS)
        for (uint32_t round = 0; round < MOST_ROUNDS; round++)
            if (!solve_members(thread, self, component, NO_FUNCTION))
                return;
    solve_members(thread, self, component, component);
}

static const void *compute(plait_analysis_state *state)
{
    module_activity *activity = plait_analysis_allocate(state, sizeof *activity);
    const call_graph *graph = activity->graph = plait_analysis_require(state, &call_graph_analysis);
    activity->functions =
        ARENA_ZEROED(analysis_memory(state), const function_activity *, graph->function_count);
    module_solver self = {activity, analysis_memory(state), PTHREAD_MUTEX_INITIALIZER};
    task_graph tasks = call_graph_tasks(graph, graph->component_callers);
    tasks.total_weight *= 4;
    tasks.run = solve_component;
    tasks.context = &self;
    parallel_graph(analysis_worker(state), &tasks);
    pthread_mutex_destroy(&self.memory_lock);
    return activity;
}

const plait_analysis_info activity_analysis = {.name = "activity", .compute = compute};

/* The context of a root. */

void add_class_ports(const activity_summary *summary, uint32_t port, bool deeply, port_set *set)
{
    for (uint32_t steps = 0; port != NO_PORT && steps < (deeply ? summary->class_count : 1); steps++) {
        port_set_add(set, summary->value_count + port);
        port = summary->classes[port].pointee == port ? NO_PORT : summary->classes[port].pointee;
    }
}

uint32_t port_of_global(const activity_summary *summary, plait_ref symbol)
{
    for (uint32_t i = 0; i < summary->global_count; i++)
        if (summary->globals[i].symbol == symbol)
            return summary->globals[i].port;
    return summary->globals_are_external ? EXTERNAL_PORT : NO_PORT;
}

/* Returns whether `into` grew. */
static bool join_ports(port_set *into, const uint64_t *words, uint32_t count)
{
    uint64_t gained = 0;
    for (uint32_t i = 0; i < count; i++) {
        gained |= words[i] & ~into->words[i];
        into->words[i] |= words[i];
    }
    return gained != 0;
}

typedef struct {
    port_set named; /* globals, which do not overlap each other */
    port_set loose; /* all else that was there before the call, which may overlap anything */
} outside_memory;

static uint32_t pointee_port(const activity_summary *summary, uint32_t port)
{
    return port == NO_PORT ? NO_PORT : summary->classes[port].pointee;
}

/* A class that mixes several pointers is as loose as the loosest of them. */
static outside_memory find_outside_memory(const activity_summary *summary, const port_set *restricted)
{
    outside_memory outside = {0};
    add_class_ports(summary, EXTERNAL_PORT, false, &outside.loose);
    for (uint32_t i = 0; i < summary->parameter_count; i++) {
        uint32_t port = summary->value_classes[i];
        bool is_restricted = i < VALUE_PORT_LIMIT - 1 && ports_have(restricted->words, i);
        add_class_ports(summary, is_restricted ? pointee_port(summary, port) : port, true, &outside.loose);
    }
    for (uint32_t i = 0; i < summary->global_count; i++) {
        add_class_ports(summary, summary->globals[i].port, false, &outside.named);
        add_class_ports(summary, pointee_port(summary, summary->globals[i].port), true, &outside.loose);
    }
    for (uint32_t i = 0; i < summary->class_count; i++)
        if (!(summary->classes[i].flags & CLASS_POINTED_TO))
            port_set_remove(&outside.loose, summary->value_count + i);
    return outside;
}

/* Adds the ports, apart from itself, that may overlap a port. */
static bool add_aliases(const outside_memory *outside, uint32_t port, port_set *set)
{
    port_set aliases = {0};
    if (ports_have(outside->loose.words, port))
        aliases = outside->named;
    if (ports_have(outside->loose.words, port) || ports_have(outside->named.words, port))
        join_ports(&aliases, outside->loose.words, PORT_WORDS);
    port_set_remove(&aliases, port);
    return join_ports(set, aliases.words, PORT_WORDS);
}

void assume_aliasing(const activity_summary *summary, const port_set *restricted, activity_context *context)
{
    outside_memory outside = find_outside_memory(summary, restricted);
    uint32_t port_count = summary->value_count + summary->class_count;
    if (summary->has_unknown_exit)
        add_class_ports(summary, EXTERNAL_PORT, false, &context->outputs);
    /* Overlap is not transitive, so what is an output only by overlap makes no other one. */
    port_set wanted = context->outputs;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t port = 0; port < port_count; port++)
            if (ports_have(context->outputs.words, port))
                join_ports(&wanted, summary->rows + port * summary->words, summary->words);
        for (uint32_t port = summary->value_count; port < port_count; port++) {
            if (ports_meet(summary->rows + port * summary->words, summary->words, &context->inputs))
                changed |= add_aliases(&outside, port, &context->inputs);
            if (ports_have(wanted.words, port))
                changed |= add_aliases(&outside, port, &context->outputs);
        }
    }
}

/* The contexts of callees. */

typedef struct {
    const module_activity *activity;
    activity_context *contexts;
} spreader;

static bool join_call(const function_activity *caller, const activity_context *outer, const call_ports *call,
                      activity_context *context)
{
    const uint32_t *slots = caller->call_slots + call->first;
    activity_context asked = {0};
    for (uint32_t port = 0; port < call->port_count; port++) {
        if (slot_meets(caller, caller->sources, slots[2 * port], &outer->inputs))
            port_set_add(&asked.inputs, port);
        if (slot_meets(caller, caller->sinks, slots[2 * port + 1], &outer->outputs))
            port_set_add(&asked.outputs, port);
    }
    if (!call->port_count && slot_meets(caller, caller->sources, call->op, &outer->inputs))
        memset(&asked.inputs, 0xff, sizeof asked.inputs);
    if (!call->port_count && slot_meets(caller, caller->sinks, call->op, &outer->outputs))
        memset(&asked.outputs, 0xff, sizeof asked.outputs);
    bool changed = !context->is_reached;
    context->is_reached = true;
    changed |= join_ports(&context->inputs, asked.inputs.words, PORT_WORDS);
    changed |= join_ports(&context->outputs, asked.outputs.words, PORT_WORDS);
    return changed;
}

static bool gather_from_callers(const spreader *self, uint32_t function)
{
    const call_graph *graph = self->activity->graph;
    activity_context *context = &self->contexts[function];
    bool changed = false;
    for (uint32_t i = graph->callers.first[function]; i < graph->callers.first[function + 1]; i++) {
        const call_site *site = &graph->calls[graph->callers.items[i]];
        const function_activity *caller = self->activity->functions[site->caller];
        const call_ports *call =
            caller && self->contexts[site->caller].is_reached ? find_call_ports(caller, site->op) : NULL;
        if (call)
            changed |= join_call(caller, &self->contexts[site->caller], call, context);
    }
    return changed;
}

static void spread_to_component(worker *thread, void *context, uint32_t component)
{
    (void)thread;
    const spreader *self = context;
    const call_graph *graph = self->activity->graph;
    const uint32_t *first = graph->members.items + graph->members.first[component];
    const uint32_t *end = graph->members.items + graph->members.first[component + 1];
    activity_context anything = {.is_reached = true};
    memset(&anything.inputs, 0xff, sizeof anything.inputs);
    anything.outputs = anything.inputs;
    /* Whoever has its address may call it with anything. */
    for (const uint32_t *function = first; function < end; function++)
        if (graph->functions[*function].is_referenced && !graph->functions[*function].definition.is_root)
            self->contexts[*function] = anything;
    for (uint32_t round = 0; round < MOST_ROUNDS * MOST_RECURSIVE_FUNCTIONS; round++) {
        bool changed = false;
        for (const uint32_t *function = first; function < end; function++)
            changed |= self->activity->functions[*function] && gather_from_callers(self, *function);
        if (!changed || !is_recursive(graph, component))
            return;
    }
    for (const uint32_t *function = first; function < end; function++)
        self->contexts[*function] = anything;
}

void spread_contexts(worker *self, const module_activity *activity, activity_context *contexts)
{
    spreader spreading = {activity, contexts};
    task_graph tasks = call_graph_tasks(activity->graph, activity->graph->component_callees);
    tasks.total_weight /= 8;
    tasks.run = spread_to_component;
    tasks.context = &spreading;
    parallel_graph(self, &tasks);
}
