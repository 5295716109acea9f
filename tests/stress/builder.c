/* Threads that race to make the same declarations build the same bytes as one thread, and so does linking
 * what they built. */
#include "plait/plait.h"
#include "plait/spirv_builder.h"
#include "runtime/context.h"
#include "spirv/grammar/grammar.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

enum {
    PARTS = 4,
    FUNCTIONS = 300, /* in each part */
    THREADS = 6
};

typedef struct {
    plait_spirv_builder *builder;
    uint32_t part;
    atomic_uint next;
} build_job;

static plait_ref word_type(plait_spirv_builder *builder)
{
    return plait_spirv_type(builder, SpvOpTypeInt, PLAIT_WORDS(32, 0));
}

static plait_ref record_type(plait_spirv_builder *builder, uint32_t number)
{
    plait_ref length = plait_spirv_constant(builder, word_type(builder), PLAIT_WORDS(1 + number % 37));
    plait_ref array = plait_spirv_type(builder, SpvOpTypeArray, PLAIT_WORDS(word_type(builder), length));
    return plait_spirv_type(builder, SpvOpTypeStruct, PLAIT_WORDS(array));
}

static plait_ref function_of(plait_spirv_builder *builder, uint32_t part, uint32_t number)
{
    char name[32];
    (void)snprintf(name, sizeof name, "f%u_%u", part, number);
    plait_ref record = record_type(builder, number);
    return plait_spirv_function(builder, name,
                                plait_spirv_type(builder, SpvOpTypeFunction, PLAIT_WORDS(record, record)));
}

/* Each function calls its namesake in the part before. */
static void *define_functions(void *argument)
{
    build_job *job = argument;
    for (uint32_t number; (number = atomic_fetch_add(&job->next, 1)) < FUNCTIONS;) {
        plait_spirv_body *body =
            plait_spirv_define(job->builder, function_of(job->builder, job->part, number));
        plait_ref value = plait_spirv_parameter(body, 0);
        if (job->part)
            value = plait_spirv_add(body, SpvOpFunctionCall, record_type(job->builder, number),
                                    PLAIT_WORDS(function_of(job->builder, job->part - 1, number), value));
        plait_spirv_add(body, SpvOpReturnValue, 0, PLAIT_WORDS(value));
        plait_spirv_export(body);
    }
    return NULL;
}

static void require(bool condition, const char *what)
{
    if (condition)
        return;
    (void)fprintf(stderr, "failed: %s\n", what);
    abort();
}

static plait_module *build_part(plait_context *context, uint32_t part, unsigned threads,
                                plait_diagnostics *out)
{
    build_job job = {plait_spirv_builder_create("spv1.3", PLAIT_SPIRV_SHADER), .part = part};
    pthread_t ids[THREADS];
    for (unsigned i = 0; i < threads; i++)
        require(pthread_create(&ids[i], NULL, define_functions, &job) == 0, "starting a thread");
    for (unsigned i = 0; i < threads; i++)
        pthread_join(ids[i], NULL);
    plait_module *module = plait_spirv_builder_finish(job.builder, context, out);
    plait_spirv_builder_destroy(job.builder);
    require(module, "building");
    return module;
}

static void *build_and_link(unsigned threads, size_t *size)
{
    plait_context *context = plait_context_create(threads);
    scheduler_share_eagerly(context->pool);
    plait_diagnostics *out = plait_diagnostics_create();
    plait_module *parts[PARTS];
    for (uint32_t part = 0; part < PARTS; part++)
        parts[part] = build_part(context, part, threads, out);
    plait_module *linked =
        plait_link(context, parts, PARTS, &(plait_link_options){.create_library = true}, out);
    require(linked, "linking");
    for (uint32_t part = 0; part < PARTS; part++)
        plait_module_destroy(parts[part]);
    void *bytes = plait_module_write(context, linked, NULL, size, out);
    require(bytes, "writing");
    plait_module_destroy(linked);
    plait_diagnostics_destroy(out);
    plait_context_destroy(context);
    return bytes;
}

int main(void)
{
    size_t expected_size, size;
    void *expected = build_and_link(1, &expected_size);
    for (unsigned threads = 2; threads <= THREADS; threads++) {
        void *bytes = build_and_link(threads, &size);
        require(size == expected_size && memcmp(bytes, expected, size) == 0, "the same bytes");
        free(bytes);
    }
    free(expected);
    return EXIT_SUCCESS;
}
