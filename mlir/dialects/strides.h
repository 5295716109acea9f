/* The layouts of memrefs, as an offset and strides. Any of these numbers may be MLIR_DYNAMIC. */
#pragma once

#include "mlir/dialects/schema.h"

typedef struct {
    uint32_t rank;
    int64_t offset;
    int64_t *strides;
} strided_layout;

/* None for the identity. */
static inline plait_ref layout_of(const plait_module *module, plait_ref memref)
{
    return entity_at(module, memref)->children[1];
}

/* Whether it has a layout other than the identity, which `strided<[]>` and `strided<[1]>` also spell. */
bool has_layout(const plait_module *module, plait_ref memref);

static inline plait_ref memory_space_of(const plait_module *module, plait_ref memref)
{
    return entity_at(module, memref)->children[2];
}

/* For a ranked memref. False if its layout is neither the identity nor `strided<...>`: plait does not analyze
 * affine maps, so the rules about strides are not checked for them. */
bool strides_of(const plait_module *module, plait_ref memref, arena *memory, strided_layout *layout);

/* A memref with the elements and memory space of `like`, these sizes and a `strided<...>` layout. */
plait_ref memref_with_layout(plait_module *module, plait_ref like, const int64_t *sizes,
                             const strided_layout *layout, arena *scratch);

/* Makes the layout that of a subview with these offsets and strides. */
void narrow_layout(strided_layout *layout, const int64_t *offsets, const int64_t *strides);

/* The first dimension in which such a subview is known to leave the memref; -1 if there is none. */
int64_t dimension_out_of_bounds(const plait_module *module, plait_ref memref, const int64_t *offsets,
                                const int64_t *sizes, const int64_t *strides);

/* Whether memref.cast may turn one memref type into the other. */
bool memrefs_can_be_cast(const plait_module *module, plait_ref from, plait_ref to, arena *scratch);

/* Dynamic if either is, or on overflow; but zero times anything is zero. */
int64_t dynamic_product(int64_t a, int64_t b);
int64_t dynamic_sum(int64_t a, int64_t b);

/* The first operand and the first result must have the same memory space and element type. */
const char *check_same_storage(const op_instance *self);
