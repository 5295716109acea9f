/* Makes MLIR's types, and gives each its neutral kind and extent. */
#include "mlir/dialect_text.h"
#include "mlir/entities.h"
#include "mlir/floats.h"
#include "mlir/op.h"

enum {
    SHORT_LIST = 32
};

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
    return mlir_intern(module, key, keyword.bytes, keyword.length);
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
    return mlir_intern(module, key, shape->dimensions, sizeof(int64_t) * shape->rank);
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
