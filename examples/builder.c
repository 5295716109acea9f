/* A front end that builds a compute shader on several threads, with no capability, id or section in sight.
 *
 *     example-builder OUTPUT.spv [THREADS]
 *
 * Invocation i reads element i of buffer 0 and writes step15(...step0(it)) to buffer 1, where stepK(x) does
 * this K + 1 times: x = low 32 bits of ((64-bit) x * (2K + 3) >> 1) + K. */
#include <plait/plait.h>
#include <plait/spirv_builder.h>

#include <pthread.h>
#include <spirv/unified1/spirv.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    STEPS = 16,
    MOST_THREADS = STEPS,
    WORKGROUP_SIZE = 16
};

/* Equal declarations are one, so every thread just asks for what it needs. */

static plait_ref unsigned_type(plait_spirv_builder *builder, uint32_t width)
{
    return plait_spirv_type(builder, SpvOpTypeInt, PLAIT_WORDS(width, 0));
}

static plait_ref number(plait_spirv_builder *builder, uint32_t value)
{
    return plait_spirv_constant(builder, unsigned_type(builder, 32), PLAIT_WORDS(value));
}

static plait_ref pointer_type(plait_spirv_builder *builder, SpvStorageClass storage, plait_ref pointee)
{
    return plait_spirv_type(builder, SpvOpTypePointer, PLAIT_WORDS(storage, pointee));
}

static plait_ref step_function(plait_spirv_builder *builder, uint32_t step)
{
    char name[16];
    (void)snprintf(name, sizeof name, "step%u", step);
    plait_ref word = unsigned_type(builder, 32);
    return plait_spirv_function(builder, name,
                                plait_spirv_type(builder, SpvOpTypeFunction, PLAIT_WORDS(word, word)));
}

/* A loop of one block, whose phis use values that are defined after them. */
static void define_step(plait_spirv_builder *builder, uint32_t step)
{
    plait_ref word = unsigned_type(builder, 32), wide = unsigned_type(builder, 64);
    plait_spirv_body *body = plait_spirv_define(builder, step_function(builder, step));
    plait_ref entry = plait_spirv_entry_label(body), loop = plait_spirv_reserve(body),
              end = plait_spirv_reserve(body);
    plait_ref next_x = plait_spirv_reserve(body), next_round = plait_spirv_reserve(body);
    plait_spirv_add(body, SpvOpBranch, 0, PLAIT_WORDS(loop));

    plait_spirv_add_as(body, loop, SpvOpLabel, 0, PLAIT_NO_WORDS);
    plait_ref first = plait_spirv_parameter(body, 0), one = number(builder, 1);
    plait_ref x = plait_spirv_add(body, SpvOpPhi, word, PLAIT_WORDS(first, entry, next_x, loop));
    plait_ref round =
        plait_spirv_add(body, SpvOpPhi, word, PLAIT_WORDS(number(builder, 0), entry, next_round, loop));
    plait_ref factor = plait_spirv_constant(builder, wide, PLAIT_WORDS(2 * step + 3, 0));
    x = plait_spirv_add(body, SpvOpUConvert, wide, PLAIT_WORDS(x));
    x = plait_spirv_add(body, SpvOpIMul, wide, PLAIT_WORDS(x, factor));
    x = plait_spirv_add(body, SpvOpShiftRightLogical, wide, PLAIT_WORDS(x, one));
    x = plait_spirv_add(body, SpvOpUConvert, word, PLAIT_WORDS(x));
    plait_spirv_add_as(body, next_x, SpvOpIAdd, word, PLAIT_WORDS(x, number(builder, step)));
    plait_spirv_add_as(body, next_round, SpvOpIAdd, word, PLAIT_WORDS(round, one));
    plait_ref truth = plait_spirv_type(builder, SpvOpTypeBool, PLAIT_NO_WORDS);
    plait_ref again = plait_spirv_add(body, SpvOpULessThan, truth, PLAIT_WORDS(round, number(builder, step)));
    plait_spirv_add(body, SpvOpLoopMerge, 0, PLAIT_WORDS(end, loop, SpvLoopControlMaskNone));
    plait_spirv_add(body, SpvOpBranchConditional, 0, PLAIT_WORDS(again, loop, end));

    plait_spirv_add_as(body, end, SpvOpLabel, 0, PLAIT_NO_WORDS);
    plait_spirv_add(body, SpvOpReturnValue, 0, PLAIT_WORDS(next_x));
}

/* layout(set = 0, binding = N) buffer Values { uint values[]; }; */
static plait_ref values_buffer(plait_spirv_builder *builder, uint32_t slot)
{
    plait_spirv_decoration stride[] = {{.operands = PLAIT_WORDS(SpvDecorationArrayStride, 4)}};
    plait_spirv_decoration layout[] = {{.operands = PLAIT_WORDS(SpvDecorationBlock)},
                                       {.operands = PLAIT_WORDS(SpvDecorationOffset, 0), .on_member = true}};
    plait_spirv_decoration binding[] = {{.operands = PLAIT_WORDS(SpvDecorationDescriptorSet, 0)},
                                        {.operands = PLAIT_WORDS(SpvDecorationBinding, slot)}};
    plait_ref array = plait_spirv_declare(
        builder,
        &(plait_spirv_declaration){SpvOpTypeRuntimeArray, .operands = PLAIT_WORDS(unsigned_type(builder, 32)),
                                   .decorations = stride, .decoration_count = 1});
    plait_ref block = plait_spirv_declare(
        builder, &(plait_spirv_declaration){SpvOpTypeStruct, .operands = PLAIT_WORDS(array), .name = "Values",
                                            .decorations = layout, .decoration_count = 2});
    return plait_spirv_declare(
        builder,
        &(plait_spirv_declaration){SpvOpVariable, pointer_type(builder, SpvStorageClassStorageBuffer, block),
                                   PLAIT_WORDS(SpvStorageClassStorageBuffer), "values",
                                   .decorations = binding, .decoration_count = 2});
}

