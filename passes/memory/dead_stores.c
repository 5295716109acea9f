/* Removes writes that nothing can read: those to a local that is not read again, and those that a later store
 * in the same block covers. Allocations that are only written go too. */
#include "analysis/clobbers.h"
#include "passes/memory/memory.h"
#include "passes/passes.h"

enum {
    STATISTIC_ERASED
};

enum {
    /* A store that lies more reads ahead than this covers nothing, which keeps the pass linear. */
    READ_LIMIT = 64
};

typedef struct {
    plait_ref type;
    plait_block block;
    uint32_t read_count; /* how many reads the backward walk had met */
} later_store;

typedef struct {
    plait_pass_state *state;
    plait_rewriter *rewriter;
    plait_body *body;
    arena *scratch;
    alias_analysis aliases;
    memory_set *in_regions;
    hash_map by_place; /* a base and an offset, to a place in `stores` plus one */
    VECTOR(later_store) stores;
    u32_vector reads; /* the ops further on in this block that may read */
} eliminator;

/* Which memory may be read after each block. */

static memory_set *find_later_reads(eliminator *self, const dominance *tree)
{
    const plait_body *body = self->body;
    memory_set *read = memory_sets_by_block(&self->aliases, tree, alias_reads, self->in_regions);
    memory_set *later = ARENA_ZEROED(self->scratch, memory_set, body_block_limit(body));
    u32_vector pending = {0};
    for (uint32_t i = 0; i < tree->count; i++)
        VECTOR_PUSH(self->scratch, &pending, tree->preorder[i]);
    /* A set only grows, so a block comes back at most once for each bit. */
    while (pending.count) {
        plait_block block = VECTOR_POP(&pending);
        for (uint32_t i = 0; i < block_incoming_count(body, block); i++) {
            plait_block source = block_predecessor(body, block, i);
            if ((read[block] | later[block]) & ~later[source]) {
                later[source] |= read[block] | later[block];
                VECTOR_PUSH(self->scratch, &pending, source);
            }
        }
    }
    return later;
}

/* One block, backwards. */

static bool may_read(eliminator *self, plait_ref op, const memory_access *access)
{
    const plait_body *body = self->body;
    if (meaning_of(body, op) != PLAIT_MEANING_LOAD || op_is_volatile(body, op))
        return op_first_region(body, op) || alias_reads(&self->aliases, op) & access->set;
    memory_access read = alias_access(&self->aliases, op);
    return alias_may_overlap(&self->aliases, &read, access);
}

static bool is_covered(eliminator *self, const memory_access *access, const later_store *later,
                       plait_block block)
{
    if (later->block != block || later->type != access->type ||
        self->reads.count - later->read_count > READ_LIMIT)
        return false;
    for (uint32_t i = later->read_count; i < self->reads.count; i++)
        if (may_read(self, self->reads.items[i], access))
            return false;
    return true;
}

/* Returns whether the store stays. */
static bool keep_store(eliminator *self, const memory_access *access, plait_block block)
{
    uint64_t key = (uint64_t)access->place.base << 32 | (uint32_t)access->place.offset;
    uint32_t *place = hash_map_at(self->scratch, &self->by_place, key);
    if (*place && is_covered(self, access, &self->stores.items[*place - 1], block))
        return false;
    VECTOR_PUSH(self->scratch, &self->stores, (later_store){access->type, block, self->reads.count});
    *place = self->stores.count;
    return true;
}

static bool is_dead_write(eliminator *self, plait_ref op, plait_block block, memory_set read_later)
{
    const plait_body *body = self->body;
    plait_meaning meaning = meaning_of(body, op);
    if ((meaning != PLAIT_MEANING_STORE && !meaning_copies_memory(meaning)) || op_is_volatile(body, op))
        return false;
    memory_access access = alias_access(&self->aliases, op);
    if (!access.set)
        return false;
    /* An escaped local dies with the function too, but may be read through any pointer until then. */
    if (!(access.set & read_later) && meaning_of(body, access.place.root) == PLAIT_MEANING_LOCAL)
        return true;
    return meaning == PLAIT_MEANING_STORE && !keep_store(self, &access, block);
}

static void sweep_block(eliminator *self, plait_block block, memory_set read_later)
{
    const plait_body *body = self->body;
    self->reads.count = 0;
    for (plait_ref op = block_terminator(body, block), previous; op; op = previous) {
        previous = node_at(body, op)->previous;
        if (op_has(body, op, PLAIT_TRAIT_PURE) && !node_at(body, op)->regions)
            continue;
        if (is_dead_write(self, op, block, read_later)) {
            rewriter_erase(self->rewriter, op);
            plait_count(self->state, STATISTIC_ERASED, 1);
        } else if (meaning_of(body, op) != PLAIT_MEANING_STORE || op_is_volatile(body, op)) {
            VECTOR_PUSH(self->scratch, &self->reads, op);
            if (read_later != UINT64_MAX)
                read_later |= alias_reads(&self->aliases, op) | self->in_regions[op_first_region(body, op)];
        }
    }
}

static plait_pass_result run(plait_pass_state *state)
{
    plait_body *body = plait_pass_anchor(state);
    arena *scratch = pass_scratch(state);
    u32_vector allocations = {0};
    uint32_t store_count = 0;
    for (plait_ref node = 1; node < body_node_limit(body); node++) {
        plait_meaning meaning = (plait_meaning)op_description(body, node)->meaning;
        store_count += meaning == PLAIT_MEANING_STORE;
        if (meaning_allocates(meaning) && op_is_removable(body, node) && op_result_count(body, node) == 1)
            VECTOR_PUSH(scratch, &allocations, node);
    }
    if (store_count < 2 && !allocations.count)
        return PLAIT_UNCHANGED;
    eliminator self = {
        .state = state,
        .rewriter = plait_pass_rewriter(state),
        .body = body,
        .scratch = scratch,
        .aliases = alias_begin(body, scratch),
        .in_regions = ARENA_ZEROED(scratch, memory_set, body->region_size.count),
    };
    hash_map_reserve(scratch, &self.by_place, store_count);
    hash_map_reserve(scratch, &self.aliases.bases, store_count);
    const memory_set *later =
        allocations.count ? find_later_reads(&self, plait_get_analysis(state, &dominance_analysis)) : NULL;
    for (plait_block block = 1; block < body_block_limit(body); block++) {
        /* What runs after a nested region is not followed. */
        if (block_at(body, block)->region && !block_is_graph(body, block))
            sweep_block(&self, block, !later || block_parent_op(body, block) ? UINT64_MAX : later[block]);
    }
    u32_vector pointers = {0};
    for (uint32_t i = 0; i < allocations.count; i++)
        plait_count(state, STATISTIC_ERASED,
                    erase_if_write_only(self.rewriter, &self.aliases, allocations.items[i], &pointers));
    plait_preserve(state, &dominance_analysis);
    return pass_outcome(state);
}

static const plait_statistic_info statistics[] = {
    [STATISTIC_ERASED] = {"dead-stores", "Writes that nothing could read"},
};

const plait_pass_info dead_stores_pass = {
    .name = "eliminate-dead-stores",
    .summary = "Remove stores that are overwritten or never read",
    .each_body = true,
    .only_optimizes = true,
    .statistics = statistics,
    .statistic_count = COUNT_OF(statistics),
    .run = run,
};
