/* Rules for the builtin and func dialects. */
#include "mlir/dialects/rules/rules.h"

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

plait_ref simplify_unrealized_cast(const rule_site *site)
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
plait_ref simplify_indirect_call(const rule_site *site)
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
