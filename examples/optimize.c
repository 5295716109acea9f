/* Optimizes a module in memory with one call.
 *
 *     example-optimize -O < in.spv > out.spv
 */
#include "plait/plait.h"

#include <stdio.h>
#include <stdlib.h>

/* NULL if memory runs out. */
static char *read_all(FILE *stream, size_t *size)
{
    char *bytes = NULL;
    *size = 0;
    for (size_t capacity = 1 << 16;; capacity *= 2) {
        char *grown = realloc(bytes, capacity);
        if (!grown) {
            free(bytes);
            return NULL;
        }
        bytes = grown;
        *size += fread(bytes + *size, 1, capacity - *size, stream);
        if (*size < capacity)
            return bytes;
    }
}

int main(int argc, char **argv)
{
    size_t size;
    char *input = read_all(stdin, &size);
    if (!input)
        return EXIT_FAILURE;

    /* One context serves any number of calls, from any number of threads. */
    plait_context *context = plait_context_create(0);
    plait_result result =
        plait_optimize(context, input, size, (const char *const *)argv + 1, (size_t)argc - 1);

    char *messages = plait_diagnostics_render(result.diagnostics);
    (void)fprintf(stderr, "%s%s", result.reports, messages);
    bool succeeded = result.succeeded && fwrite(result.bytes, 1, result.size, stdout) == result.size;

    free(messages);
    plait_result_free(&result);
    plait_context_destroy(context);
    free(input);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
