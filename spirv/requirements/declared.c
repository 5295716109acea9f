/* Reads and changes a module's OpCapability and OpExtension instructions, as sets. */
#include "spirv/entities.h"
#include "spirv/module.h"
#include "spirv/requirements/requirements.h"

/* The set that a declaration belongs in, and its index there. NULL if it is no feature that the grammar has.
 */
static spirv_feature_set *place_of(const plait_module *module, const spirv_declaration *declaration,
                                   spirv_features *features, uint32_t *index)
{
    uint32_t code =
        declaration->section <= SECTION_EXTENSIONS ? spirv_entity_code(module, declaration->entity) : 0;
    *index = SPIRV_LIST_END;
    if (code == SpvOpCapability)
        *index = spirv_capability_index(
            spirv_word_of(module, entity_at(module, declaration->entity)->children[0]));
    else if (code == SpvOpExtension)
        *index = spirv_extension_index(spirv_text_of(module, declaration->entity));
    if (*index == SPIRV_LIST_END)
        return NULL;
    return code == SpvOpCapability ? &features->capabilities : &features->extensions;
}

spirv_features spirv_declared_features(const plait_module *module)
{
    const spirv_module *spirv = spirv_module_of(module);
    spirv_features features = {0};
    for (uint32_t i = 0, index; i < spirv->declared.count; i++) {
        spirv_feature_set *set = place_of(module, &spirv->declared.items[i], &features, &index);
        if (set)
            feature_add(set, index);
    }
    return features;
}

static void declare(plait_module *module, uint32_t opcode, plait_ref operand)
{
    spirv_declare(module,
                  spirv_entity(module, &(spirv_form){.opcode = opcode, .operands = &operand, .count = 1}), 0);
}

void spirv_declare_features(plait_module *module, const spirv_features *features)
{
    spirv_module *spirv = spirv_module_of(module);
    spirv_features missing = *features;
    for (uint32_t i = 0, index; i < spirv->declared.count; i++) {
        spirv_feature_set *set = place_of(module, &spirv->declared.items[i], &missing, &index);
        if (set && feature_has(set, index))
            feature_remove(set, index);
        else if (set)
            spirv->declared.items[i].entity = 0;
    }
    spirv_remove_blank_declarations(module);
    FOR_EACH_FEATURE(index, &missing.capabilities)
        declare(module, SpvOpCapability, spirv_word(module, spirv_capability_at(index)->value));
    FOR_EACH_FEATURE(index, &missing.extensions)
        declare(module, SpvOpExtension, spirv_text(module, text_of(spirv_extension_name(index))));
    spirv_refresh(module);
}
