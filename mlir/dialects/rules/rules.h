/* Simplifications that are particular to a dialect. They keep the contract of passes/rules/rules.h, except
 * that they build nothing in vain. */
#pragma once

#include "mlir/dialects/symbols.h"
#include "passes/rules/rules.h"

/* The hook for mlir_format. */
bool mlir_simplify(plait_rewriter *rewriter, plait_ref op);

plait_ref simplify_unrealized_cast(const rule_site *site);
plait_ref simplify_indirect_call(const rule_site *site);

plait_ref simplify_element_pointer(const rule_site *site);
plait_ref simplify_byte_swap(const rule_site *site);

plait_ref simplify_extended_arithmetic(const rule_site *site);
plait_ref simplify_math_function(const rule_site *site);
plait_ref simplify_index_cast(const rule_site *site);
plait_ref simplify_arith_select(const rule_site *site);
plait_ref fold_dense_operands(const rule_site *site);

plait_ref simplify_memref_user(const rule_site *site);
plait_ref simplify_memref_cast(const rule_site *site);
plait_ref simplify_memref_copy(const rule_site *site);
plait_ref simplify_allocation(const rule_site *site);
plait_ref simplify_alloca_scope(const rule_site *site);
plait_ref simplify_dimension(const rule_site *site);
plait_ref simplify_rank(const rule_site *site);
plait_ref simplify_reshape(const rule_site *site);

plait_ref simplify_strided_metadata(const rule_site *site);
plait_ref simplify_reinterpret_cast(const rule_site *site);
plait_ref simplify_subview(const rule_site *site);

/* One of the sizes of a subview or a reinterpret_cast, as a value or a constant entity; none if the result's
 * dimension cannot be told. */
plait_ref window_size(const rule_site *site, plait_ref view, uint32_t dimension);

static inline uint16_t made_by_code(const rule_site *site, plait_ref value)
{
    return code_of(site->body, value);
}

static inline plait_ref index_constant(const rule_site *site, int64_t value)
{
    return mlir_scalar(site->module, mlir_index_type(site->module), (uint64_t)value);
}

/* Points the uses of one of the op's results at a value or a constant entity. False if it has no use. */
bool forward_result(const rule_site *site, uint32_t result, plait_ref value);

/* The memref itself if it has the type of the op at hand, and otherwise a cast of it. */
plait_ref cast_to_own_type(const rule_site *site, plait_ref memref);

/* A copy of the op at hand, which has one result, with these operands and this type. `properties` replace
 * those of the same names. */
plait_ref rebuild_op(const rule_site *site, plait_ref type, const u32_vector *operands,
                     const entry_list *properties);
