/* Fuzzes the SPIR-V reader, then the passes and the writer. The generator word picks the flags. */
#include "spirv/spirv.h"
#include "tests/fuzz/fuzz.h"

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
