/* Fuzzes the MLIR parser, then -O and the printer. */
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/mutations.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const char *flags[] = {"-O", "--allow-unregistered-dialect", "--mlir-print-debuginfo",
                           "--mlir-print-op-generic"};
    fuzz_job(bytes, size, flags, 2 + size % 3);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed)
{
    return mutate_text(bytes, size, capacity, seed);
}
