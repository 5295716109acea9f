/* Finds the op that has a name in a symbol table. Any thread that may read the table may ask. */
#pragma once

#include "mlir/op.h"

/* An MLIR_STRING, or none. */
static inline plait_ref symbol_name(const plait_body *body, plait_ref op)
{
    return mlir_symbol_name_of(body->module, node_at(body, op)->attributes);
}

/* For a flat symbol; none if it is missing. Constant time, amortized over the table. */
plait_ref symbol_table_find(const plait_body *table, plait_ref symbol);

/* Reports the first name that is defined twice. */
bool verify_symbol_table(const plait_body *table, plait_diagnostics *out);
