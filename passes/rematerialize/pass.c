/* Lowers a function's peak register pressure by computing values again near their uses.
 *
 * It works in rounds, each aiming some way below the peak. A round first moves what can simply be moved, then
 * makes copies, best value first, while a model of the pressure says that they are needed. The pressure is
 * then measured afresh, and a round that did not lower the peak is rolled back. */
#include "passes/passes.h"
#include "passes/rematerialize/candidate.h"

enum {
    STATISTIC_REGISTERS,
    STATISTIC_REMATERIALIZED,
    STATISTIC_ROLLED_BACK
};

enum {
    MOST_ROUNDS = 10,
    STEP_DIVISOR = 5,
    /* What pays when there is no target, in percent of the function. */
    OPERATION_ALLOWANCE = 5,
    EXECUTION_ALLOWANCE = 10,
    /* A round stops planning once it has done this much work for each point. */
    STEPS_PER_POINT = 128
};

typedef struct {
    liveness live;
    register_pressure pressure;
} measurement;

typedef struct {
    plait_pass_state *state;
    plait_body *body;
    arena *scratch;
    const dominance *tree;
    register_sizes sizes;
    plait_rematerializer mechanism;
    plait_rollbacker *rollbacker;
    candidate_planner planner;
    code_growth allowance;
} lowering;

typedef struct {
    code_growth growth;
    uint32_t applied;
} round_outcome;

typedef struct {
    double score;
    plait_register reg;
} ranked_candidate;

static int compare_candidates(const void *a, const void *b)
{
    const ranked_candidate *first = a;
    const ranked_candidate *second = b;
    if (first->score != second->score)
        return first->score > second->score ? -1 : 1;
    return (first->reg < second->reg) - (first->reg > second->reg);
}

static bool goes_on(const lowering *self)
{
    const pressure_model *model = &self->planner.model;
    return model->maxima[1] > model->goal &&
           model->finder.steps < STEPS_PER_POINT * (model->live->point_count + UINT64_C(64));
}

static bool is_affordable(const lowering *self, const round_outcome *outcome)
{
    code_growth more = self->planner.growth;
    return outcome->growth.operations + more.operations <= self->allowance.operations &&
           outcome->growth.executions + more.executions <= self->allowance.executions;
}

static void try_candidate(lowering *self, plait_register reg, bool only_moves, round_outcome *outcome)
{
    if (!plan_candidate(&self->planner, reg, only_moves) || !is_affordable(self, outcome) ||
        !apply_candidate(&self->planner))
        return;
    outcome->growth.operations += self->planner.growth.operations;
    outcome->growth.executions += self->planner.growth.executions;
    outcome->applied++;
}

static void make_best_copies(lowering *self, round_outcome *outcome)
{
    const candidate_planner *planner = &self->planner;
    VECTOR(ranked_candidate) ranking = {0};
    for (plait_register reg = 1; reg < plait_register_limit(&self->mechanism) && goes_on(self); reg++) {
        if (!plan_candidate(&self->planner, reg, false) || !is_affordable(self, outcome))
            continue;
        /* Each kind of growth counts as its share of the function. */
        double price = (double)(planner->growth.operations + 1) / (double)(self->allowance.operations + 1) +
                       (double)MAX(planner->growth.executions, 0) / (double)(self->allowance.executions + 1);
        VECTOR_PUSH(self->scratch, &ranking, (ranked_candidate){planner->benefit / price, reg});
    }
    if (ranking.count)
        qsort(ranking.items, ranking.count, sizeof(ranked_candidate), compare_candidates);
    for (uint32_t i = 0; i < ranking.count && goes_on(self); i++)
        try_candidate(self, ranking.items[i].reg, false, outcome);
}

static round_outcome run_round(lowering *self, const measurement *now, int64_t goal)
{
    arena_mark mark = arena_save(self->scratch);
    candidate_planner *planner = &self->planner;
    planner->model = model_create(self->body, &now->live, &now->pressure, goal, self->scratch);
    memset(&planner->uses, 0, sizeof planner->uses);
    planner->served = (u32_vector){0};
    planner_find_loop_extents(planner);
    round_outcome outcome = {0};
    /* Last first, so that an op follows its users. */
    for (uint32_t point = now->live.point_count; point-- > 0 && goes_on(self);)
        try_candidate(self, plait_register_of(&self->mechanism, now->live.ops[point]), true, &outcome);
    make_best_copies(self, &outcome);
    arena_restore(self->scratch, mark);
    return outcome;
}

static measurement measure(lowering *self)
{
    measurement result = {.live = liveness_compute(self->body, self->tree, self->scratch, self->scratch)};
    result.pressure = pressure_compute(self->body, &result.live, &self->sizes, self->scratch);
    return result;
}

