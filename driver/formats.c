/* The one place that knows every format's reader and writer. */
#include "driver/formats.h"

#include "driver/context.h"
#include "driver/input.h"
#include "spirv/module.h"
#include "spirv/spirv.h"
#include "spirv/text/text.h"
#include "support/path.h"

enum {
    SPIRV_HEADER_SIZE = 20
};

/* A SPIR-V header always holds a zero byte after its magic number, so a binary whose magic number is damaged
 * or cut short still gets an error about SPIR-V. An empty file is valid MLIR: there only the name can tell.
 */
static bool is_damaged_binary(const input_source *source)
{
    text_span text = source->text;
    if (text.length == 0)
        return path_has_suffix(source->file_name, ".spv");
    if (text_starts_with(text, "ML\xefR")) /* MLIR bytecode */
        return false;
    return text.bytes[0] == '\x03' || text.bytes[0] == '\x07' ||
           memchr(text.bytes, 0, MIN(text.length, SPIRV_HEADER_SIZE));
}

input_form detect_form(const input_source *source)
{
    if (spirv_is_binary(source->text.bytes, source->text.length) || is_damaged_binary(source))
        return FORM_SPIRV_BINARY;
    return spirv_is_assembly(source->text) ? FORM_SPIRV_ASSEMBLY : FORM_MLIR;
}

void give_input_to_module(plait_module *module, input_file input)
{
    module->input = arena_copy(heap_arena(&module->heap), &input, sizeof input);
}

input_file input_of_module(const plait_module *module)
{
    return module && module->input ? *module->input : (input_file){0};
}

void keep_or_close_input(plait_module *module, input_file input)
{
    if (module && !module->input) {
        give_input_to_module(module, input);
        return;
    }
    if (module)
        spirv_module_of(module)->assembly = NULL;
    input_close(&input);
}

void apply_spirv_options(plait_module *module, const plait_read_options *options)
{
    spirv_module *spirv = spirv_module_of(module);
    spirv->preserves_bindings |= options->preserve_bindings;
    spirv->preserves_interface |= options->preserve_interface;
    spirv->preserves_spec_constants |= options->preserve_spec_constants;
    if (options->max_id_bound)
        spirv->id_bound_limit = options->max_id_bound;
}

static read_outcome read_spirv_binary(worker *self, const read_request *request, const input_source *source,
                                      const spirv_assembly *assembly, plait_diagnostics *out)
{
    spirv_input input = {.bytes = source->text.bytes,
                         .size = source->text.length,
                         .file_name = source->file_name,
                         .may_copy = request->copy_to,
                         .assembly = assembly};
    read_outcome outcome = {0};
    outcome.was_copied =
        spirv_read(self, &input, &outcome.module, out) == SPIRV_READ_UNKNOWN && input.may_copy;
    if (outcome.was_copied)
        output_append(request->copy_to, input.bytes, input.size);
    if (outcome.module)
        apply_spirv_options(outcome.module, &request->options);
    return outcome;
}

static read_outcome read_spirv_assembly(worker *self, const read_request *request, const input_source *source,
                                        plait_diagnostics *out)
{
    spirv_assembly assembly = {.text = source->text, .file_name = source->file_name};
    if (request->target)
        assembly.default_version = spirv_version_word(request->target->minor_version);
    u32_vector words = {0};
    if (!spirv_assemble(self, &assembly, &words, out))
        return (read_outcome){0};
    input_file binary = {.contents = {(const char *)words.items, words.count * sizeof(uint32_t)}};
    read_outcome outcome = read_spirv_binary(
        self, request, &(input_source){.file_name = source->file_name, .text = binary.contents}, &assembly,
        out);
    if (outcome.module)
        give_input_to_module(outcome.module, binary);
    else
        input_close(&binary);
    return outcome;
}

read_outcome read_module(worker *self, const read_request *request, const input_source *source,
                         plait_diagnostics *out)
{
    if (request->form == FORM_SPIRV_BINARY)
        return read_spirv_binary(self, request, source, NULL, out);
    if (request->form == FORM_SPIRV_ASSEMBLY)
        return read_spirv_assembly(self, request, source, out);
    mlir_read_options options = {request->context->driver->dialects,
                                 request->options.allow_unregistered_dialects};
    return (read_outcome){.module = mlir_read(self, source, &options, out)};
}

static bool write_spirv_assembly(worker *self, plait_module *module, output_sink *sink,
                                 plait_diagnostics *out)
{
    output_sink binary = {0};
    bool written = spirv_write(self, module, &binary, out);
    if (written) {
        spirv_disassembly request = {.words = (const void *)binary.pending.bytes,
                                     .count = binary.pending.size / sizeof(uint32_t)};
        spirv_disassemble(self, &request, sink);
    }
    output_abandon(&binary);
    return written;
}

bool write_module(worker *self, plait_module *module, const plait_write_options *options, output_sink *sink,
                  plait_diagnostics *out)
{
    if (module->format != &mlir_format)
        return (options->assembly ? write_spirv_assembly : spirv_write)(self, module, sink, out);
    mlir_write(self, module, &(print_options){.generic = options->generic, .debug_info = options->debug_info},
               sink);
    return true;
}

bool commit_output(output_sink *sink, plait_diagnostics *out)
{
    const char *name = strcmp(sink->path, "-") == 0 ? "<stdout>" : sink->path;
    return check_file_error(output_commit(sink), "write", name, out);
}