static plait_ref invocation_index(plait_spirv_builder *builder, plait_spirv_body *body)
{
    plait_ref word = unsigned_type(builder, 32);
    plait_ref triple = plait_spirv_type(builder, SpvOpTypeVector, PLAIT_WORDS(word, 3));
    plait_spirv_decoration built_in = {.operands =
                                           PLAIT_WORDS(SpvDecorationBuiltIn, SpvBuiltInGlobalInvocationId)};
    plait_ref variable = plait_spirv_declare(
        builder, &(plait_spirv_declaration){
                     SpvOpVariable, pointer_type(builder, SpvStorageClassInput, triple),
                     PLAIT_WORDS(SpvStorageClassInput), .decorations = &built_in, .decoration_count = 1});
    plait_ref id = plait_spirv_add(body, SpvOpLoad, triple, PLAIT_WORDS(variable));
    return plait_spirv_add(body, SpvOpCompositeExtract, word, PLAIT_WORDS(id, 0));
}

static plait_ref element(plait_spirv_builder *builder, plait_spirv_body *body, uint32_t slot, plait_ref index)
{
    plait_ref type = pointer_type(builder, SpvStorageClassStorageBuffer, unsigned_type(builder, 32));
    return plait_spirv_add(body, SpvOpAccessChain, type,
                           PLAIT_WORDS(values_buffer(builder, slot), number(builder, 0), index));
}

static void define_main(plait_spirv_builder *builder)
{
    plait_ref word = unsigned_type(builder, 32),
              nothing = plait_spirv_type(builder, SpvOpTypeVoid, PLAIT_NO_WORDS);
    plait_ref function = plait_spirv_function(
        builder, "main", plait_spirv_type(builder, SpvOpTypeFunction, PLAIT_WORDS(nothing)));
    plait_spirv_body *body = plait_spirv_define(builder, function);
    plait_spirv_entry_point(body, SpvExecutionModelGLCompute);
    plait_spirv_add(body, SpvOpExecutionMode, 0,
                    PLAIT_WORDS(function, SpvExecutionModeLocalSize, WORKGROUP_SIZE, 1, 1));

    plait_ref index = invocation_index(builder, body);
    plait_ref x = plait_spirv_add(body, SpvOpLoad, word, PLAIT_WORDS(element(builder, body, 0, index)));
    for (uint32_t step = 0; step < STEPS; step++)
        x = plait_spirv_add(body, SpvOpFunctionCall, word, PLAIT_WORDS(step_function(builder, step), x));
    plait_spirv_add(body, SpvOpStore, 0, PLAIT_WORDS(element(builder, body, 1, index), x));
    plait_spirv_add(body, SpvOpReturn, 0, PLAIT_NO_WORDS);
}

typedef struct {
    pthread_t thread;
    plait_spirv_builder *builder;
    uint32_t first_step;
    uint32_t stride;
} share;

static void *define_steps(void *argument)
{
    const share *own = argument;
    for (uint32_t step = own->first_step; step < STEPS; step += own->stride)
        define_step(own->builder, step);
    return NULL;
}

static void build(plait_spirv_builder *builder, uint32_t threads)
{
    share shares[MOST_THREADS];
    for (uint32_t i = 0; i < threads; i++) {
        shares[i] = (share){.builder = builder, .first_step = i, .stride = threads};
        if (pthread_create(&shares[i].thread, NULL, define_steps, &shares[i]) != 0)
            abort();
    }
    define_main(builder);
    for (uint32_t i = 0; i < threads; i++)
        pthread_join(shares[i].thread, NULL);
}

int main(int argc, char **argv)
{
    long threads = argc > 2 ? strtol(argv[2], NULL, 10) : 4;
    if (argc < 2 || threads < 1 || threads > MOST_THREADS) {
        (void)fprintf(stderr, "usage: example-builder OUTPUT.spv [THREADS, from 1 to %d]\n", MOST_THREADS);
        return EXIT_FAILURE;
    }
    plait_spirv_builder *builder = plait_spirv_builder_create("vulkan1.0", PLAIT_SPIRV_SHADER);
    build(builder, (uint32_t)threads);

    plait_context *context = plait_context_create(0);
    plait_diagnostics *diagnostics = plait_diagnostics_create();
    plait_module *module = plait_spirv_builder_finish(builder, context, diagnostics);
    plait_spirv_builder_destroy(builder);
    bool succeeded = module && plait_module_write_file(context, module, NULL, argv[1], diagnostics);

    char *messages = plait_diagnostics_render(diagnostics);
    (void)fputs(messages, stderr);
    free(messages);
    plait_diagnostics_destroy(diagnostics);
    plait_module_destroy(module);
    plait_context_destroy(context);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
