#include "analysis/dataflow/successors.h"

#include "ir/meaning.h"

static bool has_known_regions(const plait_body *body, plait_ref op)
{
    return meaning_is_between(meaning_of(body, op), PLAIT_MEANING_IF, PLAIT_MEANING_REGION_SWITCH) &&
           op_first_region(body, op);
}

bool op_is_control_flow(const plait_body *body, plait_ref op)
{
    plait_meaning meaning = meaning_of(body, op);
    if (meaning == PLAIT_MEANING_YIELD || meaning == PLAIT_MEANING_CONDITION)
        return has_known_regions(body, block_parent_op(body, node_at(body, op)->parent));
    return meaning_is_branch(meaning) || has_known_regions(body, op);
}

bool may_repeat_regions(const plait_body *body, plait_ref op)
{
    plait_meaning meaning = meaning_of(body, op);
    return meaning != PLAIT_MEANING_IF && meaning != PLAIT_MEANING_REGION_SWITCH &&
           meaning != PLAIT_MEANING_SCOPE;
}

plait_ref op_selector(const plait_body *body, plait_ref op)
{
    plait_meaning meaning = meaning_of(body, op);
    bool selects = meaning == PLAIT_MEANING_COND_BRANCH || meaning == PLAIT_MEANING_SWITCH ||
                   meaning == PLAIT_MEANING_IF || meaning == PLAIT_MEANING_REGION_SWITCH ||
                   meaning == PLAIT_MEANING_CONDITION;
    return selects ? op_operand(body, op, 0) : 0;
}

typedef struct {
    const plait_body *body;
    plait_ref op;
    const int64_t *choice;
    arena *memory;
    successor_vector *out;
} lister;

static bool may_choose(const lister *self, bool condition)
{
    return !self->choice || (*self->choice != 0) == condition;
}

/* Which of the op's case literals, counted from 1, the choice matches; 0 for the default. */
static uint32_t chosen_case(const lister *self)
{
    const plait_module *module = self->body->module;
    uint32_t width = type_integer_width(module, value_type(self->body, op_operand(self->body, self->op, 0)));
    for (uint32_t i = 1, number = 0; i < op_operand_count(self->body, self->op); i++) {
        plait_ref label = op_operand(self->body, self->op, i);
        if (!ref_is_literal(module, label))
            continue;
        number++;
        if (!(((uint64_t)literal_value(module, label) ^ (uint64_t)*self->choice) & low_bits(width)))
            return number;
    }
    return 0;
}

static void add_edges(const lister *self)
{
    const plait_body *body = self->body;
    plait_meaning meaning = meaning_of(body, self->op);
    uint32_t chosen = !self->choice                     ? 0
                      : meaning == PLAIT_MEANING_SWITCH ? chosen_case(self)
                                                        : *self->choice == 0;
    for (uint32_t i = 0, number = 0; i < op_operand_count(body, self->op); i++) {
        plait_ref edge = op_operand(body, self->op, i);
        if (ref_is_edge(edge) && (number++ == chosen || !self->choice))
            VECTOR_PUSH(self->memory, self->out,
                        (successor){.block = edge_target(body, edge),
                                    .edge = edge,
                                    .is_understood = meaning_is_branch(meaning)});
    }
}

/* No region, or an empty one, leads to what follows the owner. */
static void add_region(const lister *self, plait_ref owner, plait_region region, uint32_t passed)
{
    plait_block block = region_at(self->body, region)->first_block;
    VECTOR_PUSH(self->memory, self->out,
                (successor){.block = block_terminator(self->body, block) ? block : 0,
                            .owner = owner,
                            .passed = MIN(passed, op_operand_count(self->body, self->op)),
                            .is_understood = op_is_control_flow(self->body, self->op)});
}

static void add_any_region(const lister *self, plait_ref owner)
{
    FOR_EACH_REGION(region, self->body, op_first_region(self->body, owner))
        add_region(self, owner, region, 0);
    add_region(self, owner, 0, 0);
}

