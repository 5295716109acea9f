/* What the values of a type can carry. */
#include "passes/activity/function.h"

enum {
    /* A type with more parts than this, which a cycle has, is taken to hold anything. */
    MOST_PARTS = 256
};

static uint32_t kind_bit(entity_kind kind)
{
    return UINT32_C(1) << kind;
}

static bool has_part(const plait_module *module, plait_ref type, uint32_t kinds, bool through_pointers,
                     uint32_t *budget)
{
    entity_kind kind = entity_kind_of(module, type);
    if (kinds & kind_bit(kind) || (*budget)-- == 0)
        return true;
    if (kind == TYPE_POINTER && through_pointers) {
        /* Memory that is typed as bytes, or not at all, may hold anything. */
        plait_ref pointee = type_pointee(module, type);
        return !pointee || type_integer_width(module, pointee) == 8 ||
               has_part(module, pointee, kinds, true, budget);
    }
    if (kind != TYPE_VECTOR && kind != TYPE_ARRAY && kind != TYPE_STRUCT)
        return false;
    const entity *composite = entity_at(module, type);
    uint32_t count = MIN(composite->child_count, kind == TYPE_STRUCT ? composite->extent : 1);
    for (uint32_t i = 0; i < count; i++)
        if (has_part(module, composite->children[i], kinds, through_pointers, budget))
            return true;
    return false;
}

static bool has_floats(const plait_module *module, plait_ref type, bool through_pointers)
{
    uint32_t budget = MOST_PARTS;
    return has_part(module, type, kind_bit(TYPE_FLOAT) | kind_bit(TYPE_ODD_FLOAT) | kind_bit(TYPE_OTHER),
                    through_pointers, &budget);
}

bool type_holds_floats(const plait_module *module, plait_ref type)
{
    return has_floats(module, type, false);
}

bool type_points_to_floats(const plait_module *module, plait_ref type)
{
    return type_carries_pointers(module, type) && has_floats(module, type, true);
}

bool type_carries_pointers(const plait_module *module, plait_ref type)
{
    uint32_t budget = MOST_PARTS;
    return has_part(module, type, kind_bit(TYPE_POINTER) | kind_bit(TYPE_OTHER), false, &budget);
}

bool type_carries_data(const plait_module *module, plait_ref type)
{
    entity_kind kind = entity_kind_of(module, type);
    if (kind == TYPE_POINTER)
        return !type_pointee(module, type);
    return entity_kind_is_type(kind) && kind != TYPE_VOID && kind != TYPE_FUNCTION &&
           type_integer_width(module, type) != 1;
}

static bool may_hold_address(const plait_module *module, plait_ref type, uint32_t pointer_bits)
{
    plait_ref scalar = type_scalar(module, type);
    entity_kind kind = entity_kind_of(module, scalar);
    if (kind == TYPE_INTEGER) {
        /* C may copy any object byte by byte. */
        const entity *integer = entity_at(module, scalar);
        return pointer_bits && (integer->extent >= pointer_bits || integer->extent == 8) &&
               !(integer->flags & ENTITY_INDEX_WIDTH);
    }
    return (pointer_bits && (kind == TYPE_ARRAY || kind == TYPE_STRUCT)) ||
           type_carries_pointers(module, type);
}

uint8_t traits_of_type(const plait_module *module, plait_ref type, uint32_t pointer_bits)
{
    return (entity_kind_of(module, type) == TYPE_POINTER ? VALUE_IS_POINTER : 0) |
           (type_carries_data(module, type) ? VALUE_CARRIES_DATA : 0) |
           (type_carries_pointers(module, type) ? VALUE_CARRIES_POINTERS : 0) |
           (may_hold_address(module, type, pointer_bits) ? VALUE_MAY_HOLD_ADDRESS : 0);
}
