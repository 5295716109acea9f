/* Links files. One that is most of the whole is read first and becomes the target, so it is never copied. The
 * others are read in parallel, and each is released as soon as the linker has taken it in. */
#include "driver/link_job.h"

#include "spirv/link/link.h"
#include "spirv/module.h"
#include "spirv/spirv.h"

#include <sys/stat.h>

enum {
    BYTES_PER_ENTITY = 512 /* roughly, once equal ones are one */
};

typedef struct {
    const char *path;
    uint64_t size;
    plait_diagnostics diagnostics;
} link_input;

typedef struct {
    const driver_job *work;
    link_input *inputs;
    uint32_t count;
    uint64_t total_size;
    uint32_t host;        /* the input that is the target; `count` for none */
    spirv_linker *linker; /* NULL if the host could not be read */
} link_job;

static plait_module *read_input(worker *self, const driver_job *work, link_input *input)
{
    input_file file;
    if (!input_open(&file, input->path, &input->diagnostics))
        return NULL;
    input_source source = {.file_name = input_name(input->path), .text = file.contents, .borrowed = true};
    read_request request = {work->context, detect_form(&source), .options = work->settings->reading,
                            .target = work->target};
    if (request.form == FORM_MLIR)
        request.form = FORM_SPIRV_BINARY; /* whose reader says what is wrong with it */
    plait_module *module = read_module(self, &request, &source, &input->diagnostics).module;
    keep_or_close_input(module, file);
    return module;
}

static uint64_t weigh(void *context, size_t index)
{
    const link_job *job = context;
    return index == job->host ? 1 : 500 + job->inputs[index].size / 8;
}

static void add_inputs(worker *self, void *context, size_t begin, size_t end)
{
    const link_job *job = context;
    for (size_t i = begin; i < end; i++) {
        plait_module *module = i == job->host ? NULL : read_input(self, job->work, &job->inputs[i]);
        if (module && job->linker)
            spirv_linker_add(self, job->linker, (uint32_t)i, module);
        plait_module_destroy(module);
    }
}

static link_job plan(const driver_job *work, const string_list *paths)
{
    link_job job = {work, memory_zeroed(paths->count, sizeof(link_input)), .count = paths->count};
    for (uint32_t i = 0; i < job.count; i++) {
        struct stat status;
        job.inputs[i].path = paths->items[i];
        job.inputs[i].size = stat(paths->items[i], &status) == 0 ? (uint64_t)status.st_size : 0;
        job.total_size += job.inputs[i].size;
    }
    while (job.host < job.count && job.inputs[job.host].size <= job.total_size / 2)
        job.host++;
    return job;
}

static plait_module *make_target(worker *self, link_job *job)
{
    if (job->host < job->count)
        return read_input(self, job->work, &job->inputs[job->host]);
    plait_module *target = spirv_module_create("", job->total_size / BYTES_PER_ENTITY);
    apply_spirv_options(target, &job->work->settings->reading);
    return target;
}

static bool read_inputs(worker *self, link_job *job, plait_module **module, plait_diagnostics *out)
{
    *module = make_target(self, job);
    if (*module)
        job->linker = spirv_linker_create(*module, job->count);
    if (*module && job->host < job->count)
        spirv_linker_add(self, job->linker, job->host, *module);
    parallel_for(self, &(parallel_range){job->count, weigh, add_inputs, job});
    uint32_t errors = out->error_count;
    for (uint32_t i = 0; i < job->count; i++)
        diagnostics_move(out, &job->inputs[i].diagnostics);
    return out->error_count == errors;
}

static bool link_files(worker *self, const driver_job *work, const string_list *paths, plait_module **module,
                       plait_diagnostics *out)
{
    link_job job = plan(work, paths);
    event_frame *stage = pass_manager_begin_stage(self, work->manager, "Reading");
    bool succeeded = read_inputs(self, &job, module, out);
    pass_manager_end_stage(stage);
    if (succeeded) {
        stage = pass_manager_begin_stage(self, work->manager, "Linking");
        succeeded = spirv_linker_finish(self, job.linker, &work->settings->linking, out);
        pass_manager_end_stage(stage);
    }
    if (job.linker)
        spirv_linker_destroy(job.linker);
    free(job.inputs);
    return succeeded;
}

/* The reader refuses an id that is defined twice, out of bounds or not at all. */
static bool verify_ids(worker *self, plait_module *module, plait_diagnostics *out)
{
    output_sink binary = {0};
    plait_module *copy = NULL;
    if (spirv_write(self, module, &binary, out))
        spirv_read(self,
                   &(spirv_input){binary.pending.bytes, binary.pending.size, .file_name = module->file_name},
                   &copy, out);
    bool is_sound = copy;
    plait_module_destroy(copy);
    output_abandon(&binary);
    return is_sound;
}

bool link_job_run(worker *self, const driver_job *work, const string_list *paths, plait_module **module,
                  plait_diagnostics *out)
{
    const job_settings *settings = work->settings;
    if (!link_files(self, work, paths, module, out))
        return false;
    const char *usual_path = settings->writing.assembly ? "-" : "out.spv";
    job_item item = {.source.file_name = (*module)->file_name,
                     .form = FORM_SPIRV_BINARY,
                     .sink = output_to_path(settings->output ? settings->output : usual_path),
                     .diagnostics = out,
                     .module = *module};
    driver_job finishing = *work;
    spirv_target target = work->target ? *work->target : (spirv_target){0};
    target.is_for_library = settings->linking.create_library || settings->linking.allow_partial_linkage;
    finishing.target = work->target ? &target : NULL;
    if (finish_item(self, &finishing, &item, out) &&
        (!settings->verify_ids || verify_ids(self, *module, out)) &&
        !plait_pass_manager_is_cancelled(work->manager))
        return commit_output(&item.sink, out);
    output_abandon(&item.sink);
    return false;
}
