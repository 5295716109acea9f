/* The scf dialect's sequential ops. */
#include "mlir/dialects/checks.h"
#include "mlir/dialects/syntax.h"

#define ANY_RESULTS .results = {{"results", &any_type, VARIADIC}}

/* What they pass is checked by the op around them. */

const op_schema yield_schema = {
    .operands = {{"results", &any_type, VARIADIC}},
    .parents = {SCF_IF, SCF_FOR, SCF_WHILE, SCF_EXECUTE_REGION, SCF_INDEX_SWITCH},
    .format = "&{ %results : !results}",
};

const op_schema condition_schema = {
    .operands = {{"condition", &boolean_type, SINGLE}, {"args", &any_type, VARIADIC}},
    .parents = {SCF_WHILE},
    .format = "(%condition)&{ %args : !args}",
};

static const char *check_yields_results(const op_instance *self, uint32_t region)
{
    return check_body(self, region, (type_list){0}, SCF_YIELD, all_result_types(self));
}

/* scf.if */

static bool parse_if(op_parser *self)
{
    if (!parse_operand(self, &self->operands) || !parse_arrow_types(self) ||
        !parse_region(self, NULL, SCF_YIELD))
        return false;
    give_operands_type(self, signless_type(self->module, 1));
    if (!mlir_accept_keyword(self->parser, "else"))
        VECTOR_PUSH(self->scratch, &self->regions, mlir_empty_region(self->parser));
    else if (!parse_region(self, NULL, SCF_YIELD))
        return false;
    return parse_attributes(self);
}

static void print_if(op_printer *self)
{
    print_operand(self, " ", 0);
    print_parenthesized_results(self);
    print_body(self, 0);
    if (entry_of(self->op, 1)) {
        print_text(self, " else");
        print_body(self, 1);
    }
    print_attributes(self, " ", "");
}

static const char *check_if(const op_instance *self)
{
    const char *fault = check_yields_results(self, 0);
    if (fault || entry_of(self->op, 1))
        return fault ? fault : check_yields_results(self, 1);
    return self->op->result_count ? "must have an else block if defining values" : NULL;
}

const op_schema if_schema = {
    .operands = {{"condition", &boolean_type, SINGLE}},
    ANY_RESULTS,
    .regions = 2,
    .parse = parse_if,
    .print = print_if,
    .check = check_if,
};

/* scf.for */

static bool parse_for(op_parser *self)
{
    mlir_parser *parser = self->parser;
    if (mlir_accept_keyword(parser, "unsigned"))
        set_property(self, "unsignedCmp", mlir_unit(self->module));
    argument_list arguments = {0};
    VECTOR_PUSH(self->scratch, &arguments, (mlir_argument){0});
    if (!mlir_parse_argument_name(parser, arguments.items) || !mlir_expect(parser, "=") ||
        !parse_operand(self, &self->operands) || !mlir_expect_keyword(parser, "to") ||
        !parse_operand(self, &self->operands) || !mlir_expect_keyword(parser, "step") ||
        !parse_operand(self, &self->operands))
        return false;
    if (mlir_accept_keyword(parser, "iter_args") &&
        !(parse_assignments(self, &arguments) && mlir_expect(parser, "->") &&
          mlir_parse_result_types(parser, &self->result_types)))
        return false;
    plait_ref counter = next_is(self, ':') ? parse_colon_type(self) : mlir_index_type(self->module);
    arguments.items[0].type = counter;
    give_operands_type(self, counter);
    return counter &&
           type_assignments(self, &arguments, 1,
                            (type_list){self->result_types.items, self->result_types.count}) &&
           parse_region(self, &arguments, SCF_YIELD) && parse_attributes(self);
}

static void print_for(op_printer *self)
{
    plait_ref counter = first_argument_of(self->op, 0);
    print_text(self, instance_property(&self->instance, "unsignedCmp") ? " unsigned " : " ");
    mlir_print_argument_name(self->printer, counter);
    print_operand(self, " = ", 0);
    print_operand(self, " to ", 1);
    print_operand(self, " step ", 2);
    print_assignments(self, " iter_args", node_at(self->op->region_body, counter)->next,
                      self->instance.operands[3]);
    print_parenthesized_results(self);
    if (mlir_kind_of(self->module, self->op->operand_types[0]) != MLIR_INDEX_TYPE)
        print_entity(self, "  : ", self->op->operand_types[0]);
    print_body(self, 0);
    print_attributes(self, " ", "unsignedCmp");
}

