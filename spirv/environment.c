/* Works out a module's environment from its capabilities, extensions, memory model and execution modes. */
#include "spirv/environment.h"

#include "ir/query.h"
#include "spirv/decorations.h"

bool spirv_has_capability(const spirv_environment *environment, uint32_t capability)
{
    return capability_in(&environment->features.capabilities, capability);
}

bool spirv_has_extension(const spirv_environment *environment, const char *name)
{
    return feature_has(&environment->features.extensions, spirv_extension_index(text_of(name)));
}

spirv_environment spirv_environment_begin(uint32_t version)
{
    return (spirv_environment){
        .version = version, .integer_widths = 32, .float_widths = 32, .fast_math_default = UINT32_MAX};
}

static uint32_t word_at(const plait_module *module, const entity *declared, uint32_t index)
{
    bool is_word = index < declared->child_count && ref_is_literal(module, declared->children[index]);
    return is_word ? spirv_word_of(module, declared->children[index]) : 0;
}

static void add_fast_math_default(spirv_environment *environment, const plait_module *module,
                                  const entity *mode)
{
    uint64_t granted = 0;
    if (mode->child_count < 4 || !constant_lane(module, mode->children[3], 0, &granted))
        granted = 0;
    environment->fast_math_default &= (uint32_t)granted;
}

static void add_execution_mode(spirv_environment *environment, const plait_module *module, const entity *mode)
{
    uint32_t width = word_at(module, mode, 2);
    switch (word_at(module, mode, 1)) {
    case SpvExecutionModeDenormFlushToZero:
        environment->flushes_denormals |= width;
        break;
    case SpvExecutionModeDenormPreserve:
        environment->preserves_denormals |= width;
        break;
    case SpvExecutionModeRoundingModeRTZ:
    case SpvExecutionModeRoundingModeRTPINTEL:
    case SpvExecutionModeRoundingModeRTNINTEL:
    case SpvExecutionModeFloatingPointModeALTINTEL:
        environment->rounds_to_zero |= width;
        break;
    case SpvExecutionModeRoundingModeRTE:
        environment->rounds_to_even |= width;
        break;
    case SpvExecutionModeSignedZeroInfNanPreserve:
        environment->preserves_special_values |= width;
        break;
    case SpvExecutionModeContractionOff:
        environment->forbids_contraction = true;
        break;
    case SpvExecutionModeFPFastMathDefault:
        add_fast_math_default(environment, module, mode);
        break;
    case SpvExecutionModeMaximallyReconvergesKHR:
        environment->reconverges_maximally = true;
        break;
    default:
        break;
    }
}

static bool mentions_invariance(const plait_module *module, plait_ref decorations)
{
    word_span all = spirv_decoration_words(module, decorations);
    FOR_EACH_INSTRUCTION(instruction, all)
        if (decoration_kind(instruction) == SpvDecorationInvariant)
            return true;
    return false;
}

static void add_entry_point(spirv_environment *environment, const plait_module *module,
                            const entity *entry_point)
{
    uint32_t model = word_at(module, entry_point, 0);
    if (model == SpvExecutionModelGLCompute || model == SpvExecutionModelKernel)
        return;
    for (uint32_t i = spirv_first_interface_variable(entry_point); i < entry_point->child_count; i++) {
        if (!ref_is_entity(entry_point->children[i]))
            continue;
        const entity *variable = entity_at(module, entry_point->children[i]);
        plait_ref block = spirv_array_base(module, type_pointee(module, variable->type));
        environment->has_invariant_output |=
            mentions_invariance(module, variable->decorations) ||
            (block && mentions_invariance(module, entity_at(module, block)->decorations));
    }
}

void spirv_environment_add(spirv_environment *environment, const plait_module *module, const entity *declared)
{
    if (declared->code == SpvOpCapability) {
        capability_enable(&environment->features.capabilities,
                          spirv_capability_index(word_at(module, declared, 0)));
    } else if (declared->code == SpvOpExtension) {
        feature_add(&environment->features.extensions,
                    spirv_extension_index(spirv_text_of(module, entity_ref(declared))));
    } else if (declared->code == SpvOpEntryPoint) {
        add_entry_point(environment, module, declared);
    } else if (declared->code == SpvOpMemoryModel) {
        environment->addressing_model = word_at(module, declared, 0);
        environment->memory_model = word_at(module, declared, 1);
    } else if (declared->code == SpvOpExecutionMode || declared->code == SpvOpExecutionModeId) {
        add_execution_mode(environment, module, declared);
    }
}

static uint32_t width_if(const spirv_environment *environment, uint32_t capability, uint32_t width)
{
    return spirv_has_capability(environment, capability) ? width : 0;
}

void spirv_environment_finish(spirv_environment *environment)
{
    const spirv_environment *known = environment;
    environment->is_shader = spirv_has_capability(known, SpvCapabilityShader);
    environment->has_variable_pointers =
        spirv_has_capability(known, SpvCapabilityVariablePointersStorageBuffer);
    environment->has_ray_tracing = spirv_has_capability(known, SpvCapabilityRayTracingKHR) ||
                                   spirv_has_capability(known, SpvCapabilityRayTracingNV);
    environment->has_graphs = spirv_has_capability(known, SpvCapabilityGraphARM);
    environment->has_forward_references = spirv_has_extension(known, "SPV_KHR_relaxed_extended_instruction");
    environment->integer_widths = 32 | width_if(known, SpvCapabilityInt8, 8) |
                                  width_if(known, SpvCapabilityInt16, 16) |
                                  width_if(known, SpvCapabilityInt64, 64);
    environment->float_widths =
        32 | width_if(known, SpvCapabilityFloat16, 16) | width_if(known, SpvCapabilityFloat64, 64);
}
