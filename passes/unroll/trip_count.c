#include "passes/unroll/trip_count.h"

#include "ir/meaning.h"
#include "ir/query.h"
#include "passes/fold/fold.h"

enum {
    MOST_OPERANDS = 8
};

static uint32_t place_in(const loop_control *self, plait_ref value)
{
    uint32_t place = 0;
    while (place < self->count && self->nodes[place] != value)
        place++;
    return place;
}

static bool add_to_control(loop_control *self, plait_ref value, uint32_t depth)
{
    const plait_body *body = self->body;
    if (!ref_is_local(value))
        return entity_kind_of(body->module, value) != CONSTANT_OTHER;
    if (constant_of(body, value) || place_in(self, value) < self->count)
        return true;
    if (node_is_argument(body, value)) {
        if (node_block(body, value) != self->loop->header)
            return false;
    } else {
        if (depth == LARGEST_LOOP_CONTROL || !node_is_op(body, value) || op_own_effects(body, value) ||
            op_operand_count(body, value) > MOST_OPERANDS)
            return false;
        for (uint32_t i = 0; i < op_operand_count(body, value); i++)
            if (!add_to_control(self, op_operand(body, value, i), depth + 1))
                return false;
    }
    if (self->count == LARGEST_LOOP_CONTROL)
        return false;
    self->nodes[self->count++] = value;
    return true;
}

static plait_ref current(const loop_control *self, plait_ref value)
{
    if (!ref_is_local(value))
        return value;
    uint32_t place = place_in(self, value);
    return place < self->count ? self->constants[place] : constant_of(self->body, value);
}

/* Returns whether the turn differs from the one before. */
static bool run_turn(loop_control *self, plait_ref edge)
{
    const plait_body *body = self->body;
    plait_ref passed[LARGEST_LOOP_CONTROL] = {0};
    for (uint32_t i = 0; i < self->count; i++)
        if (node_is_argument(body, self->nodes[i]))
            passed[i] = current(self, edge_value(body, edge, self->nodes[i]));
    bool differs = false;
    for (uint32_t i = 0; i < self->count; i++) {
        plait_ref node = self->nodes[i];
        plait_ref operands[MOST_OPERANDS];
        for (uint32_t k = 0; node_is_op(body, node) && k < op_operand_count(body, node); k++)
            operands[k] = current(self, op_operand(body, node, k));
        plait_ref constant = node_is_op(body, node) ? fold_op(body, node, operands) : passed[i];
        differs |= constant != self->constants[i];
        self->constants[i] = constant;
    }
    return differs;
}

static plait_ref exit_branch(const loop_control *self)
{
    return edge_at(self->body, self->loop->exit_edge)->op;
}

bool find_loop_control(const plait_body *body, const loop_edges *loop, loop_control *control)
{
    *control = (loop_control){.body = body, .loop = loop};
    if (!add_to_control(control, op_operand(body, exit_branch(control), 0), 0))
        return false;
    for (uint32_t i = 0; i < control->count; i++)
        if (node_is_argument(body, control->nodes[i]) &&
            (!constant_of(body, edge_value(body, loop->entry_edge, control->nodes[i])) ||
             !add_to_control(control, edge_value(body, loop->back_edge, control->nodes[i]), 0)))
            return false;
    return true;
}

/* What each turn adds to a value, if that is a header argument with a constant step, or its next value. */
static bool find_step(const loop_control *self, plait_ref value, int64_t *step)
{
    const plait_body *body = self->body;
    plait_ref next = meaning_of(body, value) == PLAIT_MEANING_ARGUMENT
                         ? edge_value(body, self->loop->back_edge, value)
                         : value;
    plait_meaning meaning = meaning_of(body, next);
    if (meaning != PLAIT_MEANING_ADD && meaning != PLAIT_MEANING_SUB)
        return false;
    plait_ref counter = op_operand(body, next, 0);
    if (meaning_of(body, counter) != PLAIT_MEANING_ARGUMENT || (value != next && value != counter) ||
        edge_value(body, self->loop->back_edge, counter) != next ||
        !value_integer(body, op_operand(body, next, 1), step) || *step == 0 || *step == INT64_MIN)
        return false;
    *step = meaning == PLAIT_MEANING_SUB ? -*step : *step;
    return true;
}

/* For how many more turns the condition is sure to stay as it is, because it compares a counter that will
 * neither reach its bound nor wrap. */
static uint64_t turns_without_change(const loop_control *self, plait_ref condition)
{
    const plait_body *body = self->body;
    plait_meaning meaning = meaning_of(body, condition);
    uint64_t counter, bound;
    int64_t step;
    if (!meaning_is_integer_comparison(meaning) || !find_step(self, op_operand(body, condition, 0), &step) ||
        !value_uniform_bits(body, current(self, op_operand(body, condition, 0)), &counter) ||
        !value_uniform_bits(body, op_operand(body, condition, 1), &bound))
        return 0;
    /* Flipping bits makes it an unsigned counter that goes up. */
    uint64_t all =
        low_bits(type_integer_width(body->module, value_type(body, op_operand(body, condition, 0))));
    uint64_t flipped =
        (meaning_is_between(meaning, PLAIT_MEANING_SLT, PLAIT_MEANING_SGE) ? all ^ all >> 1 : 0) ^
        (step < 0 ? all : 0);
    counter ^= flipped;
    bound ^= flipped;
    uint64_t room = (bound >= counter ? bound : all) - counter;
    return room ? (room - 1) / (uint64_t)(step < 0 ? -step : step) : 0;
}

bool count_repeats(loop_control *control, uint32_t most, uint32_t *repeats)
{
    const loop_edges *loop = control->loop;
    const plait_ref *operands = op_operands(control->body, exit_branch(control));
    for (*repeats = 0; *repeats <= most; ++*repeats) {
        bool differs = run_turn(control, *repeats ? loop->back_edge : loop->entry_edge);
        plait_ref condition = current(control, operands[0]);
        uint64_t bits;
        if (!condition || !value_uniform_bits(control->body, condition, &bits))
            return false;
        if ((bits != 0) == (operands[1] == loop->exit_edge))
            return true;
        if (!differs || (*repeats == 0 && turns_without_change(control, operands[0]) >= most))
            return false;
    }
    return false;
}
