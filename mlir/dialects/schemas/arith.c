/* The arith and math dialects. */
#include "mlir/dialects/syntax.h"

#define FAST_MATH                                   \
    {                                               \
        "fastmath", &fast_math_attribute, DEFAULTED \
    }
#define OVERFLOW                                        \
    {                                                   \
        "overflowFlags", &overflow_attribute, DEFAULTED \
    }

#define UNARY(types) .operands = {{"operand", &types, SAME_AS_KEY}}, .results = {{"result", &types, KEY}}
#define BINARY(types)                                                         \
    .operands = {{"lhs", &types, SAME_AS_KEY}, {"rhs", &types, SAME_AS_KEY}}, \
    .results = {{"result", &types, KEY}}
#define CONVERSION(from, to) .operands = {{"in", &from, SINGLE}}, .results = {{"out", &to, SINGLE}}

/* Constants. */

static bool is_typed(const plait_module *module, plait_ref value)
{
    return entity_at(module, value)->type != 0 || mlir_kind_of(module, value) == MLIR_DIALECT_ATTRIBUTE;
}

static const attribute_kind typed_attribute = {"TypedAttr instance", .accepts = is_typed};

static bool parse_constant(op_parser *self)
{
    if (!parse_attributes(self))
        return false;
    const char *position = mlir_position(self->parser);
    plait_ref value = mlir_parse_attribute(self->parser, 0);
    if (!value)
        return false;
    plait_ref type = entity_at(self->module, value)->type;
    if (!type)
        return mlir_error(self->parser, position, "invalid kind of attribute specified: it has no type");
    set_property(self, "value", value);
    VECTOR_PUSH(self->scratch, &self->result_types, type);
    return true;
}

static void print_constant(op_printer *self)
{
    print_attributes(self, " ", "value");
    print_entity(self, " ", instance_property(&self->instance, "value"));
}

static const char *check_constant(const op_instance *self)
{
    const entity *value = entity_at(self->module, instance_property(self, "value"));
    plait_ref type = self->op->result_types[0];
    if (value->type != type)
        return "failed to verify that all of {value, result} have same type";
    if (mlir_is_integer_type(self->module, type) && mlir_kind_of(self->module, type) != MLIR_SIGNLESS_TYPE)
        return "integer return type must be signless";
    if (value->code == MLIR_STRING)
        return "value must be an integer, float, or elements attribute";
    return NULL;
}

const op_schema constant_schema = {
    .results = {{"result", &any_type, SINGLE}},
    .properties = {{"value", &typed_attribute, REQUIRED}},
    .parse = parse_constant,
    .print = print_constant,
    .lower = lower_first_property,
    .raise = raise_first_property,
    .check = check_constant,
};

/* Integers. */

const op_schema integer_unary_schema = {UNARY(integer_or_index_like), .format = " %operand& : !result"};
const op_schema integer_binary_schema = {BINARY(integer_or_index_like), .format = " %lhs, %rhs& : !result"};

const op_schema wrapping_schema = {
    BINARY(integer_or_index_like),
    .properties = {OVERFLOW},
    .format = " %lhs, %rhs{ overflow#overflowFlags}& : !result",
};

const op_schema exact_schema = {
    BINARY(integer_or_index_like),
    .properties = {{"isExact", &unit_attribute, IF_GIVEN}},
    .format = " %lhs, %rhs{ exact#isExact}& : !result",
};

const op_schema extended_add_schema = {
    .operands = {{"lhs", &integer_or_index_like, SAME_AS_KEY}, {"rhs", &integer_or_index_like, SAME_AS_KEY}},
    .results = {{"sum", &integer_or_index_like, KEY}, {"overflow", &boolean_like, MASK_OF_KEY}},
    .names_results = true,
    .format = " %lhs, %rhs& : !sum, !overflow",
};

const op_schema extended_multiply_schema = {
    .operands = {{"lhs", &integer_or_index_like, KEY}, {"rhs", &integer_or_index_like, SAME_AS_KEY}},
    .results = {{"low", &integer_or_index_like, SAME_AS_KEY}, {"high", &integer_or_index_like, SAME_AS_KEY}},
    .names_results = true,
    .format = " %lhs, %rhs& : !lhs",
};

const op_schema integer_compare_schema = {
    .operands = {{"lhs", &integer_or_index_like, KEY}, {"rhs", &integer_or_index_like, SAME_AS_KEY}},
    .results = {{"result", &boolean_like, MASK_OF_KEY}},
    .properties = {{"predicate", &integer_predicate_attribute, REQUIRED}},
    .format = " #predicate, %lhs, %rhs& : !lhs",
    .lower = lower_predicate,
    .raise = raise_predicate,
};

/* Floats. */

const op_schema float_unary_schema = {
    UNARY(float_like),
    .properties = {FAST_MATH},
    .format = " %operand{ fastmath#fastmath}& : !result",
};

