/* What the memory passes ask about layout, globals, entry points and who can change a variable. */
#include "ir/query.h"
#include "spirv/decorations.h"
#include "spirv/format/hooks.h"

enum {
    /* Of a spirv.GlobalVariable. */
    INITIALIZER_OPERAND = 2
};

uint32_t spirv_pointer_size(const plait_module *module)
{
    uint32_t model = spirv_environment_of(module)->addressing_model;
    return model == SpvAddressingModelPhysical64 ? 8 : model == SpvAddressingModelPhysical32 ? 4 : 0;
}

plait_ref spirv_initial_contents(const plait_body *table, plait_ref op)
{
    const ir_node *node = node_at(table, op);
    uint32_t linkage = SpvLinkageTypeExport;
    spirv_linkage(table->module, node->attributes, &linkage, NULL);
    bool is_final = linkage == SpvLinkageTypeExport || linkage == SpvLinkageTypeLinkOnceODR;
    return is_final && node->code == SPIRV_CODE_GLOBAL_VARIABLE && node->operand_count > INITIALIZER_OPERAND
               ? op_operand(table, op, INITIALIZER_OPERAND)
               : 0;
}

bool spirv_runs_once(const plait_body *body)
{
    return spirv_environment_of(body->module)->is_shader &&
           bitset_has(&spirv_module_of(body->module)->entry_symbols,
                      ref_index(op_operand(body->parent, body->anchor, 0)));
}

/* Demotion, an accepted hit or a regrouping of rays changes these. */
static bool is_changing_built_in(const plait_module *module, plait_ref decorations)
{
    uint32_t built_in;
    if (!spirv_decoration_value(module, decorations, SpvDecorationBuiltIn, &built_in))
        return false;
    if (built_in == SpvBuiltInHelperInvocation || built_in == SpvBuiltInRayTmaxKHR ||
        built_in == SpvBuiltInHitTNV)
        return true;
    bool is_about_subgroup =
        (built_in >= SpvBuiltInSubgroupSize && built_in <= SpvBuiltInSubgroupLocalInvocationId) ||
        (built_in >= SpvBuiltInSubgroupEqMask && built_in <= SpvBuiltInSubgroupLtMask) ||
        (built_in >= SpvBuiltInCoreIDARM && built_in <= SpvBuiltInWarpMaxIDARM) ||
        built_in == SpvBuiltInWarpIDNV || built_in == SpvBuiltInSMIDNV;
    return is_about_subgroup && spirv_environment_of(module)->has_ray_tracing;
}

static bool is_uniform_block(const plait_module *module, const entity *symbol)
{
    plait_ref block = spirv_array_base(module, type_pointee(module, symbol->type));
    return block && spirv_find_decoration(module, entity_at(module, block)->decorations, SpvDecorationBlock);
}

static memory_class class_of_variable(const plait_module *module, const entity *symbol, uint32_t storage)
{
    uint32_t linkage;
    switch (storage) {
    case SpvStorageClassPrivate:
        return spirv_linkage(module, symbol->decorations, &linkage, NULL) ? MEMORY_SHARED : MEMORY_INVOCATION;
    case SpvStorageClassInput:
        return is_changing_built_in(module, symbol->decorations) ? MEMORY_SHARED : MEMORY_CONSTANT;
    case SpvStorageClassUniform:
        return is_uniform_block(module, symbol) ? MEMORY_CONSTANT : MEMORY_SHARED;
    case SpvStorageClassCrossWorkgroup:
        return spirv_find_decoration(module, symbol->decorations, SpvDecorationConstant) ? MEMORY_CONSTANT
                                                                                         : MEMORY_SHARED;
    default:
        return MEMORY_SHARED;
    }
}

memory_class spirv_memory_class_of(const plait_body *body, plait_ref root)
{
    const plait_module *module = body->module;
    plait_ref type = value_type(body, root);
    if (entity_kind_of(module, type) != TYPE_POINTER)
        return MEMORY_UNKNOWN;
    uint32_t storage = entity_at(module, type)->extent;
    if (storage == SpvStorageClassUniformConstant || storage == SpvStorageClassPushConstant ||
        storage == SpvStorageClassShaderRecordBufferKHR)
        return MEMORY_CONSTANT;
    if (entity_kind_of(module, root) == ENTITY_SYMBOL)
        return class_of_variable(module, entity_at(module, root), storage);
    if (meaning_of(body, root) == PLAIT_MEANING_LOCAL)
        return storage == SpvStorageClassFunction ? MEMORY_FUNCTION : MEMORY_UNKNOWN;

    /* Front ends for HLSL pass any pointer as one to Function storage, and mend that after inlining. */
    bool is_shared = storage == SpvStorageClassWorkgroup || storage == SpvStorageClassCrossWorkgroup ||
                     storage == SpvStorageClassStorageBuffer ||
                     storage == SpvStorageClassPhysicalStorageBuffer;
    return is_shared ? MEMORY_SHARED : MEMORY_UNKNOWN;
}

plait_ref spirv_local_type(const plait_body *body, plait_ref local)
{
    const plait_module *module = body->module;
    const ir_node *node = node_at(body, local);
    bool is_volatile = node->attributes && entity_at(module, node->attributes)->flags & SPIRV_ENTITY_VOLATILE;
    if (is_volatile || node->flags & NODE_MODIFIED ||
        entity_at(module, node->type)->extent != SpvStorageClassFunction)
        return 0;
    return type_pointee(module, node->type);
}