static void add_entries(const lister *self)
{
    const plait_body *body = self->body;
    plait_ref op = self->op;
    plait_meaning meaning = meaning_of(body, op);
    plait_region first = op_first_region(body, op);
    if (meaning == PLAIT_MEANING_IF) {
        if (may_choose(self, true))
            add_region(self, op, first, 0);
        if (may_choose(self, false))
            add_region(self, op, region_at(body, first)->next, 0);
    } else if (meaning == PLAIT_MEANING_REGION_SWITCH) {
        uint32_t number = 0, chosen = self->choice ? chosen_case(self) : 0;
        FOR_EACH_REGION(region, body, first)
            if (number++ == chosen || !self->choice)
                add_region(self, op, region, 0);
    } else if (meaning == PLAIT_MEANING_FOR || meaning == PLAIT_MEANING_LOOP) {
        add_region(self, op, first, op_result_count(body, op));
        add_region(self, op, 0, op_result_count(body, op));
    } else {
        add_region(self, op, first, op_operand_count(body, op));
    }
}

static void add_exits(const lister *self, plait_ref owner)
{
    const plait_body *body = self->body;
    plait_meaning meaning = meaning_of(body, owner);
    plait_region first = op_first_region(body, owner);
    uint32_t count = op_operand_count(body, self->op);
    if (meaning_of(body, self->op) == PLAIT_MEANING_CONDITION) {
        if (may_choose(self, true))
            add_region(self, owner, region_at(body, first)->next, count - 1);
        if (may_choose(self, false))
            add_region(self, owner, 0, count - 1);
        return;
    }
    if (meaning_is_between(meaning, PLAIT_MEANING_FOR, PLAIT_MEANING_WHILE))
        add_region(self, owner, first, count);
    if (meaning != PLAIT_MEANING_WHILE)
        add_region(self, owner, 0, count);
}

void list_successors(const plait_body *body, plait_ref op, const int64_t *choice, arena *memory,
                     successor_vector *out)
{
    lister self = {body, op, choice, memory, out};
    const ir_node *node = node_at(body, op);
    out->count = 0;
    if (has_known_regions(body, op))
        add_entries(&self);
    else if (op_first_region(body, op))
        add_any_region(&self, op);
    if (node->next)
        return;
    uint32_t before_edges = out->count;
    add_edges(&self);
    plait_ref owner = block_parent_op(body, node->parent);
    plait_meaning meaning = meaning_of(body, op);
    if (!owner || out->count > before_edges || meaning == PLAIT_MEANING_UNREACHABLE)
        return;
    if (op_is_control_flow(body, op) && !has_known_regions(body, op)) {
        add_exits(&self, owner);
        return;
    }
    uint32_t first_exit = out->count;
    add_any_region(&self, owner);
    for (uint32_t i = first_exit; i < out->count; i++)
        out->items[i].is_understood = false;
}

bool next_passed_value(passed_value *walk)
{
    const plait_body *body = walk->body;
    const successor *next = walk->next;
    uint32_t operand_count = op_operand_count(body, walk->op);
    if (walk->target) {
        const ir_node *last = node_at(body, walk->target);
        walk->target = next->block ? last->next : last->flags & NODE_MORE_RESULTS ? walk->target + 1 : 0;
        walk->operand++;
    } else if (next->block) {
        walk->target = block_at(body, next->block)->first_argument;
        walk->operand = next->edge ? 0 : (int64_t)operand_count - block_argument_count(body, next->block);
    } else {
        walk->target = node_at(body, next->owner)->type ? next->owner : 0;
        walk->operand = (int64_t)operand_count - op_result_count(body, next->owner);
    }
    walk->source = 0;
    if (walk->target && next->is_understood && next->edge)
        walk->source = edge_value(body, next->edge, walk->target);
    else if (walk->target && next->is_understood && walk->operand >= operand_count - next->passed)
        walk->source = op_operand(body, walk->op, (uint32_t)walk->operand);
    return walk->target != 0;
}
