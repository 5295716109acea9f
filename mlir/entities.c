/* Makes MLIR's types, attributes and locations, and gives each its neutral kind and its flags. */
#include "mlir/entities.h"

#include "mlir/dialect_text.h"
#include "mlir/floats.h"

enum {
    MOST_COMPOSITE_LANES = 256,
    SHORT_LIST = 32
};

static plait_ref intern_with_data(plait_module *module, entity_key key, const void *data, size_t size)
{
    key.data = data;
    key.data_size = (uint32_t)size;
    return entity_intern(module, &key);
}

static uint64_t low_bits(uint64_t bits, uint32_t width)
{
    return width >= 64 ? bits : bits & ((UINT64_C(1) << width) - 1);
}

static int64_t sign_extend(uint64_t bits, uint32_t width)
{
    return width >= 64 || width == 0 ? (int64_t)bits : (int64_t)(bits << (64 - width)) >> (64 - width);
}

/* Types. */

plait_ref mlir_integer_type(plait_module *module, mlir_kind kind, uint32_t bits)
{
    return entity_intern(module, &(entity_key){.kind = TYPE_INTEGER, .code = (uint16_t)kind, .extent = bits});
}

plait_ref mlir_index_type(plait_module *module)
{
    entity_key key = {
        .kind = TYPE_INTEGER, .flags = ENTITY_INDEX_WIDTH, .code = MLIR_INDEX_TYPE, .extent = 64};
    return entity_intern(module, &key);
}

plait_ref mlir_float_type(plait_module *module, text_span keyword)
{
    const float_format *format = float_format_named(keyword);
    if (!format)
        return 0;
    bool is_common = text_is(keyword, "f32") || text_is(keyword, "f64") || text_is(keyword, "f16");
    entity_key key = {
        .kind = is_common ? TYPE_FLOAT : TYPE_ODD_FLOAT, .code = MLIR_FLOAT_TYPE, .extent = format->width};
    return intern_with_data(module, key, keyword.bytes, keyword.length);
}

plait_ref mlir_function_type(plait_module *module, const plait_ref *inputs, uint32_t input_count,
                             const plait_ref *results, uint32_t result_count)
{
    entity_key key = {.kind = TYPE_FUNCTION,
                      .code = MLIR_FUNCTION_TYPE,
                      .extent = input_count,
                      .child_count = input_count + result_count};
    plait_ref few[SHORT_LIST];
    plait_ref *types = key.child_count <= SHORT_LIST ? few : memory_allocate(sizeof *types * key.child_count);
    copy_bytes(types, inputs, sizeof *types * input_count);
    copy_bytes(types + input_count, results, sizeof *types * result_count);
    key.children = types;
    plait_ref type = entity_intern(module, &key);
    if (types != few)
        free(types);
    return type;
}

static bool is_scalar_type(const plait_module *module, plait_ref type)
{
    mlir_kind kind = mlir_kind_of(module, type);
    return kind >= MLIR_SIGNLESS_TYPE && kind <= MLIR_FLOAT_TYPE;
}

plait_ref mlir_shaped_type(plait_module *module, const mlir_shape *shape)
{
    plait_ref children[] = {shape->element, shape->layout, shape->memory_space};
    entity_key key = {
        .kind = TYPE_OTHER, .code = (uint16_t)shape->kind, .child_count = 3, .children = children};
    if (shape->kind == MLIR_MEMREF_TYPE || shape->kind == MLIR_UNRANKED_MEMREF_TYPE) {
        key.kind = TYPE_POINTER;
        if (mlir_kind_of(module, shape->layout) == MLIR_AFFINE_MAP &&
            mlir_affine_shape_of(module, shape->layout).is_identity)
            children[1] = 0;
        if (mlir_kind_of(module, shape->memory_space) == MLIR_INTEGER) {
            int64_t space = mlir_integer_value(module, shape->memory_space);
            key.extent = (uint32_t)space;
            children[2] = space ? shape->memory_space : 0;
        }
    } else if (shape->kind == MLIR_VECTOR_TYPE && shape->rank == 1 && shape->dimensions[0] > 0 &&
               shape->dimensions[0] <= UINT32_MAX && is_scalar_type(module, shape->element)) {
        key.kind = TYPE_VECTOR;
        key.extent = (uint32_t)shape->dimensions[0];
    }
    return intern_with_data(module, key, shape->dimensions, sizeof(int64_t) * shape->rank);
}

