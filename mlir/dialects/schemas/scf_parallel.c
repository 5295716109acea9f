/* The scf dialect's parallel loops. */
#include "ir/query.h"
#include "mlir/dialect_text.h"
#include "mlir/dialects/checks.h"
#include "mlir/dialects/syntax.h"

/* `(%i, %j)`. */
static bool parse_counters(op_parser *self, argument_list *arguments)
{
    if (!mlir_expect(self->parser, "("))
        return false;
    if (mlir_accept(self->parser, ")"))
        return true;
    do {
        mlir_argument counter = {0};
        if (!mlir_parse_argument_name(self->parser, &counter) ||
            !mlir_parse_optional_location(self->parser, &counter.location))
            return false;
        counter.type = mlir_index_type(self->module);
        VECTOR_PUSH(self->scratch, arguments, counter);
    } while (mlir_accept(self->parser, ","));
    return mlir_expect(self->parser, ")");
}

/* Returns the argument after them. */
static plait_ref print_counters(op_printer *self, uint32_t count)
{
    plait_ref argument = first_argument_of(self->op, 0);
    print_text(self, " (");
    for (uint32_t i = 0; i < count; i++, argument = node_at(self->op->region_body, argument)->next) {
        print_text(self, i ? ", " : "");
        mlir_print_argument_name(self->printer, argument);
    }
    print_text(self, ")");
    return argument;
}

enum {
    BOUND_GROUPS = 3 /* lower bounds, upper bounds and steps */
};

static const char *const before_bounds[BOUND_GROUPS] = {" = ", " to ", " step "};

static bool expect_bound(op_parser *self, uint32_t group)
{
    return group ? mlir_expect_keyword(self->parser, group == 1 ? "to" : "step")
                 : mlir_expect(self->parser, "=");
}

/* scf.parallel */

static bool parse_parallel(op_parser *self)
{
    argument_list counters = {0};
    if (!parse_counters(self, &counters))
        return false;
    for (uint32_t group = 0; group < BOUND_GROUPS; group++) {
        if (!expect_bound(self, group) || !parse_bracketed_operands(self, "()", &self->operands))
            return false;
        if (self->operands.count != (group + 1) * counters.count)
            return PARSE_ERROR(self, "expected %u operands", counters.count);
    }
    give_operands_type(self, mlir_index_type(self->module));
    if ((mlir_accept_keyword(self->parser, "init") &&
         !parse_bracketed_operands(self, "()", &self->operands)) ||
        !parse_arrow_types(self))
        return false;
    for (uint32_t i = 0; i < self->result_types.count; i++)
        VECTOR_PUSH(self->scratch, &self->operand_types, self->result_types.items[i]);
    int64_t sizes[] = {counters.count, counters.count, counters.count, self->result_types.count};
    set_property(self, SEGMENT_SIZES, integer_array(self->module, 32, sizes, COUNT_OF(sizes)));
    return parse_region(self, &counters, SCF_REDUCE) && parse_attributes(self);
}

static void print_parallel(op_printer *self)
{
    print_counters(self, self->instance.operands[0].count);
    for (uint32_t group = 0; group < BOUND_GROUPS + (self->op->result_count > 0); group++) {
        print_text(self, group < BOUND_GROUPS ? before_bounds[group] : " init ");
        print_text(self, "(");
        print_operands(self, self->instance.operands[group]);
        print_text(self, ")");
    }
    print_arrow_types(self);
    print_text(self, " ");
    mlir_print_region(self->printer, self->op->regions[0], MLIR_PRINT_TERMINATORS);
    print_attributes(self, " ", "");
}

static const char *check_parallel(const op_instance *self)
{
    value_range steps = self->operands[2];
    if (!steps.count)
        return "needs at least one tuple element for lowerBound, upperBound and step";
    for (uint32_t i = 0; i < steps.count; i++) {
        int64_t step;
        if (value_integer(self->op->body, self->op->operands[steps.first + i], &step) && step <= 0)
            return "constant step operand must be positive";
    }
    type_list results = all_result_types(self);
    const char *fault =
        check_types(self, "initial value", operand_types_in(self, self->operands[3]), results);
    return fault ? fault : check_body(self, 0, operand_types_in(self, steps), SCF_REDUCE, results);
}

const op_schema parallel_schema = {
    .operands = {{"lowerBound", &index_type, VARIADIC},
                 {"upperBound", &index_type, VARIADIC},
                 {"step", &index_type, VARIADIC},
                 {"initVals", &any_type, VARIADIC}},
    .results = {{"results", &any_type, VARIADIC}},
    .properties = {SEGMENTS_PROPERTY},
    .regions = 1,
    .parse = parse_parallel,
    .print = print_parallel,
    .check = check_parallel,
};

