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
    MOST_ROUNDS = 2,
    MOST_ROUNDS_TO_TARGET = 8,
    STEP_DIVISOR = 5,
    /* Fewer registers than this gain no occupancy, so only a short function is taken lower. */
    FREE_REGISTERS = 24,
    POINTS_PER_FREE_REGISTER = 8,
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
    bool has_target;
    code_growth allowance;
} lowering;

typedef struct {
    int64_t goal;
    int64_t expected_peak; /* by the model */
    code_growth growth;
    uint32_t applied;
    bool ran_out; /* of its allowance */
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

static bool is_affordable(const lowering *self, round_outcome *outcome)
{
    code_growth more = self->planner.growth;
    bool fits = outcome->growth.operations + more.operations <= self->allowance.operations &&
                outcome->growth.executions + more.executions <= self->allowance.executions;
    outcome->ran_out |= !fits;
    return fits;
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

/* The most that rematerializing could free at the peak, but no more than is wanted. */
static int64_t relief_at_peak(lowering *self, const measurement *now, int64_t wanted)
{
    uint32_t point = now->pressure.peak_point;
    int64_t relief = 0;
    for (plait_register reg = 1; reg < plait_register_limit(&self->mechanism) && relief < wanted; reg++) {
        plait_ref value = self->mechanism.registers.items[reg].op;
        if (value < now->live.node_limit && range_has(now->live.ranges[value], point) &&
            plan_candidate(&self->planner, reg, false))
            relief += value_registers(&self->sizes, self->body, value);
    }
    return MIN(relief, wanted);
}

static round_outcome run_round(lowering *self, const measurement *now, int64_t goal)
{
    arena_mark mark = arena_save(self->scratch);
    candidate_planner *planner = &self->planner;
    planner->model = model_create(self->body, &now->live, &now->pressure, goal, self->scratch);
    memset(&planner->uses, 0, sizeof planner->uses);
    planner->served = (u32_vector){0};
    planner_find_loop_extents(planner);
    planner->model.goal = now->pressure.peak - relief_at_peak(self, now, now->pressure.peak - goal);
    round_outcome outcome = {.goal = planner->model.goal};
    /* Last first, so that an op follows its users. */
    for (uint32_t point = now->live.point_count; point-- > 0 && goes_on(self);)
        if (is_kept_while_hot(&planner->model, now->live.ops[point]))
            try_candidate(self, plait_register_of(&self->mechanism, now->live.ops[point]), true, &outcome);
    make_best_copies(self, &outcome);
    outcome.expected_peak = planner->model.maxima[1];
    arena_restore(self->scratch, mark);
    return outcome;
}

static measurement measure(lowering *self)
{
    measurement result = {.live = liveness_compute(self->body, self->tree, self->scratch, self->scratch)};
    result.pressure = pressure_compute(self->body, &result.live, &self->sizes, self->scratch);
    return result;
}

static code_growth allowance_for(const lowering *self, const liveness *live)
{
    code_growth whole = {live->point_count, 0};
    for (uint32_t point = 0; point < live->point_count; point++)
        whole.executions += op_executions(self->body, self->planner.loops, live->ops[point],
                                          live->segments[live->segment_at[point]].block);
    if (self->has_target)
        return (code_growth){whole.operations * 1024, whole.executions * 1024};
    return (code_growth){whole.operations * OPERATION_ALLOWANCE / 100,
                         whole.executions * EXECUTION_ALLOWANCE / 100};
}

/* Returns the peak that is left. */
static int64_t lower(lowering *self, measurement now, int64_t floor)
{
    uint32_t rounds_left = self->has_target ? MOST_ROUNDS_TO_TARGET : MOST_ROUNDS;
    int64_t goal = self->has_target ? floor : now.pressure.peak - now.pressure.peak / STEP_DIVISOR - 1;
    while (rounds_left-- && now.pressure.peak > floor) {
        round_outcome outcome = run_round(self, &now, MAX(goal, floor));
        bool is_costly = outcome.growth.operations > 0 || outcome.growth.executions > 0;
        int64_t step = now.pressure.peak - outcome.goal;
        int64_t gain = now.pressure.peak - outcome.expected_peak;
        /* Copies made for a goal that is far off are mostly wasted, so aim again at what can be reached. */
        bool is_wasteful = is_costly && rounds_left && 2 * gain <= step;
        measurement next = now;
        if (gain > 0 && !is_wasteful)
            next = measure(self);
        if (next.pressure.peak >= now.pressure.peak) {
            plait_rollback(self->rollbacker);
            plait_count(self->state, STATISTIC_ROLLED_BACK, outcome.applied);
            if (step <= 1 || (gain <= 0 && !outcome.ran_out))
                break;
            goal = now.pressure.peak - (is_wasteful ? MAX(gain, 1) : 1);
            continue;
        }
        plait_rollbacker_commit(self->rollbacker);
        plait_count(self->state, STATISTIC_REMATERIALIZED, outcome.applied);
        self->allowance.operations -= outcome.growth.operations;
        self->allowance.executions -= outcome.growth.executions;
        now = next;
        if (gain < step && !self->has_target)
            break;
        goal = self->has_target ? floor : now.pressure.peak - step;
    }
    return now.pressure.peak;
}

static plait_pass_result run(plait_pass_state *state)
{
    int64_t target = plait_option_integer(state, 0);
    if (!body_entry(plait_pass_anchor(state)))
        return PLAIT_UNCHANGED;
    const register_pressure *pressure = plait_get_analysis(state, &pressure_analysis);
    measurement first = {*(const liveness *)plait_get_analysis(state, &liveness_analysis), *pressure};
    int64_t floor =
        target ? target : MIN(FREE_REGISTERS, first.live.point_count / POINTS_PER_FREE_REGISTER + 1);
    if (pressure->peak <= floor || pressure->peak > HIGHEST_MODELLED_PEAK)
        return PLAIT_UNCHANGED;
    lowering self = {state, plait_pass_anchor(state), pass_scratch(state),
                     .tree = plait_get_analysis(state, &dominance_analysis)};
    self.has_target = target != 0;
    self.sizes.memory = &self.mechanism.memory;
    self.planner = (candidate_planner){&self.mechanism, plait_get_analysis(state, &loops_analysis),
                                       .sizes = &self.sizes};
    self.allowance = allowance_for(&self, &first.live);
    rematerializer_init(&self.mechanism, plait_pass_rewriter(state), self.tree);
    self.rollbacker = plait_rollbacker_create(&self.mechanism);

    int64_t saved = pressure->peak - lower(&self, first, floor);
    plait_rollbacker_destroy(self.rollbacker);
    arena_free(&self.mechanism.memory);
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
