#include "driver/file_job.h"

#include <malloc.h>

enum {
    /* Committing and releasing each take about an op's time for this much input. */
    BYTES_PER_OP = 512
};

/* Replacing a large file takes the kernel milliseconds, and so does taking memory back: a thread does each.
 */
typedef enum {
    COMMIT_OUTPUT,
    RELEASE_MEMORY,
    LAST_STEP_COUNT
} last_step;

typedef struct {
    const file_job *file;
    job_item item;
    uint64_t weight;
    bool keeps_output;
} last_steps;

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

static uint64_t weigh_last_step(void *context, size_t index)
{
    (void)index;
    return ((const last_steps *)context)->weight;
}

static void release_memory(const last_steps *steps)
{
    bool is_worth_trimming = steps->file->is_last && steps->file->input->mapped_size;
    plait_module_destroy(steps->item.module);
    input_close(steps->file->input);
    if (is_worth_trimming)
        malloc_trim(0);
}

static void take_last_steps(worker *self, void *context, size_t begin, size_t end)
{
    (void)self;
    last_steps *steps = context;
    for (size_t step = begin; step < end; step++) {
        if (step == RELEASE_MEMORY)
            release_memory(steps);
        else if (steps->keeps_output)
            steps->keeps_output = commit_output(&steps->item.sink, steps->item.diagnostics);
        else
            output_abandon(&steps->item.sink);
    }
}

static bool has_somewhere_to_write(const driver_job *work, const job_item *item)
{
    return !item_writes_binary(work, item) || work->settings->output || work->settings->output_directory ||
           refuse_item(item, "a SPIR-V binary needs -o FILE, or -o - for standard output; -S writes text");
}

bool file_job_run(worker *self, const driver_job *work, const file_job *file, plait_diagnostics *out)
{
    last_steps steps = {file, job_item_for_file(file->input, file->input_path, file->output_path, out),
                        .weight = file->input->contents.length / BYTES_PER_OP};
    job_item *item = &steps.item;
    item->place = file->place;
    bool succeeded = has_somewhere_to_write(work, item) && process_item(self, work, item);

    /* On one terminal or pipe, a pass's report comes before the module. */
    bool is_shown = strcmp(file->output_path, "-") == 0;
    if (succeeded && is_shown && has_report(out))
        flush_diagnostics(out, work->reports);
    bool shows_good_parts = is_shown && item_is_split(work, item); /* as mlir-opt does */
    steps.keeps_output = (succeeded || shows_good_parts) && !plait_pass_manager_is_cancelled(work->manager);
    parallel_for(self, &(parallel_range){LAST_STEP_COUNT, weigh_last_step, take_last_steps, &steps});
    return succeeded && steps.keeps_output;
}
