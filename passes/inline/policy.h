/* Which calls the inliner replaces. Every answer depends only on the module, never on the schedule. */
#pragma once

#include "analysis/call_graph.h"
#include "passes/inline/callee.h"

typedef enum {
    INLINE_ALL,
    INLINE_BY_COST,
    INLINE_BY_SIZE
} inline_goal;

typedef struct {
    inline_goal goal;
    uint64_t threshold;     /* operations that one call may add, by cost */
    uint64_t ratio_percent; /* the most that a callee may be of its caller */
    uint64_t growth_limit;  /* operations that forced inlining may add to a module, beyond GROWTH_FACTOR */
    bool spills_results;
} inline_policy;

enum {
    GROWTH_FACTOR = 16
};

/* What is known of a function before anything changes. */
typedef struct {
    uint32_t call_count; /* from live functions */
    bool is_live;
    bool is_candidate; /* it may be inlined, so its callers wait for it */
    bool is_sole_use;  /* a candidate that dies when its one call is inlined */
    bool is_saturated; /* the growth limit lets it take in only what adds nothing */
} function_plan;

/* By function. */
function_plan *plan_inlining(const inline_policy *policy, const call_graph *graph, arena *memory);

typedef struct {
    const plait_body *caller;
    plait_ref call;
    const function_plan *caller_plan;
    uint32_t caller_operations;
    const call_graph_function *function;
    const function_plan *plan;
    const inline_callee *callee;
} inline_question;

bool is_worth_inlining(const inline_policy *policy, const inline_question *question);
