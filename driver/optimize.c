/* The one-call job: bytes and flags in, bytes and diagnostics out. */
#include "driver/context.h"
#include "driver/flags.h"
#include "driver/job.h"

static bool run_in_memory(const driver_job *work, text_span input, plait_result *result)
{
    job_item item = {.source = {.file_name = "<input>", .text = input}, .diagnostics = result->diagnostics};
    item.form = detect_form(&item.source);
    worker *self = scheduler_enter(work->context->pool);
    bool succeeded = process_item(self, work, &item);
    scheduler_leave(self);
    succeeded &= plait_pass_manager_finish(work->manager, result->diagnostics);
    plait_module_destroy(item.module);
    if (!succeeded)
        output_abandon(&item.sink);
    result->bytes = item.sink.pending.bytes;
    result->size = item.sink.pending.size;
    return succeeded;
}

plait_result plait_optimize(plait_context *context, const void *bytes, size_t size, const char *const *flags,
                            size_t flag_count)
{
    plait_result result = {.diagnostics = plait_diagnostics_create()};
    size_t reports_size;
    FILE *reports = open_memstream(&result.reports, &reports_size);
    if (!reports)
        out_of_memory();

    job_settings settings = {0};
    driver_job work = {0};
    result.succeeded = parse_flags(&settings, flags, flag_count, false, result.diagnostics) &&
                       job_set_up(&work, context, &settings, reports, result.diagnostics) &&
                       run_in_memory(&work, (text_span){size ? bytes : "", size}, &result);
    job_tear_down(&work);
    arena_free(&settings.memory);
    if (fclose(reports) != 0)
        out_of_memory();
    return result;
}

void plait_result_free(plait_result *result)
{
    free(result->bytes);
    free(result->reports);
    plait_diagnostics_destroy(result->diagnostics);
    *result = (plait_result){0};
}
