/* Removes the capabilities and extensions that are proven unused. Many capabilities matter without any
 * instruction naming them, so only those go whose every use the grammar or the rules in this folder can see.
 */
#include "spirv/module.h"
#include "spirv/passes/passes.h"
#include "spirv/requirements/requirements.h"

static const uint16_t provable_capabilities[] = {
    /* Stages and modules. */
    SpvCapabilityGeometry,
    SpvCapabilityTessellation,
    SpvCapabilityLinkage,
    SpvCapabilityClipDistance,
    SpvCapabilityCullDistance,
    SpvCapabilitySampleRateShading,
    SpvCapabilityDerivativeControl,
    SpvCapabilityInterpolationFunction,
    SpvCapabilityTransformFeedback,
    SpvCapabilityGeometryStreams,
    SpvCapabilityMultiViewport,
    SpvCapabilityShaderLayer,
    SpvCapabilityShaderViewportIndex,
    SpvCapabilityDrawParameters,
    SpvCapabilityMultiView,
    SpvCapabilityDeviceGroup,
    SpvCapabilityDemoteToHelperInvocation,
    SpvCapabilityFragmentShadingRateKHR,
    SpvCapabilityStencilExportEXT,
    SpvCapabilityFragmentBarycentricKHR,
    SpvCapabilityFragmentShaderSampleInterlockEXT,
    SpvCapabilityFragmentShaderShadingRateInterlockEXT,
    SpvCapabilityFragmentShaderPixelInterlockEXT,
    SpvCapabilityComputeDerivativeGroupQuadsKHR,
    SpvCapabilityComputeDerivativeGroupLinearKHR,
    SpvCapabilityShaderClockKHR,
    SpvCapabilityRayQueryKHR,
    SpvCapabilityRayTracingKHR,
    SpvCapabilityRayTraversalPrimitiveCullingKHR,
    /* Kernels. */
    SpvCapabilityPipes,
    SpvCapabilityDeviceEnqueue,
    SpvCapabilityLiteralSampler,
    SpvCapabilityGenericPointer,
    SpvCapabilitySubgroupDispatch,
    SpvCapabilityNamedBarrier,
    SpvCapabilityPipeStorage,
    SpvCapabilityVector16,
    SpvCapabilityExpectAssumeKHR,
    SpvCapabilityOptNoneEXT,
    /* Numbers and memory. */
    SpvCapabilityInt8,
    SpvCapabilityInt16,
    SpvCapabilityInt64,
    SpvCapabilityFloat16,
    SpvCapabilityFloat64,
    SpvCapabilityInt64Atomics,
    SpvCapabilityStorageBuffer16BitAccess,
    SpvCapabilityUniformAndStorageBuffer16BitAccess,
    SpvCapabilityStoragePushConstant16,
    SpvCapabilityStorageInputOutput16,
    SpvCapabilityStorageBuffer8BitAccess,
    SpvCapabilityUniformAndStorageBuffer8BitAccess,
    SpvCapabilityStoragePushConstant8,
    SpvCapabilityPhysicalStorageBufferAddresses,
    SpvCapabilityVulkanMemoryModelDeviceScope,
    SpvCapabilityDenormPreserve,
    SpvCapabilityDenormFlushToZero,
    SpvCapabilitySignedZeroInfNanPreserve,
    SpvCapabilityRoundingModeRTE,
    SpvCapabilityRoundingModeRTZ,
    SpvCapabilityCooperativeMatrixKHR,
    /* Images. */
    SpvCapabilityImageGatherExtended,
    SpvCapabilityInputAttachment,
    SpvCapabilitySparseResidency,
    SpvCapabilityMinLod,
    SpvCapabilitySampled1D,
    SpvCapabilityImage1D,
    SpvCapabilitySampledRect,
    SpvCapabilityImageRect,
    SpvCapabilitySampledBuffer,
    SpvCapabilityImageBuffer,
    SpvCapabilitySampledCubeArray,
    SpvCapabilityImageCubeArray,
    SpvCapabilityImageMSArray,
    SpvCapabilityStorageImageMultisample,
    SpvCapabilityStorageImageExtendedFormats,
    SpvCapabilityImageQuery,
    SpvCapabilityStorageImageReadWithoutFormat,
    SpvCapabilityStorageImageWriteWithoutFormat,
    /* Groups. */
    SpvCapabilityGroups,
    SpvCapabilityGroupNonUniform,
    SpvCapabilityGroupNonUniformVote,
    SpvCapabilityGroupNonUniformArithmetic,
    SpvCapabilityGroupNonUniformBallot,
    SpvCapabilityGroupNonUniformShuffle,
    SpvCapabilityGroupNonUniformShuffleRelative,
    SpvCapabilityGroupNonUniformClustered,
    SpvCapabilityGroupNonUniformQuad,
    SpvCapabilityGroupNonUniformPartitionedEXT,
    SpvCapabilityGroupNonUniformRotateKHR,
    SpvCapabilitySubgroupBallotKHR,
    SpvCapabilitySubgroupVoteKHR,
    SpvCapabilityQuadControlKHR,
};

