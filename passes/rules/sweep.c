/* Rules look only at ops that the walk has passed, and those use only what it passed before them. So no rule
 * ever meets a cycle, in unreachable code or in a graph region.
 *
 * An op at which no rule fitted is marked NODE_SETTLED, and the mark lasts through later passes and into
 * copies. The walk carries news of changes forwards from definitions to uses, and tries again only there. */
#include "passes/rules/sweep.h"

#include "passes/cfg.h"
#include "passes/regions.h"
#include "passes/rules/rules.h"
#include "passes/value_table.h"
#include "support/bitset.h"

enum {
    /* How often rules may change one op, and those that they make for it, in one walk. */
    MOST_REWRITES_IN_A_ROW = 64
};

/* What the walk knows of a value. */
enum {
    VALUE_AHEAD = 1 << 0,   /* it has not been passed */
    VALUE_DECIDED = 1 << 1, /* a condition that `known_from` tells about */
    VALUE_HAS_NEWS = 1 << 2 /* what rules can see of it has changed since the last walk */
};

typedef struct {
    rewrite_listener listener;
    plait_rewriter *rewriter;
    plait_body *body;
    const dominance *tree;
    sweep_settings *settings;
    arena *scratch;
    value_table values;
    uint8_t *states;      /* by node; those that the walk has made share entry 0, which is clear */
    uint32_t node_limit;  /* when the walk began */
    bitset live_blocks;   /* among those passed */
    uint32_t *known_from; /* by condition: twice the block from which it is known, plus its value */
    u32_vector orphans;   /* values that have lost a use */
    u32_vector made;      /* ops that the current rule has inserted */
    uint32_t rewrites_in_a_row;
} sweeper;

static void note_orphan(sweeper *self, plait_ref value)
{
    if (ref_is_local(value))
        VECTOR_PUSH(self->scratch, &self->orphans, value);
}

static void on_inserted(rewrite_listener *listener, plait_ref node)
{
    VECTOR_PUSH(((sweeper *)listener)->scratch, &((sweeper *)listener)->made, node);
}

static void on_erasing(rewrite_listener *listener, plait_ref node)
{
    sweeper *self = (sweeper *)listener;
    for (uint32_t i = 0; i < op_operand_count(self->body, node); i++)
        note_orphan(self, op_operand(self->body, node, i));
}

static void on_operand_changed(rewrite_listener *listener, plait_ref node, plait_ref old)
{
    sweeper *self = (sweeper *)listener;
    if (!self->orphans.count || VECTOR_LAST(&self->orphans) != old)
        note_orphan(self, old);
    (void)node;
}

static bool is_constant_like(const plait_body *body, plait_ref op)
{
    plait_meaning meaning = meaning_of(body, op);
    return (meaning == PLAIT_MEANING_CONSTANT || meaning == PLAIT_MEANING_UNDEF ||
            meaning == PLAIT_MEANING_ADDRESS_OF);
}

/* At once, so that rules see true counts of uses. Constants wait, since they may be wanted again. */
static void erase_orphans(sweeper *self)
{
    plait_body *body = self->body;
    while (self->orphans.count) {
        plait_ref value = value_definition(body, VECTOR_POP(&self->orphans));
        if (node_is_op(body, value) && !is_constant_like(body, value) && op_is_dead(body, value))
            rewriter_erase(self->rewriter, value);
    }
}

static uint32_t state_of(const sweeper *self, plait_ref value)
{
    return self->states[value & -(uint32_t)(value < self->node_limit)];
}

static bool has_passed(const sweeper *self, plait_ref value)
{
    return !(state_of(self, value) & VALUE_AHEAD);
}

static void pass(sweeper *self, plait_ref node, uint32_t news)
{
    if (node >= self->node_limit)
        return;
    do
        self->states[node] = (uint8_t)((self->states[node] & ~(uint32_t)VALUE_AHEAD) | news);
    while (node_at(self->body, node++)->flags & NODE_MORE_RESULTS);
}

/* Blocks. */

