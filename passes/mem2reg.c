/* Turns local variables into SSA values. An access to a part of a variable becomes an extraction from, or an
 * insertion into, its whole value. */
#include "ir/meaning.h"
#include "ir/query.h"
#include "passes/cfg.h"
#include "passes/local_accesses.h"
#include "passes/passes.h"
#include "passes/ssa.h"
#include "passes/values.h"

enum {
    /* Promoting a variable that holds an address can free the variable that it points to, this many deep. */
    MOST_ROUNDS = 8
};

enum {
    OPTION_REGION_SIMPLIFY
};

enum {
    STATISTIC_PROMOTED,
    STATISTIC_ARGUMENTS
};

/* An operand, or for no index a whole load, that waits for the variable's value on entry to a block. */
typedef struct {
    plait_ref op;
    uint32_t index;
    plait_block block;
} waiting_use;

#define WHOLE_LOAD UINT32_MAX

typedef struct {
    plait_pass_state *state;
    plait_rewriter *rewriter;
    plait_body *body;
    arena *scratch;
    const dominance *tree;
    ssa_builder *builder;
    local_accesses found;
    plait_ref *loaded; /* by load: its value, which may be another load's */
    uint32_t node_limit;
    VECTOR(waiting_use) waiting;
    bool was_refused; /* an op that it needs, when it was too late to leave the variable alone */

    const local_variable *variable;
    plait_ref undefined;
    plait_block block;
    plait_ref current; /* none while it is what entered the block */
} promoter;

static bool overwrites(const plait_body *body, const local_access *access)
{
    return !access->pointer->depth && meaning_of(body, access->op) != PLAIT_MEANING_LOAD;
}

/* What an access that overwrites the variable leaves in it. */
static plait_ref written_value(const promoter *self, plait_ref op)
{
    plait_ref value = meaning_of(self->body, op) == PLAIT_MEANING_LIFETIME ? 0 : op_value(self->body, op);
    return value_type(self->body, value) == self->variable->type ? value : self->undefined;
}

static void begin_variable(promoter *self)
{
    const ir_node *local = node_at(self->body, self->variable->local);
    ssa_variable variable = {self->variable->type, self->undefined, local->flags & NODE_RELAXED,
                             local->location};
    ssa_begin(self->builder, &variable);
    self->block = self->current = 0;
    self->waiting.count = 0;
}

static void enter_block(promoter *self, plait_block block)
{
    if (block != self->block)
        self->current = 0;
    self->block = block;
}

/* For the rare variable that cannot have block arguments everywhere: whether it needs none that it cannot
 * have. */
static bool can_promote(promoter *self, bool type_can_join)
{
    begin_variable(self);
    FOR_EACH_ACCESS(access, &self->found, self->variable)
        if (meaning_of(self->body, access->op) != PLAIT_MEANING_LOAD)
            ssa_define(self->builder, access->block,
                       overwrites(self->body, access) && !written_value(self, access->op)
                           ? self->variable->local
                           : access->op);
    if (type_can_join && ssa_can_add_arguments(self->builder))
        return true;
    FOR_EACH_ACCESS(access, &self->found, self->variable) {
        enter_block(self, access->block);
        if (overwrites(self->body, access)) {
            self->current = written_value(self, access->op) ? access->op : self->variable->local;
            continue;
        }
        plait_ref source = self->current ? self->current : ssa_peek(self->builder, access->block);
        if (!self->undefined && (access->pointer->depth || source == self->variable->local))
            return false;
        if (!source)
            return false;
    }
    return true;
}

static void describe(promoter *self, plait_ref value, bool is_partial)
{
    const format_interface *format = self->body->module->format;
    is_partial =
        is_partial && format->describe_insertion && meaning_of(self->body, value) == PLAIT_MEANING_INSERT;
    for (uint32_t at = self->variable->first_declare; at && value; at = self->found.list.items[at].next)
        (is_partial ? format->describe_insertion
                    : format->describe_value)(self->rewriter, self->found.list.items[at].op, value);
}

/* If the value is still to be found, a stand-in; wait_for_value then has it replaced. */
static plait_ref value_so_far(const promoter *self)
{
    return self->current ? self->current : self->undefined;
}

static void wait_for_value(promoter *self, plait_ref op, uint32_t index)
{
    if (!self->current && op)
        VECTOR_PUSH(self->scratch, &self->waiting, (waiting_use){op, index, self->block});
}

static plait_ref build(promoter *self, plait_ref like, plait_meaning meaning, plait_ref type,
                       const plait_ref *operands, uint32_t count)
{
    plait_ref op = build_op(self->rewriter, like, meaning, type, operands, count);
    self->was_refused |= !op;
    return op;
}