static const char *lower_for(op_lowering *self)
{
    self->flags = entries_get(&self->properties, "unsignedCmp") ? NODE_UNSIGNED : 0;
    return NULL;
}

static const char *check_for(const op_instance *self)
{
    type_list results = all_result_types(self), initial = operand_types_in(self, self->operands[3]);
    if (initial.count != results.count)
        return "mismatch in number of loop-carried values and defined values";
    const char *fault = check_types(self, "initial value", initial, results);
    return fault ? fault
                 : check_body(self, 0, prepend_types(self, self->op->operand_types[0], 1, results), SCF_YIELD,
                              results);
}

const op_schema for_schema = {
    .operands = {{"lowerBound", &integer_or_index_type, KEY},
                 {"upperBound", &integer_or_index_type, SAME_AS_KEY},
                 {"step", &integer_or_index_type, SAME_AS_KEY},
                 {"initArgs", &any_type, VARIADIC}},
    ANY_RESULTS,
    .properties = {{"unsignedCmp", &unit_attribute, IF_GIVEN}},
    .regions = 1,
    .parse = parse_for,
    .print = print_for,
    .lower = lower_for,
    .check = check_for,
};

/* scf.while */

static bool parse_while(op_parser *self)
{
    argument_list arguments = {0};
    if (next_is(self, '(') && !parse_assignments(self, &arguments))
        return false;
    plait_ref type = parse_colon_function_type(self);
    return type && type_assignments(self, &arguments, 0, function_inputs(self->module, type)) &&
           parse_region(self, &arguments, 0) && mlir_expect_keyword(self->parser, "do") &&
           parse_region(self, NULL, 0) && parse_keyword_attributes(self);
}

static void print_while(op_printer *self)
{
    const mlir_op *op = self->op;
    print_assignments(self, " ", first_argument_of(op, 0), self->instance.operands[0]);
    print_text(self, " : ");
    mlir_print_function_type(self->printer, op->operand_types, op->operand_count, op->result_types,
                             op->result_count);
    print_text(self, " ");
    mlir_print_region(self->printer, op->regions[0], MLIR_PRINT_TERMINATORS);
    print_text(self, " do ");
    mlir_print_region(self->printer, op->regions[1], MLIR_PRINT_ENTRY_ARGUMENTS | MLIR_PRINT_TERMINATORS);
    print_attributes(self, " attributes ", "");
}

static const char *check_while(const op_instance *self)
{
    type_list initial = all_operand_types(self), results = all_result_types(self);
    const char *fault = check_body(self, 0, initial, SCF_CONDITION,
                                   prepend_types(self, signless_type(self->module, 1), 1, results));
    return fault ? fault : check_body(self, 1, results, SCF_YIELD, initial);
}

const op_schema while_schema = {
    .operands = {{"inits", &any_type, VARIADIC}},
    ANY_RESULTS,
    .regions = 2,
    .parse = parse_while,
    .print = print_while,
    .check = check_while,
};

/* scf.execute_region */

static bool parse_execute_region(op_parser *self)
{
    if (!parse_arrow_types(self))
        return false;
    if (mlir_accept_keyword(self->parser, "no_inline"))
        set_property(self, "no_inline", mlir_unit(self->module));
    return parse_region(self, NULL, 0) && parse_attributes(self);
}

static void print_execute_region(op_printer *self)
{
    print_arrow_types(self);
    print_text(self, instance_property(&self->instance, "no_inline") ? " no_inline " : " ");
    mlir_print_region(self->printer, self->op->regions[0], MLIR_PRINT_TERMINATORS);
    print_attributes(self, " ", "no_inline");
}

static const char *lower_execute_region(op_lowering *self)
{
    self->flags = entries_get(&self->properties, "no_inline") ? NODE_MODIFIED : 0;
    return NULL;
}

