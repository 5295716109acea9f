/* One walk backwards seeds the facts and follows those that hold by then. The few that come to hold after the
 * walk has passed them are followed from a work list. */
#include "passes/dead_code.h"

#include "ir/meaning.h"
#include "ir/query.h"
#include "passes/regions.h"

enum {
    MOST_POINTER_STEPS = 16
};

live_marker marker_create(plait_body *body, bool branches_may_die, arena *scratch)
{
    uint32_t count = body_node_limit(body) + body_block_limit(body) + body->region_size.count;
    live_marker self = {
        .body = body,
        .scratch = scratch,
        .node_limit = body_node_limit(body),
        .block_limit = body_block_limit(body),
        .fact_count = count,
        .branches_may_die = branches_may_die,
        .holds = ARENA_ZEROED(scratch, bool, count),
        .is_ahead = ARENA_ZEROED(scratch, bool, count),
        .pending.items = ARENA_ARRAY(scratch, live_fact, count),
        .doubtful.items = ARENA_ARRAY(scratch, plait_ref, body_node_limit(body)),
    };
    memset(self.is_ahead, true, self.node_limit);
    return self;
}

static inline void establish(live_marker *self, live_fact fact)
{
    if (UNLIKELY(!(self->is_ahead[fact] | self->holds[fact])))
        self->pending.items[self->pending.count++] = fact;
    self->holds[fact] = true;
}

void marker_assert(live_marker *self, live_fact fact)
{
    establish(self, fact);
}

void marker_imply(live_marker *self, live_fact cause, live_fact consequence)
{
    if (self->holds[cause]) {
        marker_assert(self, consequence);
        return;
    }
    if (!self->first_implication) {
        self->first_implication = ARENA_ZEROED(self->scratch, uint32_t, self->fact_count);
        VECTOR_PUSH(self->scratch, &self->implications, (live_implication){0});
    }
    VECTOR_PUSH(self->scratch, &self->implications,
                (live_implication){consequence, self->first_implication[cause]});
    self->first_implication[cause] = self->implications.count - 1;
}

/* Values that pass through regions. */

/* Each of the op's operands from `first` on is used if its argument or, unless that is none, its result is.
 */
static void link_operands(live_marker *self, plait_ref op, uint32_t first, plait_ref argument,
                          plait_ref result)
{
    const plait_body *body = self->body;
    for (uint32_t i = first; i < op_operand_count(body, op); i++, argument = node_at(body, argument)->next) {
        plait_ref value = op_operand(body, op, i);
        if (argument && ref_is_local(value))
            marker_imply(self, fact_used(argument), fact_used(value));
        if (result && ref_is_local(value))
            marker_imply(self, fact_used(result + i - first), fact_used(value));
    }
}

static void link_regions(live_marker *self, plait_ref op)
{
    const plait_body *body = self->body;
    plait_meaning meaning = meaning_of(body, op);
    plait_ref entering = block_at(body, region_entry(body, op, 0))->first_argument;
    if (meaning == PLAIT_MEANING_FOR) {
        entering = node_at(body, entering)->next;
        link_operands(self, op, FOR_FIRST_CARRIED, entering, op);
    } else if (meaning == PLAIT_MEANING_WHILE) {
        link_operands(self, op, 0, entering, 0);
    }
    FOR_EACH_REGION(region, body, op_first_region(body, op)) {
        FOR_EACH_BLOCK(block, body, region) {
            plait_ref terminator = block_terminator(body, block);
            if (meaning_of(body, terminator) == PLAIT_MEANING_YIELD)
                link_operands(self, terminator, 0, entering, meaning == PLAIT_MEANING_WHILE ? 0 : op);
            else if (meaning_of(body, terminator) == PLAIT_MEANING_CONDITION)
                link_operands(self, terminator, 1, block_at(body, region_entry(body, op, 1))->first_argument,
                              op);
        }
    }
}

/* How many of a live op's operands are used whatever else is. */
static uint32_t own_operand_count(const plait_body *body, plait_ref op)
{
    plait_meaning meaning = meaning_of(body, op);
    if (LIKELY(meaning < PLAIT_MEANING_FOR))
        return op_operand_count(body, op);
    if (meaning == PLAIT_MEANING_FOR || meaning == PLAIT_MEANING_WHILE)
        return meaning == PLAIT_MEANING_FOR ? FOR_FIRST_CARRIED : 0;
    if (meaning >= PLAIT_MEANING_YIELD &&
        op_steers_regions(body, block_parent_op(body, node_block(body, op))))
        return meaning == PLAIT_MEANING_CONDITION;
    return op_operand_count(body, op);
}

