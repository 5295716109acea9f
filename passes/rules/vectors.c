/* Traces each lane of a vector to where it was computed, and builds the vector from there in one op. */
#include "passes/rules/rules.h"

enum {
    MOST_LANES = 16,
    MOST_STEPS = 48
};

/* NULL unless the value is a vector. */
static inline const entity *vector_type_of(const rule_site *site, plait_ref value)
{
    plait_ref type = type_of(site, value);
    const entity *vector = ref_is_entity(type) ? entity_at(site->module, type) : NULL;
    return vector && vector->kind == TYPE_VECTOR ? vector : NULL;
}

static inline uint32_t lane_count(const rule_site *site, plait_ref value)
{
    const entity *vector = vector_type_of(site, value);
    return vector ? vector->extent : 0;
}

/* Moves to a lane of the first `count` operands laid end to end, each a `scalar` or a vector of them. */
static inline bool find_in_operands(const rule_site *site, vector_lane *lane, plait_ref scalar, int64_t index,
                                    uint32_t count)
{
    const plait_ref *parts = op_operands(site->body, lane->value);
    for (uint32_t i = 0; i < count; i++) {
        const entity *vector = NULL;
        if (type_of(site, parts[i]) != scalar &&
            (!(vector = vector_type_of(site, parts[i])) || vector->children[0] != scalar))
            return false;
        uint32_t length = vector ? vector->extent : 1;
        if (index < length) {
            *lane = (vector_lane){parts[i], vector ? index : LANE_IS_SCALAR};
            return true;
        }
        index -= length;
    }
    return false;
}

static bool step_back_as(const rule_site *site, vector_lane *lane, plait_meaning meaning)
{
    plait_ref vector = lane->value;
    const entity *type = vector_type_of(site, vector);
    if (!type || lane->index < 0 || lane->index >= type->extent)
        return false;
    uint32_t count = op_operand_count(site->body, vector);
    if (meaning == PLAIT_MEANING_CONSTRUCT)
        return find_in_operands(site, lane, type->children[0], lane->index, count);
    if (meaning == PLAIT_MEANING_INSERT && count == 3) {
        bool is_new = literal_value(site->module, operand_of(site, vector, 2)) == lane->index;
        *lane = is_new ? (vector_lane){inserted_value(site, vector), LANE_IS_SCALAR}
                       : (vector_lane){insertion_base(site, vector), lane->index};
        return true;
    }
    if (meaning != PLAIT_MEANING_SHUFFLE || 2 + lane->index >= count)
        return false;
    int64_t index = literal_value(site->module, operand_of(site, vector, 2 + (uint32_t)lane->index));
    if (index >= 0)
        return find_in_operands(site, lane, type->children[0], index, 2);
    plait_ref undefined = site->module->format->undef_constant(site->module, type->children[0]);
    if (undefined)
        *lane = (vector_lane){undefined, LANE_IS_SCALAR};
    return undefined != 0;
}

bool step_back_lane(const rule_site *site, vector_lane *lane)
{
    plait_meaning meaning = made_by(site, lane->value);
    return meaning_is_between(meaning, PLAIT_MEANING_CONSTRUCT, PLAIT_MEANING_SHUFFLE) &&
           step_back_as(site, lane, meaning);
}

/* Where one lane can be had. */
typedef struct {
    plait_ref scalar;   /* a value or constant entity that is the lane; may be none */
    vector_lane vector; /* the earliest vector that holds it; none if it is constant */
    bool is_constant;
    bool is_undefined;
} origin;

typedef struct {
    origin lanes[MOST_LANES];
    uint32_t count;
} origins;

/* A shallow trace stops at ops that something else uses, and so would stay. */
static origin trace_lane(const rule_site *site, uint32_t index, bool deep)
{
    vector_lane lane = {site->op, index};
    origin found = {0};
    if (!step_back_as(site, &lane, site->meaning))
        return found;
    for (uint32_t steps = 0; steps < MOST_STEPS; steps++) {
        if (lane.index != LANE_IS_SCALAR) {
            found.vector = lane;
            if (!(deep || has_one_use(site, lane.value)) || !step_back_lane(site, &lane))
                break;
            continue;
        }
        found.scalar = lane.value;
        if (made_by(site, lane.value) != PLAIT_MEANING_EXTRACT ||
            op_operand_count(site->body, lane.value) != 2)
            break;
        lane = (vector_lane){operand_of(site, lane.value, 0),
                             literal_value(site->module, operand_of(site, lane.value, 1))};
        if (lane.index < 0 || lane.index >= lane_count(site, lane.value))
            break;
    }
    plait_ref constant = constant_of(site->body, lane.value);
    if (constant && lane.index != LANE_IS_SCALAR)
        constant = constant_element(site->module, constant, lane.index);
    found.is_undefined = value_is_undef(site->body, lane.value);
    if (constant && entity_kind_of(site->module, constant) != CONSTANT_OTHER)
        return (origin){.scalar = constant, .is_constant = true, .is_undefined = found.is_undefined};
    if (lane.index == LANE_IS_SCALAR && found.vector.value && has_one_use(site, found.vector.value))
        found.vector.value = 0;
    return found;
}

