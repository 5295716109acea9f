/* Mends the uses that a change of control flow has left without a dominating definition. */
#include "passes/ssa.h"

#include "ir/query.h"
#include "passes/values.h"
#include "support/vector.h"

typedef struct {
    plait_ref user;
    uint32_t index;
    uint32_t next; /* of the same value */
} stray_use;

typedef struct {
    plait_rewriter *rewriter;
    plait_body *body;
    arena *scratch;
    dominance tree;
    VECTOR(stray_use) uses;
    u32_vector first_use; /* by value */
    u32_vector values;    /* those that have stray uses, in program order of the first */
    u32_vector users;     /* to be checked */
} repair;

/* An argument uses each operand at the end of the block that passes it. */
static plait_block use_block(const plait_body *body, plait_ref user, uint32_t index)
{
    plait_block block = node_block(body, user);
    return node_is_argument(body, user) ? block_predecessor(body, block, index) : block;
}

static bool can_pass(const plait_body *body, plait_ref value)
{
    return !op_has(body, value, PLAIT_TRAIT_PINNED) &&
           can_build(body, value, PLAIT_MEANING_ARGUMENT, value_type(body, value));
}

static bool can_compute_again(const plait_body *body, plait_ref value)
{
    if (!node_is_op(body, value) || node_at(body, value)->regions)
        return false;
    if (op_has(body, value, PLAIT_TRAIT_PURE | PLAIT_TRAIT_PINNED))
        return true;
    if (meaning_of(body, value) != PLAIT_MEANING_LOAD)
        return false;
    return body->module->format->memory_class_of(body, op_address(body, value)) == MEMORY_CONSTANT;
}

static void compute_again(repair *self, plait_ref value, plait_ref user, uint32_t index)
{
    plait_body *body = self->body;
    bool passes = node_is_argument(body, user);
    rewriter_insert_before(self->rewriter,
                           passes ? block_terminator(body, use_block(body, user, index)) : user);
    plait_ref copy = rewriter_clone(self->rewriter, value);
    rewriter_set_operand(self->rewriter, user, index, copy);
    VECTOR_PUSH(self->scratch, &self->users, copy);
}

static void note_stray_use(repair *self, plait_ref value, plait_ref user, uint32_t index)
{
    u32_vector_extend(self->scratch, &self->first_use, body_node_limit(self->body));
    if (!self->first_use.items[value])
        VECTOR_PUSH(self->scratch, &self->values, value);
    VECTOR_PUSH(self->scratch, &self->uses, (stray_use){user, index, self->first_use.items[value]});
    self->first_use.items[value] = self->uses.count - 1;
}

static bool check_operands(repair *self, plait_ref user)
{
    plait_body *body = self->body;
    for (uint32_t i = 0; i < op_operand_count(body, user); i++) {
        plait_ref value = op_operand(body, user, i);
        if (!ref_is_local(value))
            continue;
        plait_block block = use_block(body, user, i);
        if (block_dominates(&self->tree, node_block(body, value), block) ||
            !block_is_reachable(&self->tree, block))
            continue;
        if (op_has(body, user, PLAIT_TRAIT_DEBUG))
            rewriter_forget_in_marker(self->rewriter, user, i);
        else if (can_pass(body, value))
            note_stray_use(self, value, user, i);
        else if (can_compute_again(body, value))
            compute_again(self, value, user, i);
        else
            return false;
    }
    return true;
}

static bool route_value(repair *self, ssa_builder *builder, plait_ref value)
{
    plait_body *body = self->body;
    plait_block home = node_block(body, value);
    ssa_variable variable = {.type = value_type(body, value),
                             .flags = node_at(body, value)->flags & NODE_RELAXED,
                             .location = node_at(body, value)->location};
    rewriter_insert_at_start(self->rewriter, region_at(body, block_at(body, home)->region)->first_block);
    variable.undefined = make_undefined(self->rewriter, value, variable.type);
    ssa_begin(builder, &variable);
    ssa_define(builder, home, value);
    if (!variable.undefined || !ssa_can_add_arguments(builder))
        return false;
    for (uint32_t at = self->first_use.items[value]; at; at = self->uses.items[at].next) {
        stray_use use = self->uses.items[at];
        plait_ref reaching = ssa_value_at_end(builder, use_block(body, use.user, use.index));
        rewriter_set_operand(self->rewriter, use.user, use.index, reaching);
    }
    return true;
}

bool ssa_repair_dominance(plait_rewriter *rewriter, arena *scratch)
{
    plait_body *body = rewriter->body;
    repair self = {rewriter, body, scratch, .tree = dominance_compute(body, scratch, scratch)};
    VECTOR_PUSH(scratch, &self.uses, (stray_use){0});
    for (uint32_t place = 0; place < self.tree.count; place++) {
        FOR_EACH_ARGUMENT(argument, body, self.tree.preorder[place])
            VECTOR_PUSH(scratch, &self.users, argument);
        FOR_EACH_OP(op, body, self.tree.preorder[place])
            VECTOR_PUSH(scratch, &self.users, op);
    }
    for (uint32_t i = 0; i < self.users.count; i++)
        if (!check_operands(&self, self.users.items[i]))
            return false;
    ssa_builder *builder = ssa_create(rewriter, &self.tree, scratch);
    for (uint32_t i = 0; i < self.values.count; i++)
        if (!route_value(&self, builder, self.values.items[i]))
            return false;
    return true;
}
