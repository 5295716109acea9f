/* Makes constant entities. Zero and undef have ops of their own, so these two entities are never printed. */
#include "mlir/dialects/constants.h"

#include "mlir/dialects/llvm_types.h"

plait_ref mlir_scalar_constant(plait_module *module, plait_ref type, uint64_t bits)
{
    mlir_kind kind = mlir_kind_of(module, type);
    bool has_op = kind == MLIR_SIGNLESS_TYPE || kind == MLIR_INDEX_TYPE || kind == MLIR_FLOAT_TYPE;
    return has_op && entity_at(module, type)->extent <= 64 ? mlir_scalar(module, type, bits) : 0;
}

plait_ref mlir_composite_constant(plait_module *module, plait_ref type, const plait_ref *elements,
                                  uint32_t count)
{
    if (entity_kind_of(module, type) != TYPE_VECTOR || count != entity_at(module, type)->extent)
        return 0;
    for (uint32_t i = 0; i < count; i++)
        if (entity_kind_of(module, elements[i]) != CONSTANT_SCALAR)
            return 0;
    return mlir_dense_from_scalars(module, type, elements, count);
}

static plait_ref typed_word(plait_module *module, entity_kind kind, const char *text, plait_ref type)
{
    return entity_intern(module, &(entity_key){kind, .code = MLIR_DIALECT_ATTRIBUTE, .type = type,
                                               .data = text, .data_size = (uint32_t)strlen(text)});
}

plait_ref mlir_undef_constant(plait_module *module, plait_ref type)
{
    return typed_word(module, CONSTANT_UNDEF, "#llvm.undef", type);
}

plait_ref typed_zero(plait_module *module, plait_ref type)
{
    return typed_word(module, CONSTANT_ZERO, "#llvm.zero", type);
}

plait_ref mlir_zero_constant(plait_module *module, plait_ref type)
{
    return is_llvm_type(module, type) ? typed_zero(module, type) : 0;
}
