/* Defines the common classes of types and kinds of attributes. */
#include "mlir/dialects/constraints.h"

/* Classes of types. */

static bool is_index(const plait_module *module, plait_ref type)
{
    return mlir_kind_of(module, type) == MLIR_INDEX_TYPE;
}

static bool is_boolean(const plait_module *module, plait_ref type)
{
    return is_signless(module, type, 1);
}

static plait_ref make_boolean(plait_module *module)
{
    return signless_type(module, 1);
}

static bool is_integer_or_index(const plait_module *module, plait_ref type)
{
    return mlir_kind_of(module, type) == MLIR_SIGNLESS_TYPE || is_index(module, type);
}

static bool is_integer_or_float(const plait_module *module, plait_ref type)
{
    mlir_kind kind = mlir_kind_of(module, type);
    return kind == MLIR_SIGNLESS_TYPE || kind == MLIR_FLOAT_TYPE;
}

static bool is_boolean_like(const plait_module *module, plait_ref type)
{
    return is_boolean(module, lane_type(module, type));
}

static bool is_integer_like(const plait_module *module, plait_ref type)
{
    return mlir_kind_of(module, lane_type(module, type)) == MLIR_SIGNLESS_TYPE;
}

static bool is_integer_or_index_like(const plait_module *module, plait_ref type)
{
    return is_integer_or_index(module, lane_type(module, type));
}

static bool is_float_like(const plait_module *module, plait_ref type)
{
    return mlir_kind_of(module, lane_type(module, type)) == MLIR_FLOAT_TYPE;
}

static bool is_function(const plait_module *module, plait_ref type)
{
    return mlir_kind_of(module, type) == MLIR_FUNCTION_TYPE;
}

static bool is_ranked_tensor(const plait_module *module, plait_ref type)
{
    return mlir_kind_of(module, type) == MLIR_TENSOR_TYPE;
}

static bool is_ranked_memref(const plait_module *module, plait_ref type)
{
    return mlir_kind_of(module, type) == MLIR_MEMREF_TYPE;
}

const type_class any_type = {"any type", NULL, NULL};
const type_class index_type = {"index", is_index, mlir_index_type};
const type_class boolean_type = {"1-bit signless integer", is_boolean, make_boolean};
const type_class any_integer_type = {"integer", mlir_is_integer_type, NULL};
const type_class integer_or_index_type = {"signless integer or index", is_integer_or_index, NULL};
const type_class integer_or_float_type = {"signless integer or floating-point", is_integer_or_float, NULL};
const type_class boolean_like = {"bool-like", is_boolean_like, NULL};
const type_class integer_like = {"signless-fixed-width-integer-like", is_integer_like, NULL};
const type_class integer_or_index_like = {"signless-integer-like", is_integer_or_index_like, NULL};
const type_class float_like = {"floating-point-like", is_float_like, NULL};
const type_class function_type = {"function type", is_function, NULL};
const type_class ranked_tensor_type = {"ranked tensor of any type values", is_ranked_tensor, NULL};
const type_class ranked_memref_type = {"memref of any type values", is_ranked_memref, NULL};
const type_class any_memref_type = {"ranked or unranked memref of any type values", is_memref, NULL};

static bool is_unranked(const plait_module *module, plait_ref shaped)
{
    mlir_kind kind = mlir_kind_of(module, shaped);
    return kind == MLIR_UNRANKED_TENSOR_TYPE || kind == MLIR_UNRANKED_MEMREF_TYPE;
}

bool shapes_are_compatible(const plait_module *module, plait_ref a, plait_ref b)
{
    if (is_unranked(module, a) || is_unranked(module, b))
        return true;
    if (mlir_rank(module, a) != mlir_rank(module, b))
        return false;
    for (uint32_t i = 0; i < mlir_rank(module, a); i++)
        if (!sizes_are_compatible(mlir_dimension(module, a, i), mlir_dimension(module, b, i)))
            return false;
    return true;
}

bool have_same_shape(const plait_module *module, plait_ref a, plait_ref b)
{
    if (!mlir_is_shaped_type(module, a) || !mlir_is_shaped_type(module, b))
        return mlir_is_shaped_type(module, a) == mlir_is_shaped_type(module, b);
    return mlir_kind_of(module, a) == mlir_kind_of(module, b) &&
           text_equal(mlir_text(module, a), mlir_text(module, b));
}

bool containers_are_equal(plait_module *module, plait_ref a, plait_ref b)
{
    return mlir_with_element_type(module, a, mlir_element_type(module, b)) == b;
}

uint32_t dynamic_dimension_count(const plait_module *module, plait_ref shaped)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < mlir_rank(module, shaped); i++)
        count += mlir_dimension(module, shaped, i) == MLIR_DYNAMIC;
    return count;
}

