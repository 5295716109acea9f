/* The memref dialect's casts, views and queries. */
#include "mlir/dialects/checks.h"
#include "mlir/dialects/strides.h"
#include "mlir/dialects/syntax.h"

#define ANY_SOURCE                         \
    {                                      \
        "source", &any_memref_type, SINGLE \
    }
#define RANKED_SOURCE                         \
    {                                         \
        "source", &ranked_memref_type, SINGLE \
    }
#define NAMED_RESULT(name, types) .results = {{name, &types, SINGLE}}, .names_results = true

static bool is_ranked(const plait_module *module, plait_ref memref)
{
    return mlir_kind_of(module, memref) == MLIR_MEMREF_TYPE;
}

/* Casts. */

static const char *check_cast(const op_instance *self)
{
    bool fits = memrefs_can_be_cast(self->module, self->op->operand_types[0], self->op->result_types[0],
                                    self->scratch);
    return fits ? NULL : cast_problem(self);
}

const op_schema memref_cast_schema = {
    .operands = {ANY_SOURCE},
    NAMED_RESULT("cast", any_memref_type),
    .format = " %source& : !source to !cast",
    .check = check_cast,
};

static const char *check_memory_space_cast(const op_instance *self)
{
    mlir_shape shape = mlir_shape_of(self->module, self->op->operand_types[0], self->scratch);
    shape.memory_space = memory_space_of(self->module, self->op->result_types[0]);
    return mlir_shaped_type(self->module, &shape) == self->op->result_types[0] ? NULL : cast_problem(self);
}

const op_schema memory_space_cast_schema = {
    .operands = {ANY_SOURCE},
    NAMED_RESULT("memspacecast", any_memref_type),
    .format = " %source& : !source to !memspacecast",
    .check = check_memory_space_cast,
};

static const attribute_kind assumed_alignment_attribute = {
    "32-bit signless integer attribute whose value is a power of two", MLIR_INTEGER, .width = 32,
    .accepts = is_power_of_two};

const op_schema assume_alignment_schema = {
    .operands = {{"memref", &ranked_memref_type, KEY}},
    .results = {{"assume_align", &ranked_memref_type, SAME_AS_KEY}},
    .properties = {{"alignment", &assumed_alignment_attribute, REQUIRED}},
    .names_results = true,
    .format = " %memref, #alignment& : !memref",
};

static bool parse_distinct_objects(op_parser *self)
{
    bool is_parsed = parse_by_format(self);
    self->result_types = self->operand_types;
    return is_parsed;
}

static const char *check_distinct_objects(const op_instance *self)
{
    return self->op->operand_count
               ? check_types(self, "result", all_result_types(self), all_operand_types(self))
               : "expected at least one operand";
}

const op_schema distinct_objects_schema = {
    .operands = {{"operands", &ranked_memref_type, VARIADIC}},
    .results = {{"results", &ranked_memref_type, VARIADIC}},
    .format = " %operands& : !operands",
    .parse = parse_distinct_objects,
    .check = check_distinct_objects,
};

/* Offsets, sizes and strides. */

typedef struct {
    integer_list offsets, sizes, strides;
} window;

static const char *read_window(const op_instance *self, uint32_t offset_count, uint32_t rank, window *read)
{
    static const char *const properties[] = {"static_offsets", "static_sizes", "static_strides"};
    integer_list *lists[] = {&read->offsets, &read->sizes, &read->strides};
    for (uint32_t i = 0; i < COUNT_OF(lists); i++) {
        const char *fault = check_mixed_list(self, properties[i], i + 1, i ? rank : offset_count);
        if (fault)
            return fault;
        *lists[i] = array_integers(self->module, instance_property(self, properties[i]), self->scratch);
        for (uint32_t k = 0; lists[i] != &read->strides && k < lists[i]->count; k++)
            if (lists[i]->items[k] < 0 && lists[i]->items[k] != MLIR_DYNAMIC)
                return problem(self, "expected %s to be non-negative, but got %lld",
                               self->schema->operands[i + 1].name, (long long)lists[i]->items[k]);
    }
    return check_same_storage(self);
}

/* What the result type states must be what the op states. */
static const char *check_stated(const op_instance *self, const char *noun, int64_t in_type, int64_t in_op,
                                uint32_t dimension)
{
    if (in_type == MLIR_DYNAMIC || in_type == in_op)
        return NULL;
    return problem(self, "expected result type with %s = %s instead of %lld in dim = %u", noun,
                   in_op == MLIR_DYNAMIC ? "dynamic" : problem(self, "%lld", (long long)in_op),
                   (long long)in_type, dimension);
}

