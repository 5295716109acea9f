/* The cf dialect, and the llvm dialect's branches, which are built alike. In the IR a branch's edges carry
 * the values, and its weights and case values are literals. */
#include "mlir/dialects/syntax.h"
#include "support/bits.h"

static uint32_t passed_count(const mlir_op *view, uint32_t successor)
{
    return block_argument_count(view->body, view->successors[successor]);
}

static void raise_segments(op_raising *self, uint32_t first_count)
{
    int64_t sizes[] = {1, first_count, self->view->operand_count - 1 - first_count};
    raise_property(self, SEGMENT_SIZES, integer_array(self->module, 32, sizes, COUNT_OF(sizes)));
}

/* Branches. */

static const char *lower_branch(op_lowering *self)
{
    lower_to_operand(self, mlir_next_successor(self->instance.op->operand_count));
    return NULL;
}

#define BRANCH .operands = {{"destOperands", &any_type, VARIADIC}}, .successors = 1, .lower = lower_branch

const op_schema branch_schema = {BRANCH, .format = " ^destOperands&"};
const op_schema llvm_branch_schema = {BRANCH, .keeps_unknown_properties = true};

static const char *lower_conditional_branch(op_lowering *self)
{
    const op_instance *instance = &self->instance;
    uint32_t weights = array_length(instance->module, entries_get(&self->properties, "branch_weights"));
    if (weights && weights != 2)
        return problem(instance, "expects number of branch weights to match number of successors: %u vs 2",
                       weights);
    entries_take(&self->properties, SEGMENT_SIZES);
    lower_operands(self, 1);
    lower_to_operand(self, mlir_next_successor(instance->operands[1].count));
    lower_to_operand(self, mlir_next_successor(instance->operands[2].count));
    if (weights)
        lower_to_literals(self, "branch_weights");
    return NULL;
}

static void raise_conditional_branch(op_raising *self)
{
    if (op_operand_count(self->view->body, self->view->op) > 3)
        raise_property(self, "branch_weights", raise_literals(self, 32));
    raise_segments(self, passed_count(self->view, 0));
}

#define CONDITIONAL_BRANCH                                                                                  \
    .operands = {{"condition", &boolean_type, SINGLE},                                                      \
                 {"trueDestOperands", &any_type, VARIADIC},                                                 \
                 {"falseDestOperands", &any_type, VARIADIC}},                                               \
    .properties = {{"branch_weights", &i32_array_attribute, IF_GIVEN}, SEGMENTS_PROPERTY}, .successors = 2, \
    .lower = lower_conditional_branch, .raise = raise_conditional_branch

const op_schema conditional_branch_schema = {
    CONDITIONAL_BRANCH,
    .format = " %condition{ weights(#branch_weights)}, ^trueDestOperands, ^falseDestOperands&",
};
const op_schema llvm_conditional_branch_schema = {CONDITIONAL_BRANCH, .keeps_unknown_properties = true};

/* Switches. One on more than 64 bits is a variant without a meaning, and keeps its properties. */

static const char *check_cases(const op_instance *self, plait_ref values, plait_ref segments)
{
    const plait_module *module = self->module;
    if (!self->op->successor_count)
        return "requires a default destination";
    uint32_t cases = self->op->successor_count - 1;
    plait_ref type = values ? entity_at(module, values)->type : 0;
    if (values && mlir_element_type(module, type) != self->op->operand_types[0])
        return problem(self, "'flag' type (%s) should match case value type (%s)",
                       quoted(self, self->op->operand_types[0]),
                       quoted(self, mlir_element_type(module, type)));
    int64_t count = values ? mlir_element_count(module, type) : 0, total = 0;
    if (count != cases || array_length(module, segments) != cases)
        return problem(self, "number of case values (%lld) should match number of case destinations (%u)",
                       (long long)count, cases);
    for (uint32_t i = 0; i < cases; i++) {
        if (mlir_dense_integer(module, segments, i) < 0)
            return "'case_operand_segments' attribute cannot have negative elements";
        total += mlir_dense_integer(module, segments, i);
    }
    return total == self->operands[2].count ? NULL
                                            : "'case_operand_segments' does not match the case operands";
}

