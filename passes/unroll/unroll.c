/* Unrolls in full the loops that have one exit and a constant number of turns: those that ask
 * for it, and any that gets smaller. Nests are done from the inside, one level a round. */
#include "analysis/constructs.h"
#include "analysis/loops.h"
#include "ir/meaning.h"
#include "ir/query.h"
#include "passes/passes.h"
#include "passes/unroll/expand.h"

enum {
    STATISTIC_UNROLLED
};

enum {
    OPTION_MARKED,
    OPTION_GROWTH_LIMIT,
    OPTION_PIPELINE
};

enum {
    MOST_ROUNDS = 16,
    MOST_UNMARKED_REPEATS = 16
};

typedef struct {
    plait_body *body;
    arena *scratch;
    bool honours_marks;
    uint64_t room; /* operations that may still be added */

    /* Of the body as the round found it. */
    dominance tree;
    loop_forest forest;
    construct_map constructs; /* without places unless control flow is structured */
    uint32_t *positions;      /* by block, in the constructs' order */
    plait_block *owners;      /* by block: the header of the loop that it was listed for */
} unroller;

/* A structured loop also holds the blocks that never reach its back edge. */
static u32_vector list_blocks(unroller *self, const loop_info *loop)
{
    u32_vector blocks = {self->forest.blocks + loop->first_block, loop->block_end - loop->first_block, 0};
    if (self->constructs.places) {
        uint32_t begin = self->positions[loop->header];
        uint32_t end = self->positions[block_at(self->body, loop->header)->merge];
        blocks = (u32_vector){self->constructs.order.items + begin, end > begin ? end - begin : 0, 0};
    } else if (loop->own_block_end != loop->block_end) {
        blocks = (u32_vector){0};
        for (uint32_t i = self->tree.nodes[loop->header].enter;
             blocks.count < loop->block_end - loop->first_block;) {
            plait_block block = self->tree.preorder[i];
            bool is_inner = loop_contains(&self->forest, (uint32_t)(loop - self->forest.loops), block);
            if (is_inner)
                VECTOR_PUSH(self->scratch, &blocks, block);
            i = is_inner ? i + 1 : self->tree.nodes[block].exit;
        }
    }
    for (uint32_t i = 0; i < blocks.count; i++)
        self->owners[blocks.items[i]] = loop->header;
    return blocks;
}

static bool is_inside(const unroller *self, plait_block header, plait_block block)
{
    return block < self->forest.block_limit && self->owners[block] == header;
}

/* A kernel's merge instructions are only hints, and need not nest. */
static bool keeps_structure_inside(const unroller *self, plait_block header, plait_block block)
{
    const ir_block *inner = block_at(self->body, block);
    const plait_block related[] = {inner->merge, inner->merge_of, inner->continue_of};
    for (size_t i = 0; i < COUNT_OF(related); i++)
        if (related[i] && !is_inside(self, header, related[i]))
            return false;
    return true;
}

static bool set_once(plait_ref *slot, plait_ref edge)
{
    bool is_first = !*slot;
    *slot = edge;
    return is_first;
}

static bool find_edges(const unroller *self, const u32_vector *blocks, loop_edges *edges)
{
    const plait_body *body = self->body;
    for (uint32_t i = 0; i < blocks->count; i++) {
        plait_block block = blocks->items[i];
        if (i && !keeps_structure_inside(self, edges->header, block))
            return false;
        for (uint32_t k = 0; k < block_incoming_count(body, block); k++) {
            bool is_inner = is_inside(self, edges->header, block_predecessor(body, block, k));
            if (i ? !is_inner
                  : !set_once(is_inner ? &edges->back_edge : &edges->entry_edge,
                              block_incoming(body, block, k)))
                return false;
        }
        uint32_t cursor = 0;
        for (plait_ref edge; (edge = block_next_edge(body, block, &cursor));)
            if (!is_inside(self, edges->header, edge_target(body, edge)) &&
                !set_once(&edges->exit_edge, edge))
                return false;
    }
    if (!edges->entry_edge || !edges->back_edge || !edges->exit_edge ||
        !block_has_known_edges(body, edges->header))
        return false;
    plait_ref exit = edge_at(body, edges->exit_edge)->op;
    plait_ref latch = edge_at(body, edges->back_edge)->op;
    return meaning_of(body, exit) == PLAIT_MEANING_COND_BRANCH &&
           (latch == exit || meaning_of(body, latch) == PLAIT_MEANING_BRANCH) &&
           block_dominates(&self->tree, node_block(body, exit), node_block(body, latch));
}