static bool is_live_edge(const sweeper *self, plait_block from, plait_block to)
{
    if (!block_is_reachable(self->tree, from))
        return false;
    return self->tree->nodes[from].enter >= self->tree->nodes[to].enter ||
           bitset_has(&self->live_blocks, from);
}

static bool is_live_block(const sweeper *self, plait_block block)
{
    for (uint32_t i = 0; i < block_incoming_count(self->body, block); i++) {
        plait_block from = block_predecessor(self->body, block, i);
        if (is_live_edge(self, from, block) && !block_dominates(self->tree, block, from))
            return true;
    }
    return block_is_entry(self->body, block);
}

/* The one value that an argument can have; none if there are several. */
static plait_ref only_value(const sweeper *self, plait_ref argument)
{
    const plait_body *body = self->body;
    plait_block block = node_block(body, argument);
    plait_ref value = 0, undefined = 0;
    for (uint32_t i = 0; i < op_operand_count(body, argument); i++) {
        plait_ref operand = op_operand(body, argument, i);
        if (operand == argument || operand == value ||
            !is_live_edge(self, block_predecessor(body, block, i), block))
            continue;
        if (value_is_undef(body, operand) && !body->module->format->has_poison)
            undefined = operand;
        else if (value)
            return 0;
        else
            value = operand;
    }
    value = value ? value : undefined;
    if (!ref_is_local(value))
        return value;
    plait_block home = node_block(body, value);
    return has_passed(self, value) && home != block &&
                   (!undefined || block_dominates(self->tree, home, block))
               ? value
               : 0;
}

static void simplify_arguments(sweeper *self, plait_block block)
{
    plait_body *body = self->body;
    bool may_change = block_at(body, block)->first_argument && block_has_known_edges(body, block);
    FOR_EACH_ARGUMENT(argument, body, block) {
        plait_ref value = may_change ? only_value(self, argument) : 0;
        if (may_change && !value && self->settings->numbers_values)
            value = value_table_visit(&self->values, argument);
        if (!value || !self->settings->rewrites || !replace_value(self->rewriter, argument, value))
            pass(self, argument, 0);
    }
    erase_orphans(self);
}

/* A block that is entered only when a condition is true, or only when it is false, tells its value. */
static void learn_condition(sweeper *self, plait_block block)
{
    const plait_body *body = self->body;
    plait_ref chooser = 0;
    bool value = false;
    if (block_incoming_count(body, block) == 1) {
        chooser = edge_at(body, block_incoming(body, block, 0))->op;
        value = meaning_of(body, chooser) == PLAIT_MEANING_COND_BRANCH &&
                op_operand(body, chooser, 1) == block_incoming(body, block, 0);
    } else if (block_is_entry(body, block)) {
        chooser = block_parent_op(body, block);
        value = op_first_region(body, chooser) == block_at(body, block)->region;
    }
    plait_meaning meaning = meaning_of(body, chooser);
    if (meaning != PLAIT_MEANING_COND_BRANCH && meaning != PLAIT_MEANING_IF)
        return;
    plait_ref condition = op_operand(body, chooser, 0);
    if (condition < self->node_limit) {
        self->states[condition] |= VALUE_DECIDED;
        self->known_from[condition] = 2 * block + value;
    }
}

/* Returns the first op to visit. */
static plait_ref enter_block(sweeper *self, plait_block block)
{
    if (!block || !block_at(self->body, block)->region || !is_live_block(self, block))
        return 0;
    bitset_add(&self->live_blocks, block);
    simplify_arguments(self, block);
    learn_condition(self, block);
    return block_at(self->body, block)->first_op;
}

/* Ops. */

static uint32_t states_of_operands(const sweeper *self, plait_ref op)
{
    const plait_ref *operands = op_operands(self->body, op);
    uint32_t states = 0;
    for (uint32_t i = 0; i < op_operand_count(self->body, op); i++)
        states |= state_of(self, operands[i]);
    return states;
}

