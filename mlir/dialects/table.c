/* Makes the built-in table from the rows under tables/, and finds ops and dialects by name. */
#include "mlir/dialects/table.h"

#include "mlir/dialect_text.h"
#include "mlir/dialects/schema.h"

/* The words that the rows are written in. */
enum {
    PURE = PLAIT_TRAIT_PURE,
    TOTAL = PLAIT_TRAIT_PURE | PLAIT_TRAIT_SPECULATABLE,
    COMMUTES = TOTAL | PLAIT_TRAIT_COMMUTATIVE,
    TERMINATOR = PLAIT_TRAIT_TERMINATOR,
    RECURSIVE = PLAIT_TRAIT_RECURSIVE_EFFECTS,
    UNIQUE = PLAIT_TRAIT_UNIQUE,
    CALLS = PLAIT_TRAIT_CALLS,
    ALLOCATION_SCOPE = PLAIT_TRAIT_ALLOCATION_SCOPE,
    FUNCTION = PLAIT_TRAIT_FUNCTION | PLAIT_TRAIT_ISOLATED | PLAIT_TRAIT_SYMBOL | ALLOCATION_SCOPE,
    GRAPH = PLAIT_TRAIT_GRAPH_REGIONS | PLAIT_TRAIT_NO_TERMINATOR,
    READS = PLAIT_EFFECT_READ,
    WRITES = PLAIT_EFFECT_WRITE,
    NO_OPERAND = UINT8_MAX
};

#define MEANS(word) .meaning = PLAIT_MEANING_##word

static const plait_op_description descriptions[BUILT_IN_CODE_COUNT] = {
    COMMON_DESCRIPTIONS,
    [MLIR_CODE_OPAQUE] = {.name = "opaque op", .traits = PLAIT_TRAIT_OPAQUE},
#define OP(code, schema, op_name, op_traits, ...) \
    [code] = {.name = op_name, .traits = op_traits, __VA_ARGS__},
#include "mlir/dialects/tables/all.inc"
#undef OP
};

const op_schema *const built_in_schemas[BUILT_IN_CODE_COUNT] = {
#define OP(code, schema, ...) [code] = &schema,
#include "mlir/dialects/tables/all.inc"
#undef OP
};

_Static_assert((int)BUILTIN_MODULE == (int)MLIR_CODE_MODULE, "the module is the first row");

typedef struct {
    const char *name;
    uint16_t first_code;
    bool is_complete;
} built_in_dialect;

/* In the order of their rows, and ended by the number of codes. */
static const built_in_dialect built_in[] = {
    {"builtin", BUILTIN_MODULE, true},
    {"func", FUNC_FUNC, true},
    {"arith", ARITH_CONSTANT, true},
    {"math", MATH_ABSI, true},
    {"cf", CF_BR, true},
    {"scf", SCF_YIELD, true},
    {"memref", MEMREF_LOAD, true},
    {"ub", UB_POISON, false},
    {"affine", AFFINE_FOR, false},
    {"llvm", LLVM_FUNC, false},
    {NULL, BUILT_IN_CODE_COUNT, false},
};

static const built_in_dialect *find_built_in(text_span name)
{
    for (const built_in_dialect *dialect = built_in; dialect->name; dialect++)
        if (text_is(name, dialect->name))
            return dialect;
    return NULL;
}

const plait_op_description *mlir_descriptions(const mlir_dialects *dialects, uint32_t *count)
{
    *count = dialects ? dialects->descriptions.count : BUILT_IN_CODE_COUNT;
    return dialects ? dialects->descriptions.items : descriptions;
}

uint32_t hash_of_op_name(text_span name)
{
    return (uint32_t)hash_bytes(name.bytes, name.length, 0);
}

static uint16_t find_described(const mlir_dialects *dialects, text_span name)
{
    uint32_t hash = hash_of_op_name(name), probe = 0;
    for (const hash_index_slot *slot; (slot = hash_index_next(&dialects->described, hash, &probe));)
        if (text_is(name, dialects->descriptions.items[slot->value].name))
            return (uint16_t)slot->value;
    return MLIR_CODE_OPAQUE;
}

uint16_t mlir_find_op(const mlir_dialects *dialects, text_span name)
{
    text_span prefix = dialect_of_name(name);
    const built_in_dialect *dialect = find_built_in(prefix);
    size_t start = prefix.length + 1;
    if (dialect && start < name.length)
        for (uint16_t code = dialect->first_code; code < dialect[1].first_code; code++)
            if (descriptions[code].name[start] == name.bytes[start] && text_is(name, descriptions[code].name))
                return code;
    return dialects ? find_described(dialects, name) : MLIR_CODE_OPAQUE;
}

bool mlir_knows_dialect(const mlir_dialects *dialects, text_span dialect)
{
    for (uint32_t i = 0; dialects && i < dialects->names.count; i++)
        if (text_equal(dialects->names.items[i], dialect))
            return true;
    return find_built_in(dialect) != NULL;
}

bool dialect_is_complete(text_span dialect)
{
    const built_in_dialect *found = find_built_in(dialect);
    return found && found->is_complete;
}

uint16_t first_variant(uint16_t code)
{
    while (schema_of(code) && schema_of(code - 1) == schema_of(code) &&
           strcmp(descriptions[code - 1].name, descriptions[code].name) == 0)
        code--;
    return code;
}
