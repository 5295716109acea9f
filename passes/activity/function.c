/* Solves one function: finds what can run, has its classes and links made, carries the ports along the links
 * both ways, and packs the result. */
#include "passes/activity/function.h"

enum {
    RECENT_TYPES = 16
};

static void find_traits(function_solver *self)
{
    const plait_body *body = self->body;
    plait_ref types[RECENT_TYPES] = {0};
    uint8_t traits[RECENT_TYPES] = {0};
    self->traits = ARENA_ARRAY(self->scratch, uint8_t, body_node_limit(body));
    for (plait_ref node = 0; node < body_node_limit(body); node++) {
        plait_ref type = node_at(body, node)->type;
        uint32_t place = type % RECENT_TYPES;
        if (type && types[place] != type) {
            types[place] = type;
            traits[place] = traits_of_type(body->module, type, self->pointer_bits);
        }
        self->traits[node] = type ? traits[place] : 0;
    }
}

/* What can run. */

/* A quick way to rule out most conditions of unoptimized code. */
static bool may_be_constant(const plait_body *body, plait_ref selector)
{
    for (uint32_t i = 0; ref_is_local(selector) && i <= op_operand_count(body, selector); i++) {
        plait_ref value = i ? op_operand(body, selector, i - 1) : selector;
        plait_meaning meaning = meaning_of(body, value);
        if (meaning == PLAIT_MEANING_LOAD || meaning == PLAIT_MEANING_CALL ||
            (meaning == PLAIT_MEANING_ARGUMENT && block_is_entry(body, node_block(body, value))))
            return false;
        if (node_is_argument(body, selector))
            break;
    }
    return selector != 0;
}

static void list_reachable_ops(function_solver *self)
{
    const plait_body *body = self->body;
    const u32_vector *all = &self->solver.ops;
    for (uint32_t i = 0; i < all->count && !self->reachable; i++)
        if (may_be_constant(body, op_selector(body, all->items[i])))
            self->reachable = plait_solve_constants(&self->solver);
    self->ops.items = ARENA_ARRAY(self->scratch, plait_ref, all->count);
    for (uint32_t i = 0; i < all->count; i++)
        if (!op_has(body, all->items[i], PLAIT_TRAIT_DEBUG) &&
            (!self->reachable ||
             plait_flow_reaches(self->reachable->flows, node_at(body, all->items[i])->parent)))
            self->ops.items[self->ops.count++] = all->items[i];
}

/* The two analyses. Both carry sets of ports along the same links, in opposite directions. */

static void follow_links(plait_flow *flow, plait_ref op)
{
    const function_solver *self = plait_flow_context(flow);
    slot_pair range = self->link_ranges[op];
    for (uint32_t i = range.from; i < range.to; i++) {
        slot_pair link = self->links.items[flow->solution->is_backward ? range.to - 1 - (i - range.from) : i];
        slot_link(flow->solution, link.from, link.to);
    }
}

/* The ports are the only boundary, and neither steering nor being called carries a derivative. */
static void ignore_value(plait_flow *flow, plait_ref value)
{
    (void)flow;
    (void)value;
}

static void add_port(plait_flow *flow, uint32_t slot, uint32_t port)
{
    port_set set = {0};
    port_set_add(&set, port);
    slot_raise(flow->solution, slot, set.words);
}

static void seed_ports(plait_flow *flow)
{
    const function_solver *self = plait_flow_context(flow);
    bool is_backward = flow->solution->is_backward;
    for (uint32_t i = 0; i < self->ports.count; i++) {
        const memory_contents *contents = &self->contents[self->ports.items[i]];
        add_port(flow, is_backward ? contents->last : contents->first, self->summary.value_count + i);
    }
    for (uint32_t i = 0; is_backward && i < self->summary.result_count; i++)
        add_port(flow, flow->exits + i, value_port(i));
    uint32_t index = 0;
    FOR_EACH_ARGUMENT(parameter, self->body, is_backward ? 0 : body_entry(self->body)) {
        if (value_has(self, parameter, VALUE_CARRIES_DATA))
            add_port(flow, parameter, value_port(index));
        index++;
    }
}

static const plait_solution *solve(function_solver *self, plait_direction direction)
{
    plait_sparse_analysis analysis = {
        .direction = direction,
        .lattice = {.state_size = self->summary.words * sizeof(uint64_t)},
        .visit_op = follow_links,
        .set_to_boundary = ignore_value,
        .visit_external_call = follow_links,
    };
    extra_cells cells = {self->slot_count - self->first_cell, seed_ports};
    return solve_sparse_with_cells(&self->solver, &analysis, self, self->reachable, cells);
}

/* The result. */

typedef VECTOR(memory_contents) contents_vector;

static void add_to_row(const function_solver *self, uint64_t *rows, uint32_t port, const uint64_t *sources)
{
    for (uint32_t i = 0; i < self->summary.words; i++)
        rows[port * self->summary.words + i] |= sources[i];
}

static const uint64_t *find_rows(const function_solver *self, const plait_solution *forward)
{
    const activity_summary *summary = &self->summary;
    uint64_t *rows =
        ARENA_ZEROED(self->scratch, uint64_t, (summary->value_count + summary->class_count) * summary->words);
    for (uint32_t i = 0; i < summary->result_count; i++)
        add_to_row(self, rows, value_port(i), slot_state(forward, forward->flows->exits + i));
    for (uint32_t i = 0; i < summary->class_count; i++)
        add_to_row(self, rows, summary->value_count + i,
                   slot_state(forward, self->written[self->ports.items[i]]));
    return rows;
}

