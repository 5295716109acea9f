#include "analysis/clobbers.h"

enum {
    STEPS_PER_BLOCK = 64
};

memory_set *memory_sets_by_block(alias_analysis *aliases, const dominance *tree,
                                 memory_set (*touched)(alias_analysis *aliases, plait_ref op),
                                 memory_set *in_regions)
{
    const plait_body *body = aliases->body;
    memory_set *sets = ARENA_ZEROED(aliases->memory, memory_set, body_block_limit(body));
    for (uint32_t i = tree->count; i-- > 0;) {
        plait_block block = tree->preorder[i];
        FOR_EACH_OP(op, body, block)
            sets[block] |= touched(aliases, op);
        plait_ref parent = block_parent_op(body, block);
        if (parent) {
            in_regions[op_first_region(body, parent)] |= sets[block];
            sets[node_at(body, parent)->parent] |= sets[block];
        }
    }
    return sets;
}

typedef struct {
    const plait_body *body;
    const dominance *tree;
    const memory_set *written;
    memory_set *before_block;
    uint64_t *visits; /* by block: the step at which a climb last passed it */
    uint64_t steps;
} climber;

/* Every path into a join runs down the tree to one of its predecessors, with detours that end at joins. */
static memory_set climb_from_predecessors(climber *self, plait_block join)
{
    memory_set set = 0;
    uint64_t first_step = self->steps + 1;
    for (uint32_t i = 0; i < block_incoming_count(self->body, join); i++) {
        plait_block block = block_predecessor(self->body, join, i);
        while (block_is_reachable(self->tree, block) && block != self->tree->nodes[join].parent &&
               self->visits[block] < first_step) {
            self->visits[block] = ++self->steps;
            set |= self->written[block] | self->before_block[block];
            block = self->tree->nodes[block].parent;
        }
    }
    return set;
}

static bool settle(climber *self)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = 0; i < self->tree->count; i++) {
            plait_block block = self->tree->preorder[i];
            if (block_incoming_count(self->body, block) > 1) {
                memory_set set = climb_from_predecessors(self, block);
                changed |= set != self->before_block[block];
                self->before_block[block] = set;
            }
            if (++self->steps > (uint64_t)STEPS_PER_BLOCK * self->tree->count)
                return false;
        }
    }
    return true;
}

clobbers clobbers_compute(alias_analysis *aliases, const dominance *tree)
{
    const plait_body *body = aliases->body;
    clobbers result = {
        .before_block = ARENA_ZEROED(aliases->memory, memory_set, body_block_limit(body)),
        .in_regions = ARENA_ZEROED(aliases->memory, memory_set, body->region_size.count),
    };
    climber self = {
        .body = body,
        .tree = tree,
        .written = memory_sets_by_block(aliases, tree, alias_writes, result.in_regions),
        .before_block = result.before_block,
        .visits = ARENA_ZEROED(aliases->memory, uint64_t, body_block_limit(body)),
    };
    if (settle(&self))
        return result;
    memory_set everything = 0;
    for (uint32_t i = 0; i < tree->count; i++)
        everything |= self.written[tree->preorder[i]];
    for (uint32_t i = 0; i < tree->count; i++)
        result.before_block[tree->preorder[i]] = everything;
    return result;
}