/* Passes an op, whose operands have these states between them. */
static void take_news(sweeper *self, plait_ref op, uint32_t inputs)
{
    ir_node *node = node_at(self->body, op);
    uint32_t news = inputs & VALUE_HAS_NEWS;
    uint32_t passed_on = rules_see_through[op_description(self->body, op)->meaning] ? news : 0;
    pass(self, op, node->flags & NODE_SEEN ? passed_on : VALUE_HAS_NEWS);
    node->flags = (news ? node_own_flags(node) : node->flags) | NODE_SEEN;
}

/* Whether what the rules make of it depends only on its operands' definitions. */
static bool can_settle(const plait_body *body, plait_ref op)
{
    plait_meaning meaning = meaning_of(body, op);
    return meaning && meaning < PLAIT_MEANING_COND_BRANCH && !node_at(body, op)->regions;
}

static bool use_known_conditions(sweeper *self, plait_ref op)
{
    plait_body *body = self->body;
    for (uint32_t i = 0; i < op_operand_count(body, op); i++) {
        plait_ref operand = op_operand(body, op, i);
        uint32_t known = state_of(self, operand) & VALUE_DECIDED ? self->known_from[operand] : 0;
        if (LIKELY(!known) || !block_dominates(self->tree, known / 2, node_block(body, op)) ||
            constant_of(body, operand))
            continue;
        plait_ref value = make_constant(self->rewriter, op,
                                        constant_uniform(body->module, value_type(body, operand), known & 1));
        if (value) {
            rewriter_set_operand(self->rewriter, op, i, value);
            return true;
        }
    }
    return false;
}

/* Returns whether the op was changed or replaced. What a rule made in vain is taken back. */
static bool rewrite(sweeper *self, plait_ref op, uint32_t inputs)
{
    plait_rewriter *rewriter = self->rewriter;
    const format_interface *format = self->body->module->format;
    bool was_changed = rewriter->changed;
    rewriter_insert_before(rewriter, op);
    if (inputs & VALUE_DECIDED && use_known_conditions(self, op))
        return true;
    if (can_settle(self->body, op))
        node_at(self->body, op)->flags |= NODE_SETTLED;
    plait_ref result = apply_rules(rewriter, op, self->scratch);
    if (result && (result == op || replace_value(rewriter, op, result)))
        return true;
    while (self->made.count)
        rewriter_erase(rewriter, VECTOR_POP(&self->made));
    rewriter->changed = was_changed;
    if (meaning_is_branch(meaning_of(self->body, op))) {
        plait_ref edge = cfg_decided_edge(self->body, op);
        if (edge && cfg_take_edge(rewriter, self->tree, edge))
            return true;
    }
    rewriter_insert_before(rewriter, op);
    return format->simplify && format->simplify(rewriter, op);
}

/* Where to go on after a rewrite: at the first op that it put before this one, else at this one again. */
static plait_ref resume_after_rewrite(sweeper *self, plait_ref op, plait_block block, bool revisits)
{
    erase_orphans(self);
    self->settings->rewrites--;
    self->rewrites_in_a_row++;
    for (uint32_t i = 0; i < self->made.count && revisits; i++)
        if (!node_is_erased(self->body, self->made.items[i]) &&
            node_block(self->body, self->made.items[i]) == block)
            return self->made.items[i];
    return node_or_next_live(self->body, op);
}

static bool may_rewrite(sweeper *self)
{
    self->made.count = 0;
    return self->settings->rewrites && self->rewrites_in_a_row < MOST_REWRITES_IN_A_ROW;
}

/* Gives the rules an op whose operands have been passed. Returns whether it is still there as it was; if not,
 * `*next` is the op to visit next. */
static bool survives(sweeper *self, plait_ref op, uint32_t inputs, plait_ref *next)
{
    plait_body *body = self->body;
    plait_block block = node_at(body, op)->parent;
    take_news(self, op, inputs);
    if (is_constant_like(body, op)) {
        value_table_pool(&self->values, self->rewriter, op);
        return false;
    }
    if (op_is_dead(body, op)) {
        rewriter_erase(self->rewriter, op);
        erase_orphans(self);
        *next = node_or_next_live(body, *next);
        return false;
    }
    bool is_due = !(node_at(body, op)->flags & NODE_SETTLED) || inputs & VALUE_DECIDED;
    if (!is_due || !may_rewrite(self) || !rewrite(self, op, inputs))
        return true;
    *next = resume_after_rewrite(self, op, block, true);
    return false;
}