static const char *check_execute_region(const op_instance *self)
{
    const plait_body *body = self->op->region_body;
    if (!entry_of(self->op, 0))
        return "region needs to have at least one block";
    if (first_argument_of(self->op, 0))
        return "region cannot have any arguments";
    const char *fault = NULL;
    FOR_EACH_BLOCK(block, body, self->op->regions[0]) {
        plait_ref last = block_terminator(body, block);
        if (!fault && code_of(body, last) == SCF_YIELD)
            fault = check_types(self, "yielded value", types_of_operands(body, last, 0, self->scratch),
                                all_result_types(self));
    }
    return fault;
}

const op_schema execute_region_schema = {
    ANY_RESULTS,
    .properties = {{"no_inline", &unit_attribute, IF_GIVEN}},
    .regions = 1,
    .parse = parse_execute_region,
    .print = print_execute_region,
    .lower = lower_execute_region,
    .check = check_execute_region,
};

/* scf.index_switch. Its default region is the first, but is written last. */

static bool parse_index_switch(op_parser *self)
{
    mlir_parser *parser = self->parser;
    if (!parse_operand(self, &self->operands) || !parse_attributes(self) ||
        (mlir_accept(parser, "->") && !mlir_parse_types(parser, &self->result_types)))
        return false;
    give_operands_type(self, mlir_index_type(self->module));
    VECTOR_PUSH(self->scratch, &self->regions, 0);
    integer_list cases = {0};
    for (int64_t value; mlir_accept_keyword(parser, "case");) {
        if (!mlir_parse_integer(parser, &value) || !parse_region(self, NULL, SCF_YIELD))
            return false;
        VECTOR_PUSH(self->scratch, &cases, value);
    }
    set_property(self, "cases", integer_array(self->module, 64, cases.items, cases.count));
    if (!mlir_expect_keyword(parser, "default") || !parse_region(self, NULL, SCF_YIELD))
        return false;
    plait_region fallback = VECTOR_POP(&self->regions);
    self->regions.items[0] = fallback;
    return true;
}

static void print_index_switch(op_printer *self)
{
    plait_ref cases = instance_property(&self->instance, "cases");
    print_operand(self, " ", 0);
    print_attributes(self, " ", "cases");
    print_text(self, self->op->result_count ? " -> " : "");
    mlir_print_types(self->printer, self->op->result_types, self->op->result_count);
    print_text(self, " ");
    for (uint32_t i = 1; i < self->op->region_count; i++) {
        mlir_print_newline(self->printer, 0);
        print_text(self, "case ");
        buffer_append_signed(self->out, mlir_dense_integer(self->module, cases, i - 1));
        print_text(self, " ");
        mlir_print_region(self->printer, self->op->regions[i], MLIR_PRINT_TERMINATORS);
    }
    mlir_print_newline(self->printer, 0);
    print_text(self, "default");
    print_body(self, 0);
}

static const char *lower_index_switch(op_lowering *self)
{
    lower_operands(self, 1);
    lower_to_literals(self, "cases");
    return NULL;
}

static void raise_index_switch(op_raising *self)
{
    raise_property(self, "cases", raise_literals(self, 64));
}

static const char *check_index_switch(const op_instance *self)
{
    const mlir_op *op = self->op;
    uint32_t cases = op_operand_count(op->body, op->op) - 1;
    if (op->region_count != cases + 1)
        return problem(self, "has %d case regions but %u case values", (int)op->region_count - 1, cases);
    hash_map seen = {0};
    for (uint32_t i = 1; i <= cases; i++) {
        plait_ref literal = op_operand(op->body, op->op, i);
        if ((*hash_map_at(self->scratch, &seen, literal))++)
            return problem(self, "has duplicate case value: %lld",
                           (long long)literal_value(self->module, literal));
    }
    const char *fault = NULL;
    for (uint32_t i = 0; !fault && i < op->region_count; i++)
        fault = check_yields_results(self, i);
    return fault;
}

const op_schema index_switch_schema = {
    .operands = {{"arg", &index_type, SINGLE}},
    ANY_RESULTS,
    .properties = {{"cases", &i64_array_attribute, REQUIRED}},
    .regions = ANY_NUMBER,
    .parse = parse_index_switch,
    .print = print_index_switch,
    .lower = lower_index_switch,
    .raise = raise_index_switch,
    .check = check_index_switch,
};
