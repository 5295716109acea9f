/* Tables of ops that go beyond the built-in one. mlir/op.h has what the reader and the printer ask of them.
 */
#pragma once

#include "mlir/op.h"

/* A table of just the built-in ops, for mlir_dialects_extend to start from. */
mlir_dialects *mlir_dialects_create(void);

/* A new table with the ops of a JSON description as well, which takes ownership of `base`: modules that use
 * `base` go on doing so. NULL after an error, and `base` is then still the caller's. */
mlir_dialects *mlir_dialects_extend(mlir_dialects *base, const char *file_name, text_span json,
                                    plait_diagnostics *out);

/* Frees the table and those that it was extended from. */
void mlir_dialects_destroy(mlir_dialects *dialects);
