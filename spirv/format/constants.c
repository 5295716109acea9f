/* Makes constants for passes, where the module's capabilities allow them. */
#include "ir/query.h"
#include "spirv/format/hooks.h"

enum {
    /* A type with more parts than this is taken to hold what the module cannot compute with. */
    MOST_TYPE_PARTS = 256
};

static bool lacks_arithmetic(const spirv_environment *environment, const entity *type)
{
    if (type->code == SpvOpTypeInt)
        return type->extent < 32 && !(environment->integer_widths & type->extent);
    return type->kind == TYPE_FLOAT && type->extent < 32 && !(environment->float_widths & type->extent);
}

bool spirv_type_is_storage_only(const plait_module *module, plait_ref type)
{
    if (LIKELY(!(entity_at(module, type)->flags & SPIRV_ENTITY_NARROW)))
        return false;
    plait_ref parts[MOST_TYPE_PARTS] = {type};
    uint32_t count = 1;
    for (uint32_t next = 0; next < count; next++) {
        const entity *part = entity_at(module, parts[next]);
        if (lacks_arithmetic(spirv_environment_of(module), part))
            return true;
        for (uint32_t i = 0; part->kind != TYPE_POINTER && i < part->child_count; i++) {
            plait_ref child = part->children[i];
            if (!entity_kind_is_type(entity_kind_of(module, child)) ||
                !(entity_at(module, child)->flags & SPIRV_ENTITY_NARROW) || child == parts[count - 1])
                continue;
            if (count == MOST_TYPE_PARTS)
                return true;
            parts[count++] = child;
        }
    }
    return false;
}

plait_ref spirv_scalar_constant(plait_module *module, plait_ref type, uint64_t bits)
{
    entity_kind kind = entity_kind_of(module, type);
    if ((kind != TYPE_INTEGER && kind != TYPE_FLOAT && kind != TYPE_ODD_FLOAT) ||
        spirv_type_is_storage_only(module, type))
        return 0;
    return spirv_scalar(module, type, bits);
}

plait_ref spirv_composite_constant(plait_module *module, plait_ref type, const plait_ref *elements,
                                   uint32_t count)
{
    if (!count || count != type_element_count(module, type) || count > SPIRV_MAX_INSTRUCTION_WORDS - 3 ||
        spirv_type_is_storage_only(module, type))
        return 0;
    for (uint32_t i = 0; i < count; i++) {
        entity_kind kind = entity_kind_of(module, elements[i]);
        if (!entity_kind_is_constant(kind) || kind == CONSTANT_OTHER ||
            entity_at(module, elements[i])->type != type_element(module, type, i))
            return 0;
    }
    return spirv_entity(module,
                        &(spirv_form){SpvOpConstantComposite, type, .operands = elements, .count = count});
}

plait_ref spirv_undef_constant(plait_module *module, plait_ref type)
{
    entity_kind kind = entity_kind_of(module, type);
    if (!entity_kind_is_type(kind) || kind == TYPE_VOID || kind == TYPE_FUNCTION ||
        (spirv_environment_of(module)->is_shader && spirv_type_is_storage_only(module, type)))
        return 0;
    return spirv_entity(module, &(spirv_form){.opcode = SpvOpUndef, .type = type});
}

plait_ref spirv_zero_constant(plait_module *module, plait_ref type)
{
    if (!entity_kind_is_type(entity_kind_of(module, type)))
        return 0;
    const entity *known = entity_at(module, type);
    const spirv_environment *environment = spirv_environment_of(module);
    bool is_nullable = known->kind == TYPE_POINTER
                           ? !environment->is_shader
                           : (type_element_count(module, type) || known->kind == TYPE_INTEGER ||
                              known->kind == TYPE_FLOAT) &&
                                 !(known->flags & SPIRV_ENTITY_OPAQUE) &&
                                 !(environment->is_shader && known->flags & SPIRV_ENTITY_POINTER);
    if (!is_nullable || spirv_type_is_storage_only(module, type))
        return 0;
    return spirv_entity(module, &(spirv_form){.opcode = SpvOpConstantNull, .type = type});
}
