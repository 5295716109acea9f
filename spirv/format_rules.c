/* What the environment and the decorations let passes assume about floating point and about memory. */
#include "ir/meaning.h"
#include "ir/query.h"
#include "spirv/decorations.h"
#include "spirv/hooks.h"

enum {
    EVERY_LIBERTY =
        FLOAT_NO_NAN | FLOAT_NO_INFINITY | FLOAT_NO_SIGNED_ZERO | FLOAT_REASSOCIATE | FLOAT_RECIPROCAL,
    EXACTNESS = FLOAT_FOLD | FLOAT_APPROXIMATE
};

static uint32_t float_width(const plait_module *module, plait_ref type)
{
    plait_ref lane = type_scalar(
        module, spirv_entity_code(module, type) == SpvOpTypeMatrix ? type_element(module, type, 0) : type);
    return entity_kind_of(module, lane) == TYPE_FLOAT ? entity_at(module, lane)->extent : 0;
}

static uint32_t liberties_of_mask(uint32_t mask)
{
    if (mask & SpvFPFastMathModeFastMask)
        return EVERY_LIBERTY;
    return (mask & SpvFPFastMathModeNotNaNMask ? FLOAT_NO_NAN : 0) |
           (mask & SpvFPFastMathModeNotInfMask ? FLOAT_NO_INFINITY : 0) |
           (mask & SpvFPFastMathModeNSZMask ? FLOAT_NO_SIGNED_ZERO : 0) |
           (mask & SpvFPFastMathModeAllowRecipMask ? FLOAT_RECIPROCAL : 0) |
           (mask & SpvFPFastMathModeAllowReassocMask ? FLOAT_REASSOCIATE : 0);
}

/* A shader may take every liberty unless it says otherwise, and a kernel none unless it says so. Shaders do
 * compare with NaN and infinity and get the right answer from drivers, so comparisons stay exact. */
static uint32_t default_liberties(const spirv_environment *environment, uint32_t widths,
                                  plait_meaning meaning)
{
    if (!environment->is_shader || environment->preserves_special_values & widths ||
        environment->forbids_contraction || meaning_is_float_comparison(meaning))
        return 0;
    uint32_t depend_on_context = environment->has_invariant_output ? FLOAT_REASSOCIATE | FLOAT_RECIPROCAL : 0;
    return liberties_of_mask(environment->fast_math_default) & ~depend_on_context;
}

uint32_t spirv_float_rules(const plait_body *body, plait_ref op)
{
    const plait_module *module = body->module;
    const spirv_environment *environment = spirv_environment_of(module);
    const ir_node *node = node_at(body, op);
    uint32_t widths = float_width(module, node->type);
    if (node->operand_count)
        widths |= float_width(module, value_type(body, op_operand(body, op, 0)));
    if (node->flags & NODE_MODIFIED ||
        (environment->flushes_denormals | environment->rounds_to_zero) & widths)
        return 0;
    uint32_t exact = environment->is_shader ? EXACTNESS : FLOAT_FOLD, mask;
    if (spirv_find_decoration(module, node->attributes, SpvDecorationNoContraction))
        return FLOAT_FOLD;
    if (spirv_decoration_value(module, node->attributes, SpvDecorationFPFastMathMode, &mask))
        return (mask & SpvFPFastMathModeFastMask ? EXACTNESS : exact) | liberties_of_mask(mask);
    return exact | default_liberties(environment, widths, meaning_of(body, op));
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
