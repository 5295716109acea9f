/* Computes the strides of memrefs. */
#include "mlir/dialects/strides.h"

int64_t dynamic_product(int64_t a, int64_t b)
{
    int64_t product;
    if (a == 0 || b == 0)
        return 0;
    return a == MLIR_DYNAMIC || b == MLIR_DYNAMIC || __builtin_mul_overflow(a, b, &product) ? MLIR_DYNAMIC
                                                                                            : product;
}

int64_t dynamic_sum(int64_t a, int64_t b)
{
    int64_t sum;
    return a == MLIR_DYNAMIC || b == MLIR_DYNAMIC || __builtin_add_overflow(a, b, &sum) ? MLIR_DYNAMIC : sum;
}

bool has_layout(const plait_module *module, plait_ref memref)
{
    plait_ref layout = layout_of(module, memref);
    if (mlir_kind_of(module, layout) != MLIR_STRIDED)
        return layout;
    uint32_t rank = entity_at(module, layout)->extent;
    return rank > 1 || mlir_dimension(module, layout, 0) != 0 ||
           (rank && mlir_dimension(module, layout, 1) != 1);
}

bool strides_of(const plait_module *module, plait_ref memref, arena *memory, strided_layout *layout)
{
    plait_ref given = layout_of(module, memref);
    uint32_t rank = mlir_rank(module, memref);
    if (given && (mlir_kind_of(module, given) != MLIR_STRIDED || entity_at(module, given)->extent != rank))
        return false;
    *layout = (strided_layout){rank, given ? mlir_dimension(module, given, 0) : 0,
                               ARENA_ARRAY(memory, int64_t, rank)};
    int64_t contiguous = 1;
    for (uint32_t i = rank; i-- > 0;) {
        int64_t size = mlir_dimension(module, memref, i);
        layout->strides[i] = given ? mlir_dimension(module, given, i + 1) : contiguous;
        contiguous = size > 0 ? dynamic_product(contiguous, size) : MLIR_DYNAMIC;
    }
    return true;
}

plait_ref memref_with_layout(plait_module *module, plait_ref like, const int64_t *sizes,
                             const strided_layout *layout, arena *scratch)
{
    int64_t *values = ARENA_ARRAY(scratch, int64_t, layout->rank + 1);
    values[0] = layout->offset;
    copy_bytes(values + 1, layout->strides, layout->rank * sizeof *values);
    return mlir_shaped_type(
        module, &(mlir_shape){MLIR_MEMREF_TYPE, mlir_element_type(module, like), layout->rank, sizes,
                              mlir_strided(module, values, layout->rank), memory_space_of(module, like)});
}

void narrow_layout(strided_layout *layout, const int64_t *offsets, const int64_t *strides)
{
    for (uint32_t i = 0; i < layout->rank; i++) {
        layout->offset = dynamic_sum(layout->offset, dynamic_product(offsets[i], layout->strides[i]));
        layout->strides[i] = dynamic_product(layout->strides[i], strides[i]);
    }
}

int64_t dimension_out_of_bounds(const plait_module *module, plait_ref memref, const int64_t *offsets,
                                const int64_t *sizes, const int64_t *strides)
{
    for (uint32_t i = 0; i < mlir_rank(module, memref); i++) {
        int64_t limit = mlir_dimension(module, memref, i);
        int64_t last = dynamic_sum(offsets[i], dynamic_product(dynamic_sum(sizes[i], -1), strides[i]));
        if (limit != MLIR_DYNAMIC && (limit || sizes[i]) && MAX(offsets[i], last) >= limit)
            return i;
    }
    return -1;
}

static bool layouts_are_compatible(const plait_module *module, plait_ref a, plait_ref b, arena *scratch)
{
    strided_layout first, second;
    if (!strides_of(module, a, scratch, &first) || !strides_of(module, b, scratch, &second))
        return true;
    for (uint32_t i = 0; i < first.rank; i++)
        if (mlir_dimension(module, a, i) != 1 && mlir_dimension(module, b, i) != 1 &&
            !sizes_are_compatible(first.strides[i], second.strides[i]))
            return false;
    return sizes_are_compatible(first.offset, second.offset);
}

bool memrefs_can_be_cast(const plait_module *module, plait_ref from, plait_ref to, arena *scratch)
{
    int ranked =
        (mlir_kind_of(module, from) == MLIR_MEMREF_TYPE) + (mlir_kind_of(module, to) == MLIR_MEMREF_TYPE);
    return ranked && memory_space_of(module, from) == memory_space_of(module, to) &&
           mlir_element_type(module, from) == mlir_element_type(module, to) &&
           shapes_are_compatible(module, from, to) &&
           (ranked == 1 || layouts_are_compatible(module, from, to, scratch));
}

const char *check_same_storage(const op_instance *self)
{
    const plait_module *module = self->module;
    plait_ref source = self->op->operand_types[0], result = self->op->result_types[0];
    const char *difference =
        memory_space_of(module, source) != memory_space_of(module, result)       ? "memory spaces"
        : mlir_element_type(module, source) != mlir_element_type(module, result) ? "element types"
                                                                                 : NULL;
    return difference ? problem(self, "different %s specified for source type %s and result memref type %s",
                                difference, quoted(self, source), quoted(self, result))
                      : NULL;
}
