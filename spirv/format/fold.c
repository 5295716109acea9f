/* Folds instructions that have no format-neutral meaning. Those on floats are spelled out in meanings for the
 * common folder, so they obey the same rules; what is undefined is left alone. */
#include "passes/fold/fold.h"
#include "ir/query.h"
#include "passes/fold/lanes.h"
#include "spirv/format/hooks.h"

#include <math.h>

enum {
    MOST_LANES = 16,
    MOST_ARGUMENTS = 4
};

typedef struct {
    plait_module *module;
    plait_ref type;
    plait_ref a, b, c, d; /* constants */
    uint32_t rules;
} folding;

/* Lane by lane. */

typedef struct {
    uint32_t width; /* of the first operand's lanes */
    uint64_t a, b, c, d;
} lane;

static bool field_fits(uint32_t width, uint64_t offset, uint64_t count)
{
    return offset < width && count <= width - offset;
}

static bool insert_field(lane x, uint64_t *result)
{
    if (!field_fits(x.width, x.c, x.d))
        return false;
    uint64_t mask = low_bits((uint32_t)x.d) << x.c;
    *result = (x.a & ~mask) | (x.b << x.c & mask);
    return true;
}

static bool extract_field(lane x, uint64_t *result)
{
    *result = x.a >> x.b % 64 & low_bits((uint32_t)x.c);
    return field_fits(x.width, x.b, x.c);
}

static bool extract_signed_field(lane x, uint64_t *result)
{
    if (!extract_field(x, result))
        return false;
    *result = x.c ? (uint64_t)sign_extend(*result, (uint32_t)x.c) : 0;
    return true;
}

static bool lowest_bit(lane x, uint64_t *result)
{
    *result = x.a ? (uint64_t)__builtin_ctzll(x.a) : UINT64_MAX;
    return true;
}

static bool highest_bit(lane x, uint64_t *result)
{
    *result = x.a ? 63 - (uint64_t)__builtin_clzll(x.a) : UINT64_MAX;
    return true;
}

static bool highest_signed_bit(lane x, uint64_t *result)
{
    x.a = sign_extend(x.a, x.width) < 0 ? ~x.a & low_bits(x.width) : x.a;
    return highest_bit(x, result);
}

static bool integer_sign(lane x, uint64_t *result)
{
    *result = sign_extend(x.a, x.width) < 0 ? UINT64_MAX : x.a != 0;
    return true;
}

static bool select_bits(lane x, uint64_t *result)
{
    *result = (x.a & ~x.c) | (x.b & x.c);
    return true;
}

static bool is_nan(lane x, uint64_t *result)
{
    *result = isnan(float_decode_lane(x.a, x.width)) ? 1U : 0U;
    return true;
}

static bool is_infinite(lane x, uint64_t *result)
{
    *result = isinf(float_decode_lane(x.a, x.width)) ? 1U : 0U;
    return true;
}

static bool float_sign(lane x, uint64_t *result)
{
    double value = float_decode_lane(x.a, x.width);
    *result = value == 0 ? x.a : float_encode_lane(value < 0 ? -1 : 1, x.width);
    return !isnan(value);
}

static bool step(lane x, uint64_t *result)
{
    double edge = float_decode_lane(x.a, x.width), value = float_decode_lane(x.b, x.width);
    *result = float_encode_lane(value < edge ? 0 : 1, x.width);
    return !isnan(edge) && !isnan(value);
}

/* Only what a half holds exactly, since the rounding is not specified. */
static bool quantize(lane x, uint64_t *result)
{
    double value = float_decode_lane(x.a, x.width);
    *result = x.a;
    return value == 0 ||
           (fabs(value) >= 0x1p-14 && float_decode_lane(float_encode_lane(value, 16), 16) == value);
}

static bool lane_of(const plait_module *module, plait_ref constant, uint32_t index, uint64_t *bits)
{
    *bits = 0;
    return !constant || constant_lane(module, constant, index, bits);
}

static plait_ref fold_lanes(const folding *self, bool (*compute)(lane, uint64_t *), entity_kind operand_kind)
{
    plait_module *module = self->module;
    const entity *operand = entity_at(module, type_scalar(module, entity_at(module, self->a)->type));
    plait_ref type = type_scalar(module, self->type), lanes[MOST_LANES];
    uint32_t count = type == self->type ? 1 : type_element_count(module, self->type);
    if (operand->kind != operand_kind || count > MOST_LANES ||
        (operand_kind == TYPE_FLOAT && !(self->rules & FLOAT_FOLD)))
        return 0;
    for (uint32_t i = 0; i < count; i++) {
        lane x = {.width = operand->extent};
        uint64_t bits;
        if (!lane_of(module, self->a, i, &x.a) || !lane_of(module, self->b, i, &x.b) ||
            !lane_of(module, self->c, i, &x.c) || !lane_of(module, self->d, i, &x.d) || !compute(x, &bits) ||
            !(lanes[i] = spirv_scalar_constant(module, type, bits)))
            return 0;
    }
    return type == self->type ? lanes[0] : spirv_composite_constant(module, self->type, lanes, count);
}