mlir_shape mlir_shape_of(const plait_module *module, plait_ref type, arena *memory)
{
    const entity *shaped = entity_at(module, type);
    return (mlir_shape){.kind = (mlir_kind)shaped->code,
                        .element = shaped->children[0],
                        .rank = mlir_rank(module, type),
                        .dimensions = arena_copy(memory, entity_data(shaped), shaped->data_size),
                        .layout = shaped->children[1],
                        .memory_space = shaped->children[2]};
}

plait_ref mlir_with_element_type(plait_module *module, plait_ref type, plait_ref element)
{
    if (!mlir_is_shaped_type(module, type))
        return element;
    arena memory = {0};
    mlir_shape shape = mlir_shape_of(module, type, &memory);
    shape.element = element;
    plait_ref result = mlir_shaped_type(module, &shape);
    arena_free(&memory);
    return result;
}

int64_t mlir_element_count(const plait_module *module, plait_ref shaped)
{
    mlir_kind kind = mlir_kind_of(module, shaped);
    if (kind == MLIR_UNRANKED_TENSOR_TYPE || kind == MLIR_UNRANKED_MEMREF_TYPE)
        return -1;
    int64_t count = 1;
    for (uint32_t i = 0; i < mlir_rank(module, shaped); i++) {
        int64_t size = mlir_dimension(module, shaped, i);
        if (size == MLIR_DYNAMIC || __builtin_mul_overflow(count, size < 0 ? -size : size, &count))
            return -1;
    }
    return count;
}

plait_ref mlir_dialect_entity(plait_module *module, text_span text)
{
    arena scratch = {0};
    entity_key key = dialect_text_key(text);
    const char *problem = mlir_refine_dialect_entity(module, &scratch, &key);
    plait_ref result = problem ? 0 : entity_intern(module, &key);
    arena_free(&scratch);
    return result;
}

/* Attributes. */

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
    return intern_with_data(module, key, words, count * sizeof *words);
}

/* Words past `given` are zeros. */
static plait_ref scalar_from_words(plait_module *module, plait_ref type, const uint64_t *words, size_t given)
{
    uint32_t width = entity_at(module, type)->extent;
    if (width <= 64)
        return intern_scalar(module, type, &(uint64_t){low_bits(words[0], width)}, 1);
    size_t count = ((size_t)width + 63) / 64;
    uint64_t *padded = memory_zeroed(count, sizeof *padded);
    memcpy(padded, words, MIN(given, count) * sizeof *words);
    padded[count - 1] = low_bits(padded[count - 1], (width - 1) % 64 + 1);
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
    return is_boolean || type->code == MLIR_UNSIGNED_TYPE ? (int64_t)bits : sign_extend(bits, type->extent);
}

int64_t mlir_integer_value(const plait_module *module, plait_ref integer)
{
    const entity *scalar = entity_at(module, integer);
    return integer_of_type(entity_at(module, scalar->type), entity_bits(scalar));
}

plait_ref mlir_string(plait_module *module, text_span text)
{
    return intern_with_data(module, (entity_key){.code = MLIR_STRING}, text.bytes, text.length);
}

plait_ref mlir_symbol(plait_module *module, text_span name)
{
    entity_key key = {.kind = ENTITY_SYMBOL, .flags = ENTITY_HAS_SYMBOLS, .code = MLIR_SYMBOL};
    return intern_with_data(module, key, name.bytes, name.length);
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
    plait_ref array = intern_with_data(module, key, bytes, size * count);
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
    if (entity_kind_of(module, type) == TYPE_VECTOR && element_size <= sizeof(uint64_t) &&
        size / element_size <= MOST_COMPOSITE_LANES) {
        key.child_count = (uint32_t)(size / element_size);
        key.kind = key.child_count == 1 ? CONSTANT_SPLAT : CONSTANT_COMPOSITE;
        for (uint32_t i = 0; i < key.child_count; i++)
            lanes[i] = mlir_scalar(module, element, element_bits(bytes, element_size, i));
    }
    return intern_with_data(module, key, bytes, size);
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
    return intern_with_data(module, key, values, sizeof *values * ((size_t)rank + 1));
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
    return intern_with_data(module, key, text.bytes, text.length);
}

