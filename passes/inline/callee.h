/* A function as its callers see it: what copying it costs, and where a copy may go. */
#pragma once

#include "ir/format.h"

/* Debug information is not counted. */
typedef struct {
    uint32_t operations; /* with blocks and block arguments */
    uint32_t words;      /* about what it takes in a binary */
} code_size;

typedef struct {
    /* What callers copy; NULL if they may not. Where control flow is structured it returns at most once, from
     * outside every construct. */
    plait_body *body;
    bool owns_body; /* it is not the function's own */
    plait_ref symbol;
    code_size size;
    bool has_branches;
    bool has_dead_end; /* a block that neither branches nor returns */
} inline_callee;

/* Looks at a function that will no longer change. `may_spill` is as in passes/merge_return/merge_return.h. */
inline_callee callee_prepare(plait_body *function, plait_ref symbol, bool may_spill, arena *scratch);

void callee_release(inline_callee *callee);

/* Whether the call may be replaced, and agrees with the callee on arguments and results. */
bool callee_fits_call(const inline_callee *callee, const plait_body *caller, plait_ref call);

/* Whether the op makes storage that lasts until its function returns. */
bool op_allocates_on_stack(const plait_body *body, plait_ref op);

static inline uint32_t op_words(const plait_body *body, plait_ref op)
{
    return 1 + 2 * op_result_count(body, op) + op_operand_count(body, op);
}

/* A result of type void is none. */
static inline uint32_t call_result_count(const plait_body *body, plait_ref call)
{
    return entity_kind_of(body->module, value_type(body, call)) == TYPE_VOID ? 0
                                                                             : op_result_count(body, call);
}