/* In terms of meanings. Each gives none for an operand that is none. */

static plait_ref type_of(const folding *self, plait_ref constant)
{
    return constant ? entity_at(self->module, constant)->type : 0;
}

static plait_ref fold_two(const folding *self, plait_meaning meaning, plait_ref type, plait_ref a,
                          plait_ref b)
{
    return a && b ? fold_constants(self->module, meaning, type, (plait_ref[]){a, b}, 2, self->rules) : 0;
}

static plait_ref fold_one(const folding *self, plait_meaning meaning, plait_ref a)
{
    return a ? fold_constants(self->module, meaning, type_of(self, a), &a, 1, self->rules) : 0;
}

static plait_ref arithmetic(const folding *self, plait_meaning meaning, plait_ref a, plait_ref b)
{
    return fold_two(self, meaning, type_of(self, a), a, b);
}

static plait_ref dot(const folding *self, plait_ref a, plait_ref b)
{
    plait_ref lane_type = type_scalar(self->module, type_of(self, a));
    return fold_two(self, lane_type == type_of(self, a) ? PLAIT_MEANING_FMUL : PLAIT_MEANING_DOT, lane_type,
                    a, b);
}

static plait_ref element(const folding *self, plait_ref composite, uint32_t index)
{
    return composite ? constant_element(self->module, composite, index) : 0;
}

static plait_ref fold_modulo(const folding *self)
{
    plait_ref whole =
        fold_one(self, PLAIT_MEANING_FLOOR, arithmetic(self, PLAIT_MEANING_FDIV, self->a, self->b));
    return arithmetic(self, PLAIT_MEANING_FSUB, self->a,
                      arithmetic(self, PLAIT_MEANING_FMUL, self->b, whole));
}

static plait_ref fold_fraction(const folding *self)
{
    return arithmetic(self, PLAIT_MEANING_FSUB, self->a, fold_one(self, PLAIT_MEANING_FLOOR, self->a));
}

static plait_ref scaled(const folding *self, double factor)
{
    const entity *type = entity_at(self->module, type_scalar(self->module, self->type));
    return type->kind != TYPE_FLOAT ? 0
                                    : arithmetic(self, PLAIT_MEANING_FMUL, self->a,
                                                 constant_uniform(self->module, self->type,
                                                                  float_encode_lane(factor, type->extent)));
}

static plait_ref fold_radians(const folding *self)
{
    return scaled(self, M_PI / 180);
}

static plait_ref fold_degrees(const folding *self)
{
    return scaled(self, 180 / M_PI);
}

static plait_ref fold_length(const folding *self)
{
    return fold_one(self, PLAIT_MEANING_SQRT, dot(self, self->a, self->a));
}

static plait_ref fold_normalize(const folding *self)
{
    uint64_t length;
    if (!constant_lane(self->module, fold_length(self), 0, &length))
        return 0;
    return arithmetic(self, PLAIT_MEANING_FDIV, self->a, constant_uniform(self->module, self->type, length));
}

/* Matrices. */

typedef plait_ref element_maker(const folding *self, uint32_t index);

static plait_ref fold_elements(const folding *self, element_maker *make)
{
    plait_ref elements[MOST_LANES];
    uint32_t count = type_element_count(self->module, self->type);
    for (uint32_t i = 0; i < count; i++)
        if (i == MOST_LANES || !(elements[i] = make(self, i)))
            return 0;
    return spirv_composite_constant(self->module, self->type, elements, count);
}

static plait_ref row_of_matrix(const folding *self, uint32_t index)
{
    plait_ref lanes[MOST_LANES];
    uint32_t count = type_element_count(self->module, type_of(self, self->a));
    for (uint32_t i = 0; i < count; i++)
        if (i == MOST_LANES || !(lanes[i] = element(self, element(self, self->a, i), index)))
            return 0;
    return count ? spirv_composite_constant(self->module,
                                            spirv_vector_type(self->module, type_of(self, lanes[0]), count),
                                            lanes, count)
                 : 0;
}

static plait_ref row_times_vector(const folding *self, uint32_t index)
{
    return dot(self, row_of_matrix(self, index), self->b);
}

static plait_ref vector_times_column(const folding *self, uint32_t index)
{
    return dot(self, self->a, element(self, self->b, index));
}

static plait_ref column_times_scalar(const folding *self, uint32_t index)
{
    return arithmetic(self, PLAIT_MEANING_VECTOR_SCALE, element(self, self->a, index), self->b);
}

