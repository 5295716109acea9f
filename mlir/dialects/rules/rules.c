/* Sends an op to its dialect's rule, and has the few rules for the builtin, func and llvm dialects. */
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

/* Whether the operands of `cast` have the types of the results of the op at hand. */
static bool restores_types(const rule_site *site, plait_ref cast)
{
    uint32_t count = op_result_count(site->body, site->op);
    if (op_operand_count(site->body, cast) != count)
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (type_of(site, operand_of(site, cast, i)) != type_of(site, site->op + i))
            return false;
    return true;
}

/* The cast whose results are, in order, the operands of this one; none if there is none. */
static plait_ref previous_cast(const rule_site *site, plait_ref cast)
{
    uint32_t count = op_operand_count(site->body, cast);
    plait_ref previous = count ? operand_of(site, cast, 0) : 0;
    if (made_by_code(site, previous) != BUILTIN_UNREALIZED_CONVERSION_CAST ||
        op_result_count(site->body, previous) != count)
        return 0;
    for (uint32_t i = 0; i < count; i++)
        if (operand_of(site, cast, i) != previous + i)
            return 0;
    return previous;
}

static plait_ref simplify_unrealized_cast(const rule_site *site)
{
    enum {
        LONGEST_CHAIN = 16
    };
    plait_ref cast = site->op;
    for (uint32_t length = 1; cast && !restores_types(site, cast); length++)
        cast = length < LONGEST_CHAIN ? previous_cast(site, cast) : 0;
    /* In a graph region the chain may be a cycle. */
    if (!cast || value_definition(site->body, operand_of(site, cast, 0)) == site->op)
        return 0;
    for (uint32_t i = 0; i < op_result_count(site->body, site->op); i++)
        forward_result(site, i, operand_of(site, cast, i));
    rewriter_erase(site->rewriter, site->op);
    return site->op;
}

/* A call through a function's own address is direct. */
static plait_ref simplify_indirect_call(const rule_site *site)
{
    if (made_by_code(site, site->a) != FUNC_CONSTANT)
        return 0;
    plait_body *body = site->body;
    mlir_op view;
    mlir_view_op(body, site->op, site->scratch, &view);
    plait_ref *operands = arena_copy(site->scratch, view.operands, view.operand_count * sizeof *operands);
    operands[0] = operand_of(site, site->a, 0);
    op_state state = {FUNC_CALL,
                      .type = site->type,
                      .attributes = node_at(body, site->op)->attributes,
                      .operands = operands,
                      .operand_count = view.operand_count,
                      .extra_result_count = MAX(view.result_count, 1) - 1,
                      .extra_result_types = view.result_types + 1};
    plait_ref call = rewriter_create(site->rewriter, &state);
    for (uint32_t i = 0; i < view.result_count; i++)
        forward_result(site, i, call + i);
    rewriter_erase(site->rewriter, site->op);
    return site->op;
}

/* Constant indices move into the op, and one whose indices are all zero is its base. */
static plait_ref simplify_element_pointer(const rule_site *site)
{
    enum {
        LIMIT = 1 << 28 /* of a constant index, for mlir-opt */
    };
    bool is_base = type_of(site, site->a) == site->type;
    plait_ref result = 0;
    for (uint32_t i = 1; i < op_operand_count(site->body, site->op); i++) {
        plait_ref index = operand_of(site, site->op, i);
        int64_t number;
        bool is_constant = value_integer(site->body, index, &number);
        is_base &= is_constant && number == 0;
        if (is_constant && ref_is_local(index) && number >= -LIMIT && number < LIMIT)
            result = change_operand(
                site, i, mlir_scalar(site->module, signless_type(site->module, 32), (uint64_t)number));
    }
    return is_base ? site->a : result;
}

static plait_ref simplify_byte_swap(const rule_site *site)
{
    uint64_t bits;
    if (made_by_code(site, site->a) == LLVM_BSWAP)
        return operand_of(site, site->a, 0);
    if (!number_of(site, site->a, &bits) || !width_of(site, site->a))
        return 0;
    return make_number(site, __builtin_bswap64(bits) >> (64 - width_of(site, site->a)));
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
