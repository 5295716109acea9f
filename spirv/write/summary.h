/* All that the rest of a module needs to know about one function: what it uses, and how much room it takes.
 */
#pragma once

#include "runtime/pass.h"
#include "spirv/write/encoder.h"

typedef struct {
    const plait_ref *items;
    uint32_t count;
} entity_span;

typedef struct {
    uint32_t names, annotations, auxiliary, function; /* its words in these sections */
    uint32_t id_count;                                /* its own included */
    uint16_t oversized_opcode;
    bool has_code;
} function_size;

/* What a pass may change in a function's op without changing its body. */
typedef struct {
    plait_ref symbol, type, decorations, location;
    uint32_t name;
} function_header;

typedef struct {
    entity_span uses[USE_KIND_COUNT]; /* in first-use order */
    entity_span symbols;              /* the functions and variables that its code names itself */
    function_size size;
    function_header header; /* that it was made from */
} spirv_summary;

/* Gives a `spirv_summary`. Use the functions below, which notice a change to the function's op. */
extern const plait_analysis_info spirv_summary_analysis;

/* The cached summary if there is one that holds; otherwise a new one in `memory`. Writes nothing shared. */
const spirv_summary *spirv_summary_of(const plait_body *function, arena *memory, arena *scratch);

/* The same, after caching one if there is none. */
const spirv_summary *spirv_cached_summary(worker *self, plait_body *function, arena *memory);

/* Never the cached one, for a function that a pass may be changing. */
const spirv_summary *spirv_fresh_summary(const plait_body *function, arena *memory);
