/* Fuzzes the pipeline parser. A pipeline that parses must print as one that parses, and is run before -O. */
#include "tests/fuzz/fuzz.h"

static const char *const modules[] = {
    "module { func.func private @g(%a: i32) -> i32 { %0 = arith.addi %a, %a : i32 return %0 : i32 }\n"
    "func.func @f(%a: i32) -> i32 { %0 = call @g(%a) : (i32) -> i32 return %0 : i32 } module {} }",

    "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %f \"f\"\nOpDecorate %k "
    "SpecId 1\n"
    "%v = OpTypeVoid\n%t = OpTypeFunction %v\n%u = OpTypeInt 32 0\n%k = OpSpecConstant %u 1\n"
    "%f = OpFunction %v None %t\n%l = OpLabel\n%s = OpIAdd %u %k %k\nOpReturn\nOpFunctionEnd\n"};

static void run_then_optimize(const char *pipeline, const char *module)
{
    plait_result result =
        plait_optimize(fuzz_context(), module, strlen(module), (const char *[]){"-p", pipeline}, 2);
    require(result.succeeded || has_error(result.diagnostics), &result);
    if (result.succeeded)
        fuzz_job(result.bytes, result.size, (const char *[]){"-O"}, 1);
    plait_result_free(&result);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    char *text = memory_copy_text((const char *)bytes, size);
    plait_result parsing = {.diagnostics = plait_diagnostics_create()};
    plait_pipeline *pipeline = plait_pipeline_parse(fuzz_context(), text, parsing.diagnostics);
    require(pipeline || has_error(parsing.diagnostics), &parsing);
    if (pipeline) {
        char *printed = plait_pipeline_print(pipeline, NULL);
        plait_pipeline *again = plait_pipeline_parse(fuzz_context(), printed, parsing.diagnostics);
        require(again, &parsing);
        for (size_t i = 0; i < COUNT_OF(modules); i++)
            run_then_optimize(text, modules[i]);
        plait_pipeline_destroy(again);
        plait_pipeline_destroy(pipeline);
        free(printed);
    }
    plait_result_free(&parsing);
    free(text);
    return 0;
}
