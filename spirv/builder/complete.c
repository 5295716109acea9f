/* Gives a built module the capabilities, extensions and memory model that its code needs. */
#include "spirv/builder/builder.h"

#include "spirv/entities.h"
#include "spirv/module.h"
#include "spirv/requirements/requirements.h"

/* The flavor's capability stays whether or not anything names it. */
static spirv_features needed_features(worker *self, plait_module *module)
{
    spirv_features declared = spirv_declared_features(module);
    spirv_requirements requirements = spirv_module_requirements(self, module);
    requirements_unite(&requirements, &(spirv_requirements){.certain = declared});
    return spirv_solve(&requirements, &declared, spirv_environment_of(module)->version).features;
}

static void choose_memory_model(plait_module *module, const spirv_feature_set *needed)
{
    spirv_module *spirv = spirv_module_of(module);
    if (!spirv->environment.is_shader)
        return;
    bool is_physical = capability_in(needed, SpvCapabilityPhysicalStorageBufferAddresses);
    bool is_vulkan = capability_in(needed, SpvCapabilityVulkanMemoryModel) ||
                     capability_in(needed, SpvCapabilityCooperativeMatrixKHR);
    plait_ref models[] = {spirv_word(module, is_physical ? SpvAddressingModelPhysicalStorageBuffer64
                                                         : SpvAddressingModelLogical),
                          spirv_word(module, is_vulkan ? SpvMemoryModelVulkan : SpvMemoryModelGLSL450)};
    for (uint32_t i = 0; i < spirv->declared.count; i++)
        if (spirv->declared.items[i].section == SECTION_MEMORY_MODEL)
            spirv->declared.items[i].entity = spirv_entity(
                module, &(spirv_form){.opcode = SpvOpMemoryModel, .operands = models, .count = 2});
    spirv_refresh(module);
}

bool builder_complete(worker *self, const plait_spirv_builder *builder, plait_module *module,
                      plait_diagnostics *out)
{
    spirv_feature_set needed = capability_closure(needed_features(self, module).capabilities);
    choose_memory_model(module, &needed);
    spirv_features features = needed_features(self, module);
    spirv_declare_features(module, &features);
    return spirv_check_target(self, module, builder->target, out);
}
