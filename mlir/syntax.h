/* What an op's custom syntax is parsed and printed with.
 *
 * The parser always stands at the start of a token. A function that fails has reported an error and returns
 * false or none; its caller does the same at once. Functions named `accept` report nothing. */
#pragma once

#include "mlir/op.h"

/* Parsing: state. */

plait_module *mlir_parser_module(const mlir_parser *parser);

/* For the form's arrays. It is restored after the op, and is safe to use across mlir_parse_region. */
arena *mlir_parser_scratch(const mlir_parser *parser);

/* The next token, in text that ends with a NUL: `*mlir_position(parser) == '%'` looks for an operand. */
const char *mlir_position(const mlir_parser *parser);

/* Where the name of the op being parsed is. */
const char *mlir_op_position(const mlir_parser *parser);

/* Returns false. Inside custom syntax the message gets the prefix "custom op 'NAME' ". */
PRINTF_LIKE(3, 4) bool mlir_error(mlir_parser *parser, const char *position, const char *format, ...);

/* Parsing: tokens. */

/* Punctuation, such as "(" or "->". */
bool mlir_accept(mlir_parser *parser, const char *punctuation);
bool mlir_expect(mlir_parser *parser, const char *punctuation);

bool mlir_accept_keyword(mlir_parser *parser, const char *keyword);
bool mlir_expect_keyword(mlir_parser *parser, const char *keyword);

/* Any bare identifier; empty if there is none here. */
text_span mlir_accept_identifier(mlir_parser *parser);

/* Decimal or hexadecimal, with an optional minus sign. */
bool mlir_parse_integer(mlir_parser *parser, int64_t *value);

/* Fails if an integer or float type is too wide to have constants. */
bool mlir_check_constant_width(mlir_parser *parser, const char *position, plait_ref type);

/* `@name` or `@"name"`, as an MLIR_STRING. */
plait_ref mlir_parse_symbol_name(mlir_parser *parser);

/* Parsing: types and attributes. */

bool mlir_at_type(const mlir_parser *parser);
plait_ref mlir_parse_type(mlir_parser *parser);

/* One type or more, with commas between, appended to a vector in the parser's scratch memory. */
bool mlir_parse_types(mlir_parser *parser, u32_vector *types);

/* What follows a function type's arrow: one type, or any number in parentheses. */
bool mlir_parse_result_types(mlir_parser *parser, u32_vector *types);

/* Given a type, it reads no `: type` after a number, a string or elements, and uses that one. For a string
 * with no type, give MLIR_NONE_TYPE. */
plait_ref mlir_parse_attribute(mlir_parser *parser, plait_ref type);

/* `{name = value, ...}`. */
plait_ref mlir_parse_dictionary(mlir_parser *parser);

/* `(d0)[s0] -> (d0 + s0)`, with no keyword around it. */
plait_ref mlir_parse_affine_map(mlir_parser *parser);

/* Parsing: values, blocks and regions. */

/* `%name` or `%name#1`. The result, never 0, goes in the form's `operands`, and is resolved afterwards
 * against the type beside it. */
plait_ref mlir_parse_operand(mlir_parser *parser);

/* `^name`. The result, never 0, goes in the form's `successors`. */
plait_block mlir_parse_successor(mlir_parser *parser);

/* An entry block's argument that is named before its region. */
typedef struct {
    text_span name; /* in the source, with its `%` */
    plait_ref type;
    plait_ref location;
} mlir_argument;

/* `%name`. Sets the name and the location; the type is for the caller to set. */
bool mlir_parse_argument_name(mlir_parser *parser, mlir_argument *argument);

/* Reads `loc(...)` if it is there, and otherwise leaves `*location` alone. */
bool mlir_parse_optional_location(mlir_parser *parser, plait_ref *location);

/* `{ ... }`, for the form's `regions`, which may list them in any order. `{}` with no arguments has no block.
 */
plait_region mlir_parse_region(mlir_parser *parser, const mlir_argument *arguments, uint32_t count);

/* A region with no block, for one that the syntax leaves out. */
plait_region mlir_empty_region(mlir_parser *parser);

/* Whether such a region has no block. */
bool mlir_region_is_empty(const mlir_parser *parser, plait_region region);

/* Gives the region a block if it has none. */
void mlir_ensure_block(mlir_parser *parser, plait_region region);

/* The same; then, unless its last block ends in a known terminator, appends the op `code` with no
 * operands and `region_count` regions of one empty block each. */
bool mlir_ensure_terminator(mlir_parser *parser, plait_region region, uint16_t code, uint32_t region_count);

/* Printing. */

/* For punctuation and keywords. */
buffer *mlir_printer_output(mlir_printer *printer);

/* Restored after the op. */
arena *mlir_printer_scratch(mlir_printer *printer);

/* Starts a line at the op's own indentation plus `extra` spaces. */
void mlir_print_newline(mlir_printer *printer, uint32_t extra);

/* A value, or a block, of the body that the op is in. */
void mlir_print_value(mlir_printer *printer, plait_ref value);
void mlir_print_successor(mlir_printer *printer, plait_block block);

/* These three put ", " between items. */
void mlir_print_values(mlir_printer *printer, const plait_ref *values, uint32_t count);
void mlir_print_types(mlir_printer *printer, const plait_ref *types, uint32_t count);
void mlir_print_function_type(mlir_printer *printer, const plait_ref *inputs, uint32_t input_count,
                              const plait_ref *results, uint32_t result_count);

/* What follows a function type's arrow, in parentheses where they are needed. */
void mlir_print_result_types(mlir_printer *printer, const plait_ref *types, uint32_t count);

/* A type or an attribute, dictionaries included. */
void mlir_print_entity(mlir_printer *printer, plait_ref ref);

/* An attribute without its `: type`. */
void mlir_print_without_type(mlir_printer *printer, plait_ref attribute);

/* `@name`, quoted if need be. */
void mlir_print_symbol_name(mlir_printer *printer, text_span name);

/* The name of a block argument in the op's regions (so in the view's `region_body`). */
void mlir_print_argument_name(mlir_printer *printer, plait_ref argument);

/* `%name: type {attributes} loc(...)` for the same; `attributes` may be none. */
void mlir_print_argument(mlir_printer *printer, plait_ref argument, plait_ref attributes);

enum {
    MLIR_PRINT_ENTRY_ARGUMENTS = 1 << 0, /* the entry block's label, if it has arguments */
    MLIR_PRINT_TERMINATORS = 1 << 1,     /* without this, the entry block's terminator is left out */
    MLIR_PRINT_EMPTY_BLOCK = 1 << 2      /* the entry block's label, if it has no op */
};

/* `{ ... }`, for one of the view's `regions`. */
void mlir_print_region(mlir_printer *printer, plait_region region, uint32_t flags);
