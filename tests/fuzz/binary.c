/* Fuzzes the SPIR-V reader, then the passes and the writer. The generator word picks the flags. */
#include "spirv/grammar/grammar.h"
#include "spirv/spirv.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/mutations.h"

static const char *const variants[][3] = {
    {"-O", "--skip-validation", "--skip-validation"},
    {"-O", "-S", "--trim-capabilities"},
    {"-Os", "--strip-debug", "--strip-nonsemantic"},
    {"--freeze-spec-const", "--fold-spec-const-op-composite", "--legalize-hlsl"},
};

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (!spirv_is_binary(bytes, size))
        return -1;
    fuzz_job(bytes, size, variants[size > 8 ? bytes[8] % COUNT_OF(variants) : 0], COUNT_OF(variants[0]));
    return 0;
}

/* An instruction's first word is swapped only for that of another of its length. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed)
{
    mutation self = {bytes, size, capacity, .random = seed};
    for (uint32_t at = SPIRV_HEADER_WORDS * 4, length; at + 4 <= size; at += length) {
        length = 4u * (uint32_t)(bytes[at + 2] | bytes[at + 3] << 8);
        if (!length || at + length > size)
            break;
        VECTOR_PUSH(NULL, &self.statements, (piece){at, at + length, 0});
        for (uint32_t word = at; word < at + length; word += 4)
            VECTOR_PUSH(NULL, &self.parts, (piece){word, word + 4, word == at ? length : word == at + 4});
    }
    if (size > 8 && random_below(&self, 16) == 0)
        bytes[8]++;
    return mutate(&self);
}
