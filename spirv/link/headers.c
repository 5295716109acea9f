/* What must agree among a link's inputs, and what one input's header would do to the others' code. */
#include "spirv/link/linker.h"

static void link_versions(spirv_linker *linker)
{
    const link_unit *first = linker->units;
    uint32_t highest = 0;
    FOR_EACH_UNIT(unit, linker) {
        highest = MAX(highest, unit->version);
        if (unit->version != first->version && !linker->options->use_highest_version)
            link_report(linker, PLAIT_ERROR, unit,
                        "this is SPIR-V 1.%u, but %s is 1.%u; --use-highest-version links them",
                        unit->version, first->file_name, first->version);
    }
    spirv_module_of(linker->module)->environment.version = highest;
}

static const char *operand_name(const plait_module *module, plait_ref owner, uint32_t index, spirv_kind kind)
{
    const spirv_enumerant *known =
        spirv_enumerant_of(kind, spirv_word_of(module, entity_at(module, owner)->children[index]));
    return known ? spirv_enumerant_name(known) : "unknown";
}

static void report_memory_model(spirv_linker *linker, const link_unit *unit, plait_ref own,
                                const link_unit *first_unit, plait_ref first)
{
    const plait_module *module = linker->module;
    link_report(linker, PLAIT_ERROR, unit,
                "its addressing and memory model are %s %s, but those of %s are %s %s",
                operand_name(module, own, 0, SPIRV_KIND_ADDRESSING_MODEL),
                operand_name(module, own, 1, SPIRV_KIND_MEMORY_MODEL), first_unit->file_name,
                operand_name(module, first, 0, SPIRV_KIND_ADDRESSING_MODEL),
                operand_name(module, first, 1, SPIRV_KIND_MEMORY_MODEL));
}

static void link_memory_models(spirv_linker *linker)
{
    const link_unit *first_unit = NULL;
    plait_ref first = 0;
    FOR_EACH_UNIT(unit, linker) {
        FOR_EACH_ITEM(declaration, &unit->declared) {
            if (declaration->section != SECTION_MEMORY_MODEL)
                continue;
            if (!first_unit) {
                first_unit = unit;
                first = declaration->entity;
                spirv_environment_add(&spirv_module_of(linker->module)->environment, linker->module,
                                      entity_at(linker->module, first));
            } else if (declaration->entity != first) {
                report_memory_model(linker, unit, declaration->entity, first_unit, first);
            }
            break;
        }
    }
}

/* NULL for any other declaration. */
static const entity *entry_point_of(const spirv_linker *linker, const spirv_declaration *declaration)
{
    const entity *declared =
        declaration->section == SECTION_ENTRY_POINTS ? entity_at(linker->module, declaration->entity) : NULL;
    return declared && declared->code == SpvOpEntryPoint ? declared : NULL;
}

static void link_entry_points(spirv_linker *linker)
{
    hash_map owners = {0};
    FOR_EACH_UNIT(unit, linker) {
        FOR_EACH_ITEM(declaration, &unit->declared) {
            const entity *entry = entry_point_of(linker, declaration);
            if (!entry)
                continue;
            uint32_t *owner = hash_map_at(&linker->memory, &owners,
                                          (uint64_t)entry->children[0] << 32 | entry->children[2]);
            if (*owner)
                link_report(linker, PLAIT_ERROR, unit, "duplicate %s entry point '%.*s': %s has it too",
                            operand_name(linker->module, declaration->entity, 0, SPIRV_KIND_EXECUTION_MODEL),
                            TEXT_ARGUMENTS(spirv_text_of(linker->module, entry->children[2])),
                            linker->units[*owner - 1].file_name);
            else
                *owner = (uint32_t)(unit - linker->units) + 1;
        }
    }
}

void link_headers(spirv_linker *linker)
{
    link_versions(linker);
    link_memory_models(linker);
    link_entry_points(linker);
}

/* Workgroup sizes. A constant with that built-in sets the size of every entry point in its module. */

static const entity *size_constant_of(const spirv_linker *linker, const link_unit *unit)
{
    FOR_EACH_ITEM(declaration, &unit->declared) {
        const entity *declared = entity_at(linker->module, declaration->entity);
        uint32_t built_in;
        bool is_composite =
            declared->code == SpvOpConstantComposite || declared->code == SpvOpSpecConstantComposite;
        if (declared->decorations && is_composite && declared->child_count == 3 &&
            spirv_decoration_value(linker->module, declared->decorations, SpvDecorationBuiltIn, &built_in) &&
            built_in == SpvBuiltInWorkgroupSize)
            return declared;
    }
    return NULL;
}

