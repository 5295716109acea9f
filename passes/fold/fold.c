/* Checks types, spreads arithmetic over lanes, and folds the ops that take composites apart or build them. */
#include "passes/fold/fold.h"

#include "ir/meaning.h"
#include "ir/query.h"
#include "passes/fold/lanes.h"

enum {
    MOST_ELEMENTS = 64, /* in a composite that the folder makes */
    MOST_DEPTH = 16     /* of an insertion */
};

typedef struct {
    plait_module *module;
    plait_meaning meaning;
    plait_ref type;
    const plait_ref *operands;
    uint32_t count;
    uint32_t float_rules;
} folding;

/* A scalar or vector of numbers, taken apart. */
typedef struct {
    entity_kind kind; /* of a lane */
    uint32_t width;
    uint32_t count;
    uint64_t bits[MOST_ELEMENTS];
} lanes;

static plait_ref type_of(const plait_module *module, plait_ref constant)
{
    return ref_is_entity(constant) ? entity_at(module, constant)->type : 0;
}

static bool shape_lanes(const plait_module *module, plait_ref type, lanes *shape)
{
    plait_ref scalar = type_scalar(module, type);
    shape->kind = entity_kind_of(module, scalar);
    if (shape->kind != TYPE_INTEGER && shape->kind != TYPE_FLOAT)
        return false;
    shape->width = entity_at(module, scalar)->extent;
    shape->count = scalar == type ? 1 : type_element_count(module, type);
    return shape->width - 1 < 64 && shape->count - 1 < MOST_ELEMENTS;
}

static bool read_lanes(const plait_module *module, plait_ref constant, lanes *read)
{
    if (!shape_lanes(module, type_of(module, constant), read))
        return false;
    if (entity_at(module, constant)->kind == CONSTANT_SCALAR && read->count == 1) {
        read->bits[0] = entity_bits(entity_at(module, constant));
        return true;
    }
    for (uint32_t i = 0; i < read->count; i++)
        if (!constant_lane(module, constant, i, &read->bits[i]))
            return false;
    return true;
}

static plait_ref make_composite(plait_module *module, plait_ref type, const plait_ref *elements,
                                uint32_t count)
{
    if (!count || count != type_element_count(module, type))
        return 0;
    for (uint32_t i = 0; i < count; i++)
        if (!elements[i] || type_of(module, elements[i]) != type_element(module, type, i) ||
            entity_kind_of(module, elements[i]) == CONSTANT_OTHER)
            return 0;
    return module->format->composite_constant(module, type, elements, count);
}

static plait_ref write_lanes(plait_module *module, plait_ref type, const lanes *result)
{
    plait_ref scalar = type_scalar(module, type);
    if (scalar == type)
        return module->format->scalar_constant(module, type, result->bits[0] & low_bits(result->width));
    plait_ref elements[MOST_ELEMENTS];
    for (uint32_t i = 0; i < result->count; i++)
        elements[i] =
            module->format->scalar_constant(module, scalar, result->bits[i] & low_bits(result->width));
    return make_composite(module, type, elements, result->count);
}

/* Arithmetic. */

static bool kinds_fit(plait_meaning meaning, entity_kind operand, entity_kind result)
{
    bool from_float = meaning_is_between(meaning, PLAIT_MEANING_FADD, PLAIT_MEANING_FTRUE) ||
                      meaning == PLAIT_MEANING_FRESIZE || meaning == PLAIT_MEANING_F_TO_U ||
                      meaning == PLAIT_MEANING_F_TO_S;
    bool to_float = meaning_is_float_arithmetic(meaning) ||
                    meaning_is_between(meaning, PLAIT_MEANING_FRESIZE, PLAIT_MEANING_S_TO_F);
    return (operand == TYPE_FLOAT) == from_float && (result == TYPE_FLOAT) == to_float;
}

static plait_ref fold_elementwise(const folding *self)
{
    lanes result, operands[3];
    if (self->count - 1 >= 3 || !shape_lanes(self->module, self->type, &result))
        return 0;
    bool scales = self->meaning == PLAIT_MEANING_VECTOR_SCALE;
    bool shifts = meaning_is_between(self->meaning, PLAIT_MEANING_SHL, PLAIT_MEANING_ASHR);
    plait_meaning meaning = scales ? PLAIT_MEANING_FMUL : self->meaning;
    for (uint32_t i = 0; i < self->count; i++)
        if (!read_lanes(self->module, self->operands[i], &operands[i]) ||
            !kinds_fit(meaning, operands[i].kind, result.kind) ||
            operands[i].count != (scales && i ? 1 : result.count) ||
            (operands[i].width != operands[0].width && !shifts))
            return 0;
    bool is_integer = operands[0].kind == TYPE_INTEGER && result.kind == TYPE_INTEGER;
    lane_operation operation = {meaning, result.width, operands[0].width, .float_rules = self->float_rules};
    for (uint32_t lane = 0; lane < result.count; lane++) {
        operation.a = operands[0].bits[lane];
        operation.b = self->count > 1 ? operands[1].bits[scales ? 0 : lane] : 0;
        operation.c = self->count > 2 ? operands[2].bits[lane] : 0;
        if (!(is_integer ? fold_integer_lane : fold_float_lane)(&operation, &result.bits[lane]))
            return 0;
    }
    return write_lanes(self->module, self->type, &result);
}

