/* The llvm dialect, apart from its branches. It has no custom syntax here, and of its rules only those are
 * checked that passes rely on. */
#include "ir/query.h"
#include "mlir/dialects/checks.h"
#include "mlir/dialects/constants.h"
#include "mlir/dialects/llvm_types.h"
#include "mlir/dialects/schemas/functions.h"

#define OPEN .keeps_unknown_properties = true
#define ONE_RESULT .results = {{"res", &any_type, SINGLE}}
#define FAST_MATH                                             \
    {                                                         \
        "fastmathFlags", &llvm_fast_math_attribute, DEFAULTED \
    }
#define OVERFLOW                                   \
    {                                              \
        "overflowFlags", &i32_attribute, DEFAULTED \
    }
#define UNARY .operands = {{"in", &any_type, SAME_AS_KEY}}, .results = {{"res", &any_type, KEY}}, OPEN
#define BINARY(types)                                                         \
    .operands = {{"lhs", &types, SAME_AS_KEY}, {"rhs", &types, SAME_AS_KEY}}, \
    .results = {{"res", &types, KEY}}, OPEN
#define COMPARISON                                                                    \
    .operands = {{"lhs", &any_type, KEY}, {"rhs", &any_type, SAME_AS_KEY}},           \
    .results = {{"res", &boolean_like, MASK_OF_KEY}}, OPEN, .lower = lower_predicate, \
    .raise = raise_predicate

static bool is_pointer(const plait_module *module, plait_ref type)
{
    return entity_kind_of(module, type) == TYPE_POINTER && !is_memref(module, type);
}

static bool is_vector(const plait_module *module, plait_ref type)
{
    return mlir_kind_of(module, type) == MLIR_VECTOR_TYPE && mlir_rank(module, type) == 1;
}

static const type_class pointer_type = {"LLVM pointer type", is_pointer, NULL};
static const type_class vector_type = {"LLVM dialect-compatible vector type", is_vector, NULL};

/* Symbols and calls. */

static const attribute_kind llvm_type_attribute = {"type attribute of LLVM function type",
                                                   .kind = MLIR_DIALECT_TYPE};

const op_schema llvm_function_schema = {
    .properties = {{"sym_name", &string_attribute, REQUIRED},
                   {"function_type", &llvm_type_attribute, REQUIRED},
                   {"arg_attrs", &dictionaries_attribute, IF_GIVEN},
                   {"res_attrs", &dictionaries_attribute, IF_GIVEN}},
    .regions = 1,
    OPEN,
    .check = check_function,
    .check_in_place = check_symbol,
};

const op_schema llvm_global_schema = {
    .properties = {{"sym_name", &string_attribute, REQUIRED}, {"global_type", &type_attribute, REQUIRED}},
    .regions = 1,
    OPEN,
    .check_in_place = check_symbol,
};

static const char *check_address_of(const plait_body *body, plait_ref op, arena *scratch)
{
    op_place definition;
    return resolve_operand(body, op, "global or function", scratch, &definition);
}

const op_schema llvm_address_of_schema = {
    .results = {{"res", &pointer_type, SINGLE}},
    .properties = {{"global_name", &flat_symbol_attribute, REQUIRED}},
    .lower = lower_first_property,
    .raise = raise_first_property,
    .check_in_place = check_address_of,
};

const op_schema llvm_return_schema = {.operands = {{"arg", &any_type, OPTIONAL}},
                                      .check_in_place = check_return};

static bool must_stay_a_call(const op_lowering *self)
{
    const entry_list *properties = &self->properties;
    return entries_get(properties, "no_inline") || entries_get(properties, "var_callee_type") ||
           copies_an_argument(self->instance.module, entries_get(properties, "arg_attrs"));
}

/* Whether the call ties itself to the frame that it is in: as a guaranteed tail call, or by returning twice,
 * which calls do not say in this dialect. */
static bool needs_its_frame(const op_lowering *self)
{
    static const char *const return_twice[] = {"setjmp", "sigsetjmp", "savectx", "vfork", "getcontext"};
    const plait_module *module = self->instance.module;
    plait_ref tail = entries_get(&self->properties, "TailCallKind"),
              callee = entries_get(&self->properties, "callee");
    const char *name = callee ? mlir_text(module, callee).bytes : "";
    for (size_t i = 0; i < COUNT_OF(return_twice); i++)
        if (strcmp(name + strspn(name, "_"), return_twice[i]) == 0)
            return true;
    return tail && mlir_text_has(module, tail, "musttail");
}

