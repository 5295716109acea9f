/* Symbols: what an op says about the one it defines, and finding the op that a reference stands for. */
#pragma once

#include "mlir/dialects/schema.h"

typedef struct {
    const plait_body *body;
    plait_ref op;
} op_place;

/* A property of an op, or the attribute of that name, in its `attributes` entity. None if it has neither. */
plait_ref named_attribute(const plait_module *module, plait_ref attributes, const char *name);

/* The same entity with that one set, where it was or else among the properties; removed if `value` is none.
 */
plait_ref with_named_attribute(plait_module *module, plait_ref attributes, const char *name, plait_ref value);

static inline plait_ref op_attribute(const plait_body *body, plait_ref op, const char *name)
{
    return named_attribute(body->module, node_at(body, op)->attributes, name);
}

/* The op that holds this one; its `op` is none at the top. */
op_place parent_of(op_place place);

typedef enum {
    SYMBOL_FOUND,
    SYMBOL_MISSING,
    SYMBOL_UNKNOWABLE /* an opaque op in between may be a symbol table */
} symbol_search;

/* Looks for a flat symbol in the nearest table around `user`. Constant time, amortized over the table. */
symbol_search find_symbol(op_place user, plait_ref symbol, op_place *found);

/* The rules for every op that defines a symbol; a schema's `check_in_place`. */
const char *check_symbol(const plait_body *body, plait_ref op, arena *scratch);

/* Whether an `arg_attrs` array, which may be none, makes the call copy what an argument points to. */
bool copies_an_argument(const plait_module *module, plait_ref argument_attributes);

/* Whether the linker may put another definition, or initial value, in the place of this llvm symbol's. */
bool symbol_is_replaceable(const plait_body *body, plait_ref op);

/* Hooks for mlir_format. */
symbol_definition mlir_symbol_definition(const plait_body *body, plait_ref op);
plait_ref mlir_name_symbol(plait_module *module, op_state *state, text_span name);
