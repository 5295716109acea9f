/* Fuzzes the SPIR-V assembler, then -O and the disassembler. */
#include "spirv/text/text.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/mutations.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (!spirv_is_assembly((text_span){(const char *)bytes, size}))
        return -1;
    fuzz_job(bytes, size, (const char *[]){"-O", "-S"}, 2);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed)
{
    return mutate_text(bytes, size, capacity, seed);
}
