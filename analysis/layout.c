#include "analysis/layout.h"

#include "ir/query.h"

enum {
    ABSTRACT_SIZE = 8
};

layouts layouts_for(const plait_module *module, arena *memory)
{
    const format_interface *format = module->format;
    return (layouts){.module = module,
                     .memory = memory,
                     .pointer_size = format->pointer_size ? format->pointer_size(module) : 0};
}

static type_layout power_of_two_layout(uint64_t bytes)
{
    if (bytes == 0 || bytes >= LAYOUT_SIZE_LIMIT / 2)
        return (type_layout){0};
    uint32_t size = bytes == 1 ? 1 : UINT32_C(2) << (31 - __builtin_clz((uint32_t)bytes - 1));
    return (type_layout){.size = size, .alignment = size};
}

static type_layout layout_at_depth(layouts *self, plait_ref type, uint32_t depth);

static type_layout array_layout(layouts *self, const entity *array, uint32_t depth)
{
    type_layout element = layout_at_depth(self, array->children[0], depth + 1);
    uint64_t size = (uint64_t)element.size * array->extent;
    return (type_layout){.size = size < LAYOUT_SIZE_LIMIT ? (uint32_t)size : 0,
                         .alignment = element.alignment};
}

static type_layout struct_layout(layouts *self, const entity *type, uint32_t depth)
{
    uint32_t count = MIN(type->extent, type->child_count);
    uint32_t *offsets = ARENA_ARRAY(self->memory, uint32_t, count);
    type_layout layout = {.alignment = 1, .offsets = offsets};
    size_t end = 0;
    for (uint32_t i = 0; i < count; i++) {
        type_layout member = layout_at_depth(self, type->children[i], depth + 1);
        if (!member.alignment)
            return (type_layout){.placed_count = i, .offsets = offsets};
        offsets[layout.placed_count++] = (uint32_t)align_up(end, member.alignment);
        end = offsets[i] + member.size;
        if (!member.size || end >= LAYOUT_SIZE_LIMIT / 2)
            return (type_layout){.placed_count = i + 1, .offsets = offsets};
        layout.alignment = MAX(layout.alignment, member.alignment);
    }
    layout.size = (uint32_t)align_up(end, layout.alignment);
    return layout;
}

/* Decorations may pack it or give it a stride. */
static bool has_own_rules(const layouts *self, const entity *type)
{
    return !layouts_are_abstract(self) && (type->decorations || !self->module->format->has_typed_memory);
}

static type_layout aggregate_layout(layouts *self, plait_ref type, uint32_t depth)
{
    uint32_t place = hash_map_get(&self->places, type);
    if (place)
        return self->known.items[place - 1];
    const entity *aggregate = entity_at(self->module, type);
    type_layout layout = {0};
    if (depth < LAYOUT_DEPTH_LIMIT && aggregate->child_count && !has_own_rules(self, aggregate))
        layout = (aggregate->kind == TYPE_ARRAY ? array_layout : struct_layout)(self, aggregate, depth);
    VECTOR_PUSH(self->memory, &self->known, layout);
    *hash_map_at(self->memory, &self->places, type) = self->known.count;
    return layout;
}

static type_layout layout_at_depth(layouts *self, plait_ref type, uint32_t depth)
{
    entity_kind kind = entity_kind_of(self->module, type);
    if (kind == TYPE_ARRAY || kind == TYPE_STRUCT)
        return aggregate_layout(self, type, depth);
    if (kind == TYPE_INTEGER || kind == TYPE_FLOAT || kind == TYPE_ODD_FLOAT)
        return power_of_two_layout(((uint64_t)entity_at(self->module, type)->extent + 7) / 8);
    if (kind == TYPE_VECTOR && depth < LAYOUT_DEPTH_LIMIT) {
        const entity *vector = entity_at(self->module, type);
        uint64_t lane = layout_at_depth(self, vector->children[0], LAYOUT_DEPTH_LIMIT).size;
        return power_of_two_layout(lane * vector->extent);
    }
    if (layouts_are_abstract(self))
        return power_of_two_layout(entity_kind_is_type(kind) ? ABSTRACT_SIZE : 0);
    return power_of_two_layout(kind == TYPE_POINTER ? self->pointer_size : 0);
}

uint32_t layout_compute_size(layouts *self, plait_ref type)
{
    return layout_at_depth(self, type, 0).size;
}

bool layout_advance(int32_t *offset, int64_t count, uint32_t stride)
{
    if (count <= -LAYOUT_SIZE_LIMIT || count >= LAYOUT_SIZE_LIMIT || (count && !stride))
        return false;
    int64_t moved = *offset + count * stride;
    if (moved <= -LAYOUT_SIZE_LIMIT || moved >= LAYOUT_SIZE_LIMIT)
        return false;
    *offset = (int32_t)moved;
    return true;
}

bool layout_enter(layouts *self, plait_ref *type, int64_t index, int32_t *offset)
{
    plait_ref element = type_element(self->module, *type, index);
    if (!element)
        return false;
    const entity *composite = entity_at(self->module, *type);
    if (composite->kind == TYPE_STRUCT) {
        type_layout layout = aggregate_layout(self, *type, 0);
        if (index >= layout.placed_count || !layout_advance(offset, layout.offsets[index], 1))
            return false;
    } else if (has_own_rules(self, composite) || !layout_advance(offset, index, layout_size(self, element))) {
        return false;
    }
    *type = element;
    return true;
}

uint32_t layout_element_at(layouts *self, plait_ref type, uint32_t offset)
{
    if (entity_kind_of(self->module, type) != TYPE_STRUCT)
        return offset / MAX(layout_size(self, type_element(self->module, type, 0)), 1);
    type_layout layout = aggregate_layout(self, type, 0);
    uint32_t low = 0;
    for (uint32_t high = layout.placed_count; high - low > 1;) {
        uint32_t middle = (low + high) / 2;
        *(layout.offsets[middle] <= offset ? &low : &high) = middle;
    }
    return low;
}