/* Such a call, or one with operand bundles, is a variant without a meaning. */
static const char *lower_call(op_lowering *self)
{
    if (self->instance.operands[1].count || needs_its_frame(self)) {
        self->code = LLVM_SPECIAL_CALL;
        return NULL;
    }
    self->flags = must_stay_a_call(self) ? NODE_MODIFIED : 0;
    entries_take(&self->properties, SEGMENT_SIZES);
    if (entries_get(&self->properties, "callee"))
        return lower_first_property(self);
    return self->instance.op->operand_count ? NULL
                                            : "must have either a `callee` attribute or at least an operand";
}

static void raise_call(op_raising *self)
{
    const mlir_op *view = self->view;
    if (view->code == LLVM_SPECIAL_CALL)
        return;
    if (!ref_is_local(op_operand(view->body, view->op, 0)))
        raise_first_property(self);
    raise_property(self, SEGMENT_SIZES,
                   integer_array(self->module, 32, (int64_t[]){view->operand_count, 0}, 2));
}

static const char *check_call(const plait_body *body, plait_ref op, arena *scratch)
{
    if (code_of(body, op) == LLVM_SPECIAL_CALL || ref_is_local(op_operand(body, op, 0)))
        return NULL;
    op_place callee;
    const char *fault = resolve_operand(body, op, "function", scratch, &callee);
    if (fault || !callee.op || code_of(callee.body, callee.op) != LLVM_FUNC)
        return fault;
    return check_call_types(body, op, op_attribute(callee.body, callee.op, "function_type"), scratch);
}

const op_schema llvm_call_schema = {
    .operands = {{"callee_operands", &any_type, VARIADIC}, {"op_bundle_operands", &any_type, VARIADIC}},
    .results = {{"result", &any_type, OPTIONAL}},
    .properties = {{"callee", &flat_symbol_attribute, IF_GIVEN},
                   {"arg_attrs", &dictionaries_attribute, IF_GIVEN},
                   {"no_inline", &unit_attribute, IF_GIVEN},
                   SEGMENTS_PROPERTY},
    OPEN,
    .lower = lower_call,
    .raise = raise_call,
    .check_in_place = check_call,
};

/* Constants. The attribute need not have the result's type: an index is converted and stays among the
 * properties too, and anything else makes a variant without a meaning. */

static const char *lower_constant(op_lowering *self)
{
    plait_module *module = self->instance.module;
    plait_ref value = entries_get(&self->properties, "value"), type = self->instance.op->result_types[0];
    const entity *attribute = entity_at(module, value);
    if (attribute->type == type && entity_kind_is_constant((entity_kind)attribute->kind))
        return lower_first_property(self);
    if (attribute->code == MLIR_INTEGER && mlir_kind_of(module, attribute->type) == MLIR_INDEX_TYPE &&
        mlir_kind_of(module, type) == MLIR_SIGNLESS_TYPE && entity_at(module, type)->extent <= 64)
        lower_to_operand(self, mlir_scalar(module, type, entity_bits(attribute)));
    else
        self->code = LLVM_CONVERTED_CONSTANT;
    return NULL;
}

static void raise_constant(op_raising *self)
{
    if (!entries_get(&self->properties, "value"))
        raise_first_property(self);
}

const op_schema llvm_constant_schema = {
    ONE_RESULT,
    .properties = {{"value", &any_attribute, REQUIRED}},
    .lower = lower_constant,
    .raise = raise_constant,
};

static const char *lower_zero(op_lowering *self)
{
    plait_module *module = self->instance.module;
    plait_ref type = self->instance.op->result_types[0], number = constant_uniform(module, type, 0);
    lower_to_operand(self, number ? number : typed_zero(module, type));
    return NULL;
}

const op_schema llvm_zero_schema = {ONE_RESULT, .lower = lower_zero};
const op_schema llvm_nullary_schema = {ONE_RESULT, OPEN};

