#include "ir/query.h"

#include "ir/format.h"
#include "ir/meaning.h"

enum {
    MOST_LANES = 64
};

plait_ref type_element(const plait_module *module, plait_ref type, int64_t index)
{
    entity_kind kind = entity_kind_of(module, type);
    if (index < 0 || (kind != TYPE_VECTOR && kind != TYPE_ARRAY && kind != TYPE_STRUCT))
        return 0;
    const entity *composite = entity_at(module, type);
    if (index >= composite->extent && (kind != TYPE_ARRAY || composite->extent))
        return 0;
    int64_t child = kind == TYPE_STRUCT ? index : 0;
    return child < composite->child_count ? composite->children[child] : 0;
}

plait_ref type_pointee(const plait_module *module, plait_ref type)
{
    if (entity_kind_of(module, type) != TYPE_POINTER || !entity_at(module, type)->child_count)
        return 0;
    plait_ref pointee = entity_at(module, type)->children[0];
    return entity_kind_is_type(entity_kind_of(module, pointee)) ? pointee : 0;
}

static bool is_number_type(const plait_module *module, plait_ref type)
{
    entity_kind kind = entity_kind_of(module, type);
    return (kind == TYPE_INTEGER || kind == TYPE_FLOAT || kind == TYPE_ODD_FLOAT) &&
           entity_at(module, type)->extent - 1 < 64;
}

bool constant_lane(const plait_module *module, plait_ref constant, uint32_t lane, uint64_t *bits)
{
    if (!ref_is_entity(constant))
        return false;
    const entity *known = entity_at(module, constant);
    if (known->kind == CONSTANT_COMPOSITE || known->kind == CONSTANT_SPLAT) {
        lane = known->kind == CONSTANT_SPLAT ? 0 : lane;
        if (entity_kind_of(module, known->type) != TYPE_VECTOR || lane >= known->child_count ||
            !ref_is_entity(known->children[lane]))
            return false;
        known = entity_at(module, known->children[lane]);
    }
    *bits = known->kind == CONSTANT_SCALAR ? entity_bits(known) : 0;
    return (known->kind == CONSTANT_SCALAR || known->kind == CONSTANT_ZERO) &&
           is_number_type(module, type_scalar(module, known->type));
}

bool constant_uniform_bits(const plait_module *module, plait_ref constant, uint64_t *bits)
{
    const entity *scalar = entity_at(module, constant);
    if (LIKELY(scalar->kind == CONSTANT_SCALAR)) {
        *bits = entity_bits(scalar);
        return true;
    }
    if (!constant_lane(module, constant, 0, bits))
        return false;
    if (entity_at(module, constant)->kind != CONSTANT_COMPOSITE)
        return true;
    uint64_t other;
    for (uint32_t lane = 1; lane < entity_at(module, constant)->child_count; lane++)
        if (!constant_lane(module, constant, lane, &other) || other != *bits)
            return false;
    return true;
}

bool value_integer(const plait_body *body, plait_ref value, int64_t *integer)
{
    plait_ref constant = constant_of(body, value);
    plait_ref type = value_type(body, constant);
    uint64_t bits;
    if (entity_kind_of(body->module, type) != TYPE_INTEGER ||
        !constant_lane(body->module, constant, 0, &bits))
        return false;
    *integer = sign_extend(bits, entity_at(body->module, type)->extent);
    return true;
}

plait_ref constant_uniform(plait_module *module, plait_ref type, uint64_t bits)
{
    plait_ref scalar = type_scalar(module, type);
    uint32_t count = type_element_count(module, type);
    if (!is_number_type(module, scalar) || count > MOST_LANES)
        return 0;
    plait_ref lane =
        module->format->scalar_constant(module, scalar, bits & low_bits(entity_at(module, scalar)->extent));
    if (!lane || scalar == type)
        return lane;
    plait_ref lanes[MOST_LANES];
    for (uint32_t i = 0; i < count; i++)
        lanes[i] = lane;
    return module->format->composite_constant(module, type, lanes, count);
}

plait_ref constant_zero(plait_module *module, plait_ref type)
{
    plait_ref uniform = constant_uniform(module, type, 0);
    return uniform || !module->format->zero_constant ? uniform : module->format->zero_constant(module, type);
}

plait_ref constant_element(plait_module *module, plait_ref constant, int64_t index)
{
    const entity *known = entity_at(module, constant);
    plait_ref type = type_element(module, known->type, index);
    if (!type)
        return 0;
    if (known->kind == CONSTANT_ZERO)
        return constant_zero(module, type);
    if (known->kind == CONSTANT_UNDEF)
        return module->format->undef_constant(module, type);
    if (known->kind == CONSTANT_SPLAT)
        index = 0;
    else if (known->kind != CONSTANT_COMPOSITE)
        return 0;
    plait_ref element = index < known->child_count ? known->children[index] : 0;
    return ref_is_entity(element) && entity_at(module, element)->type == type ? element : 0;
}

uint32_t body_count_meaning(const plait_body *body, plait_meaning meaning)
{
    uint32_t count = 0;
    for (plait_ref node = 1; node < body_node_limit(body); node++)
        count += op_description(body, node)->meaning == meaning;
    return count;
}

bool block_has_known_edges(const plait_body *body, plait_block block)
{
    for (uint32_t i = 0; i < block_incoming_count(body, block); i++)
        if (!meaning_is_branch(meaning_of(body, edge_at(body, block_incoming(body, block, i))->op)))
            return false;
    return !block_is_entry(body, block);
}

bool block_is_graph(const plait_body *body, plait_block block)
{
    plait_ref op = block_parent_op(body, block);
    uint32_t traits = (op ? op_description(body, op) : body_description(body))->traits;
    return traits & (PLAIT_TRAIT_GRAPH_REGIONS | PLAIT_TRAIT_OPAQUE) && block_is_alone(body, block);
}
