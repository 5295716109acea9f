/* Reads a shader once, and makes variants of it on several threads, as an engine does for its materials.
 *
 *     example-specialize shader.spv
 */
#include "plait/plait.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    VARIANTS = 4
};

typedef struct {
    plait_context *context;
    const plait_module *shader;
    plait_spec_value value;
    plait_result result;
    pthread_t thread;
} variant;

static void *make_variant(void *argument)
{
    variant *self = argument;
    self->result = plait_specialize(self->context, self->shader, &self->value, 1, (const char *[]){"-O"}, 1);
    return NULL;
}

static void print_diagnostics(const plait_diagnostics *diagnostics)
{
    char *messages = plait_diagnostics_render(diagnostics);
    (void)fputs(messages, stderr);
    free(messages);
}

static bool make_variants(plait_context *context, const plait_module *shader)
{
    variant variants[VARIANTS];
    for (unsigned i = 0; i < VARIANTS; i++) {
        variants[i] = (variant){context, shader, .value = {.id = 0, .bits = i}};
        pthread_create(&variants[i].thread, NULL, make_variant, &variants[i]);
    }
    bool succeeded = true;
    for (unsigned i = 0; i < VARIANTS; i++) {
        pthread_join(variants[i].thread, NULL);
        printf("constant 0 = %u: %zu bytes\n", i, variants[i].result.size);
        print_diagnostics(variants[i].result.diagnostics);
        succeeded &= variants[i].result.succeeded;
        plait_result_free(&variants[i].result);
    }
    return succeeded;
}

int main(int argc, char **argv)
{
    plait_context *context = plait_context_create(0);
    plait_diagnostics *diagnostics = plait_diagnostics_create();
    plait_module *shader = plait_module_read_file(context, argc > 1 ? argv[1] : "-", NULL, diagnostics);
    print_diagnostics(diagnostics);
    bool succeeded = shader && make_variants(context, shader);
    plait_module_destroy(shader);
    plait_diagnostics_destroy(diagnostics);
    plait_context_destroy(context);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
