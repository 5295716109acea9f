/* What the pass manager costs for each function, with a pass that does nothing.
 *
 *     bench-pass_manager FILE.mlir THREADS
 */
#include "ir/body.h"
#include "plait/plait.h"
#include "runtime/scheduler/scheduler.h"

enum {
    REPEATS = 15
};

static plait_pass_result do_nothing(plait_pass_state *state)
{
    (void)state;
    return PLAIT_UNCHANGED;
}

static const plait_pass_info nothing_pass = {.name = "nothing", .run = do_nothing};

/* The best of several runs, in seconds for each function. */
static double time_pipeline(plait_context *context, plait_module *module, const char *text, bool is_timed,
                            plait_diagnostics *out)
{
    plait_pipeline *pipeline = plait_pipeline_parse(context, text, out);
    plait_pass_manager *manager = plait_pass_manager_create(context);
    if (is_timed)
        plait_enable_timing(manager, &(plait_timing_options){.stream = stderr});
    uint64_t best = UINT64_MAX;
    for (int i = 0; i < REPEATS; i++) {
        uint64_t start = clock_now();
        if (plait_pass_manager_run(manager, pipeline, module, out) != PLAIT_RUN_SUCCEEDED)
            exit(EXIT_FAILURE);
        uint64_t elapsed = clock_now() - start;
        best = MIN(best, elapsed);
    }
    plait_pass_manager_destroy(manager);
    plait_pipeline_destroy(pipeline);
    return (double)best / 1e9 / (module_root(module)->child_size.count - 1);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return EXIT_FAILURE;
    plait_context *context = plait_context_create((unsigned)strtoul(argv[2], NULL, 10));
    plait_register_pass(context, &nothing_pass);
    plait_register_pipeline(context, "five", "", "nothing,nothing,nothing,nothing,nothing");
    plait_diagnostics *out = plait_diagnostics_create();
    plait_module *module = plait_module_read_file(context, argv[1], NULL, out);
    if (!module)
        return EXIT_FAILURE;
    for (int is_timed = 0; is_timed < 2; is_timed++) {
        double one = time_pipeline(context, module, "any(func.func(nothing))", is_timed, out);
        double eleven = time_pipeline(context, module, "any(func.func(nothing,five,five))", is_timed, out);
        printf("%s{\"first\": %g, \"further\": %g}", is_timed ? ", " : "[", one, (eleven - one) / 10);
    }
    puts("]");
    plait_module_destroy(module);
    plait_diagnostics_destroy(out);
    plait_context_destroy(context);
    return EXIT_SUCCESS;
}
