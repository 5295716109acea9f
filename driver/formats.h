/* Tells the formats apart, and sends each to its own reader and writer. */
#pragma once

#include "driver/input.h"
#include "mlir/mlir.h"
#include "plait/plait.h"
#include "spirv/requirements/target.h"

typedef enum {
    FORM_SPIRV_BINARY,
    FORM_SPIRV_ASSEMBLY,
    FORM_MLIR
} input_form;

/* Any input, or one part of a split one, is described as the MLIR reader's is. */
typedef mlir_source input_source;

input_form detect_form(const input_source *source);

typedef struct {
    plait_context *context;
    input_form form;
    plait_read_options options;
    /* Gets a copy of SPIR-V that cannot be renumbered, with a warning. If NULL, that is an error. */
    output_sink *copy_to;
    const spirv_target *target; /* gives its version to assembly that states none; may be NULL */
} read_request;

typedef struct {
    plait_module *module; /* NULL after an error, or if the input was copied */
    bool was_copied;
} read_outcome;

/* The source must outlive the module, unless the module has an `input` of its own. */
read_outcome read_module(worker *self, const read_request *request, const input_source *source,
                         plait_diagnostics *out);

/* Adds what the options ask of a SPIR-V module to what it already has. */
void apply_spirv_options(plait_module *module, const plait_read_options *options);

/* Has plait_module_destroy close the input. */
void give_input_to_module(plait_module *module, input_file input);

/* What was given so, to be closed after the module is gone; empty if there is none or no module. */
input_file input_of_module(const plait_module *module);

/* The same for the input that read_module was given, which is closed now if the module is NULL or was
 * assembled. */
void keep_or_close_input(plait_module *module, input_file input);

bool write_module(worker *self, plait_module *module, const plait_write_options *options, output_sink *sink,
                  plait_diagnostics *out);

/* Commits a sink that has a path, and reports why if that fails. */
bool commit_output(output_sink *sink, plait_diagnostics *out);
