/* Hoists out of loops the ops that compute the same value on every turn and are harmless to run once more.
 *
 * One walk in dominance order finds for each op the outermost loop that it can leave, so an op moves once
 * however deep the nest. */
#include "analysis/loops.h"
#include "ir/meaning.h"
#include "ir/query.h"
#include "passes/passes.h"
#include "passes/split.h"

enum {
    STATISTIC_HOISTED
};

enum {
    LARGEST_HOISTED_NEST = 256 /* ops in the regions of one op */
};

typedef struct {
    plait_ref op;
    uint32_t loop; /* that it goes before */
} hoist;

typedef struct {
    plait_body *body;
    const dominance *tree;
    const loop_forest *forest;
    uint32_t *floors; /* by block: the least depth that its ops can reach */
    uint32_t *homes;  /* by op: one more than the loop that it will be in; 0 if it stays */
    uint32_t *path;   /* by depth: the loops around the block at hand */
    uint32_t path_depth;
    VECTOR(hoist) hoists;
} planner;

static bool divides_safely(const plait_body *body, plait_ref op)
{
    uint64_t divisor;
    uint32_t width = type_integer_width(body->module, value_type(body, op));
    plait_meaning meaning = meaning_of(body, op);
    return value_uniform_bits(body, op_operand(body, op, 1), &divisor) && divisor != 0 &&
           (divisor != low_bits(width) || meaning == PLAIT_MEANING_UDIV || meaning == PLAIT_MEANING_UREM);
}

/* Whether it is a global, or a fixed part of one. An array of resources may have elements that are not there.
 */
static bool is_fixed_address(const plait_body *body, plait_ref address)
{
    const plait_module *module = body->module;
    if (meaning_of(body, address) != PLAIT_MEANING_ACCESS_CHAIN)
        return entity_kind_of(module, address) == ENTITY_SYMBOL;
    plait_ref type = type_pointee(module, value_type(body, op_operand(body, address, 0)));
    if (entity_kind_of(module, op_operand(body, address, 0)) != ENTITY_SYMBOL ||
        entity_kind_of(module, type) == TYPE_ARRAY)
        return false;
    for (uint32_t i = 1; i < op_operand_count(body, address); i++) {
        int64_t index;
        if (!value_integer(body, op_operand(body, address, i), &index) ||
            (uint64_t)index >= type_element_count(module, type))
            return false;
        type = type_element(module, type, index);
    }
    return true;
}

static bool reads_constant_global(const plait_body *body, plait_ref load)
{
    plait_ref address = op_address(body, load);
    return op_own_effects(body, load) == PLAIT_EFFECT_READ && is_fixed_address(body, address) &&
           body->module->format->memory_class_of(body, ref_is_local(address) ? op_operand(body, address, 0)
                                                                             : address) == MEMORY_CONSTANT;
}

/* The ops in its regions apart. */
static bool is_harmless(const plait_body *body, plait_ref op)
{
    uint32_t stays = PLAIT_TRAIT_CONVERGENT | PLAIT_TRAIT_PINNED | PLAIT_TRAIT_DEBUG |
                     PLAIT_TRAIT_TERMINATOR | PLAIT_TRAIT_ISOLATED | PLAIT_TRAIT_SYMBOL;
    plait_meaning meaning = meaning_of(body, op);
    if (op_has(body, op, stays))
        return false;
    if (meaning == PLAIT_MEANING_LOAD)
        return reads_constant_global(body, op);
    if (op_own_effects(body, op))
        return false;
    int64_t step;
    if (meaning == PLAIT_MEANING_FOR)
        return value_integer(body, op_operand(body, op, 2), &step) && step == 1;
    if (meaning_is_between(meaning, PLAIT_MEANING_UDIV, PLAIT_MEANING_FLOOR_SDIV))
        return divides_safely(body, op);
    return op_has(body, op, PLAIT_TRAIT_SPECULATABLE) || meaning == PLAIT_MEANING_IF ||
           (meaning == PLAIT_MEANING_ACCESS_CHAIN && is_fixed_address(body, op));
}

/* The depth of the innermost loop around `block` in which one of the op's operands changes. Values that are
 * not available at `block` are defined in the regions of the op that is to move, and do not count. */
static uint32_t operand_depth(const planner *self, plait_ref op, plait_block block)
{
    const loop_forest *forest = self->forest;
    uint32_t depth = 0;
    for (uint32_t i = 0; i < op_operand_count(self->body, op); i++) {
        plait_ref value = op_operand(self->body, op, i);
        if (!ref_is_local(value) || !block_dominates(self->tree, node_block(self->body, value), block))
            continue;
        uint32_t home = self->homes[value_definition(self->body, value)];
        uint32_t loop = home ? home - 1 : block_loop(forest, node_block(self->body, value));
        while (!loop_contains(forest, loop, block))
            loop = forest->loops[loop].parent;
        depth = MAX(depth, forest->loops[loop].depth);
    }
    return depth;
}

/* The least depth at which the op could be. */
static uint32_t least_depth(const planner *self, plait_ref op, plait_block block)
{
    const plait_body *body = self->body;
    if (!is_harmless(body, op))
        return UINT32_MAX;
    uint32_t depth = MAX(self->floors[block], operand_depth(self, op, block));
    uint32_t count = 0;
    for (plait_ref nested = op; (nested = op_next_nested(body, op, nested));) {
        if (++count > LARGEST_HOISTED_NEST ||
            !(meaning_of(body, nested) == PLAIT_MEANING_YIELD || is_harmless(body, nested)))
            return UINT32_MAX;
        depth = MAX(depth, operand_depth(self, nested, block));
    }
    return depth;
}

