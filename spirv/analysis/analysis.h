/* The public module analysis, for callers that already work in the pool. */
#pragma once

#include "plait/spirv_analysis.h"
#include "spirv/write/layout.h"

plait_spirv_analysis *spirv_analyze(worker *self, plait_module *module, plait_diagnostics *out);

/* An analysis with what it owns. */
typedef struct {
    plait_spirv_analysis result;
    arena memory;
    per_thread arenas; /* hold what is said of functions */
    buffer binary;
    u32_vector ids; /* by entity index */
} owned_analysis;

const char *analysis_keep_text(arena *memory, text_span text);

/* Fills in `functions` and `auxiliary_records` (functions.c). */
void analyze_functions(worker *self, owned_analysis *analysis, const spirv_layout *layout);

/* Fills in `fast_math_defaults` (fast_math.c). */
void analyze_fast_math(owned_analysis *analysis, const spirv_layout *layout);