/* The part that the pointer's constant indices lead to. */
static plait_ref extract_part(promoter *self, plait_ref like, const local_pointer *pointer, plait_ref type)
{
    plait_ref operands[1 + LOCAL_MOST_DEPTH] = {value_so_far(self)};
    memcpy(operands + 1, pointer->path, pointer->depth * sizeof *operands);
    plait_ref part = build(self, like, PLAIT_MEANING_EXTRACT, type, operands, 1 + pointer->depth);
    wait_for_value(self, part, 0);
    return part;
}

static plait_ref load_part(promoter *self, const local_access *access)
{
    const local_pointer *pointer = access->pointer;
    if (!pointer->lane)
        return extract_part(self, access->op, pointer, pointer->type);
    plait_ref operands[] = {value_so_far(self), pointer->lane};
    plait_ref lane = build(self, access->op, PLAIT_MEANING_EXTRACT_DYNAMIC, pointer->type, operands, 2);
    wait_for_value(self, lane, 0);
    return lane;
}

static plait_ref store_part(promoter *self, const local_access *access)
{
    const local_pointer *pointer = access->pointer;
    plait_ref like = self->variable->local, type = self->variable->type,
              value = op_value(self->body, access->op);
    if (pointer->lane) {
        plait_ref operands[] = {value_so_far(self), value, pointer->lane};
        plait_ref whole = build(self, like, PLAIT_MEANING_INSERT_DYNAMIC, type, operands, 3);
        wait_for_value(self, whole, 0);
        return whole;
    }
    plait_ref operands[2 + LOCAL_MOST_DEPTH] = {value, value_so_far(self)};
    memcpy(operands + 2, pointer->path, pointer->depth * sizeof *operands);
    plait_ref whole = build(self, like, PLAIT_MEANING_INSERT, type, operands, 2 + pointer->depth);
    wait_for_value(self, whole, 1 - op_description(self->body, whole)->value);
    return whole;
}

static void rewrite_access(promoter *self, const local_access *access)
{
    enter_block(self, access->block);
    rewriter_insert_before(self->rewriter, access->op);
    plait_meaning meaning = meaning_of(self->body, access->op);
    if (meaning != PLAIT_MEANING_LOAD) {
        self->current = access->pointer->depth ? store_part(self, access) : written_value(self, access->op);
        if (self->current)
            ssa_define(self->builder, access->block, self->current);
        if (self->current != self->undefined)
            describe(self, self->current, access->pointer->depth);
    } else if (access->pointer->depth) {
        self->loaded[access->op] = load_part(self, access);
    } else {
        self->loaded[access->op] = self->current;
        wait_for_value(self, access->op, WHOLE_LOAD);
    }
}

static void answer_waiting_uses(promoter *self)
{
    for (uint32_t i = 0; i < self->waiting.count; i++) {
        waiting_use use = self->waiting.items[i];
        plait_ref value = ssa_value_at_start(self->builder, use.block);
        if (use.index == WHOLE_LOAD)
            self->loaded[use.op] = value;
        else
            rewriter_set_operand(self->rewriter, use.op, use.index, value);
    }
    uint32_t count;
    const plait_ref *arguments = ssa_added_arguments(self->builder, &count);
    for (uint32_t i = 0; i < count && self->variable->first_declare; i++) {
        rewriter_insert_before(self->rewriter,
                               block_at(self->body, node_block(self->body, arguments[i]))->first_op);
        describe(self, arguments[i], false);
    }
    plait_count(self->state, STATISTIC_ARGUMENTS, count);
}

static bool promote(promoter *self, const local_variable *variable)
{
    plait_body *body = self->body;
    bool changed = self->rewriter->changed;
    self->variable = variable;
    rewriter_insert_before(self->rewriter, variable->local);
    self->undefined = make_undefined(self->rewriter, variable->local, variable->type);
    bool type_can_join =
        self->undefined && can_build(body, variable->local, PLAIT_MEANING_ARGUMENT, variable->type);
    if ((!type_can_join || self->found.has_unknown_edges) && !can_promote(self, type_can_join)) {
        if (ref_is_local(self->undefined))
            rewriter_erase(self->rewriter, self->undefined);
        self->rewriter->changed = changed;
        return false;
    }
    begin_variable(self);
    FOR_EACH_ACCESS(access, &self->found, variable)
        rewrite_access(self, access);
    answer_waiting_uses(self);
    self->loaded[variable->local] = self->undefined ? self->undefined : variable->local;
    plait_count(self->state, STATISTIC_PROMOTED, 1);
    return true;
}

static bool is_replaced(const promoter *self, plait_ref value)
{
    return value < self->node_limit && self->loaded[value] &&
           meaning_of(self->body, value) == PLAIT_MEANING_LOAD;
}

/* Loads go in dominance order, so one that yields an earlier load finds that one already resolved. Returns
 * whether a pinned value has gained uses. */
