/* Symbols that a pass adds beside its anchor. Each waits in a body of its own until the join. */
#pragma once

#include "plait/ir.h"
#include "runtime/pipeline/executor.h"

typedef struct {
    plait_body *creator;
    plait_body *holder; /* stands in for the creator's parent, and holds just the new op */
} new_sibling;

/* On malloc, in the order of their creators and then of their making. */
struct sibling_list {
    VECTOR(new_sibling) added;
};

/* Moves the siblings in after their creators, marks both to be verified, and empties the list. */
void siblings_join(sibling_list *list);

/* Whether the body belongs to a sibling that has not joined yet. */
bool body_is_new_sibling(const plait_body *body);

op_state op_state_from_spec(const plait_module *module, const plait_op_spec *spec);
plait_body *body_with_empty_block(plait_module *module);
