/* Reads and writes MLIR text, and serves the two flags that tests written for mlir-opt rely on. */
#pragma once

#include "mlir/op.h"
#include "runtime/scheduler/scheduler.h"
#include "support/output.h"

enum {
    /* The scanners read this far past the end of the text. */
    MLIR_SOURCE_PADDING = 64,
    /* How deep regions may nest, and apart from them types, attributes and locations. */
    MLIR_NESTING_LIMIT = 1024,
    /* How many more values an op may define, or a region's edges pass, than there are bytes in its text. */
    MLIR_UNWRITTEN_VALUE_LIMIT = 256
};

typedef struct {
    const char *file_name;
    text_span text;
    uint32_t lines_before; /* when the text is part of a file */
    /* The text outlives the module and MLIR_SOURCE_PADDING zero bytes follow it. Otherwise it is copied. */
    bool borrowed;
} mlir_source;

typedef struct {
    const mlir_dialects *dialects; /* NULL for the built-in ones; must outlive the module */
    bool allow_unregistered_dialects;
} mlir_read_options;

/* Parses and verifies. NULL after an error, which is also what bytecode gets. */
plait_module *mlir_read(worker *self, const mlir_source *source, const mlir_read_options *options,
                        plait_diagnostics *out);

/* Appends the module as mlir-opt prints it, ending with an empty line. */
void mlir_write(worker *self, const plait_module *module, const print_options *options, output_sink *sink);

#define MLIR_SPLIT_MARKER "// -----"

/* Yields the parts of a source between markers, then false; there is always at least one. Start `*part`
 * zeroed. Between the outputs of two parts, even ones that failed, mlir-opt writes the marker and a newline.
 */
bool mlir_next_part(const mlir_source *whole, const char *marker, mlir_source *part);

/* Compares what reading a source and running passes on it produced with the source's `expected-error`,
 * `expected-warning`, `expected-remark` and `expected-note` comments. Reports each difference as an error,
 * and returns whether there was none. */
bool mlir_check_expectations(const mlir_source *source, const plait_diagnostics *produced,
                             plait_diagnostics *out);
