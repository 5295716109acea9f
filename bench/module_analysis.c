/* bench-module_analysis FILE: times the stages of the SPIR-V module analysis after -O, on one thread. */
#include "plait/plait.h"
#include "runtime/context.h"
#include "spirv/write/layout.h"

#include <stdio.h>

enum {
    RUNS = 5
};

static double seconds_since(uint64_t start)
{
    return (double)(clock_now() - start) / 1e9;
}

/* The best times for summarizing every function, and for the merge with the summaries at hand. */
static void time_stages(worker *self, plait_module *module, double *summaries, double *merge)
{
    *summaries = *merge = 1e9;
    for (int run = 0; run < RUNS; run++) {
        spirv_layout layout = {0};
        uint64_t start = clock_now();
        spirv_contents_gather(self, &layout.contents, module, SUMMARIES_TEMPORARY);
        double summarized = seconds_since(start);
        const plait_ref *entry_points = complete_entry_points(self, &layout.contents);
        place_entities(self, &layout, entry_points);
        double merged = seconds_since(start) - summarized;
        *summaries = MIN(*summaries, summarized);
        *merge = MIN(*merge, merged);
        spirv_layout_release(&layout);
    }
}

int main(int argc, char **argv)
{
    plait_context *context = plait_context_create(1);
    plait_diagnostics *diagnostics = plait_diagnostics_create();
    plait_module *input = argc == 2 ? plait_module_read_file(context, argv[1], NULL, diagnostics) : NULL;
    if (!input || input->format != &spirv_format)
        return EXIT_FAILURE;
    word_span words = spirv_module_of(input)->input;
    uint64_t start = clock_now();
    plait_result result =
        plait_optimize(context, words.words, words.count * sizeof *words.words, (const char *[]){"-O"}, 1);
    double optimizing = seconds_since(start), summaries, merge;
    plait_module *output = plait_module_read(context, result.bytes, result.size, NULL, diagnostics);
    if (!output)
        return EXIT_FAILURE;

    worker *self = scheduler_enter(context->pool);
    time_stages(self, output, &summaries, &merge);
    scheduler_leave(self);
    printf("{\"optimize_s\": %f, \"summaries_s\": %f, \"merge_s\": %f}\n", optimizing, summaries, merge);

    plait_module_destroy(output);
    plait_module_destroy(input);
    plait_result_free(&result);
    plait_diagnostics_destroy(diagnostics);
    plait_context_destroy(context);
    return 0;
}
