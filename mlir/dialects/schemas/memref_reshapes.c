/* The memref dialect's ops that regroup dimensions. */
#include "mlir/dialects/checks.h"
#include "mlir/dialects/strides.h"

static bool is_list_of_groups(const plait_module *module, plait_ref value)
{
    const entity *groups = entity_at(module, value);
    for (uint32_t i = 0; i < groups->child_count; i++) {
        const entity *group = entity_at(module, groups->children[i]);
        if (group->code != MLIR_ARRAY)
            return false;
        for (uint32_t k = 0; k < group->child_count; k++)
            if (!attribute_is_of_kind(module, group->children[k], &i64_attribute))
                return false;
    }
    return true;
}

static const attribute_kind reassociation_attribute = {"Array of 64-bit integer array attributes", MLIR_ARRAY,
                                                       .accepts = is_list_of_groups};

/* Each dimension of the collapsed type stands for a run of dimensions of the expanded one. */
typedef struct {
    plait_ref collapsed, expanded;
    value_range *runs;
    uint32_t count;
} regrouping;

static const char *check_run(const op_instance *self, const regrouping *shapes, uint32_t index)
{
    value_range run = shapes->runs[index];
    int64_t product = 1, size = mlir_dimension(self->module, shapes->collapsed, index);
    bool is_dynamic = false;
    for (uint32_t i = run.first; i < run.first + run.count; i++) {
        is_dynamic |= mlir_dimension(self->module, shapes->expanded, i) == MLIR_DYNAMIC;
        product = dynamic_product(product, mlir_dimension(self->module, shapes->expanded, i));
    }
    if (is_dynamic != (size == MLIR_DYNAMIC))
        return problem(
            self, "collapsed dim (%u) must be dynamic if and only if reassociation group is dynamic", index);
    if (!is_dynamic && product != size)
        return problem(self, "collapsed dim size (%lld) must equal reassociation group size (%lld)",
                       (long long)size, (long long)product);
    return NULL;
}

static const char *read_regrouping(const op_instance *self, regrouping *shapes)
{
    const plait_module *module = self->module;
    const entity *groups = entity_at(module, instance_property(self, "reassociation"));
    uint32_t rank = mlir_rank(module, shapes->expanded), next = 0;
    shapes->count = mlir_rank(module, shapes->collapsed);
    if (groups->child_count != shapes->count)
        return problem(self, "invalid number of reassociation groups: found %u, expected %u",
                       groups->child_count, shapes->count);
    shapes->runs = ARENA_ARRAY(self->scratch, value_range, shapes->count);
    for (uint32_t i = 0; i < shapes->count; i++) {
        const entity *group = entity_at(module, groups->children[i]);
        shapes->runs[i] = (value_range){next, group->child_count};
        for (uint32_t k = 0; k < group->child_count; k++)
            if (next >= rank || mlir_integer_value(module, group->children[k]) != next++)
                return "reassociation indices must be contiguous and in bounds";
        const char *fault =
            group->child_count ? check_run(self, shapes, i) : "reassociation groups may not be empty";
        if (fault)
            return fault;
    }
    for (; next < rank; next++)
        if (shapes->count || mlir_dimension(module, shapes->expanded, next) != 1)
            return shapes->count ? "expanded rank is inconsistent with the number of reassociation indices"
                                 : "rank 0 memrefs can only be extended/collapsed with/from ones";
    return check_same_storage(self);
}

/* Whether the source has a strided layout, which it then reads. An identity must stay one. */
static bool read_source_layout(const op_instance *self, strided_layout *layout, const char **fault)
{
    plait_ref source = self->op->operand_types[0], result = self->op->result_types[0];
    if (!*fault && !has_layout(self->module, source) && has_layout(self->module, result))
        *fault =
            problem(self, "expected a result with the identity layout but found %s", quoted(self, result));
    return !*fault && has_layout(self->module, source) &&
           strides_of(self->module, source, self->scratch, layout);
}

static const char *check_result_layout(const op_instance *self, const strided_layout *layout)
{
    plait_ref result = self->op->result_types[0];
    const int64_t *sizes = mlir_shape_of(self->module, result, self->scratch).dimensions;
    plait_ref expected = memref_with_layout(self->module, result, sizes, layout, self->scratch);
    return expected == result ? NULL
                              : problem(self, "expected type to be %s but found %s", quoted(self, expected),
                                        quoted(self, result));
}