static bool is_directly_inside(const unroller *self, plait_block header, plait_block block)
{
    return block == header || self->constructs.places[block].header == header;
}

/* Whether the blocks are still structured without their loop: nothing breaks or continues from inside another
 * construct, and no other branch relies on the loop for its merge. */
static bool stays_structured(const unroller *self, const loop_edges *edges)
{
    const plait_body *body = self->body;
    plait_block header = edges->header;
    plait_block exiting = edge_source(body, edges->exit_edge);
    plait_block continuing = block_at(body, header)->continue_target;
    if (!continuing || edge_target(body, edges->exit_edge) != block_at(body, header)->merge ||
        !is_directly_inside(self, header, exiting))
        return false;
    if (exiting != header && meaning_of(body, block_terminator(body, header)) != PLAIT_MEANING_BRANCH)
        return false;
    plait_block skipped = exiting != header ? block_at(body, exiting)->merge : 0;
    if (skipped &&
        (block_incoming_count(body, skipped) != 1 || block_predecessor(body, skipped, 0) != exiting))
        return false;
    if (continuing == header || block_incoming_count(body, continuing) != 1)
        return continuing == header;
    plait_block from = block_predecessor(body, continuing, 0);
    return block_at(body, continuing)->merge_of ||
           (is_directly_inside(self, header, from) &&
            (from == exiting || meaning_of(body, block_terminator(body, from)) == PLAIT_MEANING_BRANCH));
}

typedef struct {
    uint64_t operations; /* with blocks and block arguments */
    uint64_t steering;   /* those of them that no copy needs */
    bool may_end_early;  /* it returns or ends the invocation */
} loop_size;

/* False if something in the loop cannot be copied. */
static bool measure(const plait_body *body, const u32_vector *blocks, loop_size *size)
{
    uint32_t unfit = PLAIT_TRAIT_UNIQUE | PLAIT_TRAIT_OPAQUE | PLAIT_TRAIT_SYMBOL;
    for (uint32_t i = 0; i < blocks->count; i++) {
        const ir_block *block = block_at(body, blocks->items[i]);
        if (i && (block->continue_target || block_is_entry(body, blocks->items[i])))
            return false;
        uint32_t opening = 1u + (block->merge != 0) + block_argument_count(body, blocks->items[i]);
        size->operations += opening;
        if (i == 0)
            size->steering += opening + 1;
        else if (block->incoming_count == 1 && !block->merge_of &&
                 !block_at(body, block_predecessor(body, blocks->items[i], 0))->merge)
            size->steering += 2;
        FOR_EACH_OP(op, body, blocks->items[i]) {
            if (op_has(body, op, unfit) || node_at(body, op)->regions)
                return false;
            size->operations += !op_has(body, op, PLAIT_TRAIT_DEBUG);
            size->may_end_early |=
                meaning_of(body, op) == PLAIT_MEANING_RETURN || meaning_of(body, op) == PLAIT_MEANING_ABORT;
        }
    }
    return true;
}