/* Lanes of different widths lie in little-endian order. */
static plait_ref fold_bitcast(const folding *self)
{
    lanes from, to = {0};
    if (!read_lanes(self->module, self->operands[0], &from) || !shape_lanes(self->module, self->type, &to) ||
        from.width * from.count != to.width * to.count ||
        (from.width != to.width && self->module->format->has_poison))
        return 0;
    uint32_t step = from.width == to.width ? to.width : 1;
    for (uint32_t bit = 0; bit < to.width * to.count; bit += step)
        to.bits[bit / to.width] |= (from.bits[bit / from.width] >> bit % from.width & low_bits(step))
                                   << bit % to.width;
    return write_lanes(self->module, self->type, &to);
}

static plait_ref fold_dot(const folding *self)
{
    lanes a, b, sum = {0};
    if (!(self->float_rules & FLOAT_APPROXIMATE) || !read_lanes(self->module, self->operands[0], &a) ||
        !read_lanes(self->module, self->operands[1], &b) || a.kind != TYPE_FLOAT ||
        type_of(self->module, self->operands[0]) != type_of(self->module, self->operands[1]) ||
        self->type != type_scalar(self->module, type_of(self->module, self->operands[0])) ||
        !shape_lanes(self->module, self->type, &sum))
        return 0;
    sum.bits[0] = float_encode_lane(-0.0, a.width);
    for (uint32_t i = 0; i < a.count; i++) {
        lane_operation product = {PLAIT_MEANING_FMUL, a.width,   a.width, self->float_rules,
                                  a.bits[i],          b.bits[i], 0};
        lane_operation total = {PLAIT_MEANING_FADD, a.width, a.width, self->float_rules, sum.bits[0], 0, 0};
        if (!fold_float_lane(&product, &total.b) || !fold_float_lane(&total, &sum.bits[0]))
            return 0;
    }
    return write_lanes(self->module, self->type, &sum);
}

static plait_ref fold_any_or_all(const folding *self)
{
    lanes vector;
    if (!read_lanes(self->module, self->operands[0], &vector))
        return 0;
    bool any = self->meaning == PLAIT_MEANING_ANY;
    for (uint32_t i = 0; i < vector.count; i++)
        if ((vector.bits[i] != 0) == any)
            return constant_uniform(self->module, self->type, any);
    return constant_uniform(self->module, self->type, !any);
}

/* Composites. */

static plait_ref element_of(plait_module *module, plait_ref constant, int64_t index)
{
    return ref_is_entity(constant) ? constant_element(module, constant, index) : 0;
}

static plait_ref fold_select(const folding *self)
{
    lanes condition;
    if (!read_lanes(self->module, self->operands[0], &condition))
        return 0;
    if (condition.count == 1)
        return self->operands[condition.bits[0] ? 1 : 2];
    plait_ref elements[MOST_ELEMENTS];
    for (uint32_t i = 0; i < condition.count; i++)
        elements[i] = element_of(self->module, self->operands[condition.bits[i] ? 1 : 2], i);
    return make_composite(self->module, self->type, elements, condition.count);
}

static plait_ref fold_construct(const folding *self)
{
    plait_module *module = self->module;
    plait_ref elements[MOST_ELEMENTS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < self->count; i++) {
        plait_ref part = self->operands[i];
        bool spreads = entity_kind_of(module, self->type) == TYPE_VECTOR &&
                       entity_kind_of(module, type_of(module, part)) == TYPE_VECTOR;
        uint32_t length = spreads ? type_element_count(module, type_of(module, part)) : 1;
        if (length > MOST_ELEMENTS - count)
            return 0;
        for (uint32_t lane = 0; lane < length; lane++)
            elements[count++] = spreads ? element_of(module, part, lane) : part;
    }
    return make_composite(module, self->type, elements, count);
}

static plait_ref fold_extract(const folding *self)
{
    plait_ref part = self->operands[0];
    for (uint32_t i = 1; i < self->count; i++)
        part = element_of(self->module, part, literal_value(self->module, self->operands[i]));
    return part;
}