static bool replace_load(promoter *self, plait_ref load)
{
    plait_body *body = self->body;
    plait_ref value = self->loaded[load];
    if (ref_is_local(value) && node_is_erased(body, value))
        value = self->loaded[value];
    bool is_pinned = ref_is_local(value) && op_has(body, value, PLAIT_TRAIT_PINNED);
    self->loaded[load] = value;
    if (!replace_value(self->rewriter, load, value))
        rewriter_replace(self->rewriter, load, value);
    return is_pinned;
}

static bool is_promoted(const promoter *self, const local_access *access)
{
    return self->loaded[self->found.variables.items[access->pointer->variable].local] != 0;
}

static void erase_accesses(promoter *self)
{
    plait_body *body = self->body;
    const local_access *list = self->found.list.items;
    bool pinned_moved = false;
    for (uint32_t i = 1; i < self->found.list.count; i++) {
        if (!is_promoted(self, &list[i]) || meaning_of(body, list[i].op) == PLAIT_MEANING_LOCAL ||
            node_is_erased(body, list[i].op))
            continue;
        if (is_replaced(self, list[i].op))
            pinned_moved |= replace_load(self, list[i].op);
        else
            rewriter_erase(self->rewriter, list[i].op);
    }
    for (uint32_t i = self->found.pointers.count; i-- > 0;) {
        plait_ref pointer = self->found.pointers.items[i];
        plait_ref local = self->found.variables.items[self->found.by_node[pointer]->variable].local;
        if (!self->loaded[local])
            continue;
        plait_ref undefined = pointer == local ? self->loaded[local] : 0;
        rewriter_erase(self->rewriter, pointer);
        if (ref_is_local(undefined) && undefined != local && !value_is_used(body, undefined))
            rewriter_erase(self->rewriter, undefined);
    }
    if (pinned_moved)
        localize_pinned_ops(self->rewriter, self->scratch);
}

typedef enum {
    ROUND_WAS_LAST,
    ROUND_FREED_MORE,
    ROUND_FAILED
} round_outcome;

static round_outcome promote_all(plait_pass_state *state)
{
    promoter self = {.state = state,
                     .rewriter = plait_pass_rewriter(state),
                     .body = plait_pass_anchor(state),
                     .scratch = pass_scratch(state)};
    uint32_t local_count = body_count_meaning(self.body, PLAIT_MEANING_LOCAL);
    if (!local_count)
        return ROUND_WAS_LAST;
    self.tree = plait_get_analysis(state, &dominance_analysis);
    if (plait_option_boolean(state, OPTION_REGION_SIMPLIFY))
        cfg_remove_unreachable(self.rewriter, self.tree, self.scratch);
    self.found = find_local_accesses(self.body, self.tree, local_count, self.scratch);
    if (!self.found.variables.count)
        return ROUND_WAS_LAST;
    self.builder = ssa_create(self.rewriter, self.tree, self.scratch);
    self.node_limit = body_node_limit(self.body);
    self.loaded = ARENA_ZEROED(self.scratch, plait_ref, self.node_limit);
    bool freed_address = false, address_was_stored = false;
    for (uint32_t i = 0; i < self.found.variables.count; i++) {
        const local_variable *variable = &self.found.variables.items[i];
        if (variable->escapes)
            address_was_stored |= variable->is_stored;
        else if (promote(&self, variable))
            freed_address |= entity_kind_of(self.body->module, variable->type) == TYPE_POINTER;
        if (self.was_refused) {
            plait_report(state, PLAIT_ERROR, variable->local,
                         "mem2reg: a part of this variable has no valid type");
            return ROUND_FAILED;
        }
    }
    erase_accesses(&self);
    return freed_address && address_was_stored ? ROUND_FREED_MORE : ROUND_WAS_LAST;
}

static plait_pass_result run(plait_pass_state *state)
{
    round_outcome outcome = ROUND_FREED_MORE;
    for (uint32_t round = 0; round < MOST_ROUNDS && outcome == ROUND_FREED_MORE; round++)
        outcome = promote_all(state);
    return outcome == ROUND_FAILED ? PLAIT_FAILED : pass_outcome_with_dominance(state);
}

static const plait_option_info options[] = {
    [OPTION_REGION_SIMPLIFY] = {"region-simplify", PLAIT_OPTION_BOOLEAN, "true",
                                "First remove unreachable blocks, whose uses may hold a variable back"},
};

static const plait_statistic_info statistics[] = {
    [STATISTIC_PROMOTED] = {"promoted slots", "Variables that became values"},
    [STATISTIC_ARGUMENTS] = {"new block args", "Block arguments added"},
};

const plait_pass_info mem2reg_pass = {
    .name = "mem2reg",
    .summary = "Turn local variables into SSA values",
    .each_body = true,
    .only_optimizes = true,
    .options = options,
    .option_count = COUNT_OF(options),
    .statistics = statistics,
    .statistic_count = COUNT_OF(statistics),
    .run = run,
};
