/* Replaces a load by the value that was last stored to or loaded from its address, and drops a store of what
 * is already there.
 *
 * One walk down the dominator tree keeps what each address holds, and a history of the writes on the way. A
 * fact is checked only when it is wanted, against the writes since it was learned, as a MemorySSA walker
 * does. */
#include "analysis/clobbers.h"
#include "passes/memory/memory.h"
#include "passes/passes.h"

enum {
    /* A fact that lies more writes back than this is given up, which keeps the pass linear. */
    HISTORY_LIMIT = 192
};

enum {
    STATISTIC_LOADS,
    STATISTIC_STORES
};

typedef enum {
    EVENT_ACCESS,  /* `subject` is a place in `writes` */
    EVENT_UNKNOWN, /* anywhere in the set */
    EVENT_JOIN,    /* the other paths into the block `subject` */
    EVENT_REGIONS  /* the regions from `subject` on */
} event_kind;

typedef struct {
    memory_set set;
    uint32_t previous;
    uint32_t subject : 30;
    uint32_t kind : 2;
} event;

typedef struct {
    plait_ref value;
    plait_block block;
    uint32_t time;     /* the last event before it was known to hold */
    uint32_t shadowed; /* the fact that its key had before */
} fact;

typedef struct {
    plait_pass_state *state;
    plait_rewriter *rewriter;
    plait_body *body;
    arena *scratch;
    const dominance *tree;
    alias_analysis aliases;
    clobbers skipped; /* computed when first needed */
    VECTOR(event) events;
    VECTOR(memory_access) writes;
    VECTOR(fact) facts;
    hash_map by_place; /* a base and an offset, to their latest fact */
    uint32_t *times;   /* by block: its latest event */
    plait_block block;
    u32_vector constant_aggregates; /* loads */
} forwarder;

/* History. */

static void add_event(forwarder *self, event_kind kind, uint32_t subject, memory_set set)
{
    VECTOR_PUSH(
        self->scratch, &self->events,
        (event){set, self->times[self->block], ref_index(subject) & (REF_INDEX_LIMIT - 1), kind & 3u});
    self->times[self->block] = self->events.count - 1;
}

static void add_write(forwarder *self, const memory_access *access)
{
    VECTOR_PUSH(self->scratch, &self->writes, *access);
    add_event(self, EVENT_ACCESS, self->writes.count - 1, access->set);
}

static bool event_clobbers(forwarder *self, const event *past, const memory_access *access)
{
    if (past->kind == EVENT_ACCESS)
        return alias_may_overlap(&self->aliases, &self->writes.items[past->subject], access);
    if (past->kind == EVENT_UNKNOWN)
        return true;
    if (!self->skipped.before_block)
        self->skipped = clobbers_compute(&self->aliases, self->tree);
    const memory_set *sets = past->kind == EVENT_JOIN ? self->skipped.before_block : self->skipped.in_regions;
    return (sets[past->subject] & access->set) != 0;
}

static bool is_untouched_since(forwarder *self, uint32_t time, const memory_access *access)
{
    uint32_t now = self->times[self->block];
    for (uint32_t steps = 0; access->set && now > time; steps++) {
        const event *past = &self->events.items[now];
        if (steps == HISTORY_LIMIT || (past->set & access->set && event_clobbers(self, past, access)))
            return false;
        now = past->previous;
    }
    return true;
}

static void enter_block(forwarder *self, plait_block block)
{
    const plait_body *body = self->body;
    self->block = block;
    if (self->times[block])
        return;
    uint32_t time = self->times[self->tree->nodes[block].parent];
    plait_meaning owner = block_is_entry(body, block) ? meaning_of(body, block_parent_op(body, block)) : 0;
    bool runs_first =
        owner == PLAIT_MEANING_IF || owner == PLAIT_MEANING_REGION_SWITCH || owner == PLAIT_MEANING_SCOPE;
    self->times[block] = runs_first ? self->events.items[time].previous : time;
    if (block_incoming_count(body, block) > 1)
        add_event(self, EVENT_JOIN, block, UINT64_MAX);
}

/* Facts. */