/* Memory. */

const op_schema llvm_alloca_schema = {
    .operands = {{"arraySize", &any_integer_type, SINGLE}},
    .results = {{"res", &pointer_type, SINGLE}},
    .properties = {{"elem_type", &type_attribute, REQUIRED},
                   {"alignment", &i64_attribute, IF_GIVEN},
                   {"inalloca", &unit_attribute, IF_GIVEN}},
};

static const char *lower_access(op_lowering *self)
{
    plait_ref is_volatile = entries_get(&self->properties, "isVolatile");
    if (entries_get(&self->properties, "volatile_") || entries_get(&self->properties, "ordering") ||
        (is_volatile && !attribute_is_default(self->instance.module, is_volatile)))
        self->flags = NODE_VOLATILE;
    return NULL;
}

#define ACCESS                                                \
    .properties = {{"alignment", &i64_attribute, IF_GIVEN},   \
                   {"ordering", &i64_attribute, DEFAULTED},   \
                   {"volatile_", &unit_attribute, IF_GIVEN}}, \
    OPEN, .lower = lower_access

const op_schema llvm_load_schema = {.operands = {{"addr", &pointer_type, SINGLE}}, ONE_RESULT, ACCESS};
const op_schema llvm_store_schema = {
    .operands = {{"value", &any_type, SINGLE}, {"addr", &pointer_type, SINGLE}}, ACCESS};

const op_schema llvm_transfer_schema = {
    .operands = {{"dst", &pointer_type, SINGLE},
                 {"src", &any_type, SINGLE},
                 {"len", &any_integer_type, SINGLE}},
    .properties = {{"isVolatile", &boolean_attribute, REQUIRED}},
    OPEN,
    .lower = lower_access,
};

const op_schema llvm_marker_schema = {.operands = {{"value", &any_type, SINGLE}}, OPEN};

/* In the IR each index is an operand: a value, or a constant entity of type i32. */
static const char *lower_element_pointer(op_lowering *self)
{
    plait_module *module = self->instance.module;
    plait_ref indices = entries_take(&self->properties, "rawConstantIndices"),
              i32 = signless_type(module, 32);
    uint32_t dynamic = 0;
    lower_operands(self, 1);
    for (uint32_t i = 0; i < array_length(module, indices); i++) {
        int64_t index = mlir_dense_integer(module, indices, i);
        dynamic += index == INT32_MIN;
        lower_to_operand(self,
                         index == INT32_MIN ? MLIR_NEXT_OPERAND : mlir_scalar(module, i32, (uint64_t)index));
    }
    return dynamic == self->instance.operands[1].count
               ? NULL
               : "expected as many dynamic indices as specified in 'rawConstantIndices'";
}

static void raise_element_pointer(op_raising *self)
{
    const mlir_op *view = self->view;
    integer_list indices = {0};
    for (uint32_t i = 1; i < op_operand_count(view->body, view->op); i++) {
        plait_ref index = op_operand(view->body, view->op, i);
        VECTOR_PUSH(self->scratch, &indices,
                    ref_is_local(index) ? INT32_MIN : mlir_integer_value(self->module, index));
    }
    raise_property(self, "rawConstantIndices", integer_array(self->module, 32, indices.items, indices.count));
}

const op_schema llvm_element_pointer_schema = {
    .operands = {{"base", &any_type, SINGLE}, {"dynamicIndices", &integer_like, VARIADIC}},
    ONE_RESULT,
    .properties = {{"elem_type", &type_attribute, REQUIRED},
                   {"noWrapFlags", &i32_attribute, DEFAULTED},
                   {"rawConstantIndices", &i32_array_attribute, REQUIRED}},
    .lower = lower_element_pointer,
    .raise = raise_element_pointer,
};

/* Arithmetic. */

const op_schema llvm_unary_schema = {UNARY};
const op_schema llvm_zero_poison_schema = {UNARY,
                                           .properties = {{"is_zero_poison", &boolean_attribute, REQUIRED}}};
const op_schema llvm_absolute_schema = {UNARY,
                                        .properties = {{"is_int_min_poison", &boolean_attribute, REQUIRED}}};
