/* The public functions on types, constants and literals, which any thread may call at any time. */
#include "ir/query.h"
#include "plait/ir.h"

plait_ref_kind plait_kind_of(const plait_module *module, plait_ref ref)
{
    if (!ref_is_entity(ref) && !ref_is_immediate(ref))
        return !ref ? PLAIT_REF_NONE : ref_is_edge(ref) ? PLAIT_REF_EDGE : PLAIT_REF_LOCAL;
    if (ref_is_literal(module, ref))
        return PLAIT_REF_LITERAL;
    entity_kind kind = entity_kind_of(module, ref);
    if (entity_kind_is_type(kind))
        return PLAIT_REF_TYPE;
    if (entity_kind_is_constant(kind))
        return PLAIT_REF_CONSTANT;
    return kind == ENTITY_SYMBOL ? PLAIT_REF_SYMBOL : PLAIT_REF_OTHER;
}

plait_type_kind plait_type_kind_of(const plait_module *module, plait_ref type)
{
    static const plait_type_kind kinds[] = {
        [TYPE_VOID] = PLAIT_TYPE_VOID,       [TYPE_INTEGER] = PLAIT_TYPE_INTEGER,
        [TYPE_FLOAT] = PLAIT_TYPE_FLOAT,     [TYPE_VECTOR] = PLAIT_TYPE_VECTOR,
        [TYPE_ARRAY] = PLAIT_TYPE_ARRAY,     [TYPE_STRUCT] = PLAIT_TYPE_STRUCT,
        [TYPE_POINTER] = PLAIT_TYPE_POINTER, [TYPE_FUNCTION] = PLAIT_TYPE_FUNCTION,
    };
    entity_kind kind = entity_kind_of(module, type);
    return kind < COUNT_OF(kinds) ? kinds[kind] : PLAIT_TYPE_OTHER;
}

uint32_t plait_type_extent(const plait_module *module, plait_ref type)
{
    return plait_type_kind_of(module, type) != PLAIT_TYPE_OTHER ? entity_at(module, type)->extent : 0;
}

plait_ref plait_entity_part(const plait_module *module, plait_ref whole, uint32_t index)
{
    if (!ref_is_entity(whole) || index >= entity_at(module, whole)->child_count)
        return 0;
    return entity_at(module, whole)->children[index];
}

plait_ref plait_make_constant(plait_module *module, plait_ref type, uint64_t bits)
{
    return constant_uniform(module, type, bits);
}

plait_ref plait_make_literal(plait_module *module, int64_t value)
{
    return literal_make(module, value);
}

int64_t plait_literal_value(const plait_module *module, plait_ref literal)
{
    return ref_is_literal(module, literal) ? literal_value(module, literal) : 0;
}

const plait_op_description *plait_find_op(const plait_module *module, const char *name)
{
    for (uint32_t code = CODE_FIRST_OP; code < module->description_count; code++) {
        const plait_op_description *description = &module->descriptions[code];
        if (description->name && !(description->traits & PLAIT_TRAIT_OPAQUE) &&
            strcmp(description->name, name) == 0)
            return description;
    }
    return NULL;
}