static plait_ref with_element(plait_module *module, plait_ref composite, int64_t index, plait_ref element)
{
    plait_ref type = type_of(module, composite), elements[MOST_ELEMENTS];
    uint32_t count = type_element_count(module, type);
    if (count > MOST_ELEMENTS || index < 0 || index >= count)
        return 0;
    for (uint32_t i = 0; i < count; i++)
        elements[i] = i == index ? element : element_of(module, composite, i);
    return make_composite(module, type, elements, count);
}

static plait_ref fold_insert(const folding *self)
{
    plait_module *module = self->module;
    const plait_ref *path = self->operands + 2;
    uint32_t depth = self->count - 2;
    if (depth > MOST_DEPTH)
        return 0;
    plait_ref levels[MOST_DEPTH + 1] = {self->operands[1]}, value = self->operands[0];
    for (uint32_t i = 0; i < depth; i++)
        levels[i + 1] = element_of(module, levels[i], literal_value(module, path[i]));
    while (depth--)
        value = with_element(module, levels[depth], literal_value(module, path[depth]), value);
    return value;
}

static plait_ref fold_shuffle(const folding *self)
{
    plait_module *module = self->module;
    plait_ref elements[MOST_ELEMENTS];
    uint32_t count = self->count - 2,
             first_count = type_element_count(module, type_of(module, self->operands[0]));
    if (count > MOST_ELEMENTS || !first_count)
        return 0;
    for (uint32_t i = 0; i < count; i++) {
        int64_t lane = literal_value(module, self->operands[2 + i]);
        if (lane < 0)
            elements[i] = constant_zero(module, type_scalar(module, self->type));
        else
            elements[i] = element_of(module, self->operands[lane >= first_count],
                                     lane >= first_count ? lane - first_count : lane);
    }
    return make_composite(module, self->type, elements, count);
}

static plait_ref fold_dynamic(const folding *self)
{
    uint64_t index;
    if (!constant_lane(self->module, self->operands[self->count - 1], 0, &index))
        return 0;
    if (self->meaning == PLAIT_MEANING_EXTRACT_DYNAMIC)
        return element_of(self->module, self->operands[0], (int64_t)index);
    return with_element(self->module, self->operands[0], (int64_t)index, self->operands[1]);
}

static plait_ref fold_copy(const folding *self)
{
    return self->operands[0];
}

static plait_ref (*const folders[PLAIT_MEANING_COUNT])(const folding *) = {
    [PLAIT_MEANING_COPY] = fold_copy,
    [PLAIT_MEANING_BITCAST] = fold_bitcast,
    [PLAIT_MEANING_SELECT] = fold_select,
    [PLAIT_MEANING_CONSTRUCT] = fold_construct,
    [PLAIT_MEANING_EXTRACT] = fold_extract,
    [PLAIT_MEANING_INSERT] = fold_insert,
    [PLAIT_MEANING_SHUFFLE] = fold_shuffle,
    [PLAIT_MEANING_EXTRACT_DYNAMIC] = fold_dynamic,
    [PLAIT_MEANING_INSERT_DYNAMIC] = fold_dynamic,
    [PLAIT_MEANING_VECTOR_SCALE] = fold_elementwise,
    [PLAIT_MEANING_DOT] = fold_dot,
    [PLAIT_MEANING_ANY] = fold_any_or_all,
    [PLAIT_MEANING_ALL] = fold_any_or_all,
};

plait_ref fold_constants(plait_module *module, plait_meaning meaning, plait_ref type,
                         const plait_ref *operands, uint32_t count, uint32_t float_rules)
{
    folding self = {module, meaning, type, operands, count, float_rules};
    if (!meaning_can_fold(meaning) || count < strlen(meaning_signature_of(meaning)->operands))
        return 0;
    plait_ref result = meaning_is_elementwise(meaning) ? fold_elementwise(&self) : folders[meaning](&self);
    return type_of(module, result) == type ? result : 0;
}

plait_ref fold_op(const plait_body *body, plait_ref op, const plait_ref *operands)
{
    const plait_op_description *description = op_description(body, op);
    plait_meaning meaning = (plait_meaning)description->meaning;
    uint32_t count = op_operand_count(body, op);
    if (node_at(body, op)->flags & (NODE_MODIFIED | NODE_VOLATILE | NODE_MORE_RESULTS))
        return 0;
    plait_ref swapped[2 + MOST_DEPTH];
    if (meaning == PLAIT_MEANING_INSERT && description->value == 1) {
        if (count > COUNT_OF(swapped))
            return 0;
        memcpy(swapped, operands, count * sizeof *operands);
        swapped[0] = operands[1];
        swapped[1] = operands[0];
        operands = swapped;
    }
    uint32_t float_rules = meaning_uses_floats(meaning) ? body->module->format->float_rules(body, op) : 0;
    return fold_constants(body->module, meaning, value_type(body, op), operands, count, float_rules);
}
