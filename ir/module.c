#include "ir/module.h"

#include "ir/format.h"

enum {
    ENTITIES_OF_A_LARGE_MODULE = 8192
};

plait_module *module_create(const format_interface *format, const plait_op_description *descriptions,
                            uint32_t description_count, const char *file_name, size_t expected_entities)
{
    plait_module *module = memory_aligned(CACHE_LINE, sizeof *module);
    *module = (plait_module){
        .format = format,
        .descriptions = descriptions,
        .description_count = description_count,
        .file_name = memory_copy_text(file_name, strlen(file_name)),
    };
    heap_init(&module->heap, expected_entities >= ENTITIES_OF_A_LARGE_MODULE);
    intern_table_init(&module->interned, expected_entities);
    module->top = body_create(module);
    body_append_block(module->top, body_append_region(module->top, 0));
    return module;
}

void module_destroy(plait_module *module)
{
    module_dismantle(module, NULL);
}

void module_dismantle(plait_module *module, block_list *left)
{
    if (!module)
        return;
    if (module->format->destroy)
        module->format->destroy(module);
    for (size_t i = 0; i < ENTITY_SEGMENT_COUNT; i++)
        free(atomic_load_explicit(&module->segments[i], memory_order_relaxed));
    per_thread_free(&module->index_ranges);
    intern_table_destroy(&module->interned);
    heap_destroy(&module->heap, left);
    free(module->file_name);
    free(module);
}

plait_body *module_create_root(plait_module *module, uint16_t code, plait_ref attributes, plait_ref location)
{
    plait_body *top = module->top;
    op_state state = {.code = code, .attributes = attributes, .location = location};
    plait_ref root = body_append_op(top, region_at(top, top->first_region)->first_block, &state);
    plait_body *body = body_create(module);
    body_adopt(top, root, body);
    return body;
}

plait_body *module_root(const plait_module *module)
{
    return op_body(module->top, body_next_op(module->top, 0));
}
