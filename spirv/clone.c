/* Carries every entity into a new module with a remap, then copies the bodies and the declarations through
 * it. */
#include "spirv/clone.h"

#include "ir/remap.h"
#include "spirv/module.h"

/* A name is an offset in the shared input, or else an entity. */
static void remap_names(const entity_remap *remap, plait_body *body)
{
    FOR_EACH_NODE(node, body)
        node_at(body, node)->name = remap_image(remap, node_at(body, node)->name);
    for (plait_block block = 1; block < body_block_limit(body); block++)
        block_at(body, block)->name = remap_image(remap, block_at(body, block)->name);
}

static void copy_header(const entity_remap *remap)
{
    const spirv_module *from = spirv_module_of(remap->source);
    spirv_module *to = spirv_module_of(remap->target);
    *to = *from;
    to->entry_symbols = (bitset){0};
    to->declared.items = memory_allocate(from->declared.count * sizeof *from->declared.items + 1);
    to->declared.capacity = from->declared.count;
    for (uint32_t i = 0; i < from->declared.count; i++) {
        spirv_declaration old = from->declared.items[i];
        to->declared.items[i] =
            (spirv_declaration){remap_image(remap, old.entity), remap_image(remap, old.name),
                                remap_image(remap, old.location), old.section};
    }
    spirv_refresh(remap->target);
}

plait_module *spirv_module_clone(const plait_module *source, arena *scratch)
{
    plait_module *copy = spirv_module_create(source->file_name, entity_index_limit(source));
    entity_remap remap = remap_begin(source, copy, scratch);
    remap_settle(&remap);
    copy_header(&remap);
    body_destroy(copy->top);
    copy->top = body_clone_into(copy, source->top);
    for (plait_body *body = copy->top; body; body = body_next_nested(copy->top, body)) {
        remap_body(&remap, body);
        remap_names(&remap, body);
    }
    return copy;
}
