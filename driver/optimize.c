/* The one-call jobs: a module and flags in, bytes and diagnostics out. */
#include "driver/context.h"
#include "driver/flags.h"
#include "driver/job.h"
#include "runtime/check/checker.h"
#include "spirv/clone.h"
#include "spirv/module.h"
#include "spirv/passes/specialize.h"

/* Bytes to read, or else a module to specialize. */
typedef struct {
    text_span bytes;
    const plait_module *original;
    const plait_spec_value *values;
    size_t value_count;
} job_input;

static bool find_value(void *context, uint32_t id, const entity *type, uint64_t *bits)
{
    const job_input *input = context;
    for (size_t i = input->value_count; i-- > 0;) {
        if (input->values[i].id == id) {
            *bits = type->extent == 1 ? input->values[i].bits != 0 : input->values[i].bits;
            return true;
        }
    }
    return false;
}

static bool make_variant(worker *self, const driver_job *work, job_input *input, job_item *item)
{
    if (input->original->format != &spirv_format) {
        diagnose(item->diagnostics, PLAIT_ERROR, NULL, "only a SPIR-V module can be specialized");
        return false;
    }
    item->module = spirv_module_clone(input->original);
    apply_spirv_options(item->module, &work->settings->reading);
    spirv_specialize(self, NULL, item->module,
                     &(spirv_specialization){find_value, input, .freezes = true, .folds = true});
    return finish_item(self, work, item, item->diagnostics);
}

static bool run_in_memory(const driver_job *work, job_input *input, plait_result *result)
{
    job_item item = {.source = {.file_name = "<input>", .text = input->bytes},
                     .diagnostics = result->diagnostics};
    item.form = input->original ? FORM_SPIRV_BINARY : detect_form(&item.source);
    worker *self = scheduler_enter(work->context->pool);
    bool succeeded =
        input->original ? make_variant(self, work, input, &item) : process_item(self, work, &item);
    scheduler_leave(self);
    succeeded &= plait_pass_manager_finish(work->manager, result->diagnostics);
    plait_module_destroy(item.module);
    if (!succeeded)
        output_abandon(&item.sink);
    result->bytes = item.sink.pending.bytes;
    result->size = item.sink.pending.size;
    return succeeded;
}

static plait_result run_job(plait_context *context, job_input input, const char *const *flags,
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
                       run_in_memory(&work, &input, &result);
    job_tear_down(&work);
    arena_free(&settings.memory);
    if (fclose(reports) != 0)
        out_of_memory();
    return result;
}

plait_result plait_optimize(plait_context *context, const void *bytes, size_t size, const char *const *flags,
                            size_t flag_count)
{
    return run_job(context, (job_input){.bytes = {size ? bytes : "", size}}, flags, flag_count);
}

plait_result plait_specialize(plait_context *context, const plait_module *shader,
                              const plait_spec_value *values, size_t value_count, const char *const *flags,
                              size_t flag_count)
{
    note_module_read(shader);
    return run_job(context, (job_input){.original = shader, .values = values, .value_count = value_count},
                   flags, flag_count);
}

void plait_result_free(plait_result *result)
{
    free(result->bytes);
    free(result->reports);
    plait_diagnostics_destroy(result->diagnostics);
    *result = (plait_result){0};
}
