/* The public module analysis agrees with the written binary, and reuses the summaries of unchanged functions.
 */
#include "plait/spirv_analysis.h"
#include "plait/ir.h"
#include "plait/plait.h"
#include "runtime/pipeline/analysis_slots.h"
#include "spirv/write/summary.h"

#include <criterion/criterion.h>

static const char text[] =
    "OpCapability Kernel\nOpCapability Addresses\nOpCapability Linkage\n"
    "OpMemoryModel Physical32 OpenCL\nOpName %start \"start\"\n"
    "%uint = OpTypeInt 32 0\n%type = OpTypeFunction %uint %uint\n%one = OpConstant %uint 1\n"
    "%tidy = OpFunction %uint None %type\n%a = OpFunctionParameter %uint\n%start = OpLabel\n"
    "%sum = OpIAdd %uint %a %one\nOpReturnValue %sum\nOpFunctionEnd\n"
    "%untidy = OpFunction %uint None %type\n%b = OpFunctionParameter %uint\n%entry = OpLabel\n"
    "%dead = OpIMul %uint %b %b\nOpReturnValue %b\nOpFunctionEnd\n"
    "%declared = OpFunction %uint None %type\n%c = OpFunctionParameter %uint\nOpFunctionEnd\n";

static plait_context *context;
static plait_diagnostics *diagnostics;
static plait_module *module;
static plait_spirv_analysis *analysis;

static void set_up(void)
{
    context = plait_context_create(1);
    diagnostics = plait_diagnostics_create();
    module = plait_module_read(context, text, strlen(text), NULL, diagnostics);
    analysis = plait_spirv_analyze(context, module, diagnostics);
}

static void tear_down(void)
{
    plait_spirv_analysis_destroy(analysis);
    plait_module_destroy(module);
    plait_diagnostics_destroy(diagnostics);
    plait_context_destroy(context);
}

TestSuite(spirv_analysis, .init = set_up, .fini = tear_down);

Test(spirv_analysis, tells_the_ids_and_words_that_are_written)
{
    size_t size;
    uint32_t *words = plait_module_write(context, module, NULL, &size, diagnostics);
    cr_assert_eq(analysis->id_bound, words[3]);
    size_t offset = SPIRV_HEADER_WORDS;
    for (size_t i = 0; i < PLAIT_SPIRV_SECTION_COUNT; offset += analysis->sections[i++].word_count)
        cr_assert_arr_eq(analysis->sections[i].words, words + offset,
                         analysis->sections[i].word_count * sizeof *words);
    cr_assert_eq(offset * sizeof *words, size);

    cr_assert_eq(analysis->function_count, 3);
    cr_assert_eq(analysis->functions[0].label_count, 0, "a declaration comes first");
    const plait_spirv_function_info *tidy = &analysis->functions[1];
    const uint32_t *function = words + tidy->offset, *label = function + 8, *sum = label + 2;
    plait_ref op = block_at(tidy->body, tidy->labels[0].block)->first_op;
    cr_assert_eq(function[2], tidy->id);
    cr_assert_eq(label[1], tidy->labels[0].id);
    cr_assert_str_eq(tidy->labels[0].name, "start");
    cr_assert_eq(sum[2], tidy->value_ids[op]);
    cr_assert_eq(sum[4], plait_spirv_id_of(analysis, op_operand(tidy->body, op, 1)));
    cr_assert_eq(sum[4], tidy->hoisted_ids[tidy->hoisted_count - 1]);
    free(words);
}

static bool has_summary(size_t function)
{
    return slots_find((analysis_list *)&analysis->functions[function].body->analyses,
                      &spirv_summary_analysis);
}

Test(spirv_analysis, changing_one_function_drops_one_summary)
{
    cr_assert(has_summary(0) && has_summary(1) && has_summary(2));
    plait_pipeline *pipeline = plait_pipeline_parse(context, "spirv.module(spirv.func(dce))", diagnostics);
    plait_pass_manager *manager = plait_pass_manager_create(context);
    cr_assert_eq(plait_pass_manager_run(manager, pipeline, module, diagnostics), PLAIT_RUN_SUCCEEDED);
    cr_assert(has_summary(0) && has_summary(1) && !has_summary(2));

    plait_spirv_analysis *after = plait_spirv_analyze(context, module, diagnostics);
    cr_assert_eq(after->id_bound, analysis->id_bound - 1);
    plait_spirv_analysis_destroy(after);
    plait_pass_manager_destroy(manager);
    plait_pipeline_destroy(pipeline);
}
