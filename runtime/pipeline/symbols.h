/* The symbols that ops define, and finding an op by its symbol. */
#pragma once

#include "runtime/pass.h"

/* Zero for an op that is not a symbol. */
static inline symbol_definition op_symbol(const plait_body *body, plait_ref op)
{
    return op_has(body, op, PLAIT_TRAIT_SYMBOL) ? body->module->format->symbol(body, op)
                                                : (symbol_definition){0};
}

static inline symbol_definition body_symbol(const plait_body *body)
{
    return body->parent ? op_symbol(body->parent, body->anchor) : (symbol_definition){0};
}

/* What messages and reports call a body: its symbol's name, or else its op's. */
static inline text_span body_label(const plait_body *body)
{
    text_span name = body_symbol(body).name;
    return name.length ? name
                       : text_of(body->parent ? body_description(body)->name : "the top of the module");
}

/* The op of `scope` that defines the symbol; none if there is none. The scope may be around the anchor. */
plait_ref find_symbol_in(plait_pass_state *state, plait_body *scope, plait_ref symbol);