static uint64_t key_of(uint32_t base, int32_t offset)
{
    return (uint64_t)base << 32 | (uint32_t)offset;
}

/* The walk never comes back to a block that has stopped dominating it, so such facts go for good. */
static uint32_t *latest_fact(forwarder *self, uint32_t base, int32_t offset)
{
    uint32_t *latest = hash_map_at(self->scratch, &self->by_place, key_of(base, offset));
    while (*latest && !block_dominates(self->tree, self->facts.items[*latest].block, self->block))
        *latest = self->facts.items[*latest].shadowed;
    return latest;
}

static void learn(forwarder *self, const address *place, plait_ref value)
{
    uint32_t *latest = latest_fact(self, place->base, place->offset);
    VECTOR_PUSH(self->scratch, &self->facts, (fact){value, self->block, self->times[self->block], *latest});
    *latest = self->facts.count - 1;
}

/* The value last known to start at `offset`, if nothing has since touched the accessed part of it. A fact
 * about a composite may lie under one about its first element. */
static plait_ref recall(forwarder *self, const memory_access *access, int32_t offset, plait_ref type)
{
    uint32_t index = *latest_fact(self, access->place.base, offset);
    if (index && type && value_type(self->body, self->facts.items[index].value) != type)
        index = self->facts.items[index].shadowed;
    fact known = self->facts.items[index];
    if (!index || (type && value_type(self->body, known.value) != type))
        return 0;
    if (known.block != self->block &&
        ((ref_is_local(known.value) && op_has(self->body, known.value, PLAIT_TRAIT_PINNED)) ||
         alias_scope(&self->aliases, known.block) != alias_scope(&self->aliases, self->block)))
        return 0;
    return is_untouched_since(self, known.time, access) ? known.value : 0;
}

/* Loads and stores. */

static bool can_stand_for(const plait_body *body, plait_ref value, plait_ref load)
{
    uint16_t has = ref_is_local(value) ? node_at(body, value)->flags : 0;
    uint16_t wants = node_at(body, load)->flags;
    return value && !(has & ~wants & NODE_RELAXED) && !(wants & ~has & NODE_MARKED);
}

static plait_ref find_loaded_value(forwarder *self, plait_ref load, const memory_access *access)
{
    plait_body *body = self->body;
    const address *place = &access->place;
    plait_ref value = recall(self, access, place->offset, 0);
    if (can_stand_for(body, value, load) && value_type(body, value) == access->type)
        return value;
    if (node_at(body, load)->flags & NODE_MARKED || op_has(body, load, PLAIT_TRAIT_PINNED))
        return 0;
    rewriter_insert_before(self->rewriter, load);
    if (can_stand_for(body, value, load) &&
        can_reinterpret(body, load, value_type(body, value), access->type))
        return BUILD(self->rewriter, load, BITCAST, access->type, value);
    plait_ref constant = access->set ? 0 : known_contents(self->state, &self->aliases, *place, access->type);
    if (constant)
        return body->module->format->materialize(self->rewriter, load, constant);
    if (type_element(body->module, place->container, place->index) != access->type)
        return 0;
    value = recall(self, access, place->container_offset, place->container);
    if (!can_stand_for(body, value, load) || !can_build(body, load, PLAIT_MEANING_EXTRACT, access->type))
        return 0;
    plait_ref part =
        BUILD(self->rewriter, load, EXTRACT, access->type, value, literal_make(body->module, place->index));
    if (part)
        inherit_marks(self->rewriter, part, load);
    return part;
}

static void visit_load(forwarder *self, plait_ref load)
{
    memory_access access = alias_access(&self->aliases, load);
    plait_ref value = find_loaded_value(self, load, &access);
    /* Learning it again shortens the history that the next load has to check. */
    learn(self, &access.place, value ? value : load);
    if (value) {
        rewriter_replace(self->rewriter, load, value);
        plait_count(self->state, STATISTIC_LOADS, 1);
    } else if (!access.set && type_is_aggregate(self->body->module, access.type)) {
        VECTOR_PUSH(self->scratch, &self->constant_aggregates, load);
    }
}

