/* What a body refers to that is a symbol or leads to one. Debug markers and locations do not count. */
#pragma once

#include "runtime/pass.h"
#include "support/vector.h"

/* Appends the entities with ENTITY_HAS_SYMBOLS among one node's operands, type and attributes. */
void append_symbol_uses(const plait_body *body, plait_ref node, u32_vector *uses, arena *memory);

/* Gives a `u32_vector` of such entities for the whole body, nested bodies apart. It may hold repeats, and is
 * in no order that a result may depend on. */
extern const plait_analysis_info symbol_uses_analysis;

/* The weight, for a parallel_range, of an item that asks the format about one symbol. */
uint64_t weigh_symbol_look_up(void *context, size_t index);