const op_schema float_binary_schema = {
    BINARY(float_like),
    .properties = {FAST_MATH},
    .format = " %lhs, %rhs{ fastmath#fastmath}& : !result",
};

const op_schema float_ternary_schema = {
    .operands = {{"a", &float_like, SAME_AS_KEY},
                 {"b", &float_like, SAME_AS_KEY},
                 {"c", &float_like, SAME_AS_KEY}},
    .results = {{"result", &float_like, KEY}},
    .properties = {FAST_MATH},
    .format = " %a, %b, %c{ fastmath#fastmath}& : !result",
};

const op_schema clamp_schema = {
    .operands = {{"value", &float_like, SAME_AS_KEY},
                 {"min", &float_like, SAME_AS_KEY},
                 {"max", &float_like, SAME_AS_KEY}},
    .results = {{"result", &float_like, KEY}},
    .properties = {FAST_MATH},
    .format = " %value to [%min, %max]{ fastmath#fastmath}& : !result",
};

const op_schema float_compare_schema = {
    .operands = {{"lhs", &float_like, KEY}, {"rhs", &float_like, SAME_AS_KEY}},
    .results = {{"result", &boolean_like, MASK_OF_KEY}},
    .properties = {{"predicate", &float_predicate_attribute, REQUIRED}, FAST_MATH},
    .format = " #predicate, %lhs, %rhs{ fastmath#fastmath}& : !lhs",
    .lower = lower_predicate,
    .raise = raise_predicate,
};

const op_schema classify_schema = {
    .operands = {{"operand", &float_like, KEY}},
    .results = {{"result", &boolean_like, MASK_OF_KEY}},
    .properties = {FAST_MATH},
    .format = " %operand& : !operand",
};

const op_schema sine_and_cosine_schema = {
    .operands = {{"operand", &float_like, KEY}},
    .results = {{"sin", &float_like, SAME_AS_KEY}, {"cos", &float_like, SAME_AS_KEY}},
    .names_results = true,
    .properties = {FAST_MATH},
    .format = " %operand{ fastmath#fastmath}& : !operand",
};

static const char *check_shape(const op_instance *self)
{
    for (uint32_t i = 0; i < self->op->operand_count; i++)
        if (!have_same_shape(self->module, self->op->operand_types[i], self->op->result_types[0]))
            return "requires the same shape for all operands and results";
    return NULL;
}

const op_schema integer_power_schema = {
    .operands = {{"lhs", &float_like, KEY}, {"rhs", &integer_or_index_like, SINGLE}},
    .results = {{"result", &float_like, SAME_AS_KEY}},
    .properties = {FAST_MATH},
    .format = " %lhs, %rhs{ fastmath#fastmath}& : !lhs, !rhs",
    .check = check_shape,
};

/* Conversions. */

static const entity *element_of(const plait_module *module, plait_ref type)
{
    return entity_at(module, mlir_element_type(module, type));
}

/* How many bits the result's elements have more than the operand's. */
static int64_t growth(const op_instance *self)
{
    return (int64_t)element_of(self->module, self->op->result_types[0])->extent -
           element_of(self->module, self->op->operand_types[0])->extent;
}

static const char *check_scaled_extension(const op_instance *self)
{
    return growth(self) > 0 ? NULL : cast_problem(self);
}

static const char *check_scaled_truncation(const op_instance *self)
{
    return growth(self) < 0 ? NULL : cast_problem(self);
}

static const char *check_extension(const op_instance *self)
{
    return growth(self) > 0 ? check_shape(self) : cast_problem(self);
}

static const char *check_truncation(const op_instance *self)
{
    return growth(self) < 0 ? check_shape(self) : cast_problem(self);
}

static const char *check_bitcast(const op_instance *self)
{
    return growth(self) == 0 ? check_shape(self) : cast_problem(self);
}

static const char *check_index_cast(const op_instance *self)
{
    bool changes_kind = element_of(self->module, self->op->result_types[0])->code !=
                        element_of(self->module, self->op->operand_types[0])->code;
    return changes_kind ? check_shape(self) : cast_problem(self);
}

/* A rounding mode changes the result, and the cast of a memref is no arithmetic. */
static const char *lower_conversion(op_lowering *self)
{
    if (entries_get(&self->properties, "roundingmode") ||
        is_memref(self->instance.module, self->instance.op->result_types[0]))
        self->flags = NODE_MODIFIED;
    return NULL;
}

static bool holds_integers_or_indices(const plait_module *module, plait_ref type)
{
    return integer_or_index_type.accepts(module, mlir_element_type(module, type));
}

static bool holds_integers_or_floats(const plait_module *module, plait_ref type)
{
    return integer_or_float_type.accepts(module, mlir_element_type(module, type));
}

static const type_class index_castable = {"signless-integer-like or memref of signless-integer",
                                          holds_integers_or_indices, NULL};
static const type_class bit_castable = {
    "signless-integer-or-float-like or memref of signless-integer or float", holds_integers_or_floats, NULL};

