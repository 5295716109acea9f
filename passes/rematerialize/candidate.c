#include "passes/rematerialize/candidate.h"

#include "ir/meaning.h"
#include "ir/query.h"

enum {
    DEEPEST_MOVED_DEPENDENCY = 5,
    DEEPEST_COPIED_DEPENDENCY = 4,
    MOST_SHARERS = 8,
    DEEPEST_COUNTED_LOOP = 6, /* each level is taken to run 8 times as often */
    SLOW_OP_COST = 4
};

/* In registers: what makes copying a dependency dearer than finding it live. */
static const double copy_penalty = 0.05;
static const double rounding_margin = 1e-6;

void planner_find_loop_extents(candidate_planner *self)
{
    const liveness *live = self->model.live;
    live_interval *extents = self->loop_extents =
        ARENA_ARRAY(self->model.memory, live_interval, self->loops->count);
    for (uint32_t loop = 0; loop < self->loops->count; loop++)
        extents[loop] = (live_interval){NO_POINT, 0};
    for (const live_segment *segment = live->segments; segment < live->segments + live->segment_count;
         segment++) {
        live_interval *extent = &extents[block_loop(self->loops, segment->block)];
        *extent = (live_interval){MIN(extent->begin, segment->begin), segment->end};
    }
    for (uint32_t loop = self->loops->count; --loop;) {
        live_interval *outer = &extents[self->loops->loops[loop].parent];
        *outer = (live_interval){MIN(outer->begin, extents[loop].begin), MAX(outer->end, extents[loop].end)};
    }
}

int64_t op_executions(const plait_body *body, const loop_forest *loops, plait_ref op, plait_block block)
{
    plait_meaning meaning = meaning_of(body, op);
    bool is_slow = !meaning || meaning == PLAIT_MEANING_LOAD || meaning == PLAIT_MEANING_FDIV ||
                   meaning == PLAIT_MEANING_FREM || meaning == PLAIT_MEANING_POW ||
                   meaning == PLAIT_MEANING_ATAN2 ||
                   meaning_is_between(meaning, PLAIT_MEANING_UDIV, PLAIT_MEANING_FLOOR_SDIV) ||
                   meaning_is_between(meaning, PLAIT_MEANING_SQRT, PLAIT_MEANING_TANH);
    return (int64_t)(is_slow ? SLOW_OP_COST : 1)
           << 3 * MIN(block_loop_depth(loops, block), DEEPEST_COUNTED_LOOP);
}

/* Uses. */

static int compare_uses(const void *a, const void *b)
{
    const planned_use *first = a;
    const planned_use *second = b;
    if (first->point != second->point)
        return first->point < second->point ? -1 : 1;
    return (first->op > second->op) - (first->op < second->op);
}

static bool list_uses(candidate_planner *self, plait_ref value)
{
    plait_body *body = self->mechanism->body;
    bool is_sorted = true;
    self->uses.count = 0;
    FOR_EACH_USE(use, body, value) {
        planned_use found = {use_user(body, use), use_index(body, use), 0, 0, 0};
        found.op = using_op(body, found.user, found.index);
        found.point = self->model.points.items[found.op];

        if (found.point == NO_POINT && !op_has(body, found.op, PLAIT_TRAIT_DEBUG))
            return false;
        if (found.point == NO_POINT)
            continue;
        is_sorted &= !self->uses.count || compare_uses(&VECTOR_LAST(&self->uses), &found) <= 0;
        VECTOR_PUSH(self->model.memory, &self->uses, found);
    }
    if (!is_sorted)
        qsort(self->uses.items, self->uses.count, sizeof(planned_use), compare_uses);
    self->model.finder.steps += self->uses.count;
    return self->uses.count != 0;
}

/* Whether keeping a value from `block`, last needed at `point`, until a use seems to cost nothing. */
static bool is_cold_until(const candidate_planner *self, plait_block block, uint32_t point,
                          const planned_use *use)
{
    uint32_t end = use->point;
    uint32_t loop = block_loop(self->loops, node_block(self->mechanism->body, use->op));
    for (uint32_t steps = 0; steps < DEEPEST_COUNTED_LOOP && !loop_contains(self->loops, loop, block);
         steps++) {
        end = MAX(end, self->loop_extents[loop].end);
        loop = self->loops->loops[loop].parent;
    }
    return !heat_between(&self->model, point + 1, end);
}

static bool can_serve(const candidate_planner *self, plait_ref position, const planned_use *use)
{
    const plait_rematerializer *mechanism = self->mechanism;
    plait_block block = node_block(mechanism->body, position);
    plait_block target = node_block(mechanism->body, use->op);
    return block_dominates(&mechanism->tree, block, target) &&
           mechanism->scopes[block] == mechanism->scopes[target];
}

