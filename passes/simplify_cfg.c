/* Cleans up control flow and leaves the ops as they are. */
#include "passes/cfg.h"
#include "passes/passes.h"

enum {
    MOST_ROUNDS = 16
};

enum {
    OPTION_SPECULATE
};

static plait_pass_result run(plait_pass_state *state)
{
    plait_rewriter *rewriter = plait_pass_rewriter(state);
    arena *scratch = pass_scratch(state);
    uint32_t budget = (uint32_t)MIN((uint64_t)plait_option_integer(state, OPTION_SPECULATE), UINT16_MAX);
    for (uint32_t round = 0, edits = UINT32_MAX; edits != rewriter->control_flow_edits; round++) {
        edits = rewriter->control_flow_edits;
        arena_mark mark = arena_save(scratch);
        dominance tree = dominance_compute(rewriter->body, scratch, scratch);
        cfg_remove_unreachable(rewriter, &tree, scratch);
        if (round == MOST_ROUNDS)
            break;
        cfg_simplify(rewriter, &tree, budget, scratch);
        arena_restore(scratch, mark);
    }
    return pass_outcome(state);
}

static const plait_option_info options[] = {
    [OPTION_SPECULATE] = {"speculate", PLAIT_OPTION_INTEGER, "4",
                          "How many ops may run needlessly so that a branch becomes selects"},
};

const plait_pass_info simplify_cfg_pass = {
    .name = "simplify-cfg",
    .summary = "Decide constant branches, remove and merge blocks, and turn small branches into selects",
    .each_body = true,
    .only_optimizes = true,
    .options = options,
    .option_count = COUNT_OF(options),
    .run = run,
};