static const char *check_reinterpret_cast(const op_instance *self)
{
    plait_ref result = self->op->result_types[0];
    window given;
    const char *fault = read_window(self, 1, mlir_rank(self->module, result), &given);
    for (uint32_t i = 0; !fault && i < given.sizes.count; i++)
        fault = check_stated(self, "size", mlir_dimension(self->module, result, i), given.sizes.items[i], i);
    strided_layout layout;
    if (fault || !strides_of(self->module, result, self->scratch, &layout))
        return fault;
    fault = check_stated(self, "offset", layout.offset, given.offsets.items[0], 0);
    for (uint32_t i = 0; !fault && i < layout.rank; i++)
        fault = check_stated(self, "stride", layout.strides[i], given.strides.items[i], i);
    return fault;
}

#define WINDOW(source)                                                 \
    .operands = {source,                                               \
                 {"offsets", &index_type, VARIADIC},                   \
                 {"sizes", &index_type, VARIADIC},                     \
                 {"strides", &index_type, VARIADIC}},                  \
    .properties = {{"static_offsets", &i64_array_attribute, REQUIRED}, \
                   {"static_sizes", &i64_array_attribute, REQUIRED},   \
                   {"static_strides", &i64_array_attribute, REQUIRED}, \
                   SEGMENTS_PROPERTY}

const op_schema reinterpret_cast_schema = {
    WINDOW(ANY_SOURCE),
    NAMED_RESULT("reinterpret_cast", ranked_memref_type),
    .format = " %source to offset: *offsets/static_offsets, sizes: *sizes/static_sizes, "
              "strides: *strides/static_strides& : !source to !reinterpret_cast",
    .check = check_reinterpret_cast,
};

/* Whether the result is the window, less some dimensions of size 1. The strides count unless they are NULL.
 */
static bool is_rank_reduced(const plait_module *module, plait_ref result, const window *given,
                            const int64_t *strides, const int64_t *result_strides)
{
    uint32_t matched = 0;
    for (uint32_t i = 0; i < given->sizes.count; i++) {
        if (matched < mlir_rank(module, result) &&
            mlir_dimension(module, result, matched) == given->sizes.items[i] &&
            (!strides || strides[i] == result_strides[matched]))
            matched++;
        else if (given->sizes.items[i] != 1)
            return false;
    }
    return matched == mlir_rank(module, result);
}

static const char *check_subview(const op_instance *self)
{
    const plait_module *module = self->module;
    plait_ref source = self->op->operand_types[0], result = self->op->result_types[0];
    window given;
    const char *fault = read_window(self, mlir_rank(module, source), mlir_rank(module, source), &given);
    if (fault)
        return fault;
    if (!is_rank_reduced(module, result, &given, NULL, NULL))
        return problem(self,
                       "expected result type to be the window or a rank-reduced version. (mismatch of result "
                       "sizes), but got %s",
                       quoted(self, result));
    strided_layout expected, layout;
    if (strides_of(module, source, self->scratch, &expected) &&
        strides_of(module, result, self->scratch, &layout)) {
        narrow_layout(&expected, given.offsets.items, given.strides.items);
        if (expected.offset != layout.offset ||
            !is_rank_reduced(module, result, &given, expected.strides, layout.strides))
            return problem(self,
                           "expected result type to be %s or a rank-reduced version. (mismatch of result "
                           "layout), but got %s",
                           quoted(self, memref_with_layout(self->module, result, given.sizes.items, &expected,
                                                           self->scratch)),
                           quoted(self, result));
    }
    int64_t outside =
        dimension_out_of_bounds(module, source, given.offsets.items, given.sizes.items, given.strides.items);
    return outside < 0 ? NULL
                       : problem(self, "slice along dimension %u runs out-of-bounds", (uint32_t)outside);
}

const op_schema subview_schema = {
    WINDOW(RANKED_SOURCE),
    NAMED_RESULT("subview", ranked_memref_type),
    .format =
        " %source*offsets/static_offsets *sizes/static_sizes *strides/static_strides& : !source to !subview",
    .check = check_subview,
};

/* Other views. */

static const char *check_view(const op_instance *self)
{
    const plait_module *module = self->module;
    plait_ref source = self->op->operand_types[0], result = self->op->result_types[0];
    if (has_layout(module, source) || has_layout(module, result))
        return "unsupported map for base or result memref type";
    if (memory_space_of(module, source) != memory_space_of(module, result))
        return problem(self,
                       "different memory spaces specified for base memref type %s and view memref type %s",
                       quoted(self, source), quoted(self, result));
    if (self->operands[2].count != dynamic_dimension_count(module, result))
        return problem(self, "incorrect number of size operands for type %s", quoted(self, result));
    return NULL;
}

static bool is_byte_buffer(const plait_module *module, plait_ref type)
{
    return is_ranked(module, type) && mlir_rank(module, type) == 1 &&
           is_signless(module, mlir_element_type(module, type), 8);
}

