/* Host threads share one context and one shader: every call gives what it gives alone, and nothing piles up.
 */
#include "plait/plait.h"
#include "support/memory.h"

#include <malloc.h>
#include <pthread.h>
#include <stdio.h>

enum {
    HOSTS = 6,
    ROUNDS = 40,
    CALLS_IN_A_ROW = 2000
};

static const char shader_text[] =
    "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint Vertex %main \"main\" %out\n"
    "OpName %out \"out\"\nOpDecorate %out Location 0\nOpDecorate %count SpecId 4\nOpDecorate %on SpecId 5\n"
    "%void = OpTypeVoid\n%action = OpTypeFunction %void\n%int = OpTypeInt 32 1\n%bool = OpTypeBool\n"
    "%pointer = OpTypePointer Output %int\n%out = OpVariable %pointer Output\n"
    "%count = OpSpecConstant %int 1\n%on = OpSpecConstantFalse %bool\n%base = OpConstant %int 1000\n"
    "%main = OpFunction %void None %action\n%entry = OpLabel\n%sum = OpIAdd %int %count %base\n"
    "%value = OpSelect %int %on %sum %base\nOpStore %out %value\nOpReturn\nOpFunctionEnd\n";
static const char mlir_text[] = "func.func @f() -> i32 {\n%0 = arith.constant 21 : i32\n"
                                "%1 = arith.addi %0, %0 : i32\nreturn %1 : i32\n}";
static const char *const flags[] = {"-O", "-S"};

typedef struct {
    plait_context *context;
    const plait_module *shader;
    int number;
    pthread_t thread;
} host;

static void expect(bool condition, const char *what)
{
    if (!condition) {
        (void)fprintf(stderr, "expected: %s\n", what);
        exit(EXIT_FAILURE);
    }
}

static bool holds(const plait_result *result, const char *text)
{
    return result->succeeded && memmem(result->bytes, result->size, text, strlen(text));
}

static void expect_output(plait_result result, const char *text)
{
    expect(holds(&result, text), text);
    plait_result_free(&result);
}

static void expect_error(plait_result result, const char *text)
{
    expect(!result.succeeded && !result.bytes &&
               strstr(plait_diagnostics_at(result.diagnostics, 0)->message, text),
           text);
    plait_result_free(&result);
}

static void make_variant(const host *self, int count)
{
    plait_spec_value values[] = {{4, 77}, {5, 256}, {99, 1}, {4, (uint64_t)count}};
    plait_result result = plait_specialize(self->context, self->shader, values, COUNT_OF(values), flags, 2);
    char expected[64];
    (void)snprintf(expected, sizeof expected, "OpStore %%out %%int_%d\n", 1000 + count);
    expect(!holds(&result, "Spec"), "nothing left to specialize");
    expect_output(result, expected);
}

static void do_every_job(const host *self, int round)
{
    plait_context *context = self->context;
    make_variant(self, round % 100 * (self->number - 2));
    expect_output(plait_specialize(context, self->shader, NULL, 0, flags, 2), "OpStore %out %int_1000\n");
    expect_output(plait_optimize(context, shader_text, strlen(shader_text), flags, 2), "SpecId 4");
    expect_output(plait_optimize(context, mlir_text, strlen(mlir_text), flags, 1), "arith.constant 42");
    expect_error(plait_optimize(context, mlir_text, 40, flags, 1), "is unknown");
    expect_error(plait_optimize(context, NULL, 0, (const char *[]){"-o", "x"}, 2),
                 "only for the command line");
}

static void *run_host(void *self)
{
    for (int round = 0; round < ROUNDS; round++)
        do_every_job(self, round);
    return NULL;
}

static size_t bytes_in_use(void)
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

/* Under a sanitizer the heap is not malloc's, and leaks are its to find. */
static void check_growth(const host *self)
{
    size_t before = 0;
    for (int call = 0; call < CALLS_IN_A_ROW && bytes_in_use(); call++) {
        do_every_job(self, call);
        before = call == CALLS_IN_A_ROW / 2 ? bytes_in_use() : before;
    }
    expect(bytes_in_use() < before + 8 * CALLS_IN_A_ROW, "no growth");
}

int main(void)
{
    plait_context *context = plait_context_create(4);
    plait_diagnostics *diagnostics = plait_diagnostics_create();
    plait_module *shader = plait_module_read(context, shader_text, strlen(shader_text), NULL, diagnostics);
    plait_module *other = plait_module_read(context, mlir_text, strlen(mlir_text), NULL, diagnostics);
    expect(shader && other, "the modules are read");
    expect_error(plait_specialize(context, other, NULL, 0, NULL, 0), "only a SPIR-V module");

    host hosts[HOSTS];
    for (int i = 0; i < HOSTS; i++) {
        hosts[i] = (host){context, shader, .number = i};
        expect(pthread_create(&hosts[i].thread, NULL, run_host, &hosts[i]) == 0, "a thread starts");
    }
    for (int i = 0; i < HOSTS; i++)
        pthread_join(hosts[i].thread, NULL);
    check_growth(&hosts[0]);

    plait_module_destroy(other);
    plait_module_destroy(shader);
    plait_diagnostics_destroy(diagnostics);
    plait_context_destroy(context);
    return EXIT_SUCCESS;
}