static code_growth allowance_for(const lowering *self, const liveness *live, bool has_target)
{
    code_growth whole = {live->point_count, 0};
    for (uint32_t point = 0; point < live->point_count; point++)
        whole.executions += op_executions(self->body, self->planner.loops, live->ops[point],
                                          live->segments[live->segment_at[point]].block);
    if (has_target)
        return (code_growth){whole.operations * 1024, whole.executions * 1024};
    return (code_growth){whole.operations * OPERATION_ALLOWANCE / 100,
                         whole.executions * EXECUTION_ALLOWANCE / 100};
}

/* Returns the peak that is left. */
static int64_t lower(lowering *self, measurement now, int64_t target)
{
    int64_t step = target ? now.pressure.peak : MAX(now.pressure.peak / STEP_DIVISOR, 1);
    for (uint32_t round = 0; round < MOST_ROUNDS && step && now.pressure.peak > target; round++) {
        int64_t goal = MAX(now.pressure.peak - step, target);
        step = now.pressure.peak - goal;
        round_outcome outcome = run_round(self, &now, goal);
        if (!outcome.applied)
            break;
        measurement next = measure(self);
        int64_t gain = now.pressure.peak - next.pressure.peak;
        /* Copies made for a goal that was missed are mostly wasted, so aim again at what was reached. */
        bool overspent = gain < step && (outcome.growth.operations > 0 || outcome.growth.executions > 0) &&
                         round + 1 < MOST_ROUNDS;
        if (gain <= 0 || overspent) {
            plait_rollback(self->rollbacker);
            plait_count(self->state, STATISTIC_ROLLED_BACK, outcome.applied);
            step = gain > 0 ? gain : MIN(step - 1, 1);
            continue;
        }
        plait_rollbacker_commit(self->rollbacker);
        plait_count(self->state, STATISTIC_REMATERIALIZED, outcome.applied);
        self->allowance.operations -= outcome.growth.operations;
        self->allowance.executions -= outcome.growth.executions;
        now = next;
    }
    return now.pressure.peak;
}

static plait_pass_result run(plait_pass_state *state)
{
    int64_t target = plait_option_integer(state, 0);
    if (!body_entry(plait_pass_anchor(state)))
        return PLAIT_UNCHANGED;
    const register_pressure *pressure = plait_get_analysis(state, &pressure_analysis);
    if (pressure->peak <= MAX(target, 1))
        return PLAIT_UNCHANGED;
    measurement first = {*(const liveness *)plait_get_analysis(state, &liveness_analysis), *pressure};
    lowering self = {state, plait_pass_anchor(state), pass_scratch(state),
                     .tree = plait_get_analysis(state, &dominance_analysis)};
    self.sizes.memory = &self.mechanism.own_memory;
    self.planner = (candidate_planner){&self.mechanism, plait_get_analysis(state, &loops_analysis),
                                       .sizes = &self.sizes};
    self.allowance = allowance_for(&self, &first.live, target != 0);
    rematerializer_init(&self.mechanism, plait_pass_rewriter(state), self.tree, &self.mechanism.own_memory);
    self.rollbacker = plait_rollbacker_create(&self.mechanism);

    int64_t saved = pressure->peak - lower(&self, first, target);
    plait_rollbacker_destroy(self.rollbacker);
    arena_free(&self.mechanism.own_memory);
    free(self.planner.reuse.stand_ins.slots);
    plait_count(state, STATISTIC_REGISTERS, (uint64_t)saved);
    plait_preserve(state, &dominance_analysis);
    plait_preserve(state, &loops_analysis);
    plait_pass_rewriter(state)->changed = saved != 0;
    return pass_outcome(state);
}

static bool initialize(plait_pass_state *state, void **shared)
{
    (void)shared;
    if (plait_option_integer(state, 0) < 0)
        plait_report(state, PLAIT_ERROR, 0, "rematerialize: target must not be negative");
    return plait_option_integer(state, 0) >= 0;
}

static const plait_option_info options[] = {
    {"target", PLAIT_OPTION_INTEGER, "0",
     "Stop at this many registers, whatever it costs; 0 for as low as pays"},
};

static const plait_statistic_info statistics[] = {
    [STATISTIC_REGISTERS] = {"num-registers-saved", "How far the peaks fell, summed over functions"},
    [STATISTIC_REMATERIALIZED] = {"num-rematerialized", "Values moved or copied to their uses"},
    [STATISTIC_ROLLED_BACK] = {"num-rolled-back", "Moves and copies that were undone"},
};

const plait_pass_info rematerialize_pass = {
    .name = "rematerialize",
    .summary = "Lower the peak register pressure by computing values again near their uses",
    .anchor_traits = PLAIT_TRAIT_FUNCTION,
    .each_body = true,
    .only_optimizes = true,
    .options = options,
    .option_count = COUNT_OF(options),
    .statistics = statistics,
    .statistic_count = COUNT_OF(statistics),
    .initialize = initialize,
    .run = run,
};