/* Numbers afresh the classes that pointers lead to, and lists their contents. Empty if there is no pointer.
 */
static contents_vector number_classes(function_solver *self)
{
    uint32_t *numbers = ARENA_ZEROED(self->scratch, uint32_t, self->classes.count);
    contents_vector packed = {0};
    for (plait_ref node = 1; node < body_node_limit(self->body); node++) {
        uint32_t first = value_has(self, node, VALUE_CARRIES_POINTERS) ? self->class_of[node] : 0;
        if (first && !packed.count)
            VECTOR_PUSH(self->scratch, &packed, (memory_contents){0});
        for (uint32_t class = first; class && !numbers[class]; class = VECTOR_LAST(&packed).pointee) {
            numbers[class] = packed.count;
            VECTOR_PUSH(self->scratch, &packed, self->contents[class]);
            VECTOR_LAST(&packed).pointee = class_find(self, self->classes.items[class].pointee);
        }
        self->class_of[node] = numbers[first];
    }
    for (uint32_t i = 1; i < packed.count; i++)
        packed.items[i].pointee = numbers[packed.items[i].pointee];
    return packed;
}

/* Most functions have a few ports, so only the bytes in use are kept. */
static const void *narrow_sets(const function_solver *self, const plait_solution *solution, uint32_t set_size)
{
    size_t full_size = solution->lattice.state_size;
    for (size_t slot = 0; slot < self->slot_count; slot++)
        for (uint32_t byte = 0; byte < set_size; byte++)
            solution->states[slot * set_size + byte] = solution->states[slot * full_size + byte];
    return solution->states;
}

static int compare_calls(const void *first, const void *second)
{
    const call_ports *a = first, *b = second;
    return (a->op > b->op) - (a->op < b->op);
}

/* Lays arrays out one after another. Without a block it only measures them. */
typedef struct {
    char *block;
    size_t size;
} packer;

static const void *pack(packer *self, const void *items, size_t count, size_t item_size)
{
    char *place = self->block ? self->block + self->size : NULL;
    if (place)
        copy_bytes(place, items, count * item_size);
    self->size += align_up(count * item_size, sizeof(uint64_t));
    return place;
}

static function_activity pack_arrays(const function_solver *self, function_activity result,
                                     uint32_t content_count, packer *into)
{
    activity_summary *summary = &result.summary;
    size_t port_count = summary->value_count + summary->class_count;
    summary->value_classes = pack(into, summary->value_classes,
                                  summary->parameter_count + summary->result_count, sizeof(uint32_t));
    summary->classes = pack(into, summary->classes, summary->class_count, sizeof(class_port));
    summary->globals = pack(into, summary->globals, summary->global_count, sizeof(global_port));
    summary->rows = pack(into, summary->rows, port_count * summary->words, sizeof(uint64_t));
    result.sources = pack(into, result.sources, self->slot_count, result.set_size);
    result.sinks = pack(into, result.sinks, self->slot_count, result.set_size);
    if (content_count)
        result.classes = pack(into, self->class_of, body_node_limit(self->body), sizeof(uint32_t));
    result.contents = pack(into, result.contents, content_count, sizeof(memory_contents));
    result.calls = pack(into, self->calls.items, self->calls.count, sizeof(call_ports));
    result.call_slots = pack(into, self->call_slots.items, self->call_slots.count, sizeof(uint32_t));
    return result;
}

/* Copies the result out of scratch memory, into one block. */
static const function_activity *keep(function_solver *self, const plait_solution *forward,
                                     const plait_solution *backward,
                                     void *(*allocate)(void *context, size_t size), void *context)
{
    uint32_t set_size = (self->summary.value_count + self->summary.class_count + 7) / 8;
    contents_vector contents = number_classes(self);
    function_activity scattered = {
        .summary = self->summary,
        .sources = narrow_sets(self, forward, set_size),
        .sinks = narrow_sets(self, backward, set_size),
        .set_size = set_size,
        .contents = contents.items,
        .call_count = self->calls.count,
    };
    packer measure = {NULL, sizeof scattered};
    pack_arrays(self, scattered, contents.count, &measure);
    function_activity *result = allocate(context, measure.size);
    *result = pack_arrays(self, scattered, contents.count, &(packer){(char *)result, sizeof *result});
    return result;
}

const function_activity *solve_function(const module_activity *module, uint32_t function,
                                        uint32_t unknown_component, arena *scratch,
                                        void *(*allocate)(void *context, size_t size), void *context)
{
    const plait_body *body = module->graph->functions[function].body;
    arena_mark mark = arena_save(scratch);
    function_solver self = {
        .body = body,
        .module = module,
        .unknown_component = unknown_component,
        .scratch = scratch,
        .tree = dominance_compute(body, scratch, scratch),
        .pointer_bits = 8 * layouts_for(body->module, scratch).pointer_size,
    };
    self.solver = solver_for_body(body, &self.tree, scratch);
    self.first_cell = self.slot_count = unit_first_cell(self.solver.units);
    find_traits(&self);
    list_reachable_ops(&self);
    find_classes(&self);
    find_links(&self);
    const plait_solution *forward = solve(&self, PLAIT_FORWARD), *backward = solve(&self, PLAIT_BACKWARD);
    self.summary.rows = find_rows(&self, forward);
    if (self.calls.count > 1)
        qsort(self.calls.items, self.calls.count, sizeof(call_ports), compare_calls);
    const function_activity *result = keep(&self, forward, backward, allocate, context);
    arena_restore(scratch, mark);
    return result;
}
