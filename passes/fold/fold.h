/* The constant folder. It never traps, and leaves alone whatever the formats leave undefined. */
#pragma once

#include "ir/format.h"

/* The constant entity that an op with this meaning gives, or none. Each operand is a constant entity, a
 * literal, or none where it is not known; an INSERT's value comes before its composite. `float_rules` is as
 * the format's hook gives it. */
plait_ref fold_constants(plait_module *module, plait_meaning meaning, plait_ref type,
                         const plait_ref *operands, uint32_t count, uint32_t float_rules);

/* The same for an op, if its operands were these, in its own order. */
plait_ref fold_op(const plait_body *body, plait_ref op, const plait_ref *operands);
