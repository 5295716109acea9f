/* MLIR's types, attributes and locations as entities. Any thread may call anything here.
 *
 * An entity's `code` is its mlir_kind, and its `kind` is the nearest neutral one, which is all that passes
 * see. A type stands for its own type attribute. Constructors canonicalize, so equal values are equal
 * references (but for locations that aliases define), and they expect arguments that the reader would accept.
 */
#pragma once

#include "ir/entity.h"

typedef enum {
    MLIR_NOTHING, /* what mlir_kind_of gives for none, a literal or an immediate */

    MLIR_SIGNLESS_TYPE, /* extent: bits */
    MLIR_SIGNED_TYPE,
    MLIR_UNSIGNED_TYPE,
    MLIR_INDEX_TYPE,
    MLIR_FLOAT_TYPE, /* extent: bits. text: the keyword */
    MLIR_NONE_TYPE,
    MLIR_COMPLEX_TYPE,  /* child 0: the element type */
    MLIR_TUPLE_TYPE,    /* children: the members */
    MLIR_FUNCTION_TYPE, /* children: inputs, then results. extent: how many inputs */
    MLIR_VECTOR_TYPE,   /* this and the next four are shaped: see mlir_shaped_type */
    MLIR_TENSOR_TYPE,
    MLIR_UNRANKED_TENSOR_TYPE,
    MLIR_MEMREF_TYPE,
    MLIR_UNRANKED_MEMREF_TYPE,
    MLIR_DIALECT_TYPE, /* text: all of it, from the `!`. children: what the text refers to */

    MLIR_UNIT,
    MLIR_INTEGER,           /* booleans too. data: the bits, zero-extended to whole uint64_t words */
    MLIR_FLOAT,             /* likewise */
    MLIR_STRING,            /* text, unescaped. It may have a type. */
    MLIR_ARRAY,             /* children */
    MLIR_DICTIONARY,        /* children: pairs of a string and a value, sorted by name. extent: private */
    MLIR_SYMBOL,            /* `@a` has its name as text; `@a::@b` has each step as a child and no text */
    MLIR_DENSE_ARRAY,       /* child 0: the element type. extent: the length. data: the elements */
    MLIR_DENSE,             /* data: the elements, or just one if they are all equal */
    MLIR_DENSE_STRINGS,     /* children: likewise */
    MLIR_SPARSE,            /* children: indices, values */
    MLIR_RESOURCE,          /* dense_resource. text: the key */
    MLIR_AFFINE_MAP,        /* text: what is between the angle brackets. See mlir_affine_shape_of. */
    MLIR_INTEGER_SET,       /* likewise */
    MLIR_STRIDED,           /* extent: the rank. See mlir_strided. */
    MLIR_DISTINCT,          /* child 0: the attribute. data: the id that the source gave it, a uint64_t */
    MLIR_DIALECT_ATTRIBUTE, /* as a dialect type, from the `#`. It may have a type. */

    /* Wherever a location is expected there may also be an immediate, which is an offset in the source. */
    MLIR_UNKNOWN_LOCATION,
    MLIR_FILE_LOCATION,  /* child 0: the file's name. data: an mlir_file_range */
    MLIR_NAME_LOCATION,  /* children: the name, a location */
    MLIR_CALL_LOCATION,  /* children: callee, caller */
    MLIR_FUSED_LOCATION, /* children: the metadata or none, then locations */

    MLIR_ALIAS, /* an alias that dialect text names. text: the name, with its sigil. child 0: the value */
    MLIR_OP_ATTRIBUTES, /* see mlir_op_attributes */
    MLIR_KIND_COUNT
} mlir_kind;

enum {
    /* It is, or leads to, something that is printed by way of an alias or needs a resource. */
    MLIR_HAS_ALIASES = ENTITY_FIRST_FORMAT_FLAG,
    /* It is, or leads to, elements whose text is as long as that of a thousand ops. */
    MLIR_IS_BULKY = ENTITY_FIRST_FORMAT_FLAG << 1,
    /* mlir-opt gives a longer tuple an alias. */
    LONGEST_PLAIN_TUPLE = 16,
    MLIR_WIDEST_INTEGER = (1 << 24) - 1,
    /* A constant takes its whole width in memory, and the square of that in time to print. */
    MLIR_WIDEST_CONSTANT = 1 << 16
};

/* A `?` among dimensions, strides and offsets. */
#define MLIR_DYNAMIC INT64_MIN

static inline mlir_kind mlir_kind_of(const plait_module *module, plait_ref ref)
{
    return ref_is_entity(ref) ? (mlir_kind)entity_at(module, ref)->code : MLIR_NOTHING;
}

static inline bool mlir_is_type(const plait_module *module, plait_ref ref)
{
    mlir_kind kind = mlir_kind_of(module, ref);
    return kind >= MLIR_SIGNLESS_TYPE && kind <= MLIR_DIALECT_TYPE;
}

/* Of any signedness, but not an index. */
static inline bool mlir_is_integer_type(const plait_module *module, plait_ref ref)
{
    mlir_kind kind = mlir_kind_of(module, ref);
    return kind >= MLIR_SIGNLESS_TYPE && kind <= MLIR_UNSIGNED_TYPE;
}

