/* References: 32 bits whose top two say what the other thirty are. */
#pragma once

#include "plait/types.h"

typedef enum {
    REF_LOCAL,    /* a node of the body at hand: an op, a further result or a block argument */
    REF_EDGE,     /* a control-flow edge of the body at hand */
    REF_ENTITY,   /* an entity of the module */
    REF_IMMEDIATE /* the number itself */
} ref_tag;

enum {
    REF_INDEX_BITS = 30,
    REF_INDEX_LIMIT = 1 << REF_INDEX_BITS
};

static inline plait_ref ref_make(ref_tag tag, uint32_t index)
{
    return (uint32_t)tag << REF_INDEX_BITS | index;
}

/* A local reference is its own index. */
static inline uint32_t ref_index(plait_ref ref)
{
    return ref & (REF_INDEX_LIMIT - 1);
}

/* False for none. */
static inline bool ref_is_local(plait_ref ref)
{
    return ref - 1 < REF_INDEX_LIMIT - 1;
}

/* For a side table by node whose entry 0 is blank. It has no branch, since which operands are local cannot be
 * predicted. */
static inline plait_ref local_or_none(plait_ref ref)
{
    return ref & -(uint32_t)(ref < REF_INDEX_LIMIT);
}

static inline bool ref_is_edge(plait_ref ref)
{
    return ref >> REF_INDEX_BITS == REF_EDGE;
}

static inline bool ref_is_entity(plait_ref ref)
{
    return ref >> REF_INDEX_BITS == REF_ENTITY;
}

static inline bool ref_is_immediate(plait_ref ref)
{
    return ref >> REF_INDEX_BITS == REF_IMMEDIATE;
}
