/* A plugin with an analysis and a pass that work on SPIR-V and MLIR alike, since they ask what an op means
 * and not what it is called. The pass turns x * 2 into x + x.
 *
 *     plait-opt --load-pass-plugin=example-plugin.so --double-by-adding in.mlir
 */
#include "plait/ir.h"
#include "plait/plait.h"

typedef struct {
    uint32_t count;
    plait_ref ops[];
} op_list;

static bool is_doubling(const plait_body *body, plait_ref op)
{
    uint64_t factor;
    return plait_describe(body, op)->meaning == PLAIT_MEANING_MUL &&
           plait_value_bits(body, plait_operand(body, op, 1), &factor) && factor == 2;
}

static const void *find_doublings(plait_analysis_state *state)
{
    const plait_body *body = plait_analysis_anchor(state);
    op_list *found =
        plait_analysis_allocate(state, sizeof *found + plait_body_value_limit(body) * sizeof(plait_ref));
    for (plait_ref op = 0; (op = plait_next_op(body, op));)
        if (is_doubling(body, op))
            found->ops[found->count++] = op;
    return found;
}

static const plait_analysis_info doublings = {.name = "doublings", .compute = find_doublings};

/* Runs on many functions at once, so it keeps nothing outside `state`. */
static plait_pass_result run(plait_pass_state *state)
{
    const plait_body *body = plait_pass_anchor(state);
    plait_rewriter *rewriter = plait_pass_rewriter(state);
    const op_list *found = plait_get_analysis(state, &doublings);
    plait_pass_result result = PLAIT_UNCHANGED;
    for (uint32_t i = 0; i < found->count; i++) {
        plait_ref op = found->ops[i], value = plait_operand(body, op, 0);
        plait_insert_before(rewriter, op);
        plait_ref sum = plait_build(rewriter, op, PLAIT_MEANING_ADD, plait_value_type(body, op),
                                    (plait_ref[]){value, value}, 2);
        if (!sum)
            continue;
        plait_replace_uses(rewriter, op, sum);
        plait_erase_op(rewriter, op);
        result = PLAIT_CHANGED;
    }
    return result;
}

static const plait_pass_info pass = {
    .name = "double-by-adding",
    .summary = "Turn x * 2 into x + x",
    .anchor_traits = PLAIT_TRAIT_FUNCTION,
    .run = run,
};

bool plait_plugin_register(plait_context *context)
{
    return plait_register_pass(context, &pass);
}
