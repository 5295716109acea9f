/* Replaces one call by a copy of its callee. */
#pragma once

#include "ir/clone.h"
#include "passes/inline/callee.h"

typedef struct {
    plait_ref call;
    plait_block frame; /* the block that opens with the stack storage around the call */
    bool is_nested;    /* in an op's region, which takes no more blocks */
    bool in_continue;  /* in a continue construct, which takes no dead end */
} inline_site;

typedef VECTOR(inline_site) inline_sites;

/* The calls at which something could be inlined, in program order. `in_continue` is set only if asked for. */
inline_sites find_inline_sites(const plait_body *body, bool finds_continues, arena *memory);

bool can_splice(const plait_body *body, const inline_site *site, const inline_callee *callee);

/* `copier` is a new cloner from the callee's body; afterwards it knows the copies. With `keeps_rest_apart`,
 * what follows the call gets a block of its own. Splicing a block's calls last first moves each op only once.
 * Pinned values are left where they were defined. */
void splice_call(cloner *copier, const inline_site *site, const inline_callee *callee, bool keeps_rest_apart);