const op_schema llvm_binary_schema = {BINARY(integer_like)};
const op_schema llvm_wrapping_schema = {BINARY(integer_like), .properties = {OVERFLOW}};
const op_schema llvm_float_unary_schema = {UNARY, .properties = {FAST_MATH}};
const op_schema llvm_float_binary_schema = {BINARY(any_type), .properties = {FAST_MATH}};
const op_schema llvm_integer_compare_schema = {
    COMPARISON, .properties = {{"predicate", &integer_predicate_attribute, REQUIRED}}};
const op_schema llvm_float_compare_schema = {
    COMPARISON, .properties = {{"predicate", &float_predicate_attribute, REQUIRED}, FAST_MATH}};
const op_schema llvm_cast_schema = {.operands = {{"arg", &any_type, SINGLE}}, ONE_RESULT, OPEN};
const op_schema llvm_truncate_schema = {
    .operands = {{"arg", &integer_like, SINGLE}}, ONE_RESULT, .properties = {OVERFLOW}};

const op_schema llvm_float_ternary_schema = {
    .operands = {{"a", &any_type, SAME_AS_KEY}, {"b", &any_type, SAME_AS_KEY}, {"c", &any_type, SAME_AS_KEY}},
    .results = {{"res", &any_type, KEY}},
    .properties = {FAST_MATH},
};

const op_schema llvm_select_schema = {
    .operands = {{"condition", &boolean_like, SINGLE},
                 {"trueValue", &any_type, SAME_AS_KEY},
                 {"falseValue", &any_type, SAME_AS_KEY}},
    .results = {{"res", &any_type, KEY}},
    .properties = {FAST_MATH},
};

/* Aggregates and vectors. The schema's first property is a list of literals after the operands. */

static const char *lower_positions(op_lowering *self)
{
    lower_operands(self, self->instance.op->operand_count);
    lower_to_literals(self, self->instance.schema->properties[0].name);
    return NULL;
}

static void raise_positions(op_raising *self)
{
    const property_definition *list = schema_of(self->view->code)->properties;
    raise_property(self, list->name, raise_literals(self, list->kind->width));
}

static const char *check_position(const op_instance *self)
{
    const mlir_op *op = self->op;
    plait_ref position = instance_property(self, "position"), type = op->operand_types[0];
    for (uint32_t i = 0; i < array_length(self->module, position); i++) {
        if (entity_kind_of(self->module, type) == TYPE_OTHER)
            return NULL;
        type = type_element(self->module, type, mlir_dense_integer(self->module, position, i));
        if (!type)
            return "position out of bounds";
    }
    plait_ref member = op->operand_count == 2 ? op->operand_types[1] : op->result_types[0];
    return member == type ? NULL
                          : problem(self, "Type mismatch: the member is %s, not %s", quoted(self, type),
                                    quoted(self, member));
}

#define POSITIONS(name, kind) \
    .properties = {{name, &kind, REQUIRED}}, .lower = lower_positions, .raise = raise_positions

const op_schema llvm_extract_schema = {
    .operands = {{"container", &any_type, SINGLE}},
    ONE_RESULT,
    POSITIONS("position", i64_array_attribute),
    .check = check_position,
};

const op_schema llvm_insert_schema = {
    .operands = {{"container", &any_type, SAME_AS_KEY}, {"value", &any_type, SINGLE}},
    .results = {{"res", &any_type, KEY}},
    POSITIONS("position", i64_array_attribute),
    .check = check_position,
};

const op_schema llvm_shuffle_schema = {
    .operands = {{"v1", &vector_type, KEY}, {"v2", &any_type, SAME_AS_KEY}},
    ONE_RESULT,
    POSITIONS("mask", i32_array_attribute),
};

const op_schema llvm_extract_element_schema = {
    .operands = {{"vector", &vector_type, KEY}, {"position", &any_integer_type, SINGLE}},
    .results = {{"res", &any_type, ELEMENT_OF_KEY}},
};

const op_schema llvm_insert_element_schema = {
    .operands = {{"vector", &vector_type, SAME_AS_KEY},
                 {"value", &any_type, ELEMENT_OF_KEY},
                 {"position", &any_integer_type, SINGLE}},
    .results = {{"res", &any_type, KEY}},
};
