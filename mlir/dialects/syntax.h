/* Custom syntax: format strings, and the pieces from which the irregular ops' own code is made.
 *
 * A format string is the text that is printed after the op's name, with directives in it. When parsing, its
 * spaces mean nothing.
 *
 *     %name     a group of operands
 *     !name     the types of a group of operands or results; those that follow from the schema are left out
 *     #name     a property
 *     ^name     the next successor, with the group of operands that it is passed
 *     *name/p   a list in brackets: the numbers of property p, with operands of the group where it has `?`
 *     =         ` : ` and all operand types and result types, as a function type
 *     &         the attributes, and the properties that the string does not name
 *     {...}     present only if the first directive in it has something to print
 */
#pragma once

#include "mlir/characters.h"
#include "mlir/dialects/schema.h"

/* Collects the parts of an op. Functions that take one fail as those of mlir/syntax.h do. */
struct op_parser {
    mlir_parser *parser;
    plait_module *module;
    arena *scratch;
    const op_schema *schema;
    entry_list properties;
    plait_ref attributes;
    u32_vector operands, operand_types, result_types, successors, regions;
};

typedef VECTOR(mlir_argument) argument_list;

bool parse_by_format(op_parser *self);

static inline bool next_is(const op_parser *self, char character)
{
    return *mlir_position(self->parser) == character;
}

#define PARSE_ERROR(self, ...) mlir_error((self)->parser, mlir_position((self)->parser), __VA_ARGS__)

static inline void set_property(op_parser *self, const char *name, plait_ref value)
{
    entries_set(&self->properties, text_of(name), value);
}

/* One operand, or any number with commas between, appended to the list. */
bool parse_operand(op_parser *self, u32_vector *operands);
bool parse_operands(op_parser *self, u32_vector *operands);

/* The same between the two characters of `brackets`. */
bool parse_bracketed_operands(op_parser *self, const char *brackets, u32_vector *operands);

/* Gives this type to each of the op's operands that has none yet. */
void give_operands_type(op_parser *self, plait_ref type);

/* Fails unless the op has as many operand types as operands. */
bool check_operand_types(op_parser *self);

/* `: type`. */
plait_ref parse_colon_type(op_parser *self);

/* `: (inputs) -> results`, which become the types of the remaining operands and of the results. */
plait_ref parse_colon_function_type(op_parser *self);

/* Each of these may be absent: `-> types`, `{attributes}` and `attributes {attributes}`. */
bool parse_arrow_types(op_parser *self);
bool parse_attributes(op_parser *self);
bool parse_keyword_attributes(op_parser *self);

/* An attribute that, if it is a string, has no type after it. */
plait_ref parse_string(op_parser *self);

/* `^name` or `^name(operands : types)`. */
bool parse_destination(op_parser *self, u32_vector *operands, u32_vector *types);

/* Numbers and operands between the two characters of `brackets`. The result is a dense array with
 * MLIR_DYNAMIC for each operand. */
plait_ref parse_mixed_list(op_parser *self, const char *brackets, u32_vector *operands);

/* `(%argument = %operand, ...)`. */
bool parse_assignments(op_parser *self, argument_list *arguments);

/* Gives the last arguments these types, and the last operands too. */
bool type_assignments(op_parser *self, argument_list *arguments, uint32_t first, type_list types);

/* Appends a region to the op's. Unless `terminator` is 0, adds that op where the text leaves it out. */
bool parse_region(op_parser *self, const argument_list *arguments, uint16_t terminator);

struct op_printer {
    mlir_printer *printer;
    buffer *out;
    plait_module *module;
    const mlir_op *op;
    op_instance instance;
};

void print_by_format(op_printer *self);

static inline void print_text(op_printer *self, const char *text)
{
    buffer_append_string(self->out, text);
}

static inline void print_operands(op_printer *self, value_range range)
{
    mlir_print_values(self->printer, self->op->operands + range.first, range.count);
}

/* None if it is missing or goes without saying. */
plait_ref property_to_print(const op_printer *self, const property_definition *property);

/* The text, then one operand. */
void print_operand(op_printer *self, const char *text, uint32_t index);

/* The text, then a type or an attribute. */
void print_entity(op_printer *self, const char *text, plait_ref ref);

/* The text, then the attributes and the properties that are not words of `elided`; nothing if there are none.
 */
void print_attributes(op_printer *self, const char *text, const char *elided);

/* ` -> types`, if the op has results. */
void print_arrow_types(op_printer *self);

/* The same, always in parentheses. */
void print_parenthesized_results(op_printer *self);

void print_destination(op_printer *self, uint32_t successor, value_range operands);
void print_mixed_list(op_printer *self, const char *brackets, plait_ref numbers, value_range operands);

/* The text, then `(%argument = %operand, ...)` from this argument on; nothing if the range is empty. */
void print_assignments(op_printer *self, const char *text, plait_ref argument, value_range operands);

/* A space and a region whose arguments were printed before it, without a terminator that says nothing. */
void print_body(op_printer *self, uint32_t region);

static inline bool continues_word(char character)
{
    return starts_identifier(character) || is_digit(character);
}

/* A run of letters, digits and underscores, which may be empty. */
static inline text_span word_at(const char *text)
{
    size_t length = 0;
    while (continues_word(text[length]))
        length++;
    return (text_span){text, length};
}