static uint32_t choose_server(candidate_planner *self, const planned_use *use, const uint32_t *last_points)
{
    const plait_body *body = self->mechanism->body;
    plait_ref value = plait_register_op(self->mechanism, self->reg);
    if (!accepts_stand_in(body, use->op, value, use->op) || !can_serve(self, value, use))
        return 0;
    uint32_t server = self->copy_count;
    while (server && (!can_serve(self, self->positions[server - 1], use) ||
                      !accepts_stand_in(body, use->op, value, self->positions[server - 1])))
        server--;
    plait_block block = node_block(body, server ? self->positions[server - 1] : value);
    if ((self->only_moves && server) || is_cold_until(self, block, last_points[server], use))
        return server;
    if (self->copy_count == MOST_COPIES || !can_copy_to(self->mechanism, self->reg, use->op))
        return server;
    self->positions[self->copy_count] = use->op;
    self->copy_points[self->copy_count] = use->point;
    return ++self->copy_count;
}

static void assign_uses(candidate_planner *self, plait_ref value)
{
    uint32_t last_points[MOST_COPIES + 1] = {self->model.points.items[value]};
    self->copy_count = 0;
    for (uint32_t i = 0; i < self->uses.count; i++) {
        planned_use *use = &self->uses.items[i];
        bool shares_point = i && use[-1].point == use->point;
        use->server = shares_point ? use[-1].server : choose_server(self, use, last_points);
        last_points[use->server] = use->point;
        /* Earlier copies share a point, in any order. */
        plait_ref *position = use->server ? &self->positions[use->server - 1] : NULL;
        if (position && self->copy_points[use->server - 1] == use->point && *position != use->op &&
            op_precedes(self->mechanism, use->op, *position))
            *position = use->op;
    }
}

/* Parts. */

static bool is_live_at_copies(const candidate_planner *self, plait_ref value)
{
    for (uint32_t i = 0; i < self->copy_count; i++)
        if (!is_live_before_copies(&self->model, value, self->copy_points[i]))
            return false;
    return true;
}

static bool can_copy_everywhere(const candidate_planner *self, plait_register reg)
{
    for (uint32_t i = 0; i < self->copy_count; i++)
        if (!can_copy_to(self->mechanism, reg, self->positions[i]))
            return false;
    return true;
}

/* From 1 to MOST_SHARERS. */
static uint32_t count_users(plait_body *body, plait_ref value)
{
    uint32_t count = 0;
    for (ir_use use = use_skip_debug(body, value_first_use(body, value)); use && count < MOST_SHARERS;
         use = use_skip_debug(body, use_next(body, use)))
        count++;
    return MAX(count, 1);
}

static double plan_operands(candidate_planner *self, planned_part parent, uint32_t depth, double limit);

/* Returns the registers that it costs to have the value at every copy. Prices from `limit` up are not exact.
 */
static double plan_part(candidate_planner *self, plait_ref value, bool parent_dies, uint32_t depth,
                        double limit)
{
    for (uint32_t i = 0; i < self->part_count; i++)
        if (self->parts[i].value == value)
            return 0;
    if (self->part_count == MOST_PARTS)
        return limit;
    uint32_t place = self->part_count++;
    self->parts[place] = (planned_part){value, PART_LIVE, false};
    if (is_live_at_copies(self, value))
        return 0;
    uint32_t sharers = count_users(self->mechanism->body, value);
    /* Its other users may follow, and then share the price of keeping it. */
    double extended = (double)value_registers(self->sizes, self->mechanism->body, value) / sharers;
    plait_register reg = plait_register_of(self->mechanism, value);
    planned_part copied = {value, PART_COPIED, parent_dies && sharers == 1};
    bool may_copy = copied.dies ? depth < DEEPEST_MOVED_DEPENDENCY
                                : depth < DEEPEST_COPIED_DEPENDENCY && !self->only_moves;
    if (reg && may_copy && can_copy_everywhere(self, reg)) {
        self->parts[place] = copied;
        double penalty = copied.dies ? 0 : copy_penalty;
        double price = penalty + plan_operands(self, copied, depth + 1, MIN(limit, extended) - penalty);
        if (price < MIN(limit, extended))
            return price;
    }
    self->part_count = place + 1;
    self->parts[place] = (planned_part){value, PART_EXTENDED, false};
    return extended;
}

static double plan_operands(candidate_planner *self, planned_part parent, uint32_t depth, double limit)
{
    const plait_body *body = self->mechanism->body;
    double price = 0;
    for (uint32_t i = 0; i < op_operand_count(body, parent.value); i++) {
        self->model.finder.steps++;
        if (ref_is_local(op_operand(body, parent.value, i)))
            price += plan_part(self, op_operand(body, parent.value, i), parent.dies, depth, limit - price);
        /* Well clear of the limit, so that no rounding can make a plan that was cut short look whole. */
        if (price >= limit - rounding_margin)
            return limit + 1;
    }
    return price;
}

static code_growth planned_growth(const candidate_planner *self)
{
    const plait_body *body = self->mechanism->body;
    code_growth growth = {0};
    for (const planned_part *part = self->parts; part < self->parts + self->part_count; part++) {
        if (part->fate != PART_COPIED)
            continue;
        growth.operations += (int64_t)self->copy_count - part->dies;
        for (uint32_t i = 0; i < self->copy_count; i++)
            growth.executions +=
                op_executions(body, self->loops, part->value, node_block(body, self->positions[i]));
        if (part->dies)
            growth.executions -= op_executions(body, self->loops, part->value, node_block(body, part->value));
    }
    return growth;
}

