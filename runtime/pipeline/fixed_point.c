/* composite-fixed-point-pass: repeats a pipeline until it changes nothing. */
#include "runtime/pipeline/fixed_point.h"

#include "support/memory.h"

enum {
    OPTION_ITERATIONS,
    OPTION_NAME,
    OPTION_PIPELINE
};

static const plait_option_info options[] = {
    [OPTION_ITERATIONS] = {"max-iterations", PLAIT_OPTION_INTEGER, "10",
                           "Warn and stop after this many rounds"},
    [OPTION_NAME] = {"name", PLAIT_OPTION_STRING, "CompositeFixedPointPass", "What the warning calls it"},
    [OPTION_PIPELINE] = {"pipeline", PLAIT_OPTION_PIPELINE, "", "The passes to repeat"},
};

static const plait_statistic_info statistics[] = {{"rounds", "Runs of the pipeline"}};

static bool initialize(plait_pass_state *state, void **shared)
{
    (void)shared;
    int64_t limit = plait_option_integer(state, OPTION_ITERATIONS);
    if (limit <= 0)
        plait_report(state, PLAIT_ERROR, 0, "invalid max-iterations value: %lld", (long long)limit);
    return limit > 0;
}

/* What the pipeline changes counts by itself, so analyses that its last round left standing are kept. */
static plait_pass_result run(plait_pass_state *state)
{
    const plait_pipeline *pipeline = plait_option_pipeline(state, OPTION_PIPELINE);
    int64_t limit = plait_option_integer(state, OPTION_ITERATIONS);
    /* One more round than the limit, as it takes an idle one to see that the others were enough. */
    for (int64_t round = 0; round <= limit; round++) {
        plait_count(state, 0, 1);
        plait_pass_result result = plait_run_pipeline(state, pipeline, plait_pass_anchor(state));
        if (result != PLAIT_CHANGED)
            return result;
    }
    plait_report(state, PLAIT_WARNING, 0, "composite pass \"%s\" didn't converge in %lld iterations",
                 plait_option_string(state, OPTION_NAME), (long long)limit);
    return PLAIT_UNCHANGED;
}

const plait_pass_info fixed_point_pass = {
    .name = "composite-fixed-point-pass",
    .summary = "Repeat a pipeline until it changes nothing",
    .only_optimizes = true,
    .options = options,
    .option_count = COUNT_OF(options),
    .statistics = statistics,
    .statistic_count = COUNT_OF(statistics),
    .initialize = initialize,
    .run = run,
};