mlir_affine_shape mlir_affine_shape_of(const plait_module *module, plait_ref map)
{
    const entity *affine = entity_at(module, map);
    return (mlir_affine_shape){affine->extent, ref_index(affine->children[0]), ref_index(affine->children[1]),
                               ref_index(affine->children[2]) != 0};
}

/* Dictionaries. */

static inline int compare_names(text_span a, text_span b)
{
    if (a.bytes[0] != b.bytes[0])
        return (unsigned char)a.bytes[0] - (unsigned char)b.bytes[0];
    int order = memcmp(a.bytes, b.bytes, MIN(a.length, b.length));
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

static int compare_entries(const void *a, const void *b, void *module)
{
    const mlir_entry *first = a, *second = b;
    return compare_names(mlir_text(module, first->name), mlir_text(module, second->name));
}

/* Entries mostly come in order, but for a few at the end, which is insertion sort's best case. */
static void sort_entries(plait_module *module, mlir_entry *entries, uint32_t count)
{
    if (count > SHORT_LIST) {
        qsort_r(entries, count, sizeof *entries, compare_entries, module);
        return;
    }
    for (uint32_t i = 1; i < count; i++) {
        mlir_entry entry = entries[i];
        text_span name = mlir_text(module, entry.name);
        uint32_t place = i;
        for (; place && compare_names(mlir_text(module, entries[place - 1].name), name) > 0; place--)
            entries[place] = entries[place - 1];
        entries[place] = entry;
    }
}

/* A dictionary's extent has this bit for each of its names, so most names that it lacks need no search. */
static uint32_t name_bit(text_span name)
{
    return 1u << (name.length + (unsigned char)name.bytes[0]) % 32;
}

plait_ref mlir_dictionary(plait_module *module, mlir_entry *entries, uint32_t count)
{
    sort_entries(module, entries, count);
    entity_key key = {
        .code = MLIR_DICTIONARY, .child_count = 2 * count, .children = (const plait_ref *)entries};
    for (uint32_t i = 0; i < count; i++)
        key.extent |= name_bit(mlir_text(module, entries[i].name));
    return entity_intern(module, &key);
}

plait_ref mlir_find_entry(const plait_module *module, plait_ref dictionary, text_span name)
{
    const entity *pairs = entity_at(module, dictionary);
    if (pairs->code != MLIR_DICTIONARY || !(pairs->extent & name_bit(name)))
        return 0;
    for (uint32_t i = pairs->child_count; i; i -= 2)
        if (text_equal(mlir_text(module, pairs->children[i - 2]), name))
            return pairs->children[i - 1];
    return 0;
}

plait_ref mlir_with_entry(plait_module *module, plait_ref dictionary, const char *name, plait_ref value)
{
    uint32_t old_count = mlir_entry_count(module, dictionary), count = 0;
    mlir_entry *entries = memory_allocate(sizeof *entries * ((size_t)old_count + 1));
    plait_ref key = mlir_string(module, text_of(name));
    for (uint32_t i = 0; i < old_count; i++)
        if (mlir_entry_at(module, dictionary, i).name != key)
            entries[count++] = mlir_entry_at(module, dictionary, i);
    if (value)
        entries[count++] = (mlir_entry){key, value};
    plait_ref result = count ? mlir_dictionary(module, entries, count) : 0;
    free(entries);
    return result;
}

plait_ref mlir_op_attributes(plait_module *module, mlir_attribute_parts parts)
{
    if (!parts.name && !parts.properties && !parts.discardable)
        return 0;
    plait_ref symbol = mlir_lookup(module, parts.properties, "sym_name");
    symbol = symbol ? symbol : mlir_lookup(module, parts.discardable, "sym_name");
    plait_ref children[] = {parts.name, parts.properties, parts.discardable,
                            mlir_kind_of(module, symbol) == MLIR_STRING ? symbol : 0};
    return mlir_compound(module, MLIR_OP_ATTRIBUTES, children, COUNT_OF(children));
}

plait_ref mlir_file_location(plait_module *module, plait_ref file, mlir_file_range range)
{
    entity_key key = mlir_location_key(MLIR_FILE_LOCATION, &file, 1, &range);
    return entity_intern(module, &key);
}