static const attribute_kind rounding_attribute = {
    "Floating point rounding mode", MLIR_INTEGER, .width = 32,
    .cases = (const char *const[]){"to_nearest_even", "downward", "upward", "toward_zero", "to_nearest_away",
                                   NULL}};

#define PLAIN_CONVERSION " %in& : !in to !out"

const op_schema integer_extend_schema = {CONVERSION(integer_like, integer_like), .format = PLAIN_CONVERSION,
                                         .check = check_extension};
const op_schema integer_to_float_schema = {CONVERSION(integer_like, float_like), .format = PLAIN_CONVERSION,
                                           .check = check_shape};
const op_schema float_to_integer_schema = {CONVERSION(float_like, integer_like), .format = PLAIN_CONVERSION,
                                           .check = check_shape};
const op_schema index_cast_schema = {CONVERSION(index_castable, index_castable), .format = PLAIN_CONVERSION,
                                     .lower = lower_conversion, .check = check_index_cast};
const op_schema bitcast_schema = {CONVERSION(bit_castable, bit_castable), .format = PLAIN_CONVERSION,
                                  .lower = lower_conversion, .check = check_bitcast};

const op_schema integer_truncate_schema = {
    CONVERSION(integer_like, integer_like),
    .properties = {OVERFLOW},
    .format = " %in{ overflow#overflowFlags}& : !in to !out",
    .check = check_truncation,
};

const op_schema float_extend_schema = {
    CONVERSION(float_like, float_like),
    .properties = {{"fastmath", &fast_math_attribute, IF_GIVEN}},
    .format = " %in{ fastmath#fastmath}& : !in to !out",
    .check = check_extension,
};

const op_schema float_truncate_schema = {
    CONVERSION(float_like, float_like),
    .properties = {{"roundingmode", &rounding_attribute, IF_GIVEN},
                   {"fastmath", &fast_math_attribute, IF_GIVEN}},
    .format = " %in{ #roundingmode}{ fastmath#fastmath}& : !in to !out",
    .lower = lower_conversion,
    .check = check_truncation,
};

const op_schema scaling_extend_schema = {
    .operands = {{"in", &float_like, SINGLE}, {"scale", &float_like, SINGLE}},
    .results = {{"out", &float_like, SINGLE}},
    .properties = {{"fastmath", &fast_math_attribute, IF_GIVEN}},
    .format = " %in, %scale{ fastmath#fastmath}& : !in, !scale to !out",
    .check = check_scaled_extension,
};

const op_schema scaling_truncate_schema = {
    .operands = {{"in", &float_like, SINGLE}, {"scale", &float_like, SINGLE}},
    .results = {{"out", &float_like, SINGLE}},
    .properties = {{"roundingmode", &rounding_attribute, IF_GIVEN},
                   {"fastmath", &fast_math_attribute, IF_GIVEN}},
    .format = " %in, %scale{ #roundingmode}{ fastmath#fastmath}& : !in, !scale to !out",
    .check = check_scaled_truncation,
};

/* Select. Its condition's type is written only if that is shaped. */

static bool parse_select(op_parser *self)
{
    if (!parse_operands(self, &self->operands) || !parse_attributes(self))
        return false;
    if (self->operands.count != 3)
        return mlir_error(self->parser, mlir_op_position(self->parser), "expected 3 operands");
    plait_ref type = parse_colon_type(self), condition = signless_type(self->module, 1);
    if (type && mlir_accept(self->parser, ",")) {
        condition = type;
        type = mlir_parse_type(self->parser);
    }
    VECTOR_PUSH(self->scratch, &self->operand_types, condition);
    VECTOR_PUSH(self->scratch, &self->result_types, type);
    give_operands_type(self, type);
    return type;
}

static void print_select(op_printer *self)
{
    print_text(self, " ");
    print_operands(self, (value_range){0, 3});
    print_attributes(self, " ", "");
    bool is_shaped = mlir_is_shaped_type(self->module, self->op->operand_types[0]);
    print_text(self, " : ");
    mlir_print_types(self->printer, self->op->operand_types + !is_shaped, 1 + is_shaped);
}

static const char *check_select(const op_instance *self)
{
    plait_ref condition = self->op->operand_types[0], result = self->op->result_types[0];
    if (!mlir_is_shaped_type(self->module, condition) ||
        containers_are_equal(self->module, result, condition))
        return NULL;
    return problem(self,
                   "expected condition type to have the same shape as the result type, but got %s and %s",
                   quoted(self, condition), quoted(self, result));
}

const op_schema select_schema = {
    .operands = {{"condition", &boolean_like, SINGLE},
                 {"true_value", &any_type, SAME_AS_KEY},
                 {"false_value", &any_type, SAME_AS_KEY}},
    .results = {{"result", &any_type, KEY}},
    .parse = parse_select,
    .print = print_select,
    .check = check_select,
};
