/* Makes MLIR's attributes and locations, and gives each its neutral kind and its flags. */
#include "mlir/entities.h"
#include "support/bits.h"

enum {
    MOST_COMPOSITE_LANES = 256,
    BULKY_SIZE = 16 << 10
};

plait_ref mlir_compound(plait_module *module, mlir_kind kind, const plait_ref *children, uint32_t count)
{
    entity_key key = {.code = (uint16_t)kind, .child_count = count, .children = children};
    if (kind <= MLIR_DIALECT_TYPE)
        key.kind = TYPE_OTHER;
    else if (kind == MLIR_SYMBOL)
        key.kind = ENTITY_SYMBOL;
    if ((kind >= MLIR_UNKNOWN_LOCATION && kind <= MLIR_FUSED_LOCATION) ||
        (kind == MLIR_TUPLE_TYPE && count > LONGEST_PLAIN_TUPLE))
        key.flags = MLIR_HAS_ALIASES;
    return entity_intern(module, &key);
}

static plait_ref intern_scalar(plait_module *module, plait_ref type, const uint64_t *words, size_t count)
{
    entity_key key = {.kind = count == 1 ? CONSTANT_SCALAR : CONSTANT_OTHER,
                      .code = mlir_kind_of(module, type) == MLIR_FLOAT_TYPE ? MLIR_FLOAT : MLIR_INTEGER,
                      .type = type};
    return mlir_intern(module, key, words, count * sizeof *words);
}

/* Words past `given` are zeros. */
static plait_ref scalar_from_words(plait_module *module, plait_ref type, const uint64_t *words, size_t given)
{
    uint32_t width = entity_at(module, type)->extent;
    if (width <= 64)
        return intern_scalar(module, type, &(uint64_t){words[0] & low_bits(width)}, 1);
    size_t count = ((size_t)width + 63) / 64;
    uint64_t *padded = memory_zeroed(count, sizeof *padded);
    memcpy(padded, words, MIN(given, count) * sizeof *words);
    padded[count - 1] &= low_bits((width - 1) % 64 + 1);
    plait_ref scalar = intern_scalar(module, type, padded, count);
    free(padded);
    return scalar;
}

plait_ref mlir_scalar(plait_module *module, plait_ref type, uint64_t bits)
{
    return scalar_from_words(module, type, &bits, 1);
}

plait_ref mlir_wide_scalar(plait_module *module, plait_ref type, const uint64_t *words)
{
    return scalar_from_words(module, type, words, SIZE_MAX);
}

plait_ref mlir_boolean(plait_module *module, bool value)
{
    return mlir_scalar(module, mlir_integer_type(module, MLIR_SIGNLESS_TYPE, 1), value);
}

static int64_t integer_of_type(const entity *type, uint64_t bits)
{
    bool is_boolean = type->code == MLIR_SIGNLESS_TYPE && type->extent == 1;
    bool has_sign = !is_boolean && type->code != MLIR_UNSIGNED_TYPE && type->extent;
    return has_sign ? sign_extend(bits, MIN(type->extent, 64)) : (int64_t)bits;
}

int64_t mlir_integer_value(const plait_module *module, plait_ref integer)
{
    const entity *scalar = entity_at(module, integer);
    return integer_of_type(entity_at(module, scalar->type), entity_bits(scalar));
}

plait_ref mlir_string(plait_module *module, text_span text)
{
    return mlir_intern(module, (entity_key){.code = MLIR_STRING}, text.bytes, text.length);
}

plait_ref mlir_symbol(plait_module *module, text_span name)
{
    entity_key key = {.kind = ENTITY_SYMBOL, .flags = ENTITY_HAS_SYMBOLS, .code = MLIR_SYMBOL};
    return mlir_intern(module, key, name.bytes, name.length);
}

size_t mlir_element_size(const plait_module *module, plait_ref element_type)
{
    const entity *type = entity_at(module, element_type);
    bool is_complex = type->code == MLIR_COMPLEX_TYPE;
    size_t width = is_complex ? entity_at(module, type->children[0])->extent : type->extent;
    return MAX((width + 7) / 8, 1) << is_complex;
}