static void visit_store(forwarder *self, plait_ref store)
{
    memory_access access = alias_access(&self->aliases, store);
    plait_ref value = op_value(self->body, store);
    fact last = self->facts.items[*latest_fact(self, access.place.base, access.place.offset)];
    if (last.value == value && recall(self, &access, access.place.offset, 0)) {
        rewriter_erase(self->rewriter, store);
        plait_count(self->state, STATISTIC_STORES, 1);
        return;
    }
    add_write(self, &access);
    learn(self, &access.place, value);
}

static void visit(forwarder *self, plait_ref op)
{
    const plait_body *body = self->body;
    plait_meaning meaning = meaning_of(body, op);
    if (op_is_volatile(body, op) || (meaning >= PLAIT_MEANING_LOAD && block_is_graph(body, self->block)))
        meaning = PLAIT_MEANING_NONE;
    if (meaning == PLAIT_MEANING_LOAD) {
        visit_load(self, op);
    } else if (meaning == PLAIT_MEANING_STORE) {
        visit_store(self, op);
    } else if (meaning_copies_memory(meaning)) {
        memory_access target = alias_access(&self->aliases, op);
        add_write(self, &target);
    } else if (meaning == PLAIT_MEANING_LOCAL && op_value(body, op)) {
        learn(self, &(address){.base = op}, op_value(body, op));
    } else {
        memory_set written = alias_writes(&self->aliases, op);
        if (written)
            add_event(self, EVENT_UNKNOWN, 0, written);
        if (op_first_region(body, op))
            add_event(self, EVENT_REGIONS, op_first_region(body, op), UINT64_MAX);
    }
}

static plait_pass_result run(plait_pass_state *state)
{
    plait_body *body = plait_pass_anchor(state);
    uint32_t load_count = 0, store_count = 0;
    for (plait_ref node = 1; node < body_node_limit(body); node++) {
        load_count += op_description(body, node)->meaning == PLAIT_MEANING_LOAD;
        store_count += op_description(body, node)->meaning == PLAIT_MEANING_STORE;
    }
    if (load_count == 0)
        return PLAIT_UNCHANGED;
    arena *scratch = pass_scratch(state);
    forwarder self = {
        .state = state,
        .rewriter = plait_pass_rewriter(state),
        .body = body,
        .scratch = scratch,
        .tree = plait_get_analysis(state, &dominance_analysis),
        .aliases = alias_begin(body, scratch),
        .times = ARENA_ZEROED(scratch, uint32_t, body_block_limit(body)),
    };
    hash_map_reserve(scratch, &self.by_place, load_count + store_count);
    hash_map_reserve(scratch, &self.aliases.bases, load_count + store_count);
    VECTOR_RESERVE(scratch, &self.facts, (size_t)load_count + store_count + 1);
    VECTOR_RESERVE(scratch, &self.writes, store_count);
    /* Fact 0 is none, and time 0 marks a block that the walk has not reached. */
    VECTOR_PUSH(scratch, &self.facts, (fact){0});
    add_event(&self, EVENT_UNKNOWN, 0, 0);
    add_event(&self, EVENT_UNKNOWN, 0, 0);
    for (plait_ref op = 0; (op = dominance_next_op(self.tree, body, op));) {
        if (node_at(body, op)->parent != self.block)
            enter_block(&self, node_at(body, op)->parent);
        if (!op_has(body, op, PLAIT_TRAIT_PURE) || node_at(body, op)->regions)
            visit(&self, op);
    }
    if (self.constant_aggregates.count)
        forward_constant_aggregates(self.rewriter, &self.aliases, self.tree, &self.constant_aggregates);
    plait_preserve(state, &dominance_analysis);
    return pass_outcome(state);
}

static const plait_statistic_info statistics[] = {
    [STATISTIC_LOADS] = {"forwarded-loads", "Loads replaced by a known value"},
    [STATISTIC_STORES] = {"idle-stores", "Stores of the value that was already there"},
};

const plait_pass_info forward_memory_pass = {
    .name = "forward-memory",
    .summary = "Replace loads by values that were stored or loaded before",
    .each_body = true,
    .only_optimizes = true,
    .statistics = statistics,
    .statistic_count = COUNT_OF(statistics),
    .run = run,
};
