/* Says, for each op, from which slots to which a derivative may pass. Control flow that the solver
 * understands needs no links.
 *
 * Memory is made sparse too. A write never hides an earlier one, so each class has a chain of slots that
 * gather its writes in dominance order, and a read takes the prefix that can reach it: up to the last join
 * above it or, in a loop, to the loop's end. Writes since that join are chained along the dominator tree
 * instead, so that one arm of a branch does not see the other's. */
#include "passes/activity/function.h"

#include "ir/meaning.h"

enum {
    /* A callee with more pairs of an input and an output that depends on it counts as mixing them all. */
    MOST_ROW_LINKS = 1024
};

typedef struct {
    uint32_t time;
    plait_block block;
    uint32_t slot;     /* what is written, then what a read just after it sees, then the prefix up to it */
    uint32_t previous; /* the class's write before it */
    uint32_t dominating;
} memory_write;

enum {
    WRITTEN,
    VISIBLE,
    PREFIX,
    SLOTS_PER_WRITE
};

/* A link that waits to start from the prefix of a class up to some time. */
typedef struct {
    uint32_t class, time, link;
} waiting_read;

typedef struct {
    function_solver *solver;
    const plait_body *body;
    arena *scratch;
    uint32_t *loop_ends; /* by time: the last time of the loops around it, or 0 */
    uint32_t *joins; /* by block: the time up to which writes off the dominator path may reach it, plus one */
    uint32_t time;   /* an op's place in the order, from 1 */
    plait_block block;
    VECTOR(memory_write) writes;
    uint32_t *last_writes, *dominating_writes; /* by class */
    uint32_t *uses;                            /* by class: how many of a callee's ports it stands for */
    VECTOR(waiting_read) waiting;
    uint32_t instance;
} linker;

/* Loops. */

/* Control can go back in time only within the spans of backward edges and of repeating regions. */
static void find_loop_ends(linker *self)
{
    const plait_body *body = self->body;
    const u32_vector *ops = &self->solver->ops;
    uint32_t *starts = ARENA_ZEROED(self->scratch, uint32_t, body_block_limit(body));
    uint32_t *ends = self->loop_ends = ARENA_ZEROED(self->scratch, uint32_t, ops->count + 1);
    u32_vector open = {0}; /* the times of the ops whose regions the walk is in */
    for (uint32_t time = 1; time <= ops->count + 1; time++) {
        plait_ref op = time <= ops->count ? ops->items[time - 1] : 0;
        plait_block block = node_at(body, op)->parent;
        while (open.count && ops->items[VECTOR_LAST(&open) - 1] != block_parent_op(body, block)) {
            uint32_t opened = VECTOR_POP(&open);
            if (may_repeat_regions(body, ops->items[opened - 1]))
                ends[opened] = MAX(ends[opened], time - 1);
        }
        starts[block] = starts[block] ? starts[block] : time;
        if (op_first_region(body, op))
            VECTOR_PUSH(self->scratch, &open, time);
        uint32_t cursor = 0;
        for (plait_ref edge;
             op && !node_at(body, op)->next && (edge = block_next_edge(body, block, &cursor));)
            ends[starts[edge_target(body, edge)]] = time;
    }
    for (uint32_t time = 1; time <= ops->count;) {
        uint32_t end = ends[time], first = time;
        while (++time <= end)
            end = MAX(end, ends[time]);
        for (uint32_t inside = first; end && inside < time; inside++)
            ends[inside] = end;
    }
}

static void enter_op(linker *self, plait_ref op)
{
    const plait_body *body = self->body;
    plait_block block = node_at(body, op)->parent;
    if (block != self->block) {
        bool is_join = self->joins[block] || block_incoming_count(body, block) > 1;
        self->joins[block] =
            MAX(is_join ? self->time : 1, self->joins[self->solver->tree.nodes[block].parent]);
    }
    self->block = block;
    self->joins[block] = MAX(self->joins[block], self->loop_ends[self->time] + 1);
}

/* Memory. */

static uint32_t new_slots(linker *self, uint32_t count)
{
    self->solver->slot_count += count;
    return self->solver->slot_count - count;
}

static void link(linker *self, uint32_t from, uint32_t to)
{
    if (from && from != to)
        VECTOR_PUSH(self->scratch, &self->solver->links, (slot_pair){from, to});
}

/* 0 if it holds no derivative itself. */
static uint32_t slot_of(const linker *self, plait_ref value)
{
    return value_has(self->solver, value, VALUE_CARRIES_DATA) ? value : 0;
}

static uint32_t first_contents(linker *self, uint32_t class)
{
    memory_contents *contents = &self->solver->contents[class];
    if (!contents->first)
        contents->first = contents->last = new_slots(self, 1);
    return contents->first;
}

