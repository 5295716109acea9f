/* Replaces an op with an equal one that dominates it, and removes unused ops on the way. Reads of memory are
 * equal within a block, up to the next op that may write. */
#include "passes/passes.h"
#include "passes/value_table.h"
#include "passes/values.h"

enum {
    STATISTIC_REPLACED,
    STATISTIC_UNUSED
};

static bool is_dead_with_regions(plait_body *body, plait_ref op)
{
    if (!op_first_region(body, op) || !op_is_removable(body, op) || op_is_used(body, op))
        return false;
    for (plait_ref nested = op; (nested = op_next_nested(body, op, nested));)
        if (!effects_are_removable(op_own_effects(body, nested)))
            return false;
    return true;
}

static plait_pass_result run(plait_pass_state *state)
{
    plait_rewriter *rewriter = plait_pass_rewriter(state);
    plait_body *body = rewriter->body;
    if (!body_has_code(body))
        return PLAIT_UNCHANGED;
    const dominance *tree = plait_get_analysis(state, &dominance_analysis);
    value_table table = value_table_create(body, tree, pass_scratch(state));
    uint64_t replaced = 0, unused = 0;
    for (plait_ref op = 0; (op = dominance_next_op(tree, body, op));) {
        if (op_is_dead(body, op) || is_dead_with_regions(body, op)) {
            rewriter_erase(rewriter, op);
            unused++;
            continue;
        }
        plait_ref equal = value_table_visit(&table, op);
        if (equal) {
            replace_with_equal(rewriter, op, equal);
            replaced++;
        }
    }
    plait_count(state, STATISTIC_REPLACED, replaced);
    plait_count(state, STATISTIC_UNUSED, unused);
    return pass_outcome_with_dominance(state);
}

static const plait_statistic_info statistics[] = {
    [STATISTIC_REPLACED] = {"num-cse'd", "Ops replaced with an equal one"},
    [STATISTIC_UNUSED] = {"num-dce'd", "Unused ops removed"},
};

const plait_pass_info cse_pass = {
    .name = "cse",
    .summary = "Replace ops with equal ones that dominate them",
    .each_body = true,
    .only_optimizes = true,
    .statistics = statistics,
    .statistic_count = COUNT_OF(statistics),
    .run = run,
};
