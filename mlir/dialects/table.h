/* The table of ops: their codes, and the schema that goes with each description. */
#pragma once

#include "mlir/dialects/dialects.h"
#include "support/hash_map.h"

typedef struct op_schema op_schema;

/* Rows with the same name are variants of one op, told apart when it is lowered. Text gives the first. */
enum {
    CODE_BEFORE_TABLE = MLIR_CODE_OPAQUE,
#define OP(code, schema, ...) code,
#include "mlir/dialects/tables/all.inc"
#undef OP
    BUILT_IN_CODE_COUNT
};

#define OP(code, schema, ...) extern const op_schema schema;
#include "mlir/dialects/tables/all.inc"
#undef OP

struct mlir_dialects {
    mlir_dialects *base;
    arena memory;
    VECTOR(plait_op_description) descriptions;
    /* By code, like the descriptions: a type that holds this word makes the op's access volatile. */
    VECTOR(const char *) volatile_keywords;
    hash_index described;    /* the codes of the ops from JSON, by name */
    VECTOR(text_span) names; /* of the dialects from JSON */
};

extern const op_schema *const built_in_schemas[BUILT_IN_CODE_COUNT];

/* NULL for an opaque op and for one from JSON. */
static inline const op_schema *schema_of(uint16_t code)
{
    return code < BUILT_IN_CODE_COUNT ? built_in_schemas[code] : NULL;
}

/* The first of the variants that this code is one of. */
uint16_t first_variant(uint16_t code);

/* Whether the table has every op of the dialect. */
bool dialect_is_complete(text_span dialect);

uint32_t hash_of_op_name(text_span name);

static inline bool code_is_llvm(uint16_t code)
{
    return code >= LLVM_FUNC && code < BUILT_IN_CODE_COUNT;
}

static inline uint16_t code_of(const plait_body *body, plait_ref ref)
{
    return ref_is_local(ref) ? node_at(body, ref)->code : (uint16_t)CODE_ERASED;
}
