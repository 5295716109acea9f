/* Finds, in one walk, every access to each local variable that could live in an SSA value. */
#pragma once

#include "analysis/dominance.h"
#include "support/vector.h"

enum {
    LOCAL_MOST_DEPTH = 8
};

/* A pointer to a variable or to a part of it. */
typedef struct {
    uint32_t variable;
    plait_ref type; /* of that part */
    uint32_t depth; /* 0 for the whole */
    plait_ref lane; /* the index of a vector variable's lane, if that is chosen at run time */
    plait_ref path[LOCAL_MOST_DEPTH]; /* literals */
} local_pointer;

typedef struct {
    plait_ref op;      /* the LOCAL itself, a LOAD, STORE or LIFETIME; or a DEBUG_DECLARE */
    plait_block block; /* of the variable's region, around the op */
    uint32_t next;
    const local_pointer *pointer;
} local_access;

typedef struct {
    plait_ref local;
    plait_ref type;
    plait_region region;
    uint32_t first, last; /* accesses, each after those that dominate it, and a block's all together */
    uint32_t first_declare;
    bool escapes;   /* it is used in some other way, and the lists are not complete */
    bool is_stored; /* one such way is that its address is stored */
} local_variable;

typedef struct {
    VECTOR(local_variable) variables;
    VECTOR(local_access) list; /* in the order of the walk, from 1 */
    u32_vector pointers;       /* ops, each after its base */
    const local_pointer **by_node;
    bool has_unknown_edges; /* the body has a terminator with edges that is no known branch */
} local_accesses;

/* Whether a LOCAL holds an array that is indexed at run time and not copied, which neither sroa nor mem2reg
 * can improve. A quick test, for the locals that stay from pass to pass. */
bool local_is_indexed_array(plait_body *body, plait_ref local, plait_ref type);

/* `local_count` is at least the number of LOCALs in the body. If all of them escape, it lists no variable. */
local_accesses find_local_accesses(plait_body *body, const dominance *tree, uint32_t local_count,
                                   arena *memory);

#define FOR_EACH_ACCESS(access, found, variable)                               \
    for (const local_access *access = (found)->list.items + (variable)->first; \
         access != (found)->list.items; access = (found)->list.items + access->next)