static uint32_t dominating_write(linker *self, uint32_t class)
{
    uint32_t *latest = &self->dominating_writes[class];
    while (*latest && !block_dominates(&self->solver->tree, self->writes.items[*latest].block, self->block))
        *latest = self->writes.items[*latest].dominating;
    return *latest;
}

static void link_read(linker *self, uint32_t class, uint32_t to)
{
    if (!class)
        return;
    bool is_concurrent = self->solver->classes.items[class].flags & CLASS_CONCURRENT;
    uint32_t horizon = is_concurrent ? self->solver->ops.count : self->joins[self->block] - 1;
    const memory_write *last = &self->writes.items[dominating_write(self, class)];
    if (horizon && last->time <= horizon)
        VECTOR_PUSH(self->scratch, &self->waiting, (waiting_read){class, horizon, self->solver->links.count});
    link(self, last->time > horizon ? last->slot + VISIBLE : first_contents(self, class), to);
}

/* Returns the slot for what the current op writes to the class. */
static uint32_t write_class(linker *self, uint32_t class)
{
    memory_write last = self->writes.items[self->last_writes[class]];
    if (last.time == self->time)
        return last.slot + WRITTEN;
    uint32_t slot = new_slots(self, SLOTS_PER_WRITE);
    memory_contents *contents = &self->solver->contents[class];
    first_contents(self, class);
    link(self, slot + WRITTEN, slot + PREFIX);
    link(self, contents->last, slot + PREFIX);
    contents->last = slot + PREFIX;
    if (self->time >= self->joins[self->block]) {
        link(self, slot + WRITTEN, slot + VISIBLE);
        link_read(self, class, slot + VISIBLE);
    }
    if (self->solver->classes.items[class].port) {
        uint32_t *written = &self->solver->written[class];
        *written = *written ? *written : new_slots(self, 1);
        link(self, slot + WRITTEN, *written);
    }
    VECTOR_PUSH(self->scratch, &self->writes,
                (memory_write){self->time, self->block, slot, self->last_writes[class],
                               dominating_write(self, class)});
    self->last_writes[class] = self->dominating_writes[class] = self->writes.count - 1;
    return slot + WRITTEN;
}

static void link_write(linker *self, uint32_t from, uint32_t class)
{
    if (from && class)
        link(self, from, write_class(self, class));
}

/* Takes the reads from the latest time down, so that each class's writes are passed just once. */
static void resolve_reads(linker *self)
{
    uint32_t limit = self->solver->ops.count + 1;
    uint32_t *times = ARENA_ARRAY(self->scratch, uint32_t, self->waiting.count);
    for (uint32_t i = 0; i < self->waiting.count; i++)
        times[i] = self->waiting.items[i].time;
    index_lists by_time = index_lists_group(times, NULL, self->waiting.count, limit, self->scratch);
    for (uint32_t i = self->waiting.count; i-- > 0;) {
        waiting_read read = self->waiting.items[by_time.items[i]];
        uint32_t *last = &self->last_writes[read.class];
        while (self->writes.items[*last].time > read.time)
            *last = self->writes.items[*last].previous;
        if (*last)
            self->solver->links.items[read.link].from = self->writes.items[*last].slot + PREFIX;
    }
}

/* Ops. */

/* The operands that the result varies with smoothly, as a set of bits; the last bit stands for all further
 * ones. */
static uint32_t differentiable_operands(plait_meaning meaning)
{
    if (meaning_is_integer_comparison(meaning) || meaning_is_float_comparison(meaning) ||
        meaning_is_between(meaning, PLAIT_MEANING_U_TO_F, PLAIT_MEANING_F_TO_S) ||
        meaning_derives_pointer(meaning) ||
        meaning_is_between(meaning, PLAIT_MEANING_LOCAL, PLAIT_MEANING_FREE))
        return 0;
    if (meaning == PLAIT_MEANING_EXTRACT_DYNAMIC)
        return 1;
    return meaning == PLAIT_MEANING_INSERT_DYNAMIC ? 3 : UINT32_MAX;
}

static uint32_t memory_named_by(linker *self, plait_ref operand)
{
    return value_has(self->solver, operand, VALUE_CARRIES_POINTERS) ? class_of_value(self->solver, operand)
                                                                    : 0;
}