/* Puts first the blocks that a turn goes through before its exit. */
static void order_blocks(unroller *self, const u32_vector *blocks, counted_loop *loop)
{
    plait_block exiting = edge_source(self->body, loop->edges.exit_edge);
    plait_block *ordered = ARENA_ARRAY(self->scratch, plait_block, blocks->count);
    plait_block *later = ARENA_ARRAY(self->scratch, plait_block, blocks->count);
    uint32_t later_count = 0;
    for (uint32_t i = 0; i < blocks->count; i++) {
        plait_block block = blocks->items[i];
        bool is_later = self->constructs.places
                            ? self->positions[block] > self->positions[exiting]
                            : block != exiting && block_dominates(&self->tree, exiting, block);
        *(is_later ? &later[later_count++] : &ordered[loop->last_turn_block_count++]) = block;
    }
    copy_bytes(ordered + loop->last_turn_block_count, later, later_count * sizeof *later);
    loop->blocks = ordered;
    loop->block_count = blocks->count;
}

static bool counts_evenly(const loop_control *control)
{
    for (uint32_t i = 0; i < control->count; i++) {
        plait_meaning meaning = meaning_of(control->body, control->nodes[i]);
        if (meaning != PLAIT_MEANING_ARGUMENT && meaning != PLAIT_MEANING_ADD &&
            meaning != PLAIT_MEANING_SUB && meaning != PLAIT_MEANING_NOT &&
            !meaning_is_integer_comparison(meaning) && !meaning_is_conversion(meaning))
            return false;
    }
    return true;
}

static bool choose_loop(unroller *self, const loop_info *found, counted_loop *loop)
{
    const plait_body *body = self->body;
    uint32_t hints = block_at(body, found->header)->flags;
    if (hints & BLOCK_KEEP_SHAPE)
        return false;
    u32_vector blocks = list_blocks(self, found);
    *loop = (counted_loop){.edges.header = found->header};
    loop_size size = {0};
    if (!find_edges(self, &blocks, &loop->edges) ||
        (self->constructs.places && !stays_structured(self, &loop->edges)) || !measure(body, &blocks, &size))
        return false;
    loop_control control;
    if (!find_loop_control(body, &loop->edges, &control))
        return false;
    /* Other marked loops are left for the driver to judge: they grow most, for turns that may never run. */
    bool is_asked =
        self->honours_marks && hints & BLOCK_UNROLL && !size.may_end_early && counts_evenly(&control);
    uint64_t turn = MAX(size.operations - MIN(size.operations, size.steering + control.count), 1);
    uint64_t most_turns =
        is_asked ? (size.operations + self->room) / turn : MIN(size.operations / turn, MOST_UNMARKED_REPEATS);
    /* A loop that tests at its end makes one more whole turn. */
    most_turns -= edge_source(body, loop->edges.exit_edge) == edge_source(body, loop->edges.back_edge);
    if (!count_repeats(&control, (uint32_t)MIN(most_turns, UINT32_MAX - 1), &loop->repeats))
        return false;
    self->room -= MIN(self->room, MAX(loop->repeats * turn, size.operations) - size.operations);
    order_blocks(self, &blocks, loop);
    return true;
}

static void survey_constructs(unroller *self)
{
    const plait_body *body = self->body;
    self->owners = ARENA_ZEROED(self->scratch, plait_block, body_block_limit(body));
    if (!body->module->format->is_structured(body->module))
        return;
    self->constructs = find_constructs(body, self->scratch);
    self->positions = ARENA_ZEROED(self->scratch, uint32_t, body_block_limit(body));
    for (uint32_t i = 0; i < self->constructs.order.count; i++)
        self->positions[self->constructs.order.items[i]] = i;
}

/* Only where control flow is not structured may a marked loop be unrolled with loops inside it. */
static bool may_take_inner_loops(const unroller *self, uint32_t number)
{
    const loop_info *loops = self->forest.loops;
    for (uint32_t inner = number + 1; inner < loops[number].end; inner++)
        if (self->constructs.places || !(block_at(self->body, loops[number].header)->flags & BLOCK_UNROLL) ||
            loops[inner].depth > loops[number].depth + MOST_ROUNDS)
            return false;
    return true;
}