static inline bool mlir_is_shaped_type(const plait_module *module, plait_ref ref)
{
    mlir_kind kind = mlir_kind_of(module, ref);
    return kind >= MLIR_VECTOR_TYPE && kind <= MLIR_UNRANKED_MEMREF_TYPE;
}

static inline bool mlir_is_location(const plait_module *module, plait_ref ref)
{
    mlir_kind kind = mlir_kind_of(module, ref);
    return kind >= MLIR_UNKNOWN_LOCATION && kind <= MLIR_FUSED_LOCATION;
}

/* The text of a string, a flat symbol, a dialect type and so on. A NUL follows it. */
static inline text_span mlir_text(const plait_module *module, plait_ref ref)
{
    return entity_text(entity_at(module, ref));
}

static inline bool mlir_text_has(const plait_module *module, plait_ref ref, const char *part)
{
    text_span text = mlir_text(module, ref);
    return memmem(text.bytes, text.length, part, strlen(part)) != NULL;
}

/* The key, with this data. */
static inline plait_ref mlir_intern(plait_module *module, entity_key key, const void *data, size_t size)
{
    key.data = data;
    key.data_size = (uint32_t)size;
    return entity_intern(module, &key);
}

/* Types. */

/* `kind` is MLIR_SIGNLESS_TYPE, MLIR_SIGNED_TYPE or MLIR_UNSIGNED_TYPE. */
plait_ref mlir_integer_type(plait_module *module, mlir_kind kind, uint32_t bits);
plait_ref mlir_index_type(plait_module *module);

/* By keyword, such as "f32"; none if there is no such type. */
plait_ref mlir_float_type(plait_module *module, text_span keyword);

plait_ref mlir_function_type(plait_module *module, const plait_ref *inputs, uint32_t input_count,
                             const plait_ref *results, uint32_t result_count);

typedef struct {
    mlir_kind kind;
    plait_ref element;
    uint32_t rank;
    const int64_t *dimensions; /* MLIR_DYNAMIC for `?`; a vector's scalable dimensions are negated */
    plait_ref layout;          /* or a tensor's encoding; none for the identity */
    plait_ref memory_space;    /* none for the default */
} mlir_shape;

/* Children: the element type, the layout, the memory space. Only a vector of one fixed dimension is a
 * TYPE_VECTOR; memrefs are TYPE_POINTERs. */
plait_ref mlir_shaped_type(plait_module *module, const mlir_shape *shape);

/* `dimensions` is allocated from the arena. */
mlir_shape mlir_shape_of(const plait_module *module, plait_ref type, arena *memory);

static inline uint32_t mlir_rank(const plait_module *module, plait_ref shaped)
{
    return entity_at(module, shaped)->data_size / (uint32_t)sizeof(int64_t);
}

static inline int64_t mlir_dimension(const plait_module *module, plait_ref shaped, uint32_t index)
{
    int64_t size;
    memcpy(&size, mlir_text(module, shaped).bytes + index * sizeof size, sizeof size);
    return size;
}

/* A shaped type's element type; any other type itself. */
static inline plait_ref mlir_element_type(const plait_module *module, plait_ref type)
{
    return mlir_is_shaped_type(module, type) ? entity_at(module, type)->children[0] : type;
}

/* The same shape with another element type; `element` itself if `type` is not shaped. */
plait_ref mlir_with_element_type(plait_module *module, plait_ref type, plait_ref element);

/* Negative if it is unranked, has a dynamic dimension or overflows. */
int64_t mlir_element_count(const plait_module *module, plait_ref shaped);

/* A dialect's type or attribute, by its first character, from text that names no alias and no symbol:
 * "!llvm.ptr", "#arith.overflow<none>". */
plait_ref mlir_dialect_entity(plait_module *module, text_span text);

/* Attributes. */

/* An entity that is just its children: MLIR_NONE_TYPE, MLIR_COMPLEX_TYPE, MLIR_TUPLE_TYPE, MLIR_UNIT,
 * MLIR_ARRAY, a nested MLIR_SYMBOL, or a location other than a file's. */
plait_ref mlir_compound(plait_module *module, mlir_kind kind, const plait_ref *children, uint32_t count);

static inline plait_ref mlir_unit(plait_module *module)
{
    return mlir_compound(module, MLIR_UNIT, NULL, 0);
}

/* An integer or a float, as the type says. Bits beyond the type's width are dropped; a type wider than 64
 * bits gets zeros. Up to 64 bits it is a CONSTANT_SCALAR. */
plait_ref mlir_scalar(plait_module *module, plait_ref type, uint64_t bits);

/* The same, from as many words as the type needs, least significant first. */
plait_ref mlir_wide_scalar(plait_module *module, plait_ref type, const uint64_t *words);

plait_ref mlir_boolean(plait_module *module, bool value);

/* The low 64 bits of an MLIR_INTEGER, sign-extended unless its type is unsigned or i1. */
int64_t mlir_integer_value(const plait_module *module, plait_ref integer);

