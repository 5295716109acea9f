/* An instrumentation that counts the runs of passes, and those that changed something. Each thread counts
 * in its own state, so the hooks need no lock.
 *
 *     example-instrumentation in.spv 'spirv.module(spirv.func(mem2reg,cse))'
 */
#include "plait/instrumentation.h"
#include "plait/plait.h"

#include <stdlib.h>

typedef struct {
    size_t runs;
    size_t changes;
} tally;

static void after_pass(const plait_hook_call *call)
{
    tally *mine = call->worker_state;
    if (call->event->kind != PLAIT_EVENT_PASS)
        return;
    mine->runs++;
    mine->changes += call->event->changed;
}

static void merge(void *data, void *worker_state)
{
    tally *total = data, *part = worker_state;
    total->runs += part->runs;
    total->changes += part->changes;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return EXIT_FAILURE;
    plait_context *context = plait_context_create(0);
    plait_diagnostics *diagnostics = plait_diagnostics_create();
    plait_pass_manager *manager = plait_pass_manager_create(context);
    tally total = {0};
    plait_instrumentation hooks = {
        .after_pass = after_pass, .merge = merge, .worker_state_size = sizeof(tally)};
    plait_add_instrumentation(manager, &hooks, &total);

    plait_module *module = plait_module_read_file(context, argv[1], NULL, diagnostics);
    plait_pipeline *pipeline = plait_pipeline_parse(context, argv[2], diagnostics);
    bool succeeded = module && pipeline &&
                     plait_pass_manager_run(manager, pipeline, module, diagnostics) == PLAIT_RUN_SUCCEEDED &&
                     plait_pass_manager_finish(manager, diagnostics);
    if (succeeded)
        printf("%zu of %zu runs changed something\n", total.changes, total.runs);

    char *messages = plait_diagnostics_render(diagnostics);
    (void)fputs(messages, stderr);
    free(messages);
    plait_pass_manager_destroy(manager);
    plait_pipeline_destroy(pipeline);
    plait_module_destroy(module);
    plait_diagnostics_destroy(diagnostics);
    plait_context_destroy(context);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
