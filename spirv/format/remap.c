/* Keeps what SPIR-V derives from entities true when they are replaced. */
#include "spirv/format/hooks.h"

static bool holds_only_constants(const plait_module *module, const entity_key *key)
{
    for (uint32_t i = 0; i < key->child_count; i++) {
        entity_kind kind = entity_kind_of(module, key->children[i]);
        if (!entity_kind_is_constant(kind) || kind == CONSTANT_OTHER)
            return false;
    }
    return true;
}

plait_ref spirv_rebuild_entity(plait_module *module, const entity *old, entity_key *key)
{
    if (old->code == SpvOpTypeArray)
        key->extent = spirv_array_length(module, key->children[1]);
    bool is_splat = old->code == SpvOpSpecConstantCompositeReplicateEXT;
    if ((is_splat || old->code == SpvOpSpecConstantComposite) && holds_only_constants(module, key)) {
        key->code = is_splat ? SpvOpConstantCompositeReplicateEXT : SpvOpConstantComposite;
        key->kind = is_splat ? CONSTANT_SPLAT : CONSTANT_COMPOSITE;
    }
    return 0;
}

void spirv_remap_tables(plait_module *module, const entity_remap *remap)
{
    spirv_module *spirv = spirv_module_of(module);
    for (uint32_t i = 0; i < spirv->declared.count; i++) {
        spirv_declaration *declaration = &spirv->declared.items[i];
        declaration->entity = remap_image(remap, declaration->entity);
        declaration->location = remap_image(remap, declaration->location);
    }
    spirv_refresh(module);
}