static void add_listed(spirv_feature_set *set, uint16_t list)
{
    FOR_EACH_LISTED(member, list)
        feature_add(set, *member);
}

/* Those capabilities, and the extensions that bring them. */
static spirv_features provable_features(void)
{
    spirv_features provable = {0};
    for (size_t i = 0; i < COUNT_OF(provable_capabilities); i++) {
        uint32_t index = spirv_capability_index(provable_capabilities[i]);
        feature_add(&provable.capabilities, index);
        add_listed(&provable.extensions, capability_needs(index)->extensions);
    }
    return provable;
}

/* Every alternative counts, since which of them a consumer relies on cannot be told. */
static spirv_feature_set capabilities_in_use(const spirv_requirements *requirements,
                                             const spirv_solution *solution)
{
    spirv_feature_set used = requirements->possible;
    feature_unite(&used, &solution->features.capabilities);
    feature_unite(&used, &requirements->certain.capabilities);
    FOR_EACH_NEED(needs, requirements)
        add_listed(&used, needs->capabilities);
    return used;
}

static bool can_be_declared(const spirv_features *declared, uint32_t index, uint32_t minor)
{
    const spirv_needs *needs = capability_needs(index);
    return feature_has(&declared->capabilities, index) || needs->first_version <= minor ||
           feature_has_any(&declared->extensions, needs->extensions);
}

/* What a removed capability implied may have to be declared in its place. One whose extension the module
 * lacks cannot have been in use. */
static spirv_feature_set trimmed_capabilities(const spirv_features *declared,
                                              const spirv_feature_set *provable,
                                              const spirv_feature_set *used, uint32_t minor)
{
    spirv_feature_set wanted = capability_closure(declared->capabilities);
    FOR_EACH_FEATURE(index, &wanted)
        if ((feature_has(provable, index) && !feature_has(used, index)) ||
            !can_be_declared(declared, index, minor))
            feature_remove(&wanted, index);
    spirv_feature_set kept = capability_basis(wanted);
    FOR_EACH_FEATURE(index, &declared->capabilities)
        if (feature_has(&wanted, index))
            feature_add(&kept, index);
    return kept;
}

/* An extension that is named for something that was always in the core lifts a limit of some environment. */
static void note_extensions(spirv_feature_set *used, const spirv_needs *needs, uint32_t minor)
{
    if (needs->first_version > minor || needs->first_version == 0)
        add_listed(used, needs->extensions);
}

static spirv_feature_set extensions_in_use(const spirv_requirements *requirements,
                                           const spirv_feature_set *capabilities, uint32_t minor)
{
    spirv_feature_set used = requirements->certain.extensions, enabled = capability_closure(*capabilities);
    FOR_EACH_FEATURE(index, &enabled)
        note_extensions(&used, capability_needs(index), minor);
    FOR_EACH_NEED(needs, requirements)
        note_extensions(&used, needs, minor);
    return used;
}

static plait_pass_result run(plait_pass_state *state)
{
    plait_module *module = plait_pass_anchor(state)->module;
    uint32_t minor = spirv_environment_of(module)->version;
    spirv_requirements requirements = spirv_module_requirements(pass_worker(state), module);
    spirv_features declared = spirv_declared_features(module), provable = provable_features(),
                   kept = declared;
    spirv_solution solution = spirv_solve(&requirements, &declared, minor);

    spirv_feature_set used = capabilities_in_use(&requirements, &solution);
    kept.capabilities = trimmed_capabilities(&declared, &provable.capabilities, &used, minor);
    used = extensions_in_use(&requirements, &kept.capabilities, minor);
    FOR_EACH_FEATURE(index, &provable.extensions)
        if (!feature_has(&used, index))
            feature_remove(&kept.extensions, index);

    if (memcmp(&kept, &declared, sizeof kept) == 0)
        return PLAIT_UNCHANGED;
    spirv_declare_features(module, &kept);
    return PLAIT_CHANGED;
}

const plait_pass_info spirv_trim_capabilities_pass = {
    .name = "trim-capabilities",
    .summary = "Remove the capabilities and extensions that are proven unused",
    .anchor = "spirv.module",
    .only_optimizes = true,
    .run = run,
};
