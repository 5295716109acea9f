/* Sees into the llvm dialect's structs, arrays and function types. */
#pragma once

#include "mlir/entities.h"

/* If the key is such a type, gives it its neutral kind, its members as children, and its canonical text.
 * A type that names an alias, holds a member that plait does not know, or nests very deep is left alone. */
void refine_llvm_type(plait_module *module, arena *scratch, entity_key *key);

static inline bool is_llvm_type(const plait_module *module, plait_ref type)
{
    return mlir_kind_of(module, type) == MLIR_DIALECT_TYPE &&
           text_starts_with(mlir_text(module, type), "!llvm.");
}

/* For a function type of the llvm dialect. */
static inline bool llvm_function_is_variadic(const plait_module *module, plait_ref type)
{
    text_span text = mlir_text(module, type);
    return text.length > 5 && memcmp(text.bytes + text.length - 5, "...)>", 5) == 0;
}
