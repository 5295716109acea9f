/* The checks that hold in every format. A format's verifier calls this, then adds its own. */
#pragma once

#include "ir/format.h"

/* Checks terminators, edges and block arguments, that definitions dominate uses, and that each op has the
 * operands and types that its meaning promises to passes. Stops at the first error. */
bool verify_body(const plait_body *body, arena *scratch, plait_diagnostics *out);