static const char *lower_switch(op_lowering *self)
{
    const op_instance *instance = &self->instance;
    plait_module *module = instance->module;
    plait_ref values = entries_get(&self->properties, "case_values");
    plait_ref segments = entries_get(&self->properties, "case_operand_segments");
    const char *fault = check_cases(instance, values, segments);
    if (fault)
        return fault;
    plait_ref flag = instance->op->operand_types[0];
    if (!mlir_is_integer_type(module, flag) || entity_at(module, flag)->extent - 1 >= 64) {
        self->code++;
        return NULL;
    }

    uint32_t width = entity_at(module, flag)->extent;
    lower_operands(self, 1);
    lower_to_operand(self, mlir_next_successor(instance->operands[1].count));
    for (uint32_t i = 0; i < array_length(module, segments); i++) {
        uint64_t bits = (uint64_t)mlir_dense_integer(module, values, i);
        lower_to_operand(self, literal_make(module, sign_extend(bits, width)));
        lower_to_operand(self, mlir_next_successor((uint32_t)mlir_dense_integer(module, segments, i)));
    }
    /* A tensor of values stays, so that they are written as one again. */
    if (values && entity_kind_of(module, entity_at(module, values)->type) == TYPE_VECTOR)
        entries_take(&self->properties, "case_values");
    entries_take(&self->properties, "case_operand_segments");
    entries_take(&self->properties, SEGMENT_SIZES);
    return NULL;
}

static plait_ref dense_list(plait_module *module, mlir_kind kind, plait_ref element,
                            const u32_vector *scalars)
{
    mlir_shape shape = {kind, element, 1, .dimensions = &(int64_t){scalars->count}};
    return mlir_dense_from_scalars(module, mlir_shaped_type(module, &shape), scalars->items, scalars->count);
}

static void raise_switch(op_raising *self)
{
    const mlir_op *view = self->view;
    if (meaning_of(view->body, view->op) != PLAIT_MEANING_SWITCH)
        return;
    integer_list segments = {0};
    u32_vector values = {0};
    for (uint32_t i = 1; i < view->successor_count; i++) {
        int64_t value = literal_value(self->module, op_operand(view->body, view->op, 2 * i));
        VECTOR_PUSH(self->scratch, &values,
                    mlir_scalar(self->module, view->operand_types[0], (uint64_t)value));
        VECTOR_PUSH(self->scratch, &segments, passed_count(view, i));
    }
    mlir_kind kind = entries_take(&self->properties, "case_values") ? MLIR_TENSOR_TYPE : MLIR_VECTOR_TYPE;
    if (values.count)
        raise_property(self, "case_values", dense_list(self->module, kind, view->operand_types[0], &values));
    /* Weights no longer fit once a pass has removed a case. */
    if (array_length(self->module, entries_get(&self->properties, "branch_weights")) != view->successor_count)
        entries_take(&self->properties, "branch_weights");
    raise_property(self, "case_operand_segments",
                   integer_array(self->module, 32, segments.items, segments.count));
    raise_segments(self, passed_count(view, 0));
}

static bool parse_case_value(op_parser *self, plait_ref type, u32_vector *values)
{
    const char *position = mlir_position(self->parser);
    int64_t value;
    if (!mlir_parse_integer(self->parser, &value))
        return false;
    if (!mlir_is_integer_type(self->module, type))
        return mlir_error(self->parser, position, "expected the flag to have an integer type");
    if (!mlir_check_constant_width(self->parser, position, type))
        return false;
    size_t count = entity_at(self->module, type)->extent / 64 + 1;
    uint64_t *words =
        memset(ARENA_ARRAY(self->scratch, uint64_t, count), value < 0 ? 0xff : 0, count * sizeof *words);
    words[0] = (uint64_t)value;
    VECTOR_PUSH(self->scratch, values, mlir_wide_scalar(self->module, type, words));
    return true;
}

