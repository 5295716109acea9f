/* Takes one input through reading, the pipeline and writing. */
#include "driver/job.h"

#include "runtime/pipeline/pipeline.h"
#include "spirv/analysis/analysis.h"

static read_outcome read_stage(worker *self, const driver_job *work, job_item *item,
                               const input_source *source, plait_diagnostics *out)
{
    const job_settings *settings = work->settings;
    bool may_copy = !settings->writing.assembly && !settings->module_analysis &&
                    pipeline_only_optimizes(work->pipelines.spirv);
    read_request request = {work->context, item->form, settings->reading,
                            .copy_to = may_copy ? &item->sink : NULL, .target = work->target};
    event_frame *stage = pass_manager_begin_stage(self, work->manager, "Reading");
    read_outcome outcome = read_module(self, &request, source, out);
    pass_manager_end_stage(stage);
    return outcome;
}

static bool pipeline_stage(worker *self, const driver_job *work, const job_item *item, plait_diagnostics *out)
{
    const plait_pipeline *pipeline = item->form == FORM_MLIR ? work->pipelines.mlir : work->pipelines.spirv;
    if (work->settings->dump_pipeline) {
        char *text = plait_pipeline_print(pipeline, item->module);
        (void)fprintf(work->reports, "%s\n", text);
        free(text);
    }
    return pass_manager_run(self, work->manager, pipeline, item->module, item->place, out) ==
           PLAIT_RUN_SUCCEEDED;
}

static bool write_stage(worker *self, const driver_job *work, job_item *item, plait_diagnostics *out)
{
    event_frame *stage = pass_manager_begin_stage(self, work->manager, "Writing");
    bool written = write_module(self, item->module, &work->settings->writing, &item->sink, out);
    pass_manager_end_stage(stage);
    return written;
}

static bool writes_only_analysis(const driver_job *work, const job_item *item)
{
    return work->settings->module_analysis && item->sink.path && !work->settings->output;
}

/* It goes to standard output, unless that takes the module or there is none. */
static bool analysis_stage(worker *self, const driver_job *work, job_item *item, plait_diagnostics *out)
{
    plait_spirv_analysis *analysis = spirv_analyze(self, item->module, out);
    if (!analysis)
        return false;
    char *text = plait_spirv_analysis_print(analysis, strcmp(work->settings->module_analysis, "json") == 0);
    output_sink own = output_to_path("-");
    if (writes_only_analysis(work, item))
        output_append(&item->sink, text, strlen(text));
    else if (item->sink.path && strcmp(item->sink.path, "-") != 0)
        output_append(&own, text, strlen(text));
    else
        (void)fputs(text, work->reports);
    free(text);
    plait_spirv_analysis_destroy(analysis);
    return !(own.pending.size || own.flushed) || commit_output(&own, out);
}

bool finish_item(worker *self, const driver_job *work, job_item *item, plait_diagnostics *out)
{
    return pipeline_stage(self, work, item, out) &&
           (!work->target || spirv_check_target(self, item->module, work->target, out)) &&
           (!work->settings->module_analysis || analysis_stage(self, work, item, out)) &&
           (writes_only_analysis(work, item) || write_stage(self, work, item, out));
}

static bool run_stages(worker *self, const driver_job *work, job_item *item, const input_source *source,
                       plait_diagnostics *out)
{
    plait_module_destroy(item->module);
    read_outcome outcome = read_stage(self, work, item, source, out);
    item->module = outcome.module;
    return outcome.was_copied || (item->module && finish_item(self, work, item, out));
}

/* Under --verify-diagnostics, success means that the diagnostics were the expected ones. */
static bool run_part(worker *self, const driver_job *work, job_item *item, const input_source *part)
{
    if (!work->settings->verify_diagnostics || item->form == FORM_SPIRV_BINARY)
        return run_stages(self, work, item, part, item->diagnostics);
    plait_diagnostics produced = {0};
    run_stages(self, work, item, part, &produced);
    bool as_expected = mlir_check_expectations(part, &produced, item->diagnostics);
    diagnostics_clear(&produced);
    return as_expected;
}

bool refuse_item(const job_item *item, const char *message)
{
    diagnose(item->diagnostics, PLAIT_ERROR, &(source_place){.file = text_of(item->source.file_name)}, "%s",
             message);
    return false;
}

bool item_writes_binary(const driver_job *work, const job_item *item)
{
    return item->form != FORM_MLIR && !work->settings->writing.assembly && !writes_only_analysis(work, item);
}

bool item_is_split(const driver_job *work, const job_item *item)
{
    return work->settings->split_marker && item->form != FORM_SPIRV_BINARY;
}

bool process_item(worker *self, const driver_job *work, job_item *item)
{
    if (item->form == FORM_MLIR && work->pipelines.spirv_only_flag) {
        diagnose(item->diagnostics, PLAIT_ERROR, &(source_place){.file = text_of(item->source.file_name)},
                 "'%s' is for SPIR-V, and this is read as MLIR", work->pipelines.spirv_only_flag);
        return false;
    }
    if (!item_is_split(work, item))
        return run_part(self, work, item, &item->source);
    if (item_writes_binary(work, item))
        return refuse_item(item, "binaries cannot be joined, so --split-input-file needs -S");

    const char *marker = work->settings->split_marker;
    bool succeeded = true, is_first = true;
    for (input_source part = {0}; mlir_next_part(&item->source, marker, &part); is_first = false) {
        if (!is_first) {
            output_append(&item->sink, marker, strlen(marker));
            output_append(&item->sink, "\n", 1);
        }
        succeeded &= run_part(self, work, item, &part);
    }
    return succeeded;
}