static bool trace_lanes(const rule_site *site, bool deep, origins *all)
{
    all->count = lane_count(site, site->op);
    if (all->count - 1 >= MOST_LANES)
        return false;
    for (uint32_t i = 0; i < all->count; i++) {
        all->lanes[i] = trace_lane(site, i, deep);
        if (!all->lanes[i].scalar && !all->lanes[i].vector.value)
            return false;
    }
    return true;
}

/* Whether the lanes from `first` on are all of one vector, in order. Undefined ones may be anything. */
static bool is_whole_vector(const rule_site *site, const origins *all, uint32_t first, plait_ref vector)
{
    uint32_t length = lane_count(site, vector);
    for (uint32_t i = 0; i < length; i++) {
        if (first + i == all->count)
            return false;
        const origin *lane = &all->lanes[first + i];
        if (!lane->is_undefined && (lane->vector.value != vector || lane->vector.index != i))
            return false;
    }
    return length != 0;
}

/* Whether the op at hand is this already. */
static bool is_same_op(const rule_site *site, plait_meaning meaning, const plait_ref *operands,
                       uint32_t count)
{
    return site->meaning == meaning && op_operand_count(site->body, site->op) == count &&
           memcmp(op_operands(site->body, site->op), operands, count * sizeof *operands) == 0;
}

typedef struct {
    plait_meaning meaning;
    plait_ref operands[2 + MOST_LANES];
    uint32_t count;
    uint32_t extractions; /* that it keeps alive */
} recipe;

static recipe plan_construct(const rule_site *site, const origins *all)
{
    recipe plan = {PLAIT_MEANING_CONSTRUCT, .count = 0};
    for (uint32_t i = 0; i < all->count;) {
        const origin *lane = &all->lanes[i];
        if (is_whole_vector(site, all, i, lane->vector.value)) {
            plan.operands[plan.count++] = lane->vector.value;
            i += lane_count(site, lane->vector.value);
        } else if (lane->scalar) {
            plan.operands[plan.count++] = lane->scalar;
            plan.extractions += lane->vector.value && made_by(site, lane->scalar) == PLAIT_MEANING_EXTRACT;
            i++;
        } else {
            return (recipe){0};
        }
    }
    return plan;
}

/* The constant lanes as one vector, in their places. */
static plait_ref gather_constants(const rule_site *site, const origins *all)
{
    plait_ref lanes[MOST_LANES];
    plait_ref zero = constant_zero(site->module, type_scalar(site->module, site->type));
    for (uint32_t i = 0; i < all->count; i++)
        lanes[i] = all->lanes[i].is_constant && !all->lanes[i].is_undefined ? all->lanes[i].scalar : zero;
    return zero ? constant_of(site->body,
                              make_op(site, PLAIT_MEANING_CONSTRUCT, site->type, lanes, all->count))
                : 0;
}

static recipe plan_shuffle(const rule_site *site, const origins *all)
{
    recipe plan = {PLAIT_MEANING_SHUFFLE, .count = 2 + all->count};
    plait_ref *sources = plan.operands, constants = 0;
    for (uint32_t i = 0; i < all->count; i++) {
        vector_lane lane = all->lanes[i].vector;
        if (all->lanes[i].is_undefined) {
            plan.operands[2 + i] = literal_make(site->module, 0);
            continue;
        }
        if (all->lanes[i].is_constant)
            lane = (vector_lane){constants = constants ? constants : gather_constants(site, all), i};
        uint32_t which = sources[0] && sources[0] != lane.value;
        if (!lane.value || (sources[which] && sources[which] != lane.value))
            return (recipe){0};
        sources[which] = lane.value;
        plan.operands[2 + i] =
            literal_make(site->module, lane.index + (which ? lane_count(site, sources[0]) : 0));
    }
    sources[1] = sources[1] ? sources[1] : sources[0];
    return plan;
}

/* The order of preference is the same for every form of one vector, so no form is turned back into another.
 */
static recipe choose(const rule_site *site, const origins *all)
{
    recipe construct = plan_construct(site, all);
    if (construct.meaning && !construct.extractions)
        return construct;
    recipe shuffle = plan_shuffle(site, all);
    return shuffle.meaning && shuffle.operands[0] ? shuffle : construct;
}

plait_ref simplify_vector(const rule_site *site)
{
    for (int deep = 1; deep >= 0; deep--) {
        origins all;
        if (!trace_lanes(site, deep, &all))
            continue;
        for (uint32_t i = 0; i < all.count; i++)
            if (type_of(site, all.lanes[i].vector.value) == site->type &&
                is_whole_vector(site, &all, 0, all.lanes[i].vector.value))
                return all.lanes[i].vector.value;
        recipe plan = choose(site, &all);
        if (!plan.meaning)
            continue;
        if (is_same_op(site, plan.meaning, plan.operands, plan.count))
            return 0;
        /* A lone insertion is as short as anything that could replace it. */
        if (site->meaning == PLAIT_MEANING_INSERT && plan.extractions &&
            !has_one_use(site, insertion_base(site, site->op)))
            return 0;
        return make_op(site, plan.meaning, site->type, plan.operands, plan.count);
    }
    return 0;
}