static const type_class byte_buffer_type = {"1D memref of 8-bit signless integer values", is_byte_buffer,
                                            NULL};

const op_schema view_schema = {
    .operands = {{"source", &byte_buffer_type, SINGLE},
                 {"byte_shift", &index_type, SINGLE},
                 {"sizes", &index_type, VARIADIC}},
    NAMED_RESULT("view", ranked_memref_type),
    .format = " %source[%byte_shift][%sizes]& : !source to !view",
    .check = check_view,
};

/* From the map's text, which is canonical: "(d0, d1) -> (d1, d0)". NULL unless it permutes `rank` dimensions.
 */
static const uint32_t *read_permutation(const op_instance *self, plait_ref map, uint32_t rank)
{
    mlir_affine_shape shape = mlir_affine_shape_of(self->module, map);
    if (shape.dimensions != rank || shape.results != rank)
        return NULL;
    uint32_t *order = ARENA_ARRAY(self->scratch, uint32_t, rank);
    bool *is_taken = ARENA_ZEROED(self->scratch, bool, rank);
    const char *at = strstr(mlir_text(self->module, map).bytes, "-> (") + strlen("-> (");
    for (uint32_t i = 0; i < rank; i++) {
        char *end;
        unsigned long dimension = strtoul(at + 1, &end, 10);
        if (*at != 'd' || *end != (i + 1 < rank ? ',' : ')') || dimension >= rank || is_taken[dimension])
            return NULL;
        is_taken[dimension] = true;
        order[i] = (uint32_t)dimension;
        at = end + strlen(", ");
    }
    return order;
}

static const char *check_transpose(const op_instance *self)
{
    const plait_module *module = self->module;
    plait_ref source = self->op->operand_types[0], result = self->op->result_types[0];
    uint32_t rank = mlir_rank(module, source);
    const uint32_t *order = read_permutation(self, instance_property(self, "permutation"), rank);
    if (!order)
        return "expected a permutation map of same rank as the input";
    strided_layout from, to;
    bool has_strides =
        strides_of(module, source, self->scratch, &from) && strides_of(module, result, self->scratch, &to);
    bool fits = mlir_rank(module, result) == rank && (!has_strides || from.offset == to.offset);
    for (uint32_t i = 0; fits && i < rank; i++)
        fits = mlir_dimension(module, result, i) == mlir_dimension(module, source, order[i]) &&
               (!has_strides || to.strides[i] == from.strides[order[i]]);
    return fits ? check_same_storage(self)
                : problem(self, "result type %s is not equivalent to the transposed input type",
                          quoted(self, result));
}

static const attribute_kind affine_map_attribute = {"AffineMap attribute", .kind = MLIR_AFFINE_MAP};

const op_schema transpose_schema = {
    .operands = {RANKED_SOURCE},
    NAMED_RESULT("transpose", ranked_memref_type),
    .properties = {{"permutation", &affine_map_attribute, REQUIRED}},
    .format = " %source #permutation& : !source to !transpose",
    .check = check_transpose,
};

/* Queries. */

static bool has_dimensions(const plait_module *module, plait_ref type)
{
    return is_memref(module, type) && (!is_ranked(module, type) || mlir_rank(module, type));
}

static const type_class memref_with_dimensions = {
    "unranked.memref of any type values or non-0-ranked.memref of any type values", has_dimensions, NULL};

const op_schema dimension_schema = {
    .operands = {{"source", &memref_with_dimensions, SINGLE}, {"index", &index_type, SINGLE}},
    NAMED_RESULT("dim", index_type),
    .format = "& %source, %index : !source",
};

const op_schema rank_schema = {
    .operands = {ANY_SOURCE},
    .results = {{"result", &index_type, SINGLE}},
    .format = " %source& : !source",
};

const op_schema aligned_pointer_schema = {
    .operands = {ANY_SOURCE},
    NAMED_RESULT("intptr", index_type),
    .format = " %source : !source -> !intptr&",
};

static const char *check_strided_metadata(const op_instance *self)
{
    mlir_shape base = mlir_shape_of(self->module, self->op->operand_types[0], self->scratch);
    uint32_t numbers = 1 + 2 * base.rank;
    base.rank = 0;
    base.layout = 0;
    type_list rest = prepend_types(self, mlir_index_type(self->module), numbers, (type_list){0});
    return check_types(self, "result", all_result_types(self),
                       prepend_types(self, mlir_shaped_type(self->module, &base), 1, rest));
}

const op_schema strided_metadata_schema = {
    .operands = {RANKED_SOURCE},
    .results = {{"results", &any_type, VARIADIC}},
    .format = " %source : !source -> !results&",
    .check = check_strided_metadata,
};
