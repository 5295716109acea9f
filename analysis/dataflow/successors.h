/* Where control goes from an op that branches, enters its regions or leaves one, and which values go with it.
 */
#pragma once

#include "ir/query.h"
#include "support/vector.h"

typedef struct {
    plait_block block; /* that it enters; none if it goes on after `owner` */
    plait_ref owner;   /* the op with regions, if this is no edge */
    plait_ref edge;
    /* Without an edge, the op's last `passed` operands go to the block's last arguments or the owner's
     * results. */
    uint32_t passed;
    bool is_understood; /* otherwise nobody knows what the arguments or results receive */
} successor;

typedef VECTOR(successor) successor_vector;

/* Whether the op has successors, and they say all that it does. */
bool op_is_control_flow(const plait_body *body, plait_ref op);

/* For an op with regions: false only if it is known to run each at most once. */
bool may_repeat_regions(const plait_body *body, plait_ref op);

/* The operand that chooses among them; none if there is none. */
plait_ref op_selector(const plait_body *body, plait_ref op);

/* Replaces the list with the successors of any op: none for one that just goes on to the next, returns or
 * aborts. If `choice` is not NULL, the selector has that value. */
void list_successors(const plait_body *body, plait_ref op, const int64_t *choice, arena *memory,
                     successor_vector *out);

/* A walk over the arguments or results that a successor reaches. Start with just these three fields set. */
typedef struct {
    const plait_body *body;
    plait_ref op;
    const successor *next;
    plait_ref target;
    plait_ref source; /* what the target receives; none if that is not known */
    int64_t operand;
} passed_value;

bool next_passed_value(passed_value *walk);