/* Everything that goes in reaches everything that comes out, by way of the op's own slot. */
static void link_through_op(linker *self, plait_ref op, uint32_t effects)
{
    const plait_body *body = self->body;
    plait_meaning meaning = meaning_of(body, op);
    uint32_t first = first_argument_of(body, op), count = op_operand_count(body, op);
    uint32_t smooth = differentiable_operands(meaning);
    if (effects && !(effects & (PLAIT_EFFECT_READ | PLAIT_EFFECT_WRITE)))
        return;
    for (uint32_t i = first; i < count; i++) {
        if (smooth >> MIN(i, 31) & 1)
            link(self, slot_of(self, op_operand(body, op, i)), op);
        if (effects & PLAIT_EFFECT_READ)
            link_read(self, memory_named_by(self, op_operand(body, op, i)), op);
    }
    if (effects & PLAIT_EFFECT_OTHER) {
        link_read(self, EXTERNAL_CLASS, op);
        link_write(self, op, EXTERNAL_CLASS);
    }
    for (uint32_t i = first; effects & PLAIT_EFFECT_WRITE && i < count; i++)
        link_write(self, op, memory_named_by(self, op_operand(body, op, i)));
    for (uint32_t i = op_result_count(body, op); i-- > 1;)
        link(self, op, op + i);
}

static void link_unknown_successors(linker *self, plait_ref op)
{
    successor_vector *successors = &self->solver->successors;
    list_successors(self->body, op, NULL, self->scratch, successors);
    for (uint32_t i = 0; i < successors->count; i++) {
        const successor *next = &successors->items[i];
        if (next->is_understood)
            continue;
        if (!next->block)
            link(self, op, next->owner);
        for (passed_value walk = {.body = self->body, .op = op, .next = next}; next_passed_value(&walk);)
            link(self, op, walk.target);
    }
}

/* Calls. */

static void add_call_slot(linker *self, uint32_t slot)
{
    VECTOR_PUSH(self->scratch, &self->solver->call_slots, slot);
}

static uint32_t class_at_port(linker *self, const call_instance *call, uint32_t port)
{
    return class_find(self->solver, call->first_class + port);
}

/* Each value port gets a slot for what goes in and one for what comes out. */
static void link_value_ports(linker *self, plait_ref op, const activity_summary *summary)
{
    uint32_t first = new_slots(self, 2 * summary->value_count);
    for (uint32_t i = 0; i < 2 * summary->value_count; i++)
        add_call_slot(self, first + i);
    for (uint32_t i = 0; i < summary->parameter_count; i++)
        link(self, slot_of(self, op_operand(self->body, op, 1 + i)), first + 2 * value_port(i));
    for (uint32_t i = MIN(summary->result_count, op_result_count(self->body, op)); i-- > 0;)
        link(self, first + 2 * value_port(i) + 1, op + i);
}

static bool row_is_empty(const activity_summary *summary, uint32_t port)
{
    uint64_t any = 0;
    for (uint32_t i = 0; i < summary->words; i++)
        any |= summary->rows[port * summary->words + i];
    return any == 0;
}

static void link_class_ports(linker *self, const call_instance *call)
{
    const activity_summary *summary = call->summary;
    u32_vector *slots = &self->solver->call_slots;
    uint32_t first = slots->count;
    for (uint32_t i = 0; i < summary->class_count; i++) {
        uint32_t class = class_at_port(self, call, i);
        uint32_t input = new_slots(self, 1);
        self->uses[class]++;
        link_read(self, class, input);
        add_call_slot(self, input);
        add_call_slot(self, first_contents(self, class));
    }
    for (uint32_t i = 0; i < summary->class_count; i++)
        if (!row_is_empty(summary, summary->value_count + i))
            slots->items[first + 2 * i + 1] = write_class(self, class_at_port(self, call, i));
    /* Where two ports are one class here, the callee may read through one what it wrote through the other. */
    for (uint32_t i = 0; i < summary->class_count; i++) {
        uint32_t class = class_at_port(self, call, i);
        if (self->uses[class] > 1 && self->writes.items[self->last_writes[class]].time == self->time)
            link(self, write_class(self, class), slots->items[first + 2 * i]);
    }
    for (uint32_t i = 0; i < summary->class_count; i++)
        self->uses[class_at_port(self, call, i)] = 0;
}

static uint32_t add_hub(linker *self, call_ports *call, const port_set *inputs)
{
    uint32_t hub = new_slots(self, 1);
    add_call_slot(self, hub);
    call->hub_count++;
    for (uint32_t word = 0; word < PORT_WORDS; word++)
        for (uint64_t rest = inputs->words[word]; rest; rest &= rest - 1)
            link(self,
                 self->solver->call_slots
                     .items[call->first + 2 * (64 * word + (uint32_t)__builtin_ctzll(rest))],
                 hub);
    return hub;
}

