/* Removes chains of unrealized casts that end at the types they began with, and casts that nothing uses. */
#include "mlir/dialects/passes/passes.h"
#include "mlir/dialects/rules/rules.h"

static plait_pass_result run(plait_pass_state *state)
{
    plait_body *body = plait_pass_anchor(state);
    plait_rewriter *rewriter = plait_pass_rewriter(state);
    if (body->module->format != &mlir_format)
        return PLAIT_UNCHANGED;
    u32_vector casts = {0};
    for (plait_ref op = 0; (op = body_next_op(body, op));)
        if (code_of(body, op) == BUILTIN_UNREALIZED_CONVERSION_CAST)
            VECTOR_PUSH(pass_scratch(state), &casts, op);
    for (uint32_t i = 0; i < casts.count; i++)
        mlir_simplify(rewriter, casts.items[i]);
    while (casts.count) {
        plait_ref cast = VECTOR_POP(&casts);
        if (code_of(body, cast) != BUILTIN_UNREALIZED_CONVERSION_CAST || op_is_used(body, cast))
            continue;
        for (uint32_t i = 0; i < op_operand_count(body, cast); i++)
            VECTOR_PUSH(pass_scratch(state), &casts, value_definition(body, op_operand(body, cast, i)));
        rewriter_erase(rewriter, cast);
    }
    return pass_outcome(state);
}

const plait_pass_info reconcile_casts_pass = {
    .name = "reconcile-unrealized-casts",
    .summary = "Remove MLIR's unrealized casts that cancel out or are unused",
    .each_body = true,
    .run = run,
};
