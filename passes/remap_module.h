/* Applies a remap to a whole module, its bodies in parallel. */
#pragma once

#include "ir/remap.h"
#include "runtime/pass.h"

/* Settles a remap within one module, then rewrites every body and the format's side tables. Returns whether
 * it had any replacement. With the state of a pass on the root, it reports the bodies that changed, and marks
 * the pass's rewriter as changed; without one, no body may have cached analyses. */
bool remap_module(worker *self, plait_pass_state *state, entity_remap *remap);
