/* Removes what nothing observes, and leaves control flow as it is. */
#include "analysis/dominance.h"
#include "passes/dead_code.h"
#include "passes/passes.h"

enum {
    STATISTIC_ERASED
};

static plait_pass_result run(plait_pass_state *state)
{
    plait_count(state, STATISTIC_ERASED,
                eliminate_dead_code(plait_pass_rewriter(state), pass_scratch(state)));
    return pass_outcome_with_dominance(state);
}

static const plait_statistic_info statistics[] = {
    [STATISTIC_ERASED] = {"num-dce'd", "Ops and block arguments removed"},
};

const plait_pass_info dce_pass = {
    .name = "dce",
    .summary = "Remove ops, block arguments and results that nothing observes",
    .each_body = true,
    .only_optimizes = true,
    .statistics = statistics,
    .statistic_count = COUNT_OF(statistics),
    .run = run,
};
