/* Brings the interface of each entry point up to date with the variables that exist and that it uses. */
#include "spirv/write/layout.h"

typedef struct {
    const spirv_contents *contents;
    u32_vector entry_points;
} interface_work;

static bool must_be_listed(const plait_module *module, plait_ref variable)
{
    uint32_t storage = entity_at(module, entity_at(module, variable)->type)->extent;
    return spirv_environment_of(module)->version >= 4 || storage == SpvStorageClassInput ||
           storage == SpvStorageClassOutput;
}

static plait_ref complete(const spirv_contents *contents, plait_ref entry_point, arena *scratch)
{
    plait_module *module = contents->module;
    const entity *old = entity_at(module, entry_point);
    uint32_t first = spirv_first_interface_variable(old);
    bool may_repeat = spirv_environment_of(module)->version < 4, is_changed = false;
    u32_vector operands = {0};
    hash_map listed = {0};
    for (uint32_t i = 0; i < old->child_count; i++) {
        plait_ref operand = old->children[i];
        if (i < first || (contents_definition(contents, operand) &&
                          (!(*hash_map_at(scratch, &listed, operand))++ || may_repeat)))
            VECTOR_PUSH(scratch, &operands, operand);
        else
            is_changed = true;
    }
    u32_vector reached = contents_reached_variables(contents, spirv_entry_function(old), true, scratch);
    for (uint32_t i = 0; i < reached.count; i++) {
        if (hash_map_get(&listed, reached.items[i]) || !must_be_listed(module, reached.items[i]))
            continue;
        VECTOR_PUSH(scratch, &operands, reached.items[i]);
        is_changed = true;
    }
    spirv_form form = {.opcode = old->code, .operands = operands.items, .count = operands.count};
    return is_changed ? spirv_entity(module, &form) : entry_point;
}

static uint64_t entry_point_weight(void *context, size_t index)
{
    const interface_work *work = context;
    return 8 * (uint64_t)entity_at(work->contents->module, work->entry_points.items[index])->child_count;
}

static void complete_range(worker *self, void *context, size_t begin, size_t end)
{
    const interface_work *work = context;
    arena own = {0}, *scratch = scratch_of(self, &own);
    arena_mark mark = arena_save(scratch);
    for (size_t i = begin; i < end; i++) {
        work->entry_points.items[i] = complete(work->contents, work->entry_points.items[i], scratch);
        arena_restore(scratch, mark);
    }
    arena_free(&own);
}

const plait_ref *complete_entry_points(worker *self, spirv_contents *contents)
{
    const spirv_module *spirv = spirv_module_of(contents->module);
    interface_work work = {.contents = contents};
    VECTOR_RESERVE(&contents->memory, &work.entry_points, 1);
    for (uint32_t i = 0; i < spirv->declared.count; i++)
        if (spirv->declared.items[i].section == SECTION_ENTRY_POINTS)
            VECTOR_PUSH(&contents->memory, &work.entry_points, spirv->declared.items[i].entity);
    run_range(self, &(parallel_range){work.entry_points.count, entry_point_weight, complete_range, &work});
    return work.entry_points.items;
}
