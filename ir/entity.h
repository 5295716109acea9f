/* Entities: the immutable things that bodies share, such as types, constants, attributes and symbols.
 *
 * They have no use lists and any thread may make one at any time. Their indices depend on the schedule:
 * compare references for equality and index side tables with them, but never order anything by them. */
#pragma once

#include "ir/module.h"
#include "support/text.h"

/* What passes may assume about an entity. Whatever fits none of the particular kinds is one of the OTHERs. */
typedef enum {
    ENTITY_OTHER,

    TYPE_OTHER,
    TYPE_VOID,
    TYPE_INTEGER,   /* extent: bits. A boolean has one; an index has 64 and ENTITY_INDEX_WIDTH. */
    TYPE_FLOAT,     /* IEEE binary16, 32 or 64 only. extent: bits */
    TYPE_ODD_FLOAT, /* any other encoding, never folded. extent: bits */
    TYPE_VECTOR,    /* child 0: a scalar type. extent: the fixed number of lanes */
    TYPE_ARRAY,     /* matrices too. child 0: the element type. extent: the length, 0 if it is not fixed */
    TYPE_STRUCT,    /* children: the member types. extent: how many */
    TYPE_POINTER,   /* memrefs too. child 0, if there is one: the pointee. extent: the address space */
    TYPE_FUNCTION,  /* children: the parameter types, then the result types. extent: how many parameters */

    CONSTANT_OTHER,  /* fixed, but passes cannot see its value: a specialization constant, a wide integer */
    CONSTANT_SCALAR, /* an integer or float of up to 64 bits. data: the bits as a uint64_t, zero-extended */
    CONSTANT_COMPOSITE, /* children: the elements */
    CONSTANT_SPLAT,     /* child 0: every element */
    CONSTANT_ZERO,      /* all bits zero, of any type */
    CONSTANT_UNDEF,

    /* A function or global. As an operand it stands for its address, and `type` is that operand's type. Where
     * symbols nest, the children are the further steps of the path and child 0 is the first. */
    ENTITY_SYMBOL,
    ENTITY_LITERAL /* a number too large for an immediate. data: an int64_t */
} entity_kind;

enum {
    /* Identified by object, not by content. It may be part of a cycle. */
    ENTITY_NOMINAL = 1 << 0,
    /* It is a symbol or leads to one. Inherited from the type, decorations and children. */
    ENTITY_HAS_SYMBOLS = 1 << 1,
    /* An integer type whose width the target decides: 32 or 64 bits. */
    ENTITY_INDEX_WIDTH = 1 << 2,
    /* Bits from here up are the format's, and inherited like ENTITY_HAS_SYMBOLS. */
    ENTITY_FIRST_FORMAT_FLAG = 1 << 4
};

struct entity {
    intern_node node; /* `value` is this entity's reference */
    uint8_t kind;     /* entity_kind */
    uint8_t flags;
    uint16_t code; /* the format's own kind: an opcode, a class of attribute */
    plait_ref type;
    plait_ref decorations;
    uint32_t extent;
    uint32_t child_count;
    uint32_t data_size;
    plait_ref children[]; /* entities, immediates or none; the data follows, then a NUL */
};

/* Everything that identifies an entity. */
typedef struct {
    entity_kind kind;
    uint8_t flags;
    uint16_t code;
    plait_ref type;
    plait_ref decorations;
    uint32_t extent;
    uint32_t child_count;
    uint32_t data_size;
    const plait_ref *children;
    const void *data;
} entity_key;

/* The one entity with this content. Lock-free. */
plait_ref entity_intern(plait_module *module, const entity_key *key);

/* A new entity, different from all others. Its maker may go on writing its fields, to close a cycle, until
 * another thread can see it. Null children or data stand for zeros. */
entity *entity_create_nominal(plait_module *module, const entity_key *key);

/* Gives a module that has no entity yet all those of `base`, under the same references. The base must have no
 * base of its own, must outlive the module, and must get no new entity meanwhile. */
void entity_inherit(plait_module *module, const plait_module *base);

/* The key that would make this entity again. */
entity_key entity_key_of(const entity *source);

/* Every index made so far is below this. Some indices below it belong to no entity. */
static inline uint32_t entity_index_limit(const plait_module *module)
{
    return atomic_load_explicit(&module->entity_limit, memory_order_relaxed);
}

static inline const entity *entity_at(const plait_module *module, plait_ref ref)
{
    assert(ref_is_entity(ref));
    uint32_t position = ref_index(ref) + (1u << ENTITY_FIRST_SEGMENT_BITS);
    uint32_t top_bit = 31 - (uint32_t)__builtin_clz(position);
    /* Whatever handed over the reference has published its segment too. */
    entity **segment =
        atomic_load_explicit(&module->segments[top_bit - ENTITY_FIRST_SEGMENT_BITS], memory_order_relaxed);
    return segment[position ^ 1u << top_bit];
}

static inline plait_ref entity_ref(const entity *self)
{
    return self->node.value;
}

/* An entity's parts are all that it refers to: its type, its decorations, then its children. */
static inline uint32_t entity_part_count(const entity *self)
{
    return 2 + self->child_count;
}

static inline plait_ref entity_part(const entity *self, uint32_t index)
{
    return index >= 2 ? self->children[index - 2] : index ? self->decorations : self->type;
}

/* Aligned to 4 bytes. */
static inline const void *entity_data(const entity *self)
{
    return self->children + self->child_count;
}

static inline text_span entity_text(const entity *self)
{
    return (text_span){entity_data(self), self->data_size};
}

/* The data of a CONSTANT_SCALAR or an ENTITY_LITERAL. */
static inline uint64_t entity_bits(const entity *self)
{
    uint64_t bits;
    memcpy(&bits, entity_data(self), sizeof bits);
    return bits;
}

/* ENTITY_OTHER for anything that is not an entity. */
static inline entity_kind entity_kind_of(const plait_module *module, plait_ref ref)
{
    return ref_is_entity(ref) ? (entity_kind)entity_at(module, ref)->kind : ENTITY_OTHER;
}

static inline bool entity_kind_is_type(entity_kind kind)
{
    return kind >= TYPE_OTHER && kind <= TYPE_FUNCTION;
}

static inline bool entity_kind_is_constant(entity_kind kind)
{
    return kind >= CONSTANT_OTHER && kind <= CONSTANT_UNDEF;
}

/* Literals are numbers among an op's operands that are not values: indices, masks, case labels. Small ones
 * are immediates, the rest entities; equal numbers are equal references. */
plait_ref literal_intern(plait_module *module, int64_t value);

static inline plait_ref literal_make(plait_module *module, int64_t value)
{
    if (LIKELY(value >= -REF_INDEX_LIMIT / 2 && value < REF_INDEX_LIMIT / 2))
        return ref_make(REF_IMMEDIATE, ref_index((uint32_t)value));
    return literal_intern(module, value);
}

static inline bool ref_is_literal(const plait_module *module, plait_ref ref)
{
    return ref_is_immediate(ref) || entity_kind_of(module, ref) == ENTITY_LITERAL;
}

static inline int64_t literal_value(const plait_module *module, plait_ref literal)
{
    if (LIKELY(ref_is_immediate(literal)))
        return (int32_t)(literal << 2) >> 2;
    return (int64_t)entity_bits(entity_at(module, literal));
}