static void enter_block(planner *self, plait_block block)
{
    const plait_body *body = self->body;
    const loop_info *loops = self->forest->loops;
    uint32_t loop = block_loop(self->forest, block);
    for (uint32_t at = loop; loops[at].depth > self->path_depth || self->path[loops[at].depth] != at;
         at = loops[at].parent)
        self->path[loops[at].depth] = at;
    self->path_depth = loops[loop].depth;

    plait_ref holder = block_parent_op(body, block);
    plait_block outer = holder ? node_block(body, holder) : 0;
    if (!block_is_entry(body, block))
        self->floors[block] = self->floors[self->tree->nodes[block].parent];
    else if (holder)
        self->floors[block] = meaning_is_loop(meaning_of(body, holder)) && !self->homes[holder]
                                  ? self->floors[outer]
                                  : self->path_depth;
    if (loops[loop].header == block && !block_has_known_edges(body, block))
        self->floors[block] = self->path_depth;
}

static void plan(planner *self, arena *scratch)
{
    const plait_body *body = self->body;
    plait_block block = 0;
    for (plait_ref op = 0; (op = dominance_next_op(self->tree, body, op));) {
        if (node_at(body, op)->parent != block)
            enter_block(self, block = node_at(body, op)->parent);
        uint32_t depth = self->floors[block] < self->path_depth ? least_depth(self, op, block) : UINT32_MAX;
        if (depth >= self->path_depth)
            continue;
        self->homes[op] = self->path[depth] + 1;
        VECTOR_PUSH(scratch, &self->hoists, (hoist){op, self->path[depth + 1]});
    }
}

/* The op before which a loop's invariants go. A block is added only where the loop is entered straight from
 * another. */
static plait_ref find_landing(plait_rewriter *rewriter, const planner *self, uint32_t number, arena *scratch)
{
    const plait_body *body = self->body;
    const loop_info *loop = &self->forest->loops[number];
    if (loop->op)
        return loop->op;
    plait_block before = self->tree->nodes[loop->header].parent;
    if (block_loop(self->forest, before) == loop->parent &&
        meaning_is_branch(meaning_of(body, block_terminator(body, before))))
        return block_terminator(body, before);
    u32_vector entries = {0};
    for (uint32_t i = 0; i < block_incoming_count(body, loop->header); i++)
        if (!loop_contains(self->forest, number, block_predecessor(body, loop->header, i)))
            VECTOR_PUSH(scratch, &entries, block_incoming(body, loop->header, i));
    plait_block preheader = gather_edges(rewriter, loop->header, entries.items, entries.count);
    plait_block merged = block_at(body, loop->header)->merge_of;
    if (merged)
        rewriter_set_structure(rewriter, merged, preheader, block_at(body, merged)->continue_target);
    plait_block continued = block_at(body, loop->header)->continue_of;
    if (continued && continued != loop->header)
        rewriter_set_structure(rewriter, continued, block_at(body, continued)->merge, preheader);
    return block_terminator(body, preheader);
}

static plait_pass_result run(plait_pass_state *state)
{
    plait_body *body = plait_pass_anchor(state);
    if (body_block_limit(body) <= 2)
        return PLAIT_UNCHANGED;
    const loop_forest *forest = plait_get_analysis(state, &loops_analysis);
    if (forest->count == 1)
        return PLAIT_UNCHANGED;
    arena *scratch = pass_scratch(state);
    planner self = {
        .body = body,
        .tree = plait_get_analysis(state, &dominance_analysis),
        .forest = forest,
        .floors = ARENA_ZEROED(scratch, uint32_t, body_block_limit(body)),
        .homes = ARENA_ZEROED(scratch, uint32_t, body_node_limit(body)),
        .path = ARENA_ZEROED(scratch, uint32_t, forest->count),
    };
    plan(&self, scratch);

    plait_rewriter *rewriter = plait_pass_rewriter(state);
    plait_ref *landings = ARENA_ZEROED(scratch, plait_ref, forest->count);
    bool moved_regions = false;
    for (const hoist *next = self.hoists.items; next < self.hoists.items + self.hoists.count; next++) {
        if (!landings[next->loop])
            landings[next->loop] = find_landing(rewriter, &self, next->loop, scratch);
        rewriter_insert_before(rewriter, landings[next->loop]);
        rewriter_move(rewriter, next->op);
        moved_regions |= op_first_region(body, next->op) != 0;
    }
    plait_count(state, STATISTIC_HOISTED, self.hoists.count);
    if (!moved_regions && body_block_limit(body) == forest->block_limit) {
        plait_preserve(state, &dominance_analysis);
        plait_preserve(state, &loops_analysis);
    }
    return pass_outcome(state);
}

static const plait_statistic_info statistics[] = {
    [STATISTIC_HOISTED] = {"num-hoisted", "Ops moved out of a loop"},
};

const plait_pass_info loop_invariant_code_motion_pass = {
    .name = "loop-invariant-code-motion",
    .summary = "Move ops that give the same value on every turn out of their loops",
    .each_body = true,
    .only_optimizes = true,
    .statistics = statistics,
    .statistic_count = COUNT_OF(statistics),
    .run = run,
};
