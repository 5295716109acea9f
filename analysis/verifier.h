/* The checks that hold in every format. A format's verifier calls this, then adds its own. */
#pragma once

#include "ir/format.h"

/* Checks terminators, edges and block arguments, that definitions dominate uses, and that each op has the
 * number and kinds of operands that its meaning promises. Passes check the types that they depend on. Stops
 * at the first error. */
bool verify_body(const plait_body *body, arena *scratch, plait_diagnostics *out);
