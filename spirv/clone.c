/* Shares the source's entities, and copies its bodies and its list of declarations. */
#include "spirv/clone.h"

#include "spirv/module.h"

static void copy_header(plait_module *copy, const spirv_module *source)
{
    spirv_module *header = spirv_module_of(copy);
    *header = *source;
    header->entry_symbols = (bitset){0};
    size_t size = source->declared.count * sizeof *source->declared.items;
    header->declared.items = memory_allocate(size);
    header->declared.capacity = source->declared.count;
    copy_bytes(header->declared.items, source->declared.items, size);
    spirv_refresh(copy);
}

plait_module *spirv_module_clone(const plait_module *source)
{
    plait_module *copy = spirv_module_create(source->file_name, entity_index_limit(source) / 4);
    entity_inherit(copy, source);
    copy_header(copy, spirv_module_of(source));
    body_destroy(copy->top);
    copy->top = body_clone_into(copy, source->top);
    return copy;
}
