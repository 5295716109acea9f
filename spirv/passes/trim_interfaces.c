/* Takes out of each entry point's interface the variables that its call tree does not reach. */
#include "runtime/pass.h"
#include "spirv/entities.h"
#include "spirv/passes/passes.h"
#include "spirv/write/contents.h"
#include "support/hash_map.h"

static plait_ref trimmed(const spirv_contents *contents, const entity *entry_point, arena *scratch)
{
    uint32_t interface = spirv_first_interface_variable(entry_point);
    u32_vector variables =
        contents_reached_variables(contents, spirv_entry_function(entry_point), false, scratch);
    hash_map is_reached = {0};
    for (uint32_t i = 0; i < variables.count; i++)
        *hash_map_at(scratch, &is_reached, variables.items[i]) = true;

    plait_ref *kept = ARENA_ARRAY(scratch, plait_ref, entry_point->child_count);
    spirv_form form = {.opcode = entry_point->code, .operands = kept};
    for (uint32_t i = 0; i < entry_point->child_count; i++)
        if (i < interface || hash_map_get(&is_reached, entry_point->children[i]))
            kept[form.count++] = entry_point->children[i];
    return form.count == entry_point->child_count ? entity_ref(entry_point)
                                                  : spirv_entity(contents->module, &form);
}

static plait_pass_result run(plait_pass_state *state)
{
    plait_module *module = plait_pass_anchor(state)->module;
    spirv_module *spirv = spirv_module_of(module);
    if (spirv->preserves_interface)
        return PLAIT_UNCHANGED;
    spirv_contents contents;
    spirv_contents_gather(pass_worker(state), &contents, module, SUMMARIES_TEMPORARY);
    bool changed = false;
    for (uint32_t i = 0; i < spirv->declared.count; i++) {
        spirv_declaration *declaration = &spirv->declared.items[i];
        plait_ref old = declaration->entity;
        if (declaration->section == SECTION_ENTRY_POINTS)
            declaration->entity = trimmed(&contents, entity_at(module, old), pass_scratch(state));
        changed |= declaration->entity != old;
    }
    spirv_contents_release(&contents);
    spirv_refresh(module);
    return changed ? PLAIT_CHANGED : PLAIT_UNCHANGED;
}

const plait_pass_info spirv_trim_interfaces_pass = {
    .name = "spirv-trim-interfaces",
    .summary = "List in each entry point's interface only the variables that it uses",
    .anchor = "spirv.module",
    .run = run,
};