static bool parse_switch(op_parser *self)
{
    mlir_parser *parser = self->parser;
    plait_ref type = parse_operand(self, &self->operands) ? parse_colon_type(self) : 0;
    give_operands_type(self, type);
    if (!type || !mlir_expect(parser, ",") || !mlir_expect(parser, "[") ||
        !mlir_expect_keyword(parser, "default") || !mlir_expect(parser, ":") ||
        !parse_destination(self, &self->operands, &self->operand_types))
        return false;
    int64_t sizes[] = {1, self->operands.count - 1, 0};
    integer_list segments = {0};
    u32_vector values = {0};
    while (mlir_accept(parser, ",")) {
        uint32_t before = self->operands.count;
        if (!parse_case_value(self, type, &values) || !mlir_expect(parser, ":") ||
            !parse_destination(self, &self->operands, &self->operand_types))
            return false;
        VECTOR_PUSH(self->scratch, &segments, self->operands.count - before);
        sizes[2] += self->operands.count - before;
    }
    if (values.count)
        set_property(self, "case_values", dense_list(self->module, MLIR_VECTOR_TYPE, type, &values));
    set_property(self, "case_operand_segments",
                 integer_array(self->module, 32, segments.items, segments.count));
    set_property(self, SEGMENT_SIZES, integer_array(self->module, 32, sizes, COUNT_OF(sizes)));
    return mlir_expect(parser, "]") && parse_attributes(self);
}

static void print_switch(op_printer *self)
{
    plait_ref values = instance_property(&self->instance, "case_values");
    plait_ref segments = instance_property(&self->instance, "case_operand_segments");
    print_operand(self, " ", 0);
    print_entity(self, " : ", self->op->operand_types[0]);
    print_text(self, ", [");
    mlir_print_newline(self->printer, 2);
    print_text(self, "default: ");
    value_range passed = self->instance.operands[1];
    print_destination(self, 0, passed);
    for (uint32_t i = 0; i < array_length(self->module, segments); i++) {
        print_text(self, ",");
        mlir_print_newline(self->printer, 2);
        buffer_append_signed(self->out, mlir_dense_integer(self->module, values, i));
        print_text(self, ": ");
        passed = (value_range){passed.first + passed.count,
                               (uint32_t)mlir_dense_integer(self->module, segments, i)};
        print_destination(self, i + 1, passed);
    }
    if (values)
        mlir_print_newline(self->printer, 0);
    print_text(self, "]");
    print_attributes(self, " ", "case_values case_operand_segments");
}

static const attribute_kind integer_elements_attribute = {"integer elements attribute", .kind = MLIR_DENSE};

#define SWITCH(...)                                                           \
    .operands = {{"flag", &any_integer_type, SINGLE},                         \
                 {"defaultOperands", &any_type, VARIADIC},                    \
                 {"caseOperands", &any_type, VARIADIC}},                      \
    .properties = {{"case_values", &integer_elements_attribute, IF_GIVEN},    \
                   {"case_operand_segments", &i32_array_attribute, REQUIRED}, \
                   SEGMENTS_PROPERTY,                                         \
                   __VA_ARGS__},                                              \
    .successors = ANY_NUMBER, .lower = lower_switch, .raise = raise_switch

const op_schema switch_schema = {SWITCH(), .parse = parse_switch, .print = print_switch};
const op_schema llvm_switch_schema = {SWITCH({"branch_weights", &i32_array_attribute, IF_GIVEN})};

const op_schema assert_schema = {
    .operands = {{"arg", &boolean_type, SINGLE}},
    .properties = {{"msg", &string_attribute, REQUIRED}},
    .format = " %arg, #msg&",
};
