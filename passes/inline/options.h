/* The inliner's options, checked and ready to use. */
#pragma once

#include "passes/inline/policy.h"

enum {
    INLINE_OPTION_COUNT = 8
};

extern const plait_option_info inline_options[INLINE_OPTION_COUNT];

/* The pass's `initialize` and `destroy_shared`. */
bool inline_options_check(plait_pass_state *state, void **shared);
void inline_options_destroy(void *shared);

inline_policy inline_policy_for(const plait_pass_state *state, const plait_module *module);

/* What simplifies this function. */
const plait_pipeline *inline_pipeline_for(const plait_pass_state *state, const plait_body *function);

int64_t inline_round_limit(const plait_pass_state *state);