static bool parse_reduce(op_parser *self)
{
    mlir_parser *parser = self->parser;
    if (mlir_accept(parser, "(") &&
        !(parse_operands(self, &self->operands) && mlir_expect(parser, ":") &&
          mlir_parse_types(parser, &self->operand_types) && mlir_expect(parser, ")")))
        return false;
    for (bool more = self->operands.count && next_is(self, '{'); more; more = mlir_accept(parser, ","))
        if (!parse_region(self, NULL, 0))
            return false;
    return parse_attributes(self);
}

static void print_reduce(op_printer *self)
{
    const mlir_op *op = self->op;
    if (op->operand_count) {
        print_text(self, "(");
        print_operands(self, self->instance.operands[0]);
        print_text(self, " : ");
        mlir_print_types(self->printer, op->operand_types, op->operand_count);
        print_text(self, ")");
    }
    print_text(self, " ");
    for (uint32_t i = 0; i < op->region_count; i++) {
        print_text(self, i ? ", " : "");
        mlir_print_region(self->printer, op->regions[i], MLIR_PRINT_ENTRY_ARGUMENTS | MLIR_PRINT_TERMINATORS);
    }
    print_attributes(self, " ", "");
}

static const char *check_reduce(const op_instance *self)
{
    const mlir_op *op = self->op;
    if (op->region_count != op->operand_count)
        return problem(
            self,
            "expects number of reduction regions: %u to be the same as number of reduction operands: %u",
            op->region_count, op->operand_count);
    const char *fault = NULL;
    for (uint32_t i = 0; !fault && i < op->region_count; i++) {
        const plait_ref pair[] = {op->operand_types[i], op->operand_types[i]};
        fault = check_body(self, i, (type_list){pair, 2}, SCF_REDUCE_RETURN, (type_list){pair, 1});
    }
    return fault;
}

const op_schema reduce_schema = {
    .operands = {{"operands", &any_type, VARIADIC}},
    .parents = {SCF_PARALLEL},
    .regions = ANY_NUMBER,
    .parse = parse_reduce,
    .print = print_reduce,
    .check = check_reduce,
};

const op_schema reduce_return_schema = {
    .operands = {{"result", &any_type, SINGLE}},
    .parents = {SCF_REDUCE},
    .format = " %result& : !result",
};

/* scf.forall */

static const char *const static_bounds[BOUND_GROUPS] = {"staticLowerBound", "staticUpperBound", "staticStep"};

static plait_ref uniform_array(plait_module *module, arena *scratch, int64_t value, uint32_t count)
{
    int64_t *values = ARENA_ARRAY(scratch, int64_t, count);
    for (uint32_t i = 0; i < count; i++)
        values[i] = value;
    return integer_array(module, 64, values, count);
}

/* `in (...)` stands for lower bounds of 0 and steps of 1. */
static bool parse_forall_bounds(op_parser *self, uint32_t rank, int64_t *sizes)
{
    bool is_normal = mlir_accept_keyword(self->parser, "in");
    for (uint32_t group = 0; group < BOUND_GROUPS; group++) {
        uint32_t before = self->operands.count;
        plait_ref numbers = 0;
        if (is_normal && group != 1)
            numbers = uniform_array(self->module, self->scratch, group / 2, rank);
        else if (is_normal || expect_bound(self, group))
            numbers = parse_mixed_list(self, "()", &self->operands);
        if (!numbers)
            return false;
        set_property(self, static_bounds[group], numbers);
        sizes[group] = self->operands.count - before;
    }
    give_operands_type(self, mlir_index_type(self->module));
    return true;
}

static bool parse_forall(op_parser *self)
{
    argument_list arguments = {0};
    int64_t sizes[BOUND_GROUPS + 1];
    if (!parse_counters(self, &arguments) || !parse_forall_bounds(self, arguments.count, sizes))
        return false;
    uint32_t rank = arguments.count;
    if (mlir_accept_keyword(self->parser, "shared_outs") &&
        !(parse_assignments(self, &arguments) && parse_arrow_types(self)))
        return false;
    sizes[BOUND_GROUPS] = self->result_types.count;
    set_property(self, SEGMENT_SIZES, integer_array(self->module, 32, sizes, COUNT_OF(sizes)));
    give_operands_type(self, 0);
    return type_assignments(self, &arguments, rank,
                            (type_list){self->result_types.items, self->result_types.count}) &&
           parse_region(self, &arguments, SCF_FORALL_IN_PARALLEL) && parse_attributes(self);
}