static void find_new_ranges(candidate_planner *self, plait_ref value)
{
    pressure_model *model = &self->model;
    self->freed = model_range(model, value);
    for (uint32_t server = 0; server <= self->copy_count; server++) {
        u32_vector *points = &self->served;
        points->count = 0;
        for (uint32_t i = 0; i < self->uses.count; i++)
            if (self->uses.items[i].server == server)
                VECTOR_PUSH(model->memory, points, self->uses.items[i].point);
        self->new_ranges[server] = server ? range_of_copy(model, points->items, points->count)
                                          : range_for_uses(model, value, points->items, points->count);
        self->freed = range_without(self->freed, self->new_ranges[server], model->memory);
    }
}

bool plan_candidate(candidate_planner *self, plait_register reg, bool only_moves)
{
    plait_ref value = plait_register_op(self->mechanism, reg);
    self->reg = reg;
    self->only_moves = only_moves;

    if (!value || !is_kept_while_hot(&self->model, value) ||
        model_peak(&self->model, model_range(&self->model, value)) <= self->model.goal ||
        !list_uses(self, value))
        return false;
    assign_uses(self, value);
    bool dies = true;
    for (uint32_t i = 0; i < self->uses.count; i++)
        dies &= self->uses.items[i].server != 0;
    if (!self->copy_count || (only_moves && (self->copy_count > 1 || !dies)))
        return false;
    self->parts[0] = (planned_part){value, PART_COPIED, dies};
    self->part_count = 1;
    double registers = value_registers(self->sizes, self->mechanism->body, value);
    double saved = registers - plan_operands(self, self->parts[0], 0, registers);
    if (saved <= 0)
        return false;
    self->growth = planned_growth(self);
    self->benefit = saved * (double)range_heat(&self->model, model_range(&self->model, value));
    return !only_moves || self->growth.executions <= 0;
}

/* Applying. */

static void shift_pressure(candidate_planner *self, const live_range *extensions, int64_t sign)
{
    for (uint32_t i = 0; i < self->part_count; i++)
        model_add(&self->model, i ? extensions[i] : self->freed,
                  (i ? sign : -sign) *
                      value_registers(self->sizes, self->mechanism->body, self->parts[i].value));
}

static bool update_model(candidate_planner *self)
{
    pressure_model *model = &self->model;
    find_new_ranges(self, self->parts[0].value);
    int64_t before = model_peak(model, self->freed);
    if (before <= model->goal)
        return false;
    live_range extensions[MOST_PARTS] = {0};
    for (uint32_t i = 1; i < self->part_count; i++)
        if (self->parts[i].fate == PART_EXTENDED)
            extensions[i] = range_extension(model, self->parts[i].value, self->copy_points, self->copy_count);
    shift_pressure(self, extensions, 1);
    for (uint32_t i = 1; i < self->part_count; i++) {
        if (model_peak(model, extensions[i]) > before) {
            shift_pressure(self, extensions, -1);
            return false;
        }
    }
    for (uint32_t i = 1; i < self->part_count; i++) {
        plait_ref value = self->parts[i].value;
        if (extensions[i].count)
            model_set_range(model, value,
                            range_union(model_range(model, value), extensions[i], model->memory));
    }
    model_set_range(model, self->parts[0].value, self->new_ranges[0]);
    return true;
}

static plait_ref make_copy(candidate_planner *self, uint32_t number)
{
    plait_rematerializer *mechanism = self->mechanism;
    plait_reuse_map_clear(&self->reuse);
    for (const planned_part *part = self->parts; part < self->parts + self->part_count; part++) {
        plait_register reg = plait_register_of(mechanism, part->value);
        if (part->fate != PART_COPIED)
            plait_reuse_map_set(&self->reuse, reg, reg);
    }
    plait_ref op = body_node_limit(mechanism->body);
    plait_register copy =
        plait_rematerialize_to_position(mechanism, self->reg, self->positions[number], &self->reuse);
    for (; op < body_node_limit(mechanism->body); op++)
        model_place_copy(&self->model, op, self->copy_points[number]);
    if (copy)
        model_set_range(&self->model, plait_register_op(mechanism, copy), self->new_ranges[number + 1]);
    return plait_register_op(mechanism, copy);
}

bool apply_candidate(candidate_planner *self)
{
    if (!update_model(self))
        return false;
    plait_ref servers[MOST_COPIES + 1] = {0};
    for (uint32_t i = 0; i < self->copy_count; i++)
        servers[i + 1] = make_copy(self, i);
    for (const planned_use *use = self->uses.items; use < self->uses.items + self->uses.count; use++)
        if (servers[use->server])
            move_use(self->mechanism, use->user, use->index, servers[use->server]);
    delete_if_unused(self->mechanism, self->parts[0].value);
    return true;
}
