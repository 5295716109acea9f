/* What the test plugins share. They use the public API alone, as a user's would. */
#pragma once

#include "plait/instrumentation.h"
#include "plait/ir.h"
#include "plait/plait.h"

#include <stdio.h>
#include <string.h>

#ifndef COUNT_OF
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#endif
#define FUNCTION_PASS(pass_name, function, ...)                                                \
    {                                                                                          \
        .name = pass_name, .anchor_traits = PLAIT_TRAIT_FUNCTION, .run = function, __VA_ARGS__ \
    }
#define OPTIONS(list) .options = (list), .option_count = COUNT_OF(list)

static inline bool is_named(const plait_body *body, const char *name)
{
    plait_text own = plait_body_name(body);
    return own.length == strlen(name) && memcmp(own.bytes, name, own.length) == 0;
}

static inline unsigned count_ops(const plait_body *body)
{
    unsigned count = 0;
    for (plait_ref op = 0; (op = plait_next_op(body, op));)
        count++;
    return count;
}

/* Gives an op, or for none the body's own, a string attribute. */
static inline void tag(plait_rewriter *rewriter, plait_body *body, plait_ref op, const char *name,
                       const char *text)
{
    plait_module *module = plait_body_module(body);
    plait_ref attributes = op ? plait_op_attributes(body, op) : plait_body_attributes(body);
    plait_set_attributes(rewriter, op,
                         plait_with_attribute(module, attributes, name, plait_make_string(module, text)));
}

/* Erases the first op that nothing needs. False if there is none. */
static inline bool erase_one_dead_op(plait_rewriter *rewriter, plait_body *body)
{
    for (plait_ref op = 0; (op = plait_next_op(body, op));) {
        if (plait_op_is_removable(body, op) && !plait_op_is_used(body, op)) {
            plait_erase_op(rewriter, op);
            return true;
        }
    }
    return false;
}

/* The result points into itself, as real ones do. */
typedef struct {
    const unsigned *count;
} op_count;

static inline const void *compute_op_count(plait_analysis_state *state)
{
    op_count *result = plait_analysis_allocate(state, sizeof *result);
    unsigned *count = plait_analysis_allocate(state, sizeof *count);
    *count = count_ops(plait_analysis_anchor(state));
    result->count = count;
    return result;
}

static inline bool register_all(plait_context *context, const plait_pass_info *passes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!plait_register_pass(context, &passes[i]))
            return false;
    return true;
}
