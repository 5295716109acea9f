/* One walk over a body in dominance order that simplifies every block argument, op and branch once its inputs
 * are simple, so that a whole chain of consequences is drawn at once. */
#pragma once

#include "analysis/dominance.h"

typedef struct {
    bool numbers_values; /* also does what cse does */
    uint64_t rewrites;   /* how many may still be made */
} sweep_settings;

/* It may leave blocks unreachable, and the tree out of date by edges and regions that have gone. */
void sweep_rules(plait_rewriter *rewriter, const dominance *tree, sweep_settings *settings, arena *scratch);