/* Returns how many inputs all the rows have, counting each as often as it occurs. */
static uint32_t unite_rows(const activity_summary *summary, uint32_t port_count, port_set *all)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < port_count * summary->words; i++) {
        all->words[i % summary->words] |= summary->rows[i];
        count += (uint32_t)__builtin_popcountll(summary->rows[i]);
    }
    return count;
}

/* Each row goes through a hub, which equal neighbours share. */
static void link_rows(linker *self, const activity_summary *summary, call_ports *call)
{
    port_set all = {0}, last = {0};
    bool is_dense = unite_rows(summary, call->port_count, &all) > MOST_ROW_LINKS;
    for (uint32_t port = 0, hub = 0; port < call->port_count; port++) {
        if (row_is_empty(summary, port))
            continue;
        port_set row = all;
        if (!is_dense)
            memcpy(row.words, summary->rows + port * summary->words, summary->words * sizeof *row.words);
        if (memcmp(&row, &last, sizeof row) != 0)
            hub = add_hub(self, call, &row);
        link(self, hub, self->solver->call_slots.items[call->first + 2 * port + 1]);
        last = row;
    }
}

static void link_call(linker *self, plait_ref op)
{
    const call_instance *instance = &self->solver->instances.items[self->instance++];
    const activity_summary *summary = instance->summary;
    call_ports call = {.op = op, .first = self->solver->call_slots.count};
    if (summary) {
        call.port_count = summary->value_count + summary->class_count;
        link_value_ports(self, op, summary);
        link_class_ports(self, instance);
        link_rows(self, summary, &call);
    } else {
        link_through_op(self, op, activity_effects(self->solver, op));
        add_call_slot(self, op);
        call.hub_count = 1;
    }
    VECTOR_PUSH(self->scratch, &self->solver->calls, call);
}

static void link_op(linker *self, plait_ref op)
{
    const plait_body *body = self->body;
    function_solver *solver = self->solver;
    plait_meaning meaning = meaning_of(body, op);
    if (meaning == PLAIT_MEANING_LOAD) {
        if (slot_of(self, op))
            link_read(self, class_of_value(solver, op_address(body, op)), op);
    } else if (meaning == PLAIT_MEANING_STORE) {
        link_write(self, slot_of(self, op_value(body, op)), class_of_value(solver, op_address(body, op)));
    } else if (meaning_copies_memory(meaning)) {
        link_read(self, class_of_value(solver, op_value(body, op)), op);
        link_write(self, op, class_of_value(solver, op_address(body, op)));
    } else if (meaning == PLAIT_MEANING_CALL) {
        link_call(self, op);
    } else if (meaning != PLAIT_MEANING_LIFETIME && meaning != PLAIT_MEANING_RETURN &&
               !op_is_control_flow(body, op)) {
        link_through_op(self, op, activity_effects(solver, op));
    }
    if ((op_first_region(body, op) || !node_at(body, op)->next) && !op_is_control_flow(body, op))
        link_unknown_successors(self, op);
}

void find_links(function_solver *solver)
{
    const plait_body *body = solver->body;
    arena *scratch = solver->scratch;
    /* A pointer that no op has related to another gets its class only now. */
    for (plait_ref node = 1; node < body_node_limit(body); node++)
        if (value_has(solver, node, VALUE_MAY_HOLD_ADDRESS))
            solver->class_of[node] = class_of_value(solver, node);
    uint32_t class_count = solver->classes.count;
    linker self = {
        .solver = solver,
        .body = body,
        .scratch = scratch,
        .joins = ARENA_ZEROED(scratch, uint32_t, body_block_limit(body)),
        .last_writes = ARENA_ZEROED(scratch, uint32_t, class_count),
        .dominating_writes = ARENA_ZEROED(scratch, uint32_t, class_count),
        .uses = ARENA_ZEROED(scratch, uint32_t, class_count),
    };
    solver->contents = ARENA_ZEROED(scratch, memory_contents, class_count);
    solver->written = ARENA_ZEROED(scratch, uint32_t, class_count);
    solver->link_ranges = ARENA_ZEROED(scratch, slot_pair, body_node_limit(body));
    VECTOR_RESERVE(scratch, &solver->links, 2 * (size_t)solver->ops.count);
    VECTOR_PUSH(scratch, &self.writes, (memory_write){0});
    find_loop_ends(&self);
    for (self.time = 1; self.time <= solver->ops.count; self.time++) {
        plait_ref op = solver->ops.items[self.time - 1];
        uint32_t first = solver->links.count;
        enter_op(&self, op);
        link_op(&self, op);
        solver->link_ranges[op] = (slot_pair){first, solver->links.count};
    }
    for (uint32_t i = 0; i < solver->ports.count; i++)
        first_contents(&self, solver->ports.items[i]);
    if (self.waiting.count)
        resolve_reads(&self);
}
