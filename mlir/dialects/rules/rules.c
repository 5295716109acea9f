/* Sends an op to its dialect's rule, and has what the rules of several dialects share. */
#include "mlir/dialects/rules/rules.h"

bool forward_result(const rule_site *site, uint32_t result, plait_ref value)
{
    if (!value_first_use(site->body, site->op + result))
        return false;
    if (ref_is_entity(value))
        value = make_constant(site->rewriter, site->op, value);
    if (value)
        rewriter_replace_uses(site->rewriter, site->op + result, value);
    return value;
}

plait_ref rebuild_op(const rule_site *site, plait_ref type, const u32_vector *operands,
                     const entry_list *properties)
{
    const ir_node *old = node_at(site->body, site->op);
    mlir_attribute_parts parts = mlir_parts_of(site->module, old->attributes);
    entry_list merged = entries_from(site->module, parts.properties, site->scratch);
    for (uint32_t i = 0; i < properties->list.count; i++)
        entries_set(&merged, mlir_text(site->module, properties->list.items[i].name),
                    properties->list.items[i].value);
    parts.properties = entries_dictionary(&merged);
    return rewriter_create(site->rewriter,
                           &(op_state){old->code, .type = type,
                                       .attributes = mlir_op_attributes(site->module, parts),
                                       .operands = operands->items, .operand_count = operands->count});
}

static plait_ref simplify_same_type(const rule_site *site)
{
    return type_of(site, site->a) == site->type ? site->a : 0;
}

static plait_ref simplify_repeated(const rule_site *site)
{
    bool repeats = made_by_code(site, site->a) == made_by_code(site, site->op) &&
                   node_at(site->body, site->a)->attributes == node_at(site->body, site->op)->attributes;
    return repeats ? site->a : 0;
}

__extension__ static plait_ref (*const rules[BUILT_IN_CODE_COUNT])(const rule_site *) = {
    [BUILTIN_UNREALIZED_CONVERSION_CAST] = simplify_unrealized_cast,
    [FUNC_CALL_INDIRECT] = simplify_indirect_call,
    [ARITH_ADDUI_EXTENDED... ARITH_MULUI_EXTENDED] = simplify_extended_arithmetic,
    [ARITH_INDEX_CAST] = simplify_index_cast,
    [ARITH_INDEX_CASTUI] = simplify_index_cast,
    [ARITH_SELECT] = simplify_arith_select,
    [MATH_IPOWI... MATH_ISNORMAL] = simplify_math_function,
    [MEMREF_LOAD] = simplify_memref_user,
    [MEMREF_STORE] = simplify_memref_user,
    [MEMREF_DEALLOC] = simplify_memref_user,
    [MEMREF_ATOMIC_RMW] = simplify_memref_user,
    [MEMREF_PREFETCH] = simplify_memref_user,
    [MEMREF_DMA_START] = simplify_memref_user,
    [MEMREF_DMA_WAIT] = simplify_memref_user,
    [MEMREF_EXTRACT_ALIGNED_POINTER_AS_INDEX] = simplify_memref_user,
    [MEMREF_COPY] = simplify_memref_copy,
    [MEMREF_ALLOCA] = simplify_allocation,
    [MEMREF_ALLOC] = simplify_allocation,
    [MEMREF_ALLOCA_SCOPE] = simplify_alloca_scope,
    [MEMREF_CAST] = simplify_memref_cast,
    [MEMREF_ASSUME_ALIGNMENT] = simplify_repeated,
    [MEMREF_MEMORY_SPACE_CAST] = simplify_same_type,
    [MEMREF_SUBVIEW] = simplify_subview,
    [MEMREF_REINTERPRET_CAST] = simplify_reinterpret_cast,
    [MEMREF_EXPAND_SHAPE] = simplify_reshape,
    [MEMREF_COLLAPSE_SHAPE] = simplify_reshape,
    [MEMREF_EXTRACT_STRIDED_METADATA] = simplify_strided_metadata,
    [MEMREF_DIM] = simplify_dimension,
    [MEMREF_RANK] = simplify_rank,
    [LLVM_GETELEMENTPTR] = simplify_element_pointer,
    [LLVM_ADDRSPACECAST] = simplify_same_type,
    [LLVM_BSWAP] = simplify_byte_swap,
    [LLVM_FREEZE] = simplify_repeated,
};

bool mlir_simplify(plait_rewriter *rewriter, plait_ref op)
{
    plait_body *body = rewriter->body;
    const ir_node *node = node_at(body, op);
    plait_ref (*rule)(const rule_site *) = node->code < BUILT_IN_CODE_COUNT ? rules[node->code] : NULL;
    if (meaning_is_between(meaning_of(body, op), PLAIT_MEANING_ADD, PLAIT_MEANING_BITCAST) &&
        entity_at(body->module, node->type)->kind == TYPE_OTHER)
        rule = fold_dense_operands;
    if (LIKELY(!rule))
        return false;

    /* Most rules look and find nothing, and then this arena never allocates. */
    arena scratch = {0};
    rule_site site = rule_site_at(rewriter, op, &scratch);
    plait_ref result = rule(&site);
    if (scratch.chunk)
        arena_free(&scratch);
    if (ref_is_entity(result))
        result = make_constant(rewriter, op, result);
    return result && (result == op || replace_value(rewriter, op, result));
}
