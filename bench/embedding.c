/* bench-embedding SHADER.spv CALLS: times the one-call API on one thread, and watches the process's memory.
 */
#include "plait/plait.h"
#include "runtime/scheduler/scheduler.h"
#include "tests/support/files.h"

#include <stdio.h>

static const char *const flags[] = {"-O"};

static void finish(plait_result result)
{
    if (!result.succeeded) {
        (void)fputs(plait_diagnostics_render(result.diagnostics), stderr);
        exit(EXIT_FAILURE);
    }
    plait_result_free(&result);
}

static long peak_bytes(void)
{
    buffer status = read_whole_file("/proc/self/status");
    long kilobytes = strtol(strstr(buffer_string(&status), "VmHWM:") + strlen("VmHWM:"), NULL, 10);
    buffer_free(&status);
    return kilobytes * 1024;
}

static int compare_times(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* In seconds. */
static double median_variant_time(plait_context *context, const plait_module *shader)
{
    uint64_t times[101];
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        uint64_t start = clock_now();
        finish(plait_specialize(context, shader, NULL, 0, flags, 1));
        times[i] = clock_now() - start;
    }
    qsort(times, COUNT_OF(times), sizeof *times, compare_times);
    size_t middle = COUNT_OF(times) / 2;
    return (double)times[middle] / 1e9;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return EXIT_FAILURE;
    unsigned long calls = strtoul(argv[2], NULL, 10);
    plait_context *context = plait_context_create(1);
    plait_diagnostics *diagnostics = plait_diagnostics_create();
    buffer file = read_whole_file(argv[1]);
    plait_module *shader = plait_module_read(context, file.bytes, file.size, NULL, diagnostics);
    if (!shader)
        finish((plait_result){.diagnostics = diagnostics});

    double variant_seconds = median_variant_time(context, shader);
    uint64_t middle = clock_now();
    long early_peak = 0;
    for (unsigned long i = 0; i < calls; i++) {
        finish(plait_optimize(context, file.bytes, file.size, flags, 1));
        early_peak = i == calls / 100 ? peak_bytes() : early_peak;
    }
    printf("{\"variant_s\": %g, \"optimize_s\": %g, \"early_peak\": %ld, \"last_peak\": %ld}\n",
           variant_seconds, (double)(clock_now() - middle) / 1e9 / (double)calls, early_peak, peak_bytes());
    return EXIT_SUCCESS;
}