plait_ref mlir_string(plait_module *module, text_span text);
plait_ref mlir_symbol(plait_module *module, text_span name);

/* For an integer element type of up to 64 bits. */
plait_ref mlir_dense_array(plait_module *module, plait_ref element_type, const int64_t *values,
                           uint32_t count);

/* An element of a dense array, or of an MLIR_DENSE (splat or not), of integers up to 64 bits: sign-extended.
 */
int64_t mlir_dense_integer(const plait_module *module, plait_ref dense, size_t index);

/* The bytes that one element takes in dense data: its width rounded up, twice for a complex number. */
size_t mlir_element_size(const plait_module *module, plait_ref element_type);

/* From one element, or all, little-endian. With a TYPE_VECTOR of scalars up to 64 bits it is a CONSTANT_SPLAT
 * or, up to 256 lanes, a CONSTANT_COMPOSITE. */
plait_ref mlir_dense(plait_module *module, plait_ref type, const void *bytes, size_t size);

/* The same, from one MLIR_INTEGER or MLIR_FLOAT, or one for each element. */
plait_ref mlir_dense_from_scalars(plait_module *module, plait_ref type, const plait_ref *scalars,
                                  uint32_t count);

/* `values` is the offset, then `rank` strides; mlir_dimension reads them back by the same index. */
plait_ref mlir_strided(plait_module *module, const int64_t *values, uint32_t rank);

typedef struct {
    uint32_t dimensions;
    uint32_t symbols;
    uint32_t results;
    bool is_identity;
} mlir_affine_shape;

/* `kind` is MLIR_AFFINE_MAP or MLIR_INTEGER_SET, and the text is as it is printed: "(d0, d1) -> (d1, d0)". */
plait_ref mlir_affine(plait_module *module, mlir_kind kind, text_span text, mlir_affine_shape shape);
mlir_affine_shape mlir_affine_shape_of(const plait_module *module, plait_ref map);

/* Dictionaries. Everything here takes none as an empty dictionary. */

typedef struct {
    plait_ref name; /* an MLIR_STRING */
    plait_ref value;
} mlir_entry;

/* Sorts the entries in place. Their names must differ. Never none. */
plait_ref mlir_dictionary(plait_module *module, mlir_entry *entries, uint32_t count);

static inline uint32_t mlir_entry_count(const plait_module *module, plait_ref dictionary)
{
    return dictionary ? entity_at(module, dictionary)->child_count / 2 : 0;
}

static inline mlir_entry mlir_entry_at(const plait_module *module, plait_ref dictionary, uint32_t index)
{
    const plait_ref *pair = entity_at(module, dictionary)->children + 2 * (size_t)index;
    return (mlir_entry){pair[0], pair[1]};
}

/* What mlir_lookup calls, for a dictionary that is not none. */
plait_ref mlir_find_entry(const plait_module *module, plait_ref dictionary, text_span name);

/* None if it is missing, or if this is some other attribute. */
static inline plait_ref mlir_lookup(const plait_module *module, plait_ref dictionary, const char *name)
{
    return dictionary ? mlir_find_entry(module, dictionary, text_of(name)) : 0;
}

/* The dictionary with one entry set, or removed if `value` is none. None if that leaves it empty. */
plait_ref mlir_with_entry(plait_module *module, plait_ref dictionary, const char *name, plait_ref value);

/* What an ir_node's `attributes` holds. Any part may be none. */
typedef struct {
    plait_ref name;        /* an MLIR_STRING, for an opaque op */
    plait_ref properties;  /* a dictionary, though an opaque op's may be any attribute */
    plait_ref discardable; /* a dictionary that is not empty */
} mlir_attribute_parts;

/* None if every part is. */
plait_ref mlir_op_attributes(plait_module *module, mlir_attribute_parts parts);

static inline mlir_attribute_parts mlir_parts_of(const plait_module *module, plait_ref attributes)
{
    if (!attributes)
        return (mlir_attribute_parts){0};
    const plait_ref *parts = entity_at(module, attributes)->children;
    return (mlir_attribute_parts){parts[0], parts[1], parts[2]};
}

/* The `sym_name` among them, if that is a string. */
static inline plait_ref mlir_symbol_name_of(const plait_module *module, plait_ref attributes)
{
    return attributes ? entity_at(module, attributes)->children[3] : 0;
}

/* Locations. An ir_node whose `location` is none has an unknown one. */

typedef struct {
    uint32_t line, column, end_line, end_column;
} mlir_file_range;

plait_ref mlir_file_location(plait_module *module, plait_ref file, mlir_file_range range);

/* `range` is NULL except for an MLIR_FILE_LOCATION. */
static inline entity_key mlir_location_key(mlir_kind kind, const plait_ref *children, uint32_t count,
                                           const mlir_file_range *range)
{
    return (entity_key){.flags = MLIR_HAS_ALIASES,
                        .code = (uint16_t)kind,
                        .child_count = count,
                        .children = children,
                        .data = range,
                        .data_size = range ? sizeof *range : 0};
}