plait_ref mlir_dense_array(plait_module *module, plait_ref element_type, const int64_t *values,
                           uint32_t count)
{
    size_t size = mlir_element_size(module, element_type);
    char *bytes = memory_allocate(size * count + 1);
    for (uint32_t i = 0; i < count; i++)
        memcpy(bytes + i * size, &values[i], size);
    entity_key key = {.code = MLIR_DENSE_ARRAY, .extent = count, .child_count = 1, .children = &element_type};
    plait_ref array = mlir_intern(module, key, bytes, size * count);
    free(bytes);
    return array;
}

static uint64_t element_bits(const void *bytes, size_t size, size_t index)
{
    uint64_t bits = 0;
    memcpy(&bits, (const char *)bytes + index * size, MIN(size, sizeof bits));
    return bits;
}

int64_t mlir_dense_integer(const plait_module *module, plait_ref dense, size_t index)
{
    const entity *elements = entity_at(module, dense);
    plait_ref type = elements->code == MLIR_DENSE_ARRAY ? elements->children[0]
                                                        : mlir_element_type(module, elements->type);
    size_t size = mlir_element_size(module, type);
    return integer_of_type(entity_at(module, type), element_bits(entity_data(elements), size,
                                                                 elements->data_size == size ? 0 : index));
}

plait_ref mlir_dense(plait_module *module, plait_ref type, const void *bytes, size_t size)
{
    plait_ref element = mlir_element_type(module, type);
    size_t element_size = mlir_element_size(module, element);
    if (size > element_size && memcmp(bytes, (const char *)bytes + element_size, size - element_size) == 0)
        size = element_size;

    plait_ref lanes[MOST_COMPOSITE_LANES];
    entity_key key = {.kind = CONSTANT_OTHER, .code = MLIR_DENSE, .type = type, .children = lanes};
    key.flags = size >= BULKY_SIZE ? MLIR_IS_BULKY : 0;
    if (entity_kind_of(module, type) == TYPE_VECTOR && element_size <= sizeof(uint64_t) &&
        size / element_size <= MOST_COMPOSITE_LANES) {
        key.child_count = (uint32_t)(size / element_size);
        key.kind = key.child_count == 1 ? CONSTANT_SPLAT : CONSTANT_COMPOSITE;
        for (uint32_t i = 0; i < key.child_count; i++)
            lanes[i] = mlir_scalar(module, element, element_bits(bytes, element_size, i));
    }
    return mlir_intern(module, key, bytes, size);
}

plait_ref mlir_dense_from_scalars(plait_module *module, plait_ref type, const plait_ref *scalars,
                                  uint32_t count)
{
    size_t size = mlir_element_size(module, mlir_element_type(module, type));
    char *bytes = memory_allocate(size * count + 1);
    for (uint32_t i = 0; i < count; i++)
        memcpy(bytes + i * size, mlir_text(module, scalars[i]).bytes, size);
    plait_ref dense = mlir_dense(module, type, bytes, size * count);
    free(bytes);
    return dense;
}

plait_ref mlir_strided(plait_module *module, const int64_t *values, uint32_t rank)
{
    entity_key key = {.code = MLIR_STRIDED, .extent = rank};
    return mlir_intern(module, key, values, sizeof *values * ((size_t)rank + 1));
}

plait_ref mlir_affine(plait_module *module, mlir_kind kind, text_span text, mlir_affine_shape shape)
{
    plait_ref counts[] = {ref_make(REF_IMMEDIATE, shape.symbols), ref_make(REF_IMMEDIATE, shape.results),
                          ref_make(REF_IMMEDIATE, shape.is_identity)};
    entity_key key = {.flags = MLIR_HAS_ALIASES,
                      .code = (uint16_t)kind,
                      .extent = shape.dimensions,
                      .child_count = COUNT_OF(counts),
                      .children = counts};
    return mlir_intern(module, key, text.bytes, text.length);
}

mlir_affine_shape mlir_affine_shape_of(const plait_module *module, plait_ref map)
{
    const entity *affine = entity_at(module, map);
    return (mlir_affine_shape){affine->extent, ref_index(affine->children[0]), ref_index(affine->children[1]),
                               ref_index(affine->children[2]) != 0};
}

plait_ref mlir_file_location(plait_module *module, plait_ref file, mlir_file_range range)
{
    entity_key key = mlir_location_key(MLIR_FILE_LOCATION, &file, 1, &range);
    return entity_intern(module, &key);
}
