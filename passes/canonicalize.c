/* Simplifies until nothing changes: folds constants and applies the algebraic rules, removes dead code, and
 * cleans up control flow. */
#include "passes/cfg.h"
#include "passes/dead_code.h"
#include "passes/passes.h"
#include "passes/rules/sweep.h"
#include "passes/values.h"

enum {
    OPTION_MAX_ITERATIONS,
    OPTION_MAX_REWRITES,
    OPTION_REGION_SIMPLIFY,
    OPTION_TEST_CONVERGENCE,
    OPTION_TOP_DOWN,
    OPTION_CSE,
    OPTION_SPECULATE
};

typedef struct {
    plait_pass_state *state;
    plait_rewriter *rewriter;
    arena *scratch;
    const dominance *tree;
    uint32_t edits_at_tree;
    sweep_settings sweep;
    bool simplifies_regions;
    uint32_t budget;
    bool only_sweep_is_due; /* the other steps would find nothing unless it changes something */
} simplifier;

static void remove_unreachable(simplifier *self)
{
    arena_mark mark = arena_save(self->scratch);
    cfg_remove_unreachable(self->rewriter, self->tree, self->scratch);
    arena_restore(self->scratch, mark);
    self->edits_at_tree = self->rewriter->control_flow_edits;
}

/* Brings the tree up to date, and removes what it shows to be unreachable. */
static void refresh(simplifier *self)
{
    if (self->edits_at_tree != self->rewriter->control_flow_edits) {
        self->tree = pass_renew_dominance(self->state);
        remove_unreachable(self);
    }
}

static bool run_round(simplifier *self)
{
    plait_rewriter *rewriter = self->rewriter;
    bool was_changed = rewriter->changed;
    rewriter->changed = false;
    sweep_rules(rewriter, self->tree, &self->sweep, self->scratch);
    if (rewriter->changed || !self->only_sweep_is_due) {
        refresh(self);
        eliminate_dead_code(rewriter, self->scratch);
        uint32_t edits = rewriter->control_flow_edits;
        if (self->simplifies_regions && rewriter->body->edge_size.count > 1)
            cfg_simplify(rewriter, self->tree, self->budget, self->scratch);
        self->only_sweep_is_due = edits == rewriter->control_flow_edits;
        refresh(self);
    }
    bool changed = rewriter->changed;
    rewriter->changed |= was_changed;
    return changed;
}

static plait_pass_result run(plait_pass_state *state)
{
    plait_body *body = plait_pass_anchor(state);
    if (!body_has_code(body))
        return PLAIT_UNCHANGED;
    simplifier self = {
        .state = state,
        .rewriter = plait_pass_rewriter(state),
        .scratch = pass_scratch(state),
        .tree = plait_get_analysis(state, &dominance_analysis),
        .sweep = {plait_option_boolean(state, OPTION_CSE),
                  (uint64_t)plait_option_integer(state, OPTION_MAX_REWRITES)},
        .simplifies_regions = *plait_option_string(state, OPTION_REGION_SIMPLIFY) != 'd',
        .budget = (uint32_t)MIN((uint64_t)plait_option_integer(state, OPTION_SPECULATE), UINT16_MAX),
    };
    remove_unreachable(&self);
    bool converged = false;
    for (uint64_t rounds = (uint64_t)plait_option_integer(state, OPTION_MAX_ITERATIONS); rounds && !converged;
         rounds--)
        converged = !run_round(&self);
    if (!converged && plait_option_boolean(state, OPTION_TEST_CONVERGENCE)) {
        plait_report(state, PLAIT_ERROR, 0, "canonicalize did not converge");
        return PLAIT_FAILED;
    }
    if (self.edits_at_tree == self.rewriter->control_flow_edits)
        plait_preserve(state, &dominance_analysis);
    return pass_outcome(state);
}

static bool check_options(plait_pass_state *state, void **shared)
{
    (void)shared;
    text_span level = text_of(plait_option_string(state, OPTION_REGION_SIMPLIFY));
    const char *problem = NULL;
    if (!text_is(level, "disabled") && !text_is(level, "normal") && !text_is(level, "aggressive"))
        problem = "region-simplify must be disabled, normal or aggressive";
    else if (!plait_option_boolean(state, OPTION_TOP_DOWN))
        problem = "only top-down=true is supported";
    if (problem)
        plait_report(state, PLAIT_ERROR, 0, "%s", problem);
    return !problem;
}

static const plait_option_info options[] = {
    [OPTION_MAX_ITERATIONS] = {"max-iterations", PLAIT_OPTION_INTEGER, "10",
                               "The most rounds; -1 for no limit"},
    [OPTION_MAX_REWRITES] = {"max-num-rewrites", PLAIT_OPTION_INTEGER, "-1",
                             "The most rules to apply; -1 for no limit"},
    [OPTION_REGION_SIMPLIFY] = {"region-simplify", PLAIT_OPTION_STRING, "normal",
                                "disabled keeps blocks apart; normal and aggressive merge and bypass them"},
    [OPTION_TEST_CONVERGENCE] = {"test-convergence", PLAIT_OPTION_BOOLEAN, "false",
                                 "Fail if the last round still changed something"},
    [OPTION_TOP_DOWN] = {"top-down", PLAIT_OPTION_BOOLEAN, "true",
                         "Must be true: ops are visited after their operands"},
    [OPTION_CSE] = {"cse", PLAIT_OPTION_BOOLEAN, "false", "Number values on the way, as cse does"},
    [OPTION_SPECULATE] = {"speculate", PLAIT_OPTION_INTEGER, "0",
                          "How many ops may run needlessly so that a branch becomes selects"},
};

const plait_pass_info canonicalize_pass = {
    .name = "canonicalize",
    .summary = "Fold constants, apply algebraic rules, remove dead code and clean up control flow",
    .each_body = true,
    .only_optimizes = true,
    .options = options,
    .option_count = COUNT_OF(options),
    .initialize = check_options,
    .run = run,
};
