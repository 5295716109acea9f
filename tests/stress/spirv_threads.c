/* Threads that start anywhere among a module's globals read, prune and write it as one thread does. */
#include "plait/plait.h"
#include "runtime/context.h"
#include "support/buffer.h"

#include <stdio.h>

enum {
    PARTS = 1200,
    ROUNDS = 2
};

static void expect(bool condition, const char *what)
{
    if (!condition) {
        (void)fprintf(stderr, "expected: %s\n", what);
        exit(EXIT_FAILURE);
    }
}

/* Each line is repeated for every part, with `#` as its number and `^` as the one before. So what one
 * instruction needs is far from it, and arrays and records form chains through every thread's share. */
static const char *const lines[] = {
    "!OpCapability Shader\nOpCapability Linkage\nOpCapability PhysicalStorageBufferAddresses",
    "!%set = OpExtInstImport \"NonSemantic.Notes\"\nOpMemoryModel PhysicalStorageBuffer64 GLSL450",
    "OpEntryPoint GLCompute %f# \"f#\" %v#",
    "!%file = OpString \"many.comp\"",
    "OpName %s# \"s#\"\nOpName %x# \"x#\"",
    "OpMemberName %s# 1 \"next\"",
    "OpMemberDecorate %s# 0 Offset 0\nOpDecorate %k# SpecId #",
    "OpMemberDecorate %s# 1 Offset 8\nOpDecorate %x# RelaxedPrecision",
    "!%void = OpTypeVoid\n%action = OpTypeFunction %void\n%uint = OpTypeInt 32 0",
    "!%a0 = OpTypeFloat 32\n%r0 = OpExtInst %void %set 1",
    "OpTypeForwardPointer %p# PhysicalStorageBuffer\n%k# = OpSpecConstant %uint 1",
    "OpLine %file # 1\n%s# = OpTypeStruct %uint %p#\n%c# = OpSpecConstantOp %uint IAdd %k# %k#",
    "%p# = OpTypePointer PhysicalStorageBuffer %s#\n%a# = OpTypeArray %a^ %c#",
    "%q# = OpTypePointer Private %s#\n%v# = OpVariable %q# Private\n%r# = OpExtInst %void %set 1 %r^ %a#",
    "%f# = OpFunction %void None %action\n%l# = OpLabel\n%x# = OpLoad %s# %v#\nOpReturn\nOpFunctionEnd",
};

static buffer assembly(void)
{
    buffer text = {0};
    for (size_t line = 0; line < COUNT_OF(lines); line++) {
        bool is_once = lines[line][0] == '!';
        for (unsigned part = 1; part <= (is_once ? 1 : PARTS); part++) {
            for (const char *next = lines[line] + is_once; *next; next++)
                if (*next == '#' || *next == '^')
                    buffer_append_unsigned(&text, part - (*next == '^'));
                else
                    buffer_append_char(&text, *next);
            buffer_append_char(&text, '\n');
        }
    }
    return text;
}

static bool same_bytes(const plait_result *a, const plait_result *b)
{
    return a->succeeded && b->succeeded && a->size == b->size && memcmp(a->bytes, b->bytes, a->size) == 0;
}

static void expect_same(plait_context *serial, plait_context *parallel, const plait_result *binary,
                        const char *flag)
{
    plait_result expected = plait_optimize(serial, binary->bytes, binary->size, &flag, 1);
    for (int round = 0; round < ROUNDS; round++) {
        plait_result result = plait_optimize(parallel, binary->bytes, binary->size, &flag, 1);
        if (expected.succeeded)
            expect(same_bytes(&result, &expected), "the same output");
        else
            expect(!result.succeeded && strcmp(plait_diagnostics_at(result.diagnostics, 0)->message,
                                               plait_diagnostics_at(expected.diagnostics, 0)->message) == 0,
                   "the same error");
        plait_result_free(&result);
    }
    plait_result_free(&expected);
}

int main(void)
{
    plait_context *serial = plait_context_create(1), *parallel = plait_context_create(5);
    scheduler_share_eagerly(parallel->pool);
    buffer text = assembly();
    plait_result binary = plait_optimize(serial, text.bytes, text.size, NULL, 0);
    expect(binary.succeeded, "a binary");
    plait_result again = plait_optimize(parallel, binary.bytes, binary.size, NULL, 0);
    expect(same_bytes(&again, &binary), "reading and writing to change nothing the second time");
    expect_same(serial, parallel, &binary, "--spirv-prune");

    /* The last function's load takes the id of the one before. */
    uint32_t *load = (uint32_t *)binary.bytes + binary.size / sizeof(uint32_t) - 6;
    load[2] -= 3;
    expect_same(serial, parallel, &binary, "--spirv-prune");
    plait_result refused = plait_optimize(parallel, binary.bytes, binary.size, NULL, 0);
    expect(!refused.succeeded &&
               strstr(plait_diagnostics_at(refused.diagnostics, 0)->message, "a second time"),
           "a double definition");

    plait_result_free(&refused);
    plait_result_free(&again);
    plait_result_free(&binary);
    buffer_free(&text);
    plait_context_destroy(parallel);
    plait_context_destroy(serial);
    return 0;
}