static const char *check_expansion(const op_instance *self)
{
    regrouping shapes = {.collapsed = self->op->operand_types[0], .expanded = self->op->result_types[0]};
    uint32_t rank = mlir_rank(self->module, shapes.expanded);
    const char *fault = read_regrouping(self, &shapes);
    if (!fault)
        fault = check_mixed_list(self, "static_output_shape", 1, rank);
    for (uint32_t i = 0; !fault && i < rank; i++) {
        int64_t size = mlir_dimension(self->module, shapes.expanded, i);
        if (size != MLIR_DYNAMIC &&
            size != mlir_dense_integer(self->module, instance_property(self, "static_output_shape"), i))
            fault = problem(self, "invalid output shape provided at pos %u", i);
    }
    strided_layout source;
    if (!read_source_layout(self, &source, &fault))
        return fault;
    strided_layout layout = {rank, source.offset, ARENA_ARRAY(self->scratch, int64_t, rank)};
    for (uint32_t i = 0; i < rank; i++)
        layout.strides[i] = 1;
    for (uint32_t group = 0; group < shapes.count; group++) {
        int64_t stride = source.strides[group];
        for (uint32_t i = shapes.runs[group].first + shapes.runs[group].count;
             i-- > shapes.runs[group].first;) {
            layout.strides[i] = stride;
            stride = dynamic_product(stride, mlir_dimension(self->module, shapes.expanded, i));
        }
    }
    return check_result_layout(self, &layout);
}

const op_schema expand_shape_schema = {
    .operands = {{"src", &ranked_memref_type, SINGLE}, {"output_shape", &index_type, VARIADIC}},
    .results = {{"expand_shape", &ranked_memref_type, SINGLE}},
    .properties = {{"reassociation", &reassociation_attribute, REQUIRED},
                   {"static_output_shape", &i64_array_attribute, REQUIRED}},
    .names_results = true,
    .format =
        " %src #reassociation output_shape *output_shape/static_output_shape& : !src into !expand_shape",
    .check = check_expansion,
};

/* The run's innermost dimension that is not of size 1 gives the stride. False if the run has gaps. */
static bool collapse_run(const plait_module *module, plait_ref expanded, const int64_t *strides,
                         value_range run, int64_t *collapsed)
{
    uint32_t last = run.first + run.count - 1, inner = last;
    while (inner > run.first && mlir_dimension(module, expanded, inner) == 1)
        inner--;
    bool may_be_one = inner > run.first && mlir_dimension(module, expanded, inner) == MLIR_DYNAMIC;
    int64_t stride = *collapsed = may_be_one ? MLIR_DYNAMIC : strides[inner];
    for (uint32_t i = last; i > run.first; i--) {
        stride = dynamic_product(stride, mlir_dimension(module, expanded, i));
        if (mlir_dimension(module, expanded, i - 1) != 1 && !sizes_are_compatible(stride, strides[i - 1]))
            return false;
    }
    return true;
}

static const char *check_collapse(const op_instance *self)
{
    regrouping shapes = {.collapsed = self->op->result_types[0], .expanded = self->op->operand_types[0]};
    const char *fault = read_regrouping(self, &shapes);
    strided_layout source;
    if (!read_source_layout(self, &source, &fault))
        return fault;
    strided_layout layout = {shapes.count, source.offset, ARENA_ARRAY(self->scratch, int64_t, shapes.count)};
    for (uint32_t group = 0; group < shapes.count; group++)
        if (!collapse_run(self->module, shapes.expanded, source.strides, shapes.runs[group],
                          &layout.strides[group]))
            return "invalid source layout map or collapsing non-contiguous dims";
    return check_result_layout(self, &layout);
}

const op_schema collapse_shape_schema = {
    .operands = {{"src", &ranked_memref_type, SINGLE}},
    .results = {{"collapse_shape", &ranked_memref_type, SINGLE}},
    .properties = {{"reassociation", &reassociation_attribute, REQUIRED}},
    .names_results = true,
    .format = " %src #reassociation& : !src into !collapse_shape",
    .check = check_collapse,
};

static const char *check_reshape(const op_instance *self)
{
    const plait_module *module = self->module;
    plait_ref source = self->op->operand_types[0], shape = self->op->operand_types[1],
              result = self->op->result_types[0];
    if (mlir_rank(module, shape) != 1 ||
        !integer_or_index_type.accepts(module, mlir_element_type(module, shape)))
        return problem(self, "operand #1 must be 1D memref of signless integer or index values, but got %s",
                       quoted(self, shape));
    if (mlir_element_type(module, source) != mlir_element_type(module, result))
        return "element types of source and destination memref types should be the same";
    if (has_layout(module, source) || has_layout(module, result))
        return "source and result memref types should have identity affine map";
    if (mlir_kind_of(module, result) == MLIR_MEMREF_TYPE &&
        mlir_dimension(module, shape, 0) != mlir_rank(module, result))
        return "length of shape operand differs from the result's memref rank";
    return NULL;
}

const op_schema reshape_schema = {
    .operands = {{"source", &any_memref_type, SINGLE}, {"shape", &ranked_memref_type, SINGLE}},
    .results = {{"reshape", &any_memref_type, SINGLE}},
    .names_results = true,
    .format = " %source(%shape)&=",
    .check = check_reshape,
};