/* Roots. */

/* The storage of this body that an op does no more than write or release; none if there is none. */
static plait_ref written_storage(const plait_body *body, plait_ref op)
{
    plait_meaning meaning = meaning_of(body, op);
    bool only_writes = meaning == PLAIT_MEANING_STORE || meaning == PLAIT_MEANING_COPY_MEMORY ||
                       meaning == PLAIT_MEANING_FREE || meaning == PLAIT_MEANING_LIFETIME;
    if (!only_writes || node_at(body, op)->flags & NODE_VOLATILE)
        return 0;
    plait_ref pointer = op_address(body, op);
    for (uint32_t steps = 0; steps < MOST_POINTER_STEPS; steps++) {
        meaning = meaning_of(body, pointer);
        if (meaning == PLAIT_MEANING_LOCAL || meaning == PLAIT_MEANING_ALLOCATE)
            return op_is_removable(body, pointer) ? pointer : 0;
        if (!meaning_derives_pointer(meaning) && meaning != PLAIT_MEANING_BITCAST)
            return 0;
        pointer = op_operand(body, pointer, 0);
    }
    return 0;
}

static void seed_terminator(live_marker *self, plait_ref op)
{
    const plait_body *body = self->body;
    plait_ref parent = block_parent_op(body, node_block(body, op));
    if (parent && effects_are_removable(op_own_effects(body, op)))
        marker_imply(self, fact_live(self, parent), fact_live(self, op));
    else if (!self->branches_may_die || !meaning_is_branch(meaning_of(body, op)))
        marker_assert(self, fact_live(self, op));
}

static void seed_op(live_marker *self, plait_ref op)
{
    const plait_body *body = self->body;
    if (op_has(body, op, PLAIT_TRAIT_TERMINATOR)) {
        seed_terminator(self, op);
    } else if (op_has(body, op, PLAIT_TRAIT_DEBUG)) {
        /* A constant costs no code, and keeps the marker true. */
        if (meaning_of(body, op) == PLAIT_MEANING_DEBUG_VALUE &&
            meaning_of(body, op_value(body, op)) == PLAIT_MEANING_CONSTANT)
            marker_assert(self, fact_used(op_value(body, op)));
    } else {
        plait_ref storage = written_storage(body, op);
        if (storage)
            marker_imply(self, fact_used(storage), fact_live(self, op));
        else
            marker_assert(self, fact_live(self, op));
    }
}

/* Marking. */

static inline void follow_implications(live_marker *self, live_fact fact)
{
    uint32_t at = self->first_implication ? self->first_implication[fact] : 0;
    for (; at; at = self->implications.items[at].next)
        marker_assert(self, self->implications.items[at].consequence);
}

static inline void use_operands(live_marker *self, plait_ref node, uint32_t count)
{
    const plait_ref *operands = op_operands(self->body, node);
    for (uint32_t i = 0; i < count; i++)
        establish(self, fact_used(local_or_none(operands[i])));
}

static inline void follow_op(live_marker *self, plait_ref op)
{
    use_operands(self, op, own_operand_count(self->body, op));
    marker_assert(self, fact_block(self, node_at(self->body, op)->parent));
}

static void follow_argument(live_marker *self, plait_ref argument)
{
    const plait_body *body = self->body;
    use_operands(self, argument, op_operand_count(body, argument));
    plait_block block = node_block(body, argument);
    for (uint32_t i = 0; self->branches_may_die && i < block_incoming_count(body, block); i++)
        marker_assert(self, fact_live(self, edge_at(body, block_incoming(body, block, i))->op));
}

static void follow(live_marker *self, live_fact fact)
{
    const plait_body *body = self->body;
    follow_implications(self, fact);
    if (fact >= self->node_limit + self->block_limit)
        follow_op(self, region_at(body, fact - self->node_limit - self->block_limit)->op);
    else if (fact >= self->node_limit)
        marker_assert(self, fact_live(self, block_parent_op(body, fact - self->node_limit)));
    else if (LIKELY(node_is_op(body, fact) && !op_first_region(body, fact)))
        follow_op(self, fact);
    else if (node_is_argument(body, fact))
        follow_argument(self, fact);
    else
        marker_assert(self, fact_live(self, value_definition(body, fact)));
}

