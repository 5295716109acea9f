/* A module's functions with their summaries, and the op that defines each symbol. */
#pragma once

#include "spirv/sharing.h"
#include "spirv/write/summary.h"
#include "support/hash_map.h"

typedef struct {
    plait_body *body;
    const spirv_summary *summary;
    /* Kept here so that the serial steps touch neither of those. */
    plait_ref symbol;
    function_size size;
    bool uses_only_listed; /* if known */
} summarized_function;

typedef enum {
    SUMMARIES_TEMPORARY, /* cached ones are used, and no more are cached */
    SUMMARIES_CACHED,
    SUMMARIES_FRESH /* no cached one is trusted */
} summary_policy;

typedef struct {
    plait_module *module;
    const plait_body *root;
    VECTOR(summarized_function) functions; /* declarations first, otherwise in module order */
    const spirv_summary **summaries;       /* by child index */
    u32_vector variables;                  /* their ops, in module order */
    u32_vector definitions;                /* by entity index: a symbol's op, or none */

    arena memory;
    per_thread arenas; /* hold the summaries that are not cached */
} spirv_contents;

/* Summarizes the functions in parallel or, with no worker, on this thread. */
void spirv_contents_gather(worker *self, spirv_contents *contents, plait_module *module,
                           summary_policy policy);
void spirv_contents_release(spirv_contents *contents);

/* None if the symbol has been erased, and for any other entity. */
static inline plait_ref contents_definition(const spirv_contents *contents, plait_ref symbol)
{
    return ref_index(symbol) < contents->definitions.count ? contents->definitions.items[ref_index(symbol)]
                                                           : 0;
}

/* NULL for a variable's op. */
static inline const spirv_summary *contents_summary(const spirv_contents *contents, plait_ref op)
{
    return contents->summaries[node_at(contents->root, op)->regions];
}

/* The global variables that the code of a function and of all that it calls names, in a fixed order; if
 * asked, those that their debug markers name too. */
u32_vector contents_reached_variables(const spirv_contents *contents, plait_ref function_symbol,
                                      bool with_debug, arena *memory);
