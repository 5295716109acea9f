/* Rules for memrefs' casts, allocations and sizes. */
#include "mlir/dialects/rules/rules.h"
#include "mlir/dialects/strides.h"
#include "passes/regions.h"

static bool is_ranked(const rule_site *site, plait_ref value)
{
    return mlir_kind_of(site->module, type_of(site, value)) == MLIR_MEMREF_TYPE;
}

/* Casts. */

plait_ref cast_to_own_type(const rule_site *site, plait_ref memref)
{
    if (type_of(site, memref) == site->type)
        return memref;
    return rewriter_create(site->rewriter, &(op_state){MEMREF_CAST, .type = site->type, .operands = &memref,
                                                       .operand_count = 1});
}

/* What a cast was made from, if that is ranked; otherwise none. */
static plait_ref before_cast(const rule_site *site, plait_ref value)
{
    bool is_cast = made_by_code(site, value) == MEMREF_CAST && is_ranked(site, operand_of(site, value, 0));
    return is_cast ? operand_of(site, value, 0) : 0;
}

/* For an op that takes a memref of any sizes and layout. A stored value keeps its type. */
plait_ref simplify_memref_user(const rule_site *site)
{
    plait_ref result = 0;
    for (uint32_t i = site->meaning == PLAIT_MEANING_STORE; i < op_operand_count(site->body, site->op); i++)
        if (before_cast(site, operand_of(site, site->op, i)))
            result = change_operand(site, i, before_cast(site, operand_of(site, site->op, i)));
    return result;
}

plait_ref simplify_memref_cast(const rule_site *site)
{
    plait_ref source = before_cast(site, site->a);
    if (!source || !memrefs_can_be_cast(site->module, type_of(site, source), site->type, site->scratch))
        return 0;
    return change_operand(site, 0, source);
}

plait_ref simplify_memref_copy(const rule_site *site)
{
    if (site->a == site->b || mlir_element_count(site->module, type_of(site, site->a)) == 0 ||
        mlir_element_count(site->module, type_of(site, site->b)) == 0) {
        rewriter_erase(site->rewriter, site->op);
        return site->op;
    }
    for (uint32_t i = 0; i < 2; i++) {
        plait_ref source = before_cast(site, i ? site->b : site->a);
        if (source &&
            shapes_are_compatible(site->module, type_of(site, source), type_of(site, i ? site->a : site->b)))
            return change_operand(site, i, source);
    }
    return 0;
}

/* Only a way there and back is undone. */
plait_ref simplify_reshape(const rule_site *site)
{
    uint16_t opposite =
        made_by_code(site, site->op) == MEMREF_EXPAND_SHAPE ? MEMREF_COLLAPSE_SHAPE : MEMREF_EXPAND_SHAPE;
    if (type_of(site, site->a) == site->type)
        return site->a;
    if (made_by_code(site, site->a) != opposite || type_of(site, operand_of(site, site->a, 0)) != site->type)
        return 0;
    bool same_groups = op_attribute(site->body, site->op, "reassociation") ==
                       op_attribute(site->body, site->a, "reassociation");
    bool sizes_follow = dynamic_dimension_count(site->module, site->type) < 2;
    return sizes_follow || (same_groups && opposite == MEMREF_EXPAND_SHAPE) ? operand_of(site, site->a, 0)
                                                                            : 0;
}

/* Allocations. */

static bool is_known_size(const rule_site *site, plait_ref value, int64_t *size)
{
    return value_integer(site->body, value, size) && *size >= 0;
}

/* Constant sizes move into the type. */
plait_ref simplify_allocation(const rule_site *site)
{
    uint32_t dynamic = dynamic_dimension_count(site->module, site->type), known = 0, next = 0;
    int64_t size;
    for (uint32_t i = 0; i < dynamic; i++)
        known += is_known_size(site, operand_of(site, site->op, i), &size);
    if (!known)
        return 0;
    mlir_shape shape = mlir_shape_of(site->module, site->type, site->scratch);
    int64_t *sizes = arena_copy(site->scratch, shape.dimensions, shape.rank * sizeof *sizes);
    u32_vector operands = {0};
    for (uint32_t i = 0; i < op_operand_count(site->body, site->op); i++, next++) {
        while (i < dynamic && sizes[next] != MLIR_DYNAMIC)
            next++;
        if (i < dynamic && is_known_size(site, operand_of(site, site->op, i), &size))
            sizes[next] = size;
        else
            VECTOR_PUSH(site->scratch, &operands, operand_of(site, site->op, i));
    }
    shape.dimensions = sizes;
    entry_list properties = entries_from(site->module, 0, site->scratch);
    int64_t segments[] = {dynamic - known, operands.count - (dynamic - known)};
    entries_set(&properties, text_of(SEGMENT_SIZES),
                integer_array(site->module, 32, segments, COUNT_OF(segments)));
    return cast_to_own_type(site,
                            rebuild_op(site, mlir_shaped_type(site->module, &shape), &operands, &properties));
}

/* A scope in which nothing can allocate on the stack is only its ops. */
plait_ref simplify_alloca_scope(const rule_site *site)
{
    const plait_body *body = site->body;
    plait_block block = region_entry(body, site->op, 0);
    FOR_EACH_OP(op, body, block) {
        bool is_known = schema_of(code_of(body, op)) && meaning_of(body, op) != PLAIT_MEANING_LOCAL;
        if (!is_known || (op_first_region(body, op) && !op_has(body, op, PLAIT_TRAIT_ALLOCATION_SCOPE)))
            return 0;
    }
    replace_with_block(site->rewriter, site->op, block, NULL, 0);
    return site->op;
}

/* Sizes. */

plait_ref simplify_rank(const rule_site *site)
{
    if (is_ranked(site, site->a))
        return index_constant(site, mlir_rank(site->module, type_of(site, site->a)));
    return simplify_memref_user(site);
}

plait_ref simplify_dimension(const rule_site *site)
{
    plait_ref type = type_of(site, site->a), source = before_cast(site, site->a);
    int64_t dimension;
    if (!is_ranked(site, site->a) || !value_integer(site->body, site->b, &dimension) || dimension < 0 ||
        dimension >= mlir_rank(site->module, type))
        return source && mlir_rank(site->module, type_of(site, source)) ? change_operand(site, 0, source) : 0;
    int64_t size = mlir_dimension(site->module, type, (uint32_t)dimension);
    if (size != MLIR_DYNAMIC)
        return index_constant(site, size);
    uint32_t earlier = 0;
    for (uint32_t i = 0; i < dimension; i++)
        earlier += mlir_dimension(site->module, type, i) == MLIR_DYNAMIC;
    switch (made_by_code(site, site->a)) {
    case MEMREF_ALLOC:
    case MEMREF_ALLOCA:
        return operand_of(site, site->a, earlier);
    case MEMREF_VIEW:
        return operand_of(site, site->a, 2 + earlier);
    case MEMREF_SUBVIEW:
    case MEMREF_REINTERPRET_CAST:
        return window_size(site, site->a, (uint32_t)dimension);
    default:
        return source ? change_operand(site, 0, source) : 0;
    }
}
