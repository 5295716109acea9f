/* SPIR-V binaries in and out: all that the rest of plait needs from this folder. */
#pragma once

#include "runtime/pass.h"
#include "spirv/text/text.h"
#include "support/output.h"

/* Whether the bytes open with the magic number, in either byte order. */
bool spirv_is_binary(const void *bytes, size_t size);

typedef struct {
    const void *bytes; /* must outlive the module; any alignment */
    size_t size;
    const char *file_name;
    /* The caller will copy a module that cannot be renumbered, so that gets a warning and not an error. */
    bool may_copy;
    /* The text that the bytes were assembled from, for diagnostics, or NULL. The text must outlive the
     * module. */
    const spirv_assembly *assembly;
} spirv_input;

typedef enum {
    SPIRV_READ_OK,
    SPIRV_READ_INVALID,
    /* Well framed, but it holds an opcode or operand in which ids cannot be told from literals. */
    SPIRV_READ_UNKNOWN
} spirv_read_status;

/* Reads and verifies a module, its functions in parallel. `*module` is NULL unless all went well. */
spirv_read_status spirv_read(worker *self, const spirv_input *input, plait_module **module,
                             plait_diagnostics *out);

/* Writes the module in the host's byte order. False, before anything is written, if it passes a limit of the
 * format. The caller finishes or abandons the sink. */
bool spirv_write(worker *self, plait_module *module, output_sink *sink, plait_diagnostics *out);
