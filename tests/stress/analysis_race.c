/* Threads that compute the same analysis at once all get the winner's result, and only the winner counts. */
#include "ir/body.h"
#include "plait/plait.h"
#include "runtime/pass.h"

#include <pthread.h>

enum {
    RACERS = 4
};

static pthread_barrier_t all_computing;

static const void *compute(plait_analysis_state *state)
{
    pthread_barrier_wait(&all_computing);
    return plait_analysis_allocate(state, 1);
}

static const plait_analysis_info contested = {.name = "contested", .compute = compute};

typedef struct {
    plait_body *body;
    const void *results[RACERS];
} race;

static void ask(worker *self, void *context, uint32_t task)
{
    race *current = context;
    current->results[task] = analysis_get(self, current->body, &contested);
}

static plait_pass_result run(plait_pass_state *state)
{
    race current = {.body = plait_pass_anchor(state)};
    static const uint32_t no_dependents[RACERS + 1] = {0};
    parallel_graph(pass_worker(state), &(task_graph){RACERS, no_dependents, NULL, RACERS, ask, &current});
    for (size_t i = 0; i < RACERS; i++)
        if (current.results[i] != plait_get_analysis(state, &contested))
            return PLAIT_FAILED;
    return PLAIT_UNCHANGED;
}

int main(void)
{
    static const plait_pass_info pass = {.name = "race", .run = run};
    pthread_barrier_init(&all_computing, NULL, RACERS);
    bool right = true;
    for (uint64_t seed = 0; seed < 50 && right; seed++) {
        plait_context *context = plait_context_create(RACERS);
        plait_register_pass(context, &pass);
        plait_context_set_stress_seed(context, seed);
        plait_result result =
            plait_optimize(context, "", 0, (const char *[]){"--race", "--mlir-pass-statistics"}, 2);
        right = result.succeeded && strstr(result.reports, "(A) 1 contested");
        plait_result_free(&result);
        plait_context_destroy(context);
    }
    return !right;
}
