/* Parses the pieces that custom syntax is made of. */
#include "mlir/dialects/syntax.h"

bool mlir_parse_custom(mlir_parser *parser, mlir_op *form)
{
    op_parser self = {parser, mlir_parser_module(parser), mlir_parser_scratch(parser),
                      .schema = schema_of(form->code)};
    self.properties = entries_from(self.module, 0, self.scratch);
    if (!(self.schema->parse ? self.schema->parse(&self) : parse_by_format(&self)) ||
        !check_operand_types(&self))
        return false;
    form->properties = entries_dictionary(&self.properties);
    form->attributes = mlir_entry_count(self.module, self.attributes) ? self.attributes : 0;
    form->operands = self.operands.items;
    form->operand_types = self.operand_types.items;
    form->operand_count = self.operands.count;
    form->result_types = self.result_types.items;
    form->result_count = self.result_types.count;
    form->successors = self.successors.items;
    form->successor_count = self.successors.count;
    form->regions = self.regions.items;
    form->region_count = self.regions.count;
    return true;
}

static bool accept_character(op_parser *self, char character)
{
    return mlir_accept(self->parser, (char[]){character, 0});
}

static bool expect_character(op_parser *self, char character)
{
    return mlir_expect(self->parser, (char[]){character, 0});
}

/* Operands and types. */

bool parse_operand(op_parser *self, u32_vector *operands)
{
    plait_ref operand = mlir_parse_operand(self->parser);
    VECTOR_PUSH(self->scratch, operands, operand);
    return operand;
}

bool parse_operands(op_parser *self, u32_vector *operands)
{
    if (!next_is(self, '%'))
        return true;
    do {
        if (!parse_operand(self, operands))
            return false;
    } while (mlir_accept(self->parser, ","));
    return true;
}

bool parse_bracketed_operands(op_parser *self, const char *brackets, u32_vector *operands)
{
    return expect_character(self, brackets[0]) && parse_operands(self, operands) &&
           expect_character(self, brackets[1]);
}

void give_operands_type(op_parser *self, plait_ref type)
{
    while (self->operand_types.count < self->operands.count)
        VECTOR_PUSH(self->scratch, &self->operand_types, type);
}

static bool check_counts(op_parser *self, uint32_t operands, uint32_t types)
{
    return operands == types ||
           mlir_error(self->parser, mlir_op_position(self->parser),
                      "number of operands and types do not match: got %u operands and %u types", operands,
                      types);
}

bool check_operand_types(op_parser *self)
{
    return check_counts(self, self->operands.count, self->operand_types.count);
}

plait_ref parse_colon_type(op_parser *self)
{
    return mlir_expect(self->parser, ":") ? mlir_parse_type(self->parser) : 0;
}

static void append_types(op_parser *self, u32_vector *to, type_list types)
{
    for (uint32_t i = 0; i < types.count; i++)
        VECTOR_PUSH(self->scratch, to, types.items[i]);
}

plait_ref parse_colon_function_type(op_parser *self)
{
    const char *position = mlir_position(self->parser);
    plait_ref type = parse_colon_type(self);
    if (!type)
        return 0;
    if (mlir_kind_of(self->module, type) != MLIR_FUNCTION_TYPE)
        return mlir_error(self->parser, position, "invalid kind of type specified: expected a function type");
    append_types(self, &self->operand_types, function_inputs(self->module, type));
    append_types(self, &self->result_types, function_results(self->module, type));
    return type;
}

bool parse_arrow_types(op_parser *self)
{
    return !mlir_accept(self->parser, "->") || mlir_parse_result_types(self->parser, &self->result_types);
}

/* Attributes. */

bool parse_attributes(op_parser *self)
{
    if (!next_is(self, '{'))
        return true;
    self->attributes = mlir_parse_dictionary(self->parser);
    return self->attributes;
}

bool parse_keyword_attributes(op_parser *self)
{
    if (!mlir_accept_keyword(self->parser, "attributes"))
        return true;
    self->attributes = mlir_parse_dictionary(self->parser);
    return self->attributes;
}

plait_ref parse_string(op_parser *self)
{
    return mlir_parse_attribute(self->parser, mlir_compound(self->module, MLIR_NONE_TYPE, NULL, 0));
}

plait_ref parse_mixed_list(op_parser *self, const char *brackets, u32_vector *operands)
{
    integer_list numbers = {0};
    if (!expect_character(self, brackets[0]))
        return 0;
    if (!accept_character(self, brackets[1])) {
        do {
            int64_t number = MLIR_DYNAMIC;
            if (!(next_is(self, '%') ? parse_operand(self, operands)
                                     : mlir_parse_integer(self->parser, &number)))
                return 0;
            VECTOR_PUSH(self->scratch, &numbers, number);
        } while (mlir_accept(self->parser, ","));
        if (!expect_character(self, brackets[1]))
            return 0;
    }
    return integer_array(self->module, 64, numbers.items, numbers.count);
}

/* Successors and regions. */

bool parse_destination(op_parser *self, u32_vector *operands, u32_vector *types)
{
    plait_block block = mlir_parse_successor(self->parser);
    VECTOR_PUSH(self->scratch, &self->successors, block);
    if (!block || !mlir_accept(self->parser, "("))
        return block;
    return parse_operands(self, operands) && mlir_expect(self->parser, ":") &&
           mlir_parse_types(self->parser, types) && mlir_expect(self->parser, ")") &&
           check_counts(self, operands->count, types->count);
}

bool parse_assignments(op_parser *self, argument_list *arguments)
{
    if (!mlir_expect(self->parser, "("))
        return false;
    if (mlir_accept(self->parser, ")"))
        return true;
    do {
        mlir_argument argument = {0};
        if (!mlir_parse_argument_name(self->parser, &argument) || !mlir_expect(self->parser, "=") ||
            !parse_operand(self, &self->operands))
            return false;
        VECTOR_PUSH(self->scratch, arguments, argument);
    } while (mlir_accept(self->parser, ","));
    return mlir_expect(self->parser, ")");
}

bool type_assignments(op_parser *self, argument_list *arguments, uint32_t first, type_list types)
{
    if (arguments->count - first != types.count)
        return mlir_error(self->parser, mlir_op_position(self->parser),
                          "mismatch in number of loop-carried values and defined values");
    for (uint32_t i = 0; i < types.count; i++)
        arguments->items[first + i].type = types.items[i];
    self->operand_types.count = self->operands.count - types.count;
    append_types(self, &self->operand_types, types);
    return true;
}

bool parse_region(op_parser *self, const argument_list *arguments, uint16_t terminator)
{
    plait_region region = mlir_parse_region(self->parser, arguments ? arguments->items : NULL,
                                            arguments ? arguments->count : 0);
    VECTOR_PUSH(self->scratch, &self->regions, region);
    uint32_t terminator_regions = terminator == SCF_FORALL_IN_PARALLEL;
    return region &&
           (!terminator || mlir_ensure_terminator(self->parser, region, terminator, terminator_regions));
}
