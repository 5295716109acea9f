/* Equal constants are already one entity, so all that is left is to declare each only once. */
#include "runtime/pass.h"
#include "spirv/module.h"
#include "spirv/passes/passes.h"

static plait_pass_result run(plait_pass_state *state)
{
    plait_module *module = plait_pass_anchor(state)->module;
    spirv_module *spirv = spirv_module_of(module);
    bitset seen = bitset_create(pass_scratch(state), entity_index_limit(module));
    uint32_t count = spirv->declared.count;
    for (spirv_declaration *each = spirv->declared.items; each < spirv->declared.items + count; each++)
        if (entity_kind_is_constant(entity_kind_of(module, each->entity)) &&
            !bitset_add(&seen, ref_index(each->entity)))
            each->entity = 0;
    spirv_remove_blank_declarations(module);
    return spirv->declared.count == count ? PLAIT_UNCHANGED : PLAIT_CHANGED;
}

const plait_pass_info spirv_unify_constants_pass = {
    .name = "spirv-unify-constants",
    .summary = "Declare equal constants once",
    .anchor = "spirv.module",
    .only_optimizes = true,
    .run = run,
};
