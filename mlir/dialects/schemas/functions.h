/* What the functions, calls and returns of the func and llvm dialects have in common. */
#pragma once

#include "mlir/dialects/symbols.h"

/* A schema's `check` for a function: its entry block and the attributes of its arguments and results fit its
 * type. */
const char *check_function(const op_instance *self);

/* A schema's `check_in_place` for a return: it fits the function that it stands in, if it stands in one. */
const char *check_return(const plait_body *body, plait_ref op, arena *scratch);

/* Whether a call's operands after the callee, and its results, fit a function type. */
const char *check_call_types(const plait_body *body, plait_ref op, plait_ref type, arena *scratch);

/* Looks up the symbol that is the op's first operand. `definition` stays none if nobody can tell. */
const char *resolve_operand(const plait_body *body, plait_ref op, const char *noun, arena *scratch,
                            op_place *definition);
