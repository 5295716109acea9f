/* Alias analysis: where pointers point, which allocations escape, and whether two accesses can overlap.
 *
 * A pointer is traced to its root and described as a base plus a constant offset. Bases are value-numbered,
 * so two chains with the same variable indices share one. Answers are computed on demand and remembered, so a
 * pass pays only for the pointers that it asks about, and may go on asking while it removes loads and stores.
 */
#pragma once

#include "analysis/layout.h"
#include "ir/query.h"

typedef struct {
    plait_ref root; /* a LOCAL, an ALLOCATE, a symbol, or a pointer that cannot be traced further */
    uint32_t base;  /* equal to the root if the offset from it is constant */
    int32_t offset;

    /* If the last step took a constant index: the composite that it indexed. Otherwise none. */
    plait_ref container;
    int32_t container_offset;
    uint32_t index;
} address;

/* A set of parts of memory. Accesses whose sets do not meet cannot overlap. */
typedef uint64_t memory_set;

/* All that an op of unknown effects can reach: everything but the allocations that do not escape. */
#define VISIBLE_MEMORY UINT64_C(0xffff)

typedef struct {
    address place;
    plait_ref type; /* of what is read or written; none if it is just bytes */
    uint32_t size;  /* 0 if it is not known */
    memory_set set; /* empty for memory that nothing can change */
} memory_access;

typedef struct {
    plait_body *body;
    arena *memory;
    layouts layouts;
    u32_vector places; /* by node: its place in `addresses`, plus one */
    VECTOR(address) addresses;
    hash_map bases;
    u32_vector strides; /* by base */
    hash_map root_sets; /* from a root to the first member of its set and their number */
    uint32_t root_count;
    plait_ref last_root; /* with its set, since accesses come in runs */
    memory_set last_set;
    u32_vector scopes;
    u32_vector stack;
} alias_analysis;

/* For the thread that may change the body. */
alias_analysis alias_begin(plait_body *body, arena *memory);

address alias_address(alias_analysis *self, plait_ref pointer);

/* What a load, a store, a lifetime marker or a FREE touches, or what a copy writes. */
memory_access alias_access(alias_analysis *self, plait_ref op);

/* What a copy reads. */
memory_access alias_copy_source(alias_analysis *self, plait_ref copy);

/* Both must be in one iteration of any loop that computes their addresses. */
bool alias_may_overlap(const alias_analysis *self, const memory_access *a, const memory_access *b);

/* What one op may read or write by itself, the ops in its regions apart. */
memory_set alias_reads(alias_analysis *self, plait_ref op);
memory_set alias_writes(alias_analysis *self, plait_ref op);

/* The innermost op around a block that does not say when its regions run; none if there is none. */
plait_ref alias_scope(alias_analysis *self, plait_block block);

typedef enum {
    POINTER_DERIVED, /* the user's result points into the same allocation */
    POINTER_READ,
    POINTER_WRITTEN,
    POINTER_ENDED, /* a lifetime marker or a FREE */
    POINTER_DESCRIBED,
    POINTER_ESCAPES
} pointer_use;

/* What an op does with the pointer that is its operand `index`. A volatile access counts as an escape. */
pointer_use pointer_use_of(const plait_body *body, plait_ref user, uint32_t index);

/* Whether the result is its first operand, moved or retyped within the allocation. */
bool op_derives_pointer(const plait_body *body, plait_ref op);

static inline bool meaning_allocates(plait_meaning meaning)
{
    return meaning == PLAIT_MEANING_LOCAL || meaning == PLAIT_MEANING_ALLOCATE;
}

static inline bool meaning_copies_memory(plait_meaning meaning)
{
    return meaning == PLAIT_MEANING_COPY_MEMORY || meaning == PLAIT_MEANING_COPY_BYTES;
}

static inline bool op_is_volatile(const plait_body *body, plait_ref op)
{
    return (node_at(body, op)->flags & NODE_VOLATILE) != 0;
}

/* Replaces the list with a pointer and all that derive from it, each after its base, and returns a bit for
 * each pointer_use among their uses. The order is otherwise that of the use lists. */
uint32_t alias_collect_pointers(alias_analysis *self, plait_ref pointer, u32_vector *pointers);