static void print_forall(op_printer *self)
{
    const op_instance *instance = &self->instance;
    plait_ref bounds[BOUND_GROUPS];
    for (uint32_t group = 0; group < BOUND_GROUPS; group++)
        bounds[group] = instance_property(instance, static_bounds[group]);
    uint32_t rank = array_length(self->module, bounds[0]);
    bool is_normal = bounds[0] == uniform_array(self->module, instance->scratch, 0, rank) &&
                     bounds[2] == uniform_array(self->module, instance->scratch, 1, rank);
    plait_ref shared = print_counters(self, rank);
    for (uint32_t group = is_normal; group < (is_normal ? 2 : BOUND_GROUPS); group++) {
        print_text(self, is_normal ? " in " : before_bounds[group]);
        print_mixed_list(self, "()", bounds[group], instance->operands[group]);
    }
    print_assignments(self, " shared_outs", shared, instance->operands[BOUND_GROUPS]);
    print_parenthesized_results(self);
    if (self->op->result_count) {
        print_text(self, " ");
        mlir_print_region(self->printer, self->op->regions[0], MLIR_PRINT_TERMINATORS);
    } else {
        print_body(self, 0);
    }
    print_attributes(self, " ", "staticLowerBound staticUpperBound staticStep");
}

/* A mask maps no dimension. */
static const char *check_mapping(const op_instance *self, uint32_t rank)
{
    plait_ref mapping = instance_property(self, "mapping");
    uint32_t count = mapping ? entity_at(self->module, mapping)->child_count : 0, mapped = 0;
    for (uint32_t i = 0; i < count; i++)
        mapped += !text_starts_with(mlir_text(self->module, entity_at(self->module, mapping)->children[i]),
                                    "#gpu.mask");
    return !count || mapped == rank ? NULL : "mapping attribute size must match op rank";
}

static const char *check_forall(const op_instance *self)
{
    uint32_t rank = array_length(self->module, instance_property(self, static_bounds[0]));
    const char *fault = check_mapping(self, rank);
    for (uint32_t group = 0; !fault && group < BOUND_GROUPS; group++)
        fault = check_mixed_list(self, static_bounds[group], group, rank);
    type_list results = all_result_types(self);
    if (!fault)
        fault = check_types(self, "output", operand_types_in(self, self->operands[BOUND_GROUPS]), results);
    return fault ? fault
                 : check_body(self, 0, prepend_types(self, mlir_index_type(self->module), rank, results),
                              SCF_FORALL_IN_PARALLEL, (type_list){0});
}

/* Among upstream dialects only gpu has such attributes. One that JSON describes is taken at its word. */
static bool maps_to_devices(const plait_module *module, plait_ref mapping)
{
    const entity *list = entity_at(module, mapping);
    for (uint32_t i = 0; i < list->child_count; i++) {
        if (mlir_kind_of(module, list->children[i]) != MLIR_DIALECT_ATTRIBUTE)
            return false;
        text_span text = mlir_text(module, list->children[i]);
        text_span dialect = dialect_of_name((text_span){text.bytes + 1, text.length - 1});
        if (!text_is(dialect, "gpu") &&
            (dialect_is_upstream(dialect) || !mlir_knows_dialect(mlir_dialects_of(module), dialect)))
            return false;
    }
    return true;
}

static const attribute_kind mapping_attribute = {"Device Mapping array attribute", MLIR_ARRAY,
                                                 .accepts = maps_to_devices};

const op_schema forall_schema = {
    .operands = {{"dynamicLowerBound", &index_type, VARIADIC},
                 {"dynamicUpperBound", &index_type, VARIADIC},
                 {"dynamicStep", &index_type, VARIADIC},
                 {"outputs", &ranked_tensor_type, VARIADIC}},
    .results = {{"results", &any_type, VARIADIC}},
    .properties = {{"staticLowerBound", &i64_array_attribute, REQUIRED},
                   {"staticUpperBound", &i64_array_attribute, REQUIRED},
                   {"staticStep", &i64_array_attribute, REQUIRED},
                   {"mapping", &mapping_attribute, IF_GIVEN},
                   SEGMENTS_PROPERTY},
    .regions = 1,
    .parse = parse_forall,
    .print = print_forall,
    .check = check_forall,
};

static bool parse_in_parallel(op_parser *self)
{
    if (!parse_region(self, NULL, 0))
        return false;
    mlir_ensure_block(self->parser, self->regions.items[0]);
    return parse_attributes(self);
}

static void print_in_parallel(op_printer *self)
{
    print_text(self, " ");
    mlir_print_region(self->printer, self->op->regions[0],
                      MLIR_PRINT_ENTRY_ARGUMENTS | MLIR_PRINT_TERMINATORS);
    print_attributes(self, " ", "");
}

static const char *check_in_parallel(const op_instance *self)
{
    const plait_body *body = self->op->region_body;
    /* The ops that combine results all belong to other dialects. */
    FOR_EACH_OP(op, body, entry_of(self->op, 0))
        if (schema_of(code_of(body, op)))
            return "expected only ParallelCombiningOpInterface ops";
    return check_one_block(self, 0, 0);
}

const op_schema in_parallel_schema = {
    .parents = {SCF_FORALL},
    .regions = 1,
    .parse = parse_in_parallel,
    .print = print_in_parallel,
    .check = check_in_parallel,
};