/* Returns how many loops it unrolled; `*exposed` says whether any of them was inside another. */
static uint32_t run_round(unroller *self, plait_rewriter *rewriter, bool *exposed)
{
    self->forest = loops_compute(self->body, &self->tree, self->scratch, self->scratch);
    if (self->forest.count == 1)
        return 0;
    survey_constructs(self);
    cloner copier = {0};
    uint32_t count = 0;
    bool *has_changed_inside = ARENA_ZEROED(self->scratch, bool, self->forest.count);
    for (uint32_t i = self->forest.count; --i;) {
        const loop_info *found = &self->forest.loops[i];
        counted_loop loop;
        if (!has_changed_inside[i] && may_take_inner_loops(self, i) && !found->op &&
            choose_loop(self, found, &loop)) {
            if (!count++)
                copier = cloner_create(rewriter, self->body, self->scratch);
            copier.follows_dominance = true;
            expand_loop(&copier, &loop);
            has_changed_inside[i] = true;
        }
        has_changed_inside[found->parent] |= has_changed_inside[i];
        *exposed |= has_changed_inside[i] && found->parent;
    }
    return count;
}

static bool has_marked_loop(const plait_body *body)
{
    for (plait_block block = 1; block < body_block_limit(body); block++)
        if (block_at(body, block)->region && block_at(body, block)->flags & BLOCK_UNROLL)
            return true;
    return false;
}

static plait_pass_result run(plait_pass_state *state)
{
    unroller self = {.body = plait_pass_anchor(state),
                     .scratch = pass_scratch(state),
                     .honours_marks = plait_option_boolean(state, OPTION_MARKED),
                     .room = (uint64_t)MAX(plait_option_integer(state, OPTION_GROWTH_LIMIT), 0)};
    uint32_t total = 0;
    uint32_t simplified = 0;
    bool goes_on = body_block_limit(self.body) > 3;
    for (uint32_t round = 1; goes_on; round++) {
        arena_mark mark = arena_save(self.scratch);
        bool is_unedited = !plait_pass_rewriter(state)->control_flow_edits;
        self.tree = is_unedited ? *(const dominance *)plait_get_analysis(state, &dominance_analysis)
                                : dominance_compute(self.body, self.scratch, self.scratch);
        goes_on = false;
        total += run_round(&self, plait_pass_rewriter(state), &goes_on);
        arena_restore(self.scratch, mark);
        goes_on &= round < MOST_ROUNDS;
        if (goes_on || total == simplified)
            continue;
        if (plait_run_pipeline(state, plait_option_pipeline(state, OPTION_PIPELINE), self.body) ==
            PLAIT_FAILED)
            return PLAIT_FAILED;
        simplified = total;
        goes_on = round < MOST_ROUNDS && self.honours_marks && has_marked_loop(self.body);
    }
    plait_count(state, STATISTIC_UNROLLED, total);
    return total ? PLAIT_CHANGED : PLAIT_UNCHANGED;
}

static const plait_option_info options[] = {
    [OPTION_MARKED] = {"marked", PLAIT_OPTION_BOOLEAN, "true",
                       "Unroll the loops marked Unroll even where that makes the code larger"},
    [OPTION_GROWTH_LIMIT] = {"growth-limit", PLAIT_OPTION_INTEGER, "65536",
                             "Operations that unrolling may add to one function"},
    [OPTION_PIPELINE] = {"pipeline", PLAIT_OPTION_PIPELINE, "",
                         "Runs on a function after loops in it were unrolled"},
};

static const plait_statistic_info statistics[] = {
    [STATISTIC_UNROLLED] = {"num-unrolled", "Loops unrolled"},
};

const plait_pass_info unroll_pass = {
    .name = "unroll",
    .summary = "Unroll counted loops that are marked Unroll or that get smaller",
    .anchor_traits = PLAIT_TRAIT_FUNCTION,
    .each_body = true,
    .only_optimizes = true,
    .options = options,
    .option_count = COUNT_OF(options),
    .statistics = statistics,
    .statistic_count = COUNT_OF(statistics),
    .run = run,
};