/* Kinds of attributes. */

bool is_power_of_two(const plait_module *module, plait_ref value)
{
    int64_t alignment = mlir_integer_value(module, value);
    return alignment > 0 && (alignment & (alignment - 1)) == 0;
}

static bool is_flat(const plait_module *module, plait_ref symbol)
{
    return entity_at(module, symbol)->child_count == 0;
}

static bool holds_dictionaries(const plait_module *module, plait_ref value)
{
    const entity *array = entity_at(module, value);
    for (uint32_t i = 0; i < array->child_count; i++)
        if (mlir_kind_of(module, array->children[i]) != MLIR_DICTIONARY)
            return false;
    return true;
}

const attribute_kind any_attribute = {.summary = "any attribute"};
const attribute_kind unit_attribute = {"unit attribute", .kind = MLIR_UNIT};
const attribute_kind boolean_attribute = {"bool attribute", MLIR_INTEGER, .width = 1};
const attribute_kind i32_attribute = {"32-bit signless integer attribute", MLIR_INTEGER, .width = 32};
const attribute_kind i64_attribute = {"64-bit signless integer attribute", MLIR_INTEGER, .width = 64};
const attribute_kind alignment_attribute = {
    "64-bit signless integer attribute whose value is positive and whose value is a power of two > 0",
    MLIR_INTEGER, .width = 64, .accepts = is_power_of_two};
const attribute_kind string_attribute = {"string attribute", .kind = MLIR_STRING};
const attribute_kind type_attribute = {"any type attribute", .accepts = mlir_is_type};
const attribute_kind flat_symbol_attribute = {"flat symbol reference attribute", MLIR_SYMBOL,
                                              .accepts = is_flat};
const attribute_kind i32_array_attribute = {"i32 dense array attribute", MLIR_DENSE_ARRAY, .width = 32};
const attribute_kind i64_array_attribute = {"i64 dense array attribute", MLIR_DENSE_ARRAY, .width = 64};
const attribute_kind dictionaries_attribute = {"Array of dictionary attributes", MLIR_ARRAY,
                                               .accepts = holds_dictionaries};

const attribute_kind integer_predicate_attribute = {
    "allowed 64-bit signless integer cases: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9", MLIR_INTEGER, .width = 64,
    .cases = (const char *const[]){"eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge", NULL}};

const attribute_kind float_predicate_attribute = {
    "allowed 64-bit signless integer cases: 0 to 15", MLIR_INTEGER, .width = 64,
    .cases = (const char *const[]){"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt",
                                   "uge", "ult", "ule", "une", "uno", "true", NULL}};

static bool is_case(const char *const *cases, int64_t value)
{
    for (int64_t i = 0; cases[i]; i++)
        if (i == value)
            return true;
    return false;
}

bool attribute_is_of_kind(const plait_module *module, plait_ref value, const attribute_kind *kind)
{
    const entity *attribute = entity_at(module, value);
    if (kind->kind && attribute->code != kind->kind)
        return false;
    if (kind->width &&
        !is_signless(module, kind->kind == MLIR_INTEGER ? attribute->type : attribute->children[0],
                     kind->width))
        return false;
    if (kind->cases && !is_case(kind->cases, mlir_integer_value(module, value)))
        return false;
    if (kind->flags && !text_starts_with(entity_text(attribute), kind->flags->prefix))
        return false;
    return !kind->accepts || kind->accepts(module, value);
}

bool attribute_is_default(const plait_module *module, plait_ref value)
{
    const entity *attribute = entity_at(module, value);
    return attribute->code == MLIR_INTEGER ? entity_bits(attribute) == 0 : attribute->extent == 0;
}

plait_ref default_attribute(plait_module *module, const attribute_kind *kind)
{
    if (!kind->flags)
        return mlir_scalar(module, signless_type(module, kind->width), 0);
    buffer text = {0};
    buffer_append_string(&text, kind->flags->prefix);
    buffer_append_string(&text, "<none>");
    plait_ref flags = mlir_dialect_entity(module, (text_span){text.bytes, text.size});
    buffer_free(&text);
    return flags;
}

/* Dense arrays. */

integer_list array_integers(const plait_module *module, plait_ref array, arena *memory)
{
    uint32_t count = array_length(module, array);
    integer_list integers = {ARENA_ARRAY(memory, int64_t, count), count, count};
    for (uint32_t i = 0; i < count; i++)
        integers.items[i] = mlir_dense_integer(module, array, i);
    return integers;
}

plait_ref integer_array(plait_module *module, uint32_t width, const int64_t *values, uint32_t count)
{
    return mlir_dense_array(module, signless_type(module, width), values, count);
}
