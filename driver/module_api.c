/* The public functions that read and write one module. */
#include "driver/context.h"
#include "driver/formats.h"
#include "driver/input.h"
#include "runtime/check/checker.h"

/* Takes the input over. */
static plait_module *read_input(plait_context *context, input_file input, const char *default_name,
                                const plait_read_options *options, plait_diagnostics *out)
{
    input_source source = {.file_name = options && options->name ? options->name : default_name,
                           .text = input.contents,
                           .borrowed = true};
    read_request request = {.context = context,
                            .form = detect_form(&source),
                            .options = options ? *options : (plait_read_options){0}};
    worker *self = scheduler_enter(context->pool);
    plait_module *module = read_module(self, &request, &source, out).module;
    scheduler_leave(self);
    keep_or_close_input(module, input);
    return module;
}

plait_module *plait_module_read(plait_context *context, const void *bytes, size_t size,
                                const plait_read_options *options, plait_diagnostics *diagnostics)
{
    return read_input(context, input_copy(bytes, size), "<input>", options, diagnostics);
}

plait_module *plait_module_read_file(plait_context *context, const char *path,
                                     const plait_read_options *options, plait_diagnostics *diagnostics)
{
    input_file input;
    if (!input_open(&input, path, diagnostics))
        return NULL;
    return read_input(context, input, input_name(path), options, diagnostics);
}

/* Abandons the sink on failure. */
static bool write_to_sink(plait_context *context, plait_module *module, const plait_write_options *options,
                          output_sink *sink, plait_diagnostics *out)
{
    note_module_read(module);
    worker *self = scheduler_enter(context->pool);
    bool written = write_module(self, module, options ? options : &(plait_write_options){0}, sink, out);
    scheduler_leave(self);
    if (!written)
        output_abandon(sink);
    return written;
}

void *plait_module_write(plait_context *context, plait_module *module, const plait_write_options *options,
                         size_t *size, plait_diagnostics *diagnostics)
{
    output_sink sink = {0};
    write_to_sink(context, module, options, &sink, diagnostics);
    *size = sink.pending.size;
    return sink.pending.bytes;
}

bool plait_module_write_file(plait_context *context, plait_module *module, const plait_write_options *options,
                             const char *path, plait_diagnostics *diagnostics)
{
    output_sink sink = output_to_path(path);
    return write_to_sink(context, module, options, &sink, diagnostics) && commit_output(&sink, diagnostics);
}

void plait_module_destroy(plait_module *module)
{
    input_file input = input_of_module(module);
    module_destroy(module);
    input_close(&input);
}