static bool has_workgroups(const spirv_linker *linker, const entity *entry)
{
    static const uint32_t models[] = {SpvExecutionModelGLCompute, SpvExecutionModelKernel,
                                      SpvExecutionModelTaskNV,    SpvExecutionModelMeshNV,
                                      SpvExecutionModelTaskEXT,   SpvExecutionModelMeshEXT};
    for (size_t i = 0; entry && i < COUNT_OF(models); i++)
        if (spirv_word_of(linker->module, entry->children[0]) == models[i])
            return true;
    return false;
}

static bool have_same_lanes(const plait_module *module, const entity *a, const entity *b)
{
    for (uint32_t i = 0; i < 3; i++) {
        const entity *first = entity_at(module, a->children[i]), *second = entity_at(module, b->children[i]);
        bool are_twins = first->code == SpvOpSpecConstant && second->code == SpvOpSpecConstant &&
                         first->decorations && first->decorations == second->decorations &&
                         first->type == second->type && first->children[0] == second->children[0];
        if (first != second && !are_twins)
            return false;
    }
    return a->code == b->code && a->type == b->type && a->decorations == b->decorations;
}

/* Whether the inputs that have a size, or that one would apply to, all have the same constant or none. */
static bool sizes_agree(const spirv_linker *linker, const entity *const *sizes)
{
    const entity *const *agreed = NULL;
    FOR_EACH_UNIT(unit, linker) {
        const entity *const *size = &sizes[unit - linker->units];
        bool matters = *size;
        FOR_EACH_ITEM(declaration, &unit->declared)
            matters |= has_workgroups(linker, entry_point_of(linker, declaration));
        if (!matters)
            continue;
        if (agreed && *size != *agreed &&
            !(*size && *agreed && have_same_lanes(linker->module, *size, *agreed)))
            return false;
        agreed = size;
    }
    return true;
}

static bool sets_local_size(const plait_module *module, const spirv_declaration *declaration)
{
    if (declaration->section != SECTION_EXECUTION_MODES)
        return false;
    uint32_t mode = spirv_word_of(module, entity_at(module, declaration->entity)->children[1]);
    return mode == SpvExecutionModeLocalSize || mode == SpvExecutionModeLocalSizeId;
}

static plait_ref size_mode(plait_module *module, plait_ref function, const entity *size)
{
    bool is_fixed = true;
    for (uint32_t i = 0; i < 3; i++)
        is_fixed &= entity_kind_of(module, size->children[i]) == CONSTANT_SCALAR;
    plait_ref operands[5] = {
        function, spirv_word(module, is_fixed ? SpvExecutionModeLocalSize : SpvExecutionModeLocalSizeId)};
    for (uint32_t i = 0; i < 3; i++)
        operands[2 + i] =
            is_fixed ? spirv_word(module, (uint32_t)entity_bits(entity_at(module, size->children[i])))
                     : size->children[i];
    return spirv_entity(module, &(spirv_form){.opcode = is_fixed ? SpvOpExecutionMode : SpvOpExecutionModeId,
                                              .operands = operands,
                                              .count = COUNT_OF(operands)});
}

static void move_size_to_modes(spirv_linker *linker, link_unit *unit, const entity *size)
{
    plait_module *module = linker->module;
    for (uint32_t i = 0, count = unit->declared.count; i < count; i++) {
        spirv_declaration *declaration = &unit->declared.items[i];
        const entity *entry = entry_point_of(linker, declaration);
        if (sets_local_size(module, declaration))
            declaration->entity = 0;
        if (!has_workgroups(linker, entry))
            continue;
        plait_ref mode = size_mode(module, entry->children[1], size);
        if (spirv_entity_code(module, mode) == SpvOpExecutionModeId &&
            spirv_environment_of(module)->version < 2)
            link_report(linker, PLAIT_ERROR, unit,
                        "its specializable WorkgroupSize would apply to the other inputs too; that takes "
                        "SPIR-V 1.2 to avoid");
        VECTOR_PUSH(NULL, &unit->declared,
                    (spirv_declaration){.entity = mode, .section = SECTION_EXECUTION_MODES});
    }
}

void link_workgroup_sizes(spirv_linker *linker)
{
    const entity **sizes = ARENA_ARRAY(&linker->memory, const entity *, linker->unit_count);
    FOR_EACH_UNIT(unit, linker)
        sizes[unit - linker->units] = size_constant_of(linker, unit);
    if (sizes_agree(linker, sizes))
        return;
    FOR_EACH_UNIT(unit, linker) {
        const entity *size = sizes[unit - linker->units];
        if (!size)
            continue;
        move_size_to_modes(linker, unit, size);
        entity_key plain = entity_key_of(size);
        plain.decorations = 0;
        *hash_map_at(&linker->memory, &linker->substitutes, entity_ref(size)) =
            entity_intern(linker->module, &plain);
    }
}
