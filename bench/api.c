/* Times calls of the library, from bytes in memory to bytes in memory, and prints their seconds as JSON.
 *
 *     bench-api THREADS RUNS optimize FILE [FLAG...]
 *     bench-api THREADS RUNS link FILE...
 */
#include "plait/plait.h"
#include "runtime/scheduler/scheduler.h"
#include "tests/support/files.h"

#include <stdio.h>

enum {
    ARGUMENT_THREADS = 1,
    ARGUMENT_RUNS,
    ARGUMENT_JOB,
    ARGUMENT_FILE
};

typedef struct {
    plait_context *context;
    buffer *files;
    size_t file_count;
    const char *const *flags;
    size_t flag_count;
} api_job;

static void require(bool succeeded, const plait_diagnostics *diagnostics)
{
    if (succeeded)
        return;
    (void)fputs(plait_diagnostics_render(diagnostics), stderr);
    exit(EXIT_FAILURE);
}

static void optimize(const api_job *job)
{
    plait_result result =
        plait_optimize(job->context, job->files->bytes, job->files->size, job->flags, job->flag_count);
    require(result.succeeded, result.diagnostics);
    plait_result_free(&result);
}

static void link_files(const api_job *job)
{
    plait_diagnostics *said = plait_diagnostics_create();
    plait_module **modules = memory_zeroed(job->file_count, sizeof(plait_module *));
    for (size_t i = 0; i < job->file_count; i++) {
        modules[i] = plait_module_read(job->context, job->files[i].bytes, job->files[i].size, NULL, said);
        require(modules[i], said);
    }
    plait_module *linked = plait_link(job->context, modules, job->file_count, NULL, said);
    require(linked, said);
    void *bytes = plait_module_write(job->context, linked, NULL, &(size_t){0}, said);
    require(bytes, said);
    free(bytes);
    plait_module_destroy(linked);
    for (size_t i = 0; i < job->file_count; i++)
        plait_module_destroy(modules[i]);
    free(modules);
    plait_diagnostics_destroy(said);
}

int main(int argc, char **argv)
{
    if (argc <= ARGUMENT_FILE)
        return EXIT_FAILURE;
    bool links = strcmp(argv[ARGUMENT_JOB], "link") == 0;
    size_t word_count = (size_t)argc - ARGUMENT_FILE, file_count = links ? word_count : 1;
    api_job job = {plait_context_create((unsigned)strtoul(argv[ARGUMENT_THREADS], NULL, 10)),
                   memory_zeroed(file_count, sizeof(buffer)), file_count,
                   (const char *const *)argv + ARGUMENT_FILE + file_count, word_count - file_count};
    for (size_t i = 0; i < file_count; i++)
        job.files[i] = read_whole_file(argv[ARGUMENT_FILE + i]);

    void (*run)(const api_job *) = links ? link_files : optimize;
    run(&job);
    printf("[");
    for (unsigned long left = strtoul(argv[ARGUMENT_RUNS], NULL, 10); left--;) {
        uint64_t start = clock_now();
        run(&job);
        printf("%g%s", (double)(clock_now() - start) / 1e9, left ? ", " : "");
    }
    printf("]\n");
    for (size_t i = 0; i < file_count; i++)
        buffer_free(&job.files[i]);
    free(job.files);
    plait_context_destroy(job.context);
    return EXIT_SUCCESS;
}