/* Returns the op to visit next in the same block. `descends` says that this one's regions come first. */
static plait_ref visit(sweeper *self, plait_ref op, bool *descends)
{
    plait_body *body = self->body;
    ir_node *node = node_at(body, op);
    plait_ref next = node->next;
    if (op_has(body, op, PLAIT_TRAIT_DEBUG))
        return next;
    if (!has_passed(self, op))
        self->rewrites_in_a_row = 0;
    uint32_t inputs = states_of_operands(self, op);
    bool is_ready = !(inputs & VALUE_AHEAD);
    if (!inputs && node->flags & NODE_SETTLED && value_is_used(body, op))
        pass(self, op, 0);
    else if (!is_ready)
        node->flags = node_own_flags(node);
    else if (!survives(self, op, inputs, &next))
        return next;
    if (self->settings->numbers_values) {
        plait_ref equal = value_table_visit(&self->values, op);
        if (equal && is_ready)
            replace_with_equal(self->rewriter, op, equal);
    }
    *descends = op_first_region(body, op) != 0;
    return node_or_next_live(body, next);
}

/* What its regions yield is simple now, which may tell more about the op. Returns the op to visit next. */
static plait_ref leave(sweeper *self, plait_ref op)
{
    plait_body *body = self->body;
    plait_block block = node_block(body, op);
    plait_ref next = node_at(body, op)->next;
    self->rewrites_in_a_row = 0;
    while (op_steers_regions(body, op) && has_passed(self, op) && may_rewrite(self) &&
           rewrite(self, op, states_of_operands(self, op)))
        resume_after_rewrite(self, op, block, false);
    return node_or_next_live(body, next);
}

static void walk(sweeper *self)
{
    const plait_body *body = self->body;
    plait_region region = body->first_region;
    plait_block block = region_at(body, region)->first_block;
    plait_ref op = enter_block(self, block);
    while (region) {
        bool descends = false;
        if (op) {
            plait_ref visited = op;
            op = visit(self, op, &descends);
            if (!descends)
                continue;
            region = op_first_region(body, visited);
        } else if ((block = self->tree->nodes[block].next)) {
            op = enter_block(self, block);
            continue;
        } else if (region_at(body, region)->next || !region_at(body, region)->op) {
            region = region_at(body, region)->next;
        } else {
            plait_ref parent = region_at(body, region)->op;
            block = node_block(body, parent);
            region = block_at(body, block)->region;
            op = leave(self, parent);
            continue;
        }
        block = region_at(body, region)->first_block;
        op = enter_block(self, block);
    }
}

void sweep_rules(plait_rewriter *rewriter, const dominance *tree, sweep_settings *settings, arena *scratch)
{
    plait_body *body = rewriter->body;
    arena_mark mark = arena_save(scratch);
    sweeper self = {
        .listener = {on_inserted, on_erasing, on_operand_changed, NULL},
        .rewriter = rewriter,
        .body = body,
        .tree = tree,
        .settings = settings,
        .scratch = scratch,
        .values = value_table_create(body, tree, scratch),
        .states = ARENA_ARRAY(scratch, uint8_t, body_node_limit(body)),
        .node_limit = body_node_limit(body),
        .live_blocks = bitset_create(scratch, body_block_limit(body)),
        .known_from = ARENA_ARRAY(scratch, uint32_t, body_node_limit(body)),
    };
    memset(self.states, VALUE_AHEAD, self.node_limit);
    self.states[0] = 0;
    rewriter_add_listener(rewriter, &self.listener);
    walk(&self);
    rewriter_remove_listener(rewriter, &self.listener);
    arena_restore(scratch, mark);
}