static plait_ref matrix_times_column(const folding *self, uint32_t index)
{
    folding column = *self;
    column.type = type_element(self->module, self->type, index);
    column.b = element(self, self->b, index);
    return fold_elements(&column, row_times_vector);
}

/* A row has one of the three ways. Those in terms of meanings round at each step, which only a shader's
 * accuracy allows. */
typedef struct {
    uint8_t set;
    uint16_t opcode;
    uint8_t operand_kind; /* entity_kind, for `by_lane` */
    bool (*by_lane)(lane, uint64_t *);
    plait_ref (*by_meanings)(const folding *);
    element_maker *by_element;
} folder;

static const folder folders[] = {
    {SPIRV_SET_CORE, SpvOpBitFieldInsert, TYPE_INTEGER, .by_lane = insert_field},
    {SPIRV_SET_CORE, SpvOpBitFieldUExtract, TYPE_INTEGER, .by_lane = extract_field},
    {SPIRV_SET_CORE, SpvOpBitFieldSExtract, TYPE_INTEGER, .by_lane = extract_signed_field},
    {SPIRV_SET_CORE, SpvOpIsNan, TYPE_FLOAT, .by_lane = is_nan},
    {SPIRV_SET_CORE, SpvOpIsInf, TYPE_FLOAT, .by_lane = is_infinite},
    {SPIRV_SET_CORE, SpvOpQuantizeToF16, TYPE_FLOAT, .by_lane = quantize},
    {SPIRV_SET_CORE, SpvOpFMod, .by_meanings = fold_modulo},
    {SPIRV_SET_CORE, SpvOpTranspose, .by_element = row_of_matrix},
    {SPIRV_SET_CORE, SpvOpMatrixTimesVector, .by_element = row_times_vector},
    {SPIRV_SET_CORE, SpvOpVectorTimesMatrix, .by_element = vector_times_column},
    {SPIRV_SET_CORE, SpvOpMatrixTimesScalar, .by_element = column_times_scalar},
    {SPIRV_SET_CORE, SpvOpMatrixTimesMatrix, .by_element = matrix_times_column},
    {SPIRV_SET_GLSL, SpvGlslFindILsb, TYPE_INTEGER, .by_lane = lowest_bit},
    {SPIRV_SET_GLSL, SpvGlslFindUMsb, TYPE_INTEGER, .by_lane = highest_bit},
    {SPIRV_SET_GLSL, SpvGlslFindSMsb, TYPE_INTEGER, .by_lane = highest_signed_bit},
    {SPIRV_SET_GLSL, SpvGlslSSign, TYPE_INTEGER, .by_lane = integer_sign},
    {SPIRV_SET_GLSL, SpvGlslFSign, TYPE_FLOAT, .by_lane = float_sign},
    {SPIRV_SET_GLSL, SpvGlslStep, TYPE_FLOAT, .by_lane = step},
    {SPIRV_SET_GLSL, SpvGlslFract, .by_meanings = fold_fraction},
    {SPIRV_SET_GLSL, SpvGlslRadians, .by_meanings = fold_radians},
    {SPIRV_SET_GLSL, SpvGlslDegrees, .by_meanings = fold_degrees},
    {SPIRV_SET_GLSL, SpvGlslLength, .by_meanings = fold_length},
    {SPIRV_SET_GLSL, SpvGlslNormalize, .by_meanings = fold_normalize},
    {SPIRV_SET_OPENCL, SpvOpenclBitselect, TYPE_INTEGER, .by_lane = select_bits},
};

static plait_ref fold_with(const folder *row, const folding *self)
{
    if (row->by_lane)
        return fold_lanes(self, row->by_lane, (entity_kind)row->operand_kind);
    if (!(self->rules & FLOAT_APPROXIMATE))
        return 0;
    return row->by_element ? fold_elements(self, row->by_element) : row->by_meanings(self);
}

plait_ref spirv_fold(const plait_body *body, plait_ref op)
{
    plait_ref constants[MOST_ARGUMENTS] = {0};
    uint32_t count = op_operand_count(body, op);
    for (uint32_t i = 0; i < count; i++)
        if (i == MOST_ARGUMENTS || !(constants[i] = constant_of(body, op_operand(body, op, i))))
            return 0;
    const spirv_instruction *instruction = spirv_instruction_of(node_at(body, op)->code);
    folding self = {body->module, value_type(body, op),       constants[0], constants[1], constants[2],
                    constants[3], spirv_float_rules(body, op)};
    for (const folder *row = folders; self.type && row != folders + COUNT_OF(folders); row++) {
        if (row->set != instruction->set || row->opcode != instruction->opcode)
            continue;
        plait_ref folded = fold_with(row, &self);
        return type_of(&self, folded) == self.type ? folded : 0;
    }
    return 0;
}
