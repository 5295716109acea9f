/* Who calls whom among the functions defined directly in a symbol table. */
#pragma once

#include "runtime/pass.h"
#include "support/hash_map.h"
#include "support/index_lists.h"

/* Stands for a callee that is not a function of the table: the call is indirect, or leaves the table. */
#define NO_FUNCTION UINT32_MAX

typedef struct {
    plait_ref op;    /* in the caller's body */
    uint32_t caller; /* functions go by their place in the table */
    uint32_t callee; /* or NO_FUNCTION */
} call_site;

typedef struct {
    plait_body *body;
    symbol_definition definition;
    uint32_t component;
    uint32_t weight; /* the body's */
    bool is_defined; /* not just declared */
    bool is_recursive;
    /* Something other than the calls listed here refers to it, so it may have unknown callers. */
    bool is_referenced;
} call_graph_function;

typedef struct {
    call_graph_function *functions; /* in program order, declarations too */
    uint32_t function_count;
    hash_map by_symbol; /* one more than the function's number */

    /* Function i makes calls[first_call[i]] up to calls[first_call[i + 1]]. */
    call_site *calls;
    uint32_t *first_call;
    index_lists callers; /* by function: places in `calls` */

    /* Strongly connected components, each numbered after those that it calls. */
    uint32_t component_count;
    index_lists members;           /* functions */
    index_lists component_callers; /* other components, once for each call */
    index_lists component_callees; /* likewise */
    uint64_t total_weight;
} call_graph;

/* The graph goes in `memory`, which may be the worker's scratch. Bodies are read in parallel. It leaves out
 * `callers`, `component_callers` and `component_callees`. */
call_graph call_graph_compute(worker *self, const plait_body *table, arena *memory);

/* Gives a whole `call_graph`. */
extern const plait_analysis_info call_graph_analysis;

/* NO_FUNCTION for any reference that is not the symbol of one. */
static inline uint32_t call_graph_find(const call_graph *graph, plait_ref symbol)
{
    return ref_is_entity(symbol) ? hash_map_get(&graph->by_symbol, symbol) - 1 : NO_FUNCTION;
}

static inline bool function_has_unknown_callers(const call_graph_function *function)
{
    return function->definition.is_root || function->is_referenced;
}

/* For parallel_graph, once `run` and `context` are set: a task for each component. Pass `component_callers`
 * to run callees first, or `component_callees` to run callers first. */
static inline task_graph call_graph_tasks(const call_graph *graph, index_lists dependents)
{
    return (task_graph){.count = graph->component_count,
                        .first_dependent = dependents.first,
                        .dependents = dependents.items,
                        .total_weight = graph->total_weight};
}
