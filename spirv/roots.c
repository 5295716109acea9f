/* Tells which functions, variables and constants something outside the module can see. */
#include "spirv/roots.h"

#include "spirv/decorations.h"
#include "spirv/descriptions.h"

/* An input that makes a fragment shader run once for each sample by being declared. */
static bool asks_for_sample_shading(const plait_module *module, plait_ref decorations)
{
    uint32_t built_in;
    if (spirv_decoration_value(module, decorations, SpvDecorationBuiltIn, &built_in))
        return built_in == SpvBuiltInSampleId || built_in == SpvBuiltInSamplePosition;
    return spirv_find_decoration(module, decorations, SpvDecorationSample);
}

/* Whether an entry point that stops listing the variable behaves as before. */
static bool may_leave_interface(const plait_module *module, uint32_t storage, plait_ref decorations)
{
    switch (storage) {
    case SpvStorageClassInput:
        return !asks_for_sample_shading(module, decorations);
    case SpvStorageClassUniformConstant:
    case SpvStorageClassUniform:
    case SpvStorageClassWorkgroup:
    case SpvStorageClassCrossWorkgroup:
    case SpvStorageClassPrivate:
    case SpvStorageClassPushConstant:
    case SpvStorageClassAtomicCounter:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassCallableDataKHR:
    case SpvStorageClassIncomingCallableDataKHR:
    case SpvStorageClassRayPayloadKHR:
    case SpvStorageClassIncomingRayPayloadKHR:
    case SpvStorageClassHitAttributeKHR:
    case SpvStorageClassShaderRecordBufferKHR:
        return true;
    default:
        return false;
    }
}

bool spirv_symbol_is_root(const plait_body *root, plait_ref op, preservation preserved)
{
    const plait_module *module = root->module;
    const spirv_module *spirv = spirv_module_of(module);
    plait_ref symbol = op_operand(root, op, 0), decorations = node_at(root, op)->attributes;
    uint32_t linkage;
    if (spirv_linkage(module, decorations, &linkage, NULL) && linkage != SpvLinkageTypeImport)
        return true;
    bool is_listed = bitset_has(&spirv->entry_symbols, ref_index(symbol));
    if (node_at(root, op)->code == SPIRV_CODE_FUNCTION)
        return is_listed ||
               spirv_find_decoration(module, decorations, SpvDecorationReferencedIndirectlyINTEL);

    uint32_t storage = spirv_word_of(module, op_operand(root, op, 1));
    if (is_listed && (!may_leave_interface(module, storage, decorations) ||
                      (preserved.interface && storage != SpvStorageClassPrivate)))
        return true;
    if (preserved.bindings && (spirv_find_decoration(module, decorations, SpvDecorationBinding) ||
                               spirv_find_decoration(module, decorations, SpvDecorationDescriptorSet)))
        return true;
    return spirv->environment.has_graphs ||
           spirv_find_decoration(module, decorations, SpvDecorationHostAccessINTEL);
}

bool spirv_constant_is_root(const plait_module *module, const entity *constant, preservation preserved)
{
    return spirv_find_decoration(module, constant->decorations, SpvDecorationBuiltIn) ||
           (preserved.spec_constants &&
            spirv_find_decoration(module, constant->decorations, SpvDecorationSpecId));
}
