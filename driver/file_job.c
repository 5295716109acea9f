#include "driver/file_job.h"

#include "driver/last_steps.h"

void flush_diagnostics(plait_diagnostics *list, FILE *stream)
{
    if (list->list.count) {
        char *text = plait_diagnostics_render(list);
        (void)fputs(text, stream);
        free(text);
    }
    diagnostics_clear(list);
}

job_item job_item_for_file(const input_file *input, const char *input_path, const char *output_path,
                           plait_diagnostics *diagnostics)
{
    input_source source = {.file_name = input_name(input_path), .text = input->contents, .borrowed = true};
    return (job_item){source, detect_form(&source), output_to_path(output_path), .diagnostics = diagnostics};
}

static bool has_report(const plait_diagnostics *diagnostics)
{
    for (uint32_t i = 0; i < diagnostics->list.count; i++)
        if (diagnostics->list.items[i].severity == PLAIT_REPORT)
            return true;
    return false;
}

static bool has_somewhere_to_write(const driver_job *work, const job_item *item)
{
    return !item_writes_binary(work, item) || work->settings->output || work->settings->output_directory ||
           refuse_item(item, "a SPIR-V binary needs -o FILE, or -o - for standard output; -S writes text");
}

bool file_job_run(worker *self, const driver_job *work, const file_job *file, plait_diagnostics *out)
{
    job_item item = job_item_for_file(file->input, file->input_path, file->output_path, out);
    item.place = file->place;
    bool succeeded = has_somewhere_to_write(work, &item) && process_item(self, work, &item);

    /* On one terminal or pipe, a pass's report comes before the module. */
    bool is_shown = strcmp(file->output_path, "-") == 0;
    if (succeeded && is_shown && has_report(out))
        flush_diagnostics(out, work->reports);
    bool shows_good_parts = is_shown && item_is_split(work, &item); /* as mlir-opt does */
    bool keeps_output = (succeeded || shows_good_parts) && !plait_pass_manager_is_cancelled(work->manager);
    if (keeps_output && file->is_last && file->input->mapped_size)
        return commit_and_return_memory(self, &item, file->input) && succeeded;
    if (keeps_output)
        keeps_output = commit_output(&item.sink, out);
    else
        output_abandon(&item.sink);
    plait_module_destroy(item.module);
    input_close(file->input);
    return keeps_output && succeeded;
}