/* Returns whether the value is known to be used. If not, it is followed from `pending` once it is. */
static inline bool pass_value(live_marker *self, plait_ref value)
{
    if (self->holds[fact_used(value)])
        return true;
    self->is_ahead[fact_used(value)] = false;
    self->doubtful.items[self->doubtful.count++] = value;
    return false;
}

/* For an op with regions or several results. */
static void pass_compound_op(live_marker *self, plait_ref op)
{
    const plait_body *body = self->body;
    if (op_steers_regions(body, op))
        link_regions(self, op);
    if (!op_is_removable(body, op))
        seed_op(self, op);
    if (self->holds[fact_used(op)])
        self->doubtful.items[self->doubtful.count++] = op;
    for (plait_ref result = op + MAX(op_result_count(body, op), 1); result-- > op;)
        if (pass_value(self, result))
            follow(self, fact_used(result));
}

static void walk_block(live_marker *self, plait_block block)
{
    const plait_body *body = self->body;
    bool holds_live_op = false;
    for (plait_ref op = block_terminator(body, block); op; op = node_at(body, op)->previous) {
        if (UNLIKELY(node_at(body, op)->regions || node_at(body, op)->flags & NODE_MORE_RESULTS)) {
            pass_compound_op(self, op);
            continue;
        }
        if (!self->holds[op] && !op_is_removable(body, op))
            seed_op(self, op);
        if (pass_value(self, op)) {
            follow_implications(self, op);
            use_operands(self, op, own_operand_count(body, op));
            holds_live_op = true;
        }
    }
    if (holds_live_op)
        establish(self, fact_block(self, block));
    bool keeps_arguments = block_at(body, block)->first_argument && !block_is_entry(body, block) &&
                           !block_has_known_edges(body, block);
    FOR_EACH_ARGUMENT(argument, body, block) {
        self->holds[fact_used(argument)] |= keeps_arguments;
        if (pass_value(self, argument))
            follow(self, fact_used(argument));
    }
}

/* Backwards through the program, where most uses come before their definitions and need never be pending. */
void marker_run(live_marker *self)
{
    const plait_body *body = self->body;
    for (plait_region region = body->region_size.count; --region;)
        for (plait_block block = region_at(body, region)->last_block; block;
             block = block_at(body, block)->previous)
            walk_block(self, block);
    while (self->pending.count)
        follow(self, VECTOR_POP(&self->pending));
    self->holds[fact_used(0)] = false;
}

/* Sweeping. */

static bool is_dead_op(const live_marker *self, plait_ref node)
{
    return node_is_op(self->body, node) && !self->holds[fact_live(self, node)] &&
           !op_has(self->body, node, PLAIT_TRAIT_TERMINATOR | PLAIT_TRAIT_DEBUG);
}

static bool is_dead_argument(const live_marker *self, plait_ref node)
{
    return node_is_argument(self->body, node) && !self->holds[fact_used(node)] &&
           !block_is_entry(self->body, node_block(self->body, node));
}

uint64_t marker_sweep(live_marker *self, plait_rewriter *rewriter)
{
    plait_body *body = self->body;
    uint64_t erased = 0;
    u32_vector steering = {0};
    for (uint32_t i = 0; i < self->doubtful.count; i++) {
        plait_ref node = self->doubtful.items[i];
        if (is_dead_op(self, node)) {
            rewriter_erase(rewriter, node);
            erased++;
        } else if (is_dead_argument(self, node)) {
            rewriter_erase_argument(rewriter, node);
            erased++;
        } else if (op_steers_regions(body, node)) {
            VECTOR_PUSH(self->scratch, &steering, node);
        }
    }
    for (uint32_t i = 0; i < steering.count; i++)
        drop_unused_results(rewriter, steering.items[i], self->holds, self->scratch);
    return erased;
}

uint64_t eliminate_dead_code(plait_rewriter *rewriter, arena *scratch)
{
    arena_mark mark = arena_save(scratch);
    live_marker marker = marker_create(rewriter->body, false, scratch);
    marker_run(&marker);
    uint64_t erased = marker_sweep(&marker, rewriter);
    arena_restore(scratch, mark);
    return erased;
}
