/* The classes of types and kinds of attributes that schemas ask for. */
#pragma once

#include "mlir/syntax.h"

typedef struct {
    const char *summary;
    bool (*accepts)(const plait_module *module, plait_ref type); /* NULL accepts all */
    plait_ref (*only_member)(plait_module *module);              /* NULL if it has several */
} type_class;

/* A class that is `like` something also has vectors and tensors of it. Integers are signless. */
extern const type_class any_type, index_type, boolean_type, any_integer_type, integer_or_index_type,
    integer_or_float_type, boolean_like, integer_like, integer_or_index_like, float_like, function_type,
    ranked_tensor_type, ranked_memref_type, any_memref_type;

/* A set of flags, written as a dialect's attribute. Its entity's extent holds the bits. */
typedef struct {
    const char *prefix;       /* up to the `<` */
    const char *const *words; /* by bit, then NULL */
    const char *separator;
    const char *all; /* stands for every flag; may be NULL */
} flag_set;

typedef struct {
    const char *summary;
    mlir_kind kind;           /* MLIR_NOTHING for any */
    uint32_t width;           /* of an integer or of an array's elements */
    const char *const *cases; /* of an enumeration, then NULL */
    const flag_set *flags;
    bool (*accepts)(const plait_module *module, plait_ref value); /* a further test; may be NULL */
} attribute_kind;

extern const attribute_kind any_attribute, unit_attribute, boolean_attribute, i32_attribute, i64_attribute,
    alignment_attribute, string_attribute, type_attribute, flat_symbol_attribute, i32_array_attribute,
    i64_array_attribute, dictionaries_attribute, integer_predicate_attribute, float_predicate_attribute,
    fast_math_attribute, overflow_attribute, llvm_fast_math_attribute;

/* Of an integer attribute. */
bool is_power_of_two(const plait_module *module, plait_ref value);

bool attribute_is_of_kind(const plait_module *module, plait_ref value, const attribute_kind *kind);

/* The default is 0, or no flags. */
bool attribute_is_default(const plait_module *module, plait_ref value);
plait_ref default_attribute(plait_module *module, const attribute_kind *kind);

/* If the key is a set of flags, spells it canonically and sets its extent. NULL, or a whole message. */
const char *refine_flags(arena *scratch, entity_key *key);

/* The FLOAT_ rules that a set of fast-math flags, of arith or llvm, grants. */
uint32_t rules_of_fast_math(const plait_module *module, plait_ref flags);

/* Types. */

static inline plait_ref signless_type(plait_module *module, uint32_t width)
{
    return mlir_integer_type(module, MLIR_SIGNLESS_TYPE, width);
}

static inline bool is_signless(const plait_module *module, plait_ref type, uint32_t width)
{
    return mlir_kind_of(module, type) == MLIR_SIGNLESS_TYPE && entity_at(module, type)->extent == width;
}

static inline bool is_memref(const plait_module *module, plait_ref type)
{
    mlir_kind kind = mlir_kind_of(module, type);
    return kind == MLIR_MEMREF_TYPE || kind == MLIR_UNRANKED_MEMREF_TYPE;
}

/* The element type of a vector or tensor; any other type itself. */
static inline plait_ref lane_type(const plait_module *module, plait_ref type)
{
    return is_memref(module, type) ? type : mlir_element_type(module, type);
}

static inline bool sizes_are_compatible(int64_t a, int64_t b)
{
    return a == b || a == MLIR_DYNAMIC || b == MLIR_DYNAMIC;
}

/* Whether two shaped types may have the same shape at run time. */
bool shapes_are_compatible(const plait_module *module, plait_ref a, plait_ref b);

/* Whether both are scalars, or shaped alike. A tensor's encoding may differ. */
bool have_same_shape(const plait_module *module, plait_ref a, plait_ref b);

/* Whether they differ in nothing but their elements, as scalars do. */
bool containers_are_equal(plait_module *module, plait_ref a, plait_ref b);

uint32_t dynamic_dimension_count(const plait_module *module, plait_ref shaped);

/* A list of types, which it does not own. */
typedef struct {
    const plait_ref *items;
    uint32_t count;
} type_list;

static inline bool type_lists_equal(type_list a, type_list b)
{
    return a.count == b.count && (!a.count || memcmp(a.items, b.items, a.count * sizeof *a.items) == 0);
}

static inline type_list function_inputs(const plait_module *module, plait_ref type)
{
    const entity *function = entity_at(module, type);
    return (type_list){function->children, function->extent};
}

static inline type_list function_results(const plait_module *module, plait_ref type)
{
    const entity *function = entity_at(module, type);
    return (type_list){function->children + function->extent, function->child_count - function->extent};
}

/* Dense arrays of integers. None is empty. */

typedef VECTOR(int64_t) integer_list;

static inline uint32_t array_length(const plait_module *module, plait_ref array)
{
    return array ? entity_at(module, array)->extent : 0;
}

integer_list array_integers(const plait_module *module, plait_ref array, arena *memory);
plait_ref integer_array(plait_module *module, uint32_t width, const int64_t *values, uint32_t count);
