/* What the memory passes share. */
#pragma once

#include "analysis/alias.h"
#include "analysis/dominance.h"
#include "passes/values.h"

static inline bool type_is_aggregate(const plait_module *module, plait_ref type)
{
    entity_kind kind = entity_kind_of(module, type);
    return kind == TYPE_ARRAY || kind == TYPE_STRUCT;
}

/* The indices that lead from a composite to one of its parts. */
typedef struct {
    uint32_t depth;
    uint32_t indices[LAYOUT_DEPTH_LIMIT];
} part_path;

/* Finds the part of type `part` that lies `offset` bytes into a `whole`. */
bool find_part(layouts *sizes, plait_ref whole, int32_t offset, plait_ref part, part_path *path);

/* An index for an access chain. */
plait_ref index_constant(plait_module *module, uint32_t index);

/* A pointer to that part, or its value; `whole` itself for an empty path. None if it cannot be built. */
plait_ref build_part(plait_rewriter *rewriter, plait_ref like, plait_meaning chain_or_extract,
                     plait_ref whole, const part_path *path, plait_ref part);

/* Whether a BITCAST gives what storing a `from` and loading a `to` would. */
bool can_reinterpret(const plait_body *body, plait_ref like, plait_ref from, plait_ref to);

/* The constant entity of this type at a place in a constant global; none if it is not known. */
plait_ref known_contents(plait_pass_state *state, alias_analysis *aliases, address place, plait_ref type);

/* Gives a new op the precision and the marks of the one that it replaces. */
void inherit_marks(plait_rewriter *rewriter, plait_ref op, plait_ref original);

/* Whether a pointer is used only by plain loads and stores, directly or through access chains. */
bool pointer_can_move(alias_analysis *aliases, plait_ref pointer, u32_vector *scratch);

/* Points the operand of such a load, store or chain at a `base` in another address space, and rebuilds the
 * chains that follow from it. */
void move_pointer_use(plait_rewriter *rewriter, plait_ref user, uint32_t index, plait_ref base,
                      arena *scratch);

/* Erases the pointers of alias_collect_pointers that nothing uses. */
void erase_unused_pointers(plait_rewriter *rewriter, const u32_vector *pointers);

/* Erases an allocation that is never read, with all that writes it, and returns how many such ops there were.
 */
uint32_t erase_if_write_only(plait_rewriter *rewriter, alias_analysis *aliases, plait_ref allocation,
                             u32_vector *pointers);

/* For a format whose constants are operands. */
void set_initializer(plait_rewriter *rewriter, plait_ref local, plait_ref constant);

/* For forward-memory: reads copies of constant memory from the original, and loads only the parts of a
 * constant aggregate that are used. */
void forward_constant_aggregates(plait_rewriter *rewriter, alias_analysis *aliases, const dominance *tree,
                                 const u32_vector *loads);
