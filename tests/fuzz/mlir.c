/* Fuzzes the MLIR parser, then passes and the printer. What is printed must read back. */
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/mutations.h"

/* The passes that -O lacks. */
static const char other_passes[] =
    "--pass-pipeline=builtin.module(symbol-privatize,reconcile-unrealized-casts,sccp,loop-invariant-code-"
    "motion,"
    "unroll,simplify-cfg,merge-return,rematerialize,cse,remove-dead-values,strip-debuginfo)";

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const char *flags[] = {"--allow-unregistered-dialect", size % 4 ? "-O" : other_passes,
                           "--mlir-print-debuginfo", "--mlir-print-op-generic"};
    plait_result result = plait_optimize(fuzz_context(), bytes, size, flags, 2 + size % 3);
    require(result.succeeded || has_error(result.diagnostics), &result);
    free(plait_diagnostics_render(result.diagnostics));
    if (result.succeeded) {
        plait_result again = plait_optimize(fuzz_context(), result.bytes, result.size, flags, 1);
        require(again.succeeded, &again);
        plait_result_free(&again);
    }
    plait_result_free(&result);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed)
{
    return mutate_text(bytes, size, capacity, seed);
}
