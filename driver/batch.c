/* Runs a batch in waves of consecutive files. A wave's files are one more level of the pool's task tree,
 * split by size, so a large file at the end is shared out by its functions. A wave's size bounds the memory
 * in use whatever the number of threads, and how long diagnostics wait for their turn. */
#include "driver/batch.h"

#include "driver/file_job.h"

#include <sys/stat.h>

enum {
    WAVE_BYTES = 128 << 20,
    BYTES_PER_OP = 16,
    LOOK_UP_WEIGHT = 128,
    FILE_COST_IN_BYTES =
        16 << 10 /* opening and writing a file takes as long as working on this much of one */
};

typedef struct {
    plait_diagnostics diagnostics;
    transcript_section *place;
    bool succeeded;
} file_outcome;

typedef struct {
    const driver_job *work;
    const batch_file *files;
    file_outcome *outcomes;
} wave;

static uint64_t cost_in_bytes(const batch_file *file)
{
    return file->size + FILE_COST_IN_BYTES;
}

static uint64_t file_weight(void *context, size_t index)
{
    return cost_in_bytes(&((const wave *)context)->files[index]) / BYTES_PER_OP;
}

static bool run_file(worker *self, const driver_job *work, const batch_file *file, file_outcome *outcome)
{
    input_file input;
    if (plait_pass_manager_is_cancelled(work->manager) ||
        !input_open(&input, file->input, &outcome->diagnostics))
        return false;
    return file_job_run(self, work, &(file_job){&input, file->input, file->output, .place = outcome->place},
                        &outcome->diagnostics);
}

static void run_files(worker *self, void *context, size_t begin, size_t end)
{
    const wave *current = context;
    for (size_t i = begin; i < end; i++) {
        file_outcome *outcome = &current->outcomes[i];
        arena_mark mark = arena_save(worker_scratch(self));
        outcome->succeeded = run_file(self, current->work, &current->files[i], outcome);
        arena_restore(worker_scratch(self), mark);
        transcript_close(outcome->place);
    }
}

/* Returns how many failed. */
static size_t run_wave(worker *self, const driver_job *work, const batch_file *files, size_t count)
{
    wave current = {work, files, memory_zeroed(count, sizeof(file_outcome))};
    for (size_t i = 0; i < count; i++)
        current.outcomes[i].place = pass_manager_reserve_place(work->manager);
    parallel_for(self, &(parallel_range){count, file_weight, run_files, &current});

    size_t failures = 0;
    for (size_t i = 0; i < count; i++) {
        flush_diagnostics(&current.outcomes[i].diagnostics, work->reports);
        failures += !current.outcomes[i].succeeded;
    }
    free(current.outcomes);
    return failures;
}

static size_t wave_end(const driver_job *work, const batch_plan *plan, size_t begin)
{
    size_t end = begin + 1;
    if (work->settings->dump_pipeline) /* which prints at once */
        return end;
    uint64_t bytes = cost_in_bytes(&plan->items[begin]);
    while (end < plan->count && (bytes += cost_in_bytes(&plan->items[end])) <= WAVE_BYTES)
        end++;
    return end;
}

static uint64_t look_up_weight(void *context, size_t index)
{
    (void)context, (void)index;
    return LOOK_UP_WEIGHT;
}

static void look_up_sizes(worker *self, void *context, size_t begin, size_t end)
{
    (void)self;
    batch_file *files = context;
    for (size_t i = begin; i < end; i++) {
        struct stat status;
        files[i].size = stat(files[i].input, &status) == 0 ? (uint64_t)status.st_size : 0;
    }
}

bool batch_run(worker *self, const driver_job *work, batch_plan *plan, plait_diagnostics *out)
{
    parallel_for(self, &(parallel_range){plan->count, look_up_weight, look_up_sizes, plan->items});
    size_t failures = 0;
    for (size_t begin = 0, end; begin < plan->count; begin = end) {
        end = wave_end(work, plan, begin);
        failures += run_wave(self, work, plan->items + begin, end - begin);
    }
    if (failures && plan->count > 1 && !plait_pass_manager_is_cancelled(work->manager))
        diagnose(out, PLAIT_NOTE, NULL, "%zu of %u files failed", failures, plan->count);
    return failures == 0;
}
