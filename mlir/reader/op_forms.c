/* Parses all of an op between its results and its location, in generic or custom syntax. */
#include "mlir/dialect_text.h"
#include "mlir/reader/parser.h"

/* Generic syntax. */

static bool parse_items(mlir_parser *parser, uint32_t (*parse)(mlir_parser *), const uint32_t **items,
                        uint32_t *count)
{
    u32_vector list = {0};
    do {
        VECTOR_PUSH(parser->scratch, &list, parse(parser));
        if (!VECTOR_LAST(&list))
            return false;
    } while (accept_char(parser, ','));
    *items = list.items;
    *count = list.count;
    return true;
}

static plait_region parse_plain_region(mlir_parser *parser)
{
    return mlir_parse_region(parser, NULL, 0);
}

static bool parse_generic_name(mlir_parser *parser, mlir_op *form)
{
    const char *position = parser->at;
    text_span name;
    if (!parse_quoted(parser, &name))
        return false;
    if (!name.length || memchr(name.bytes, 0, name.length))
        return syntax_error(parser, position,
                            name.length ? "null character not allowed in operation name"
                                        : "empty operation name is invalid");
    form->code = mlir_find_op(parser->reader->options->dialects, name);
    if (form->code != MLIR_CODE_OPAQUE)
        return true;
    form->name = mlir_string(parser->module, name);
    return dialect_is_allowed(parser, dialect_of_name(name)) ||
           syntax_error(
               parser, position,
               "operation being parsed with an unregistered dialect. If this is intended, please use "
               "--allow-unregistered-dialect");
}

static bool parse_generic_type(mlir_parser *parser, mlir_op *form)
{
    if (!expect_char(parser, ':', "':' followed by operation type"))
        return false;
    const char *position = parser->at;
    u32_vector inputs = {0}, results = {0};
    if (*position == '(') {
        if (!parse_signature(parser, &inputs, &results))
            return false;
    } else {
        plait_ref type = mlir_parse_type(parser);
        if (mlir_kind_of(parser->module, type) != MLIR_FUNCTION_TYPE)
            return type && syntax_error(parser, position, "expected function type");
        const entity *function = entity_at(parser->module, type);
        inputs = (u32_vector){(plait_ref *)function->children, function->extent, 0};
        results = (u32_vector){inputs.items + inputs.count, function->child_count - inputs.count, 0};
    }
    form->operand_types = inputs.items;
    form->result_types = results.items;
    form->result_count = results.count;
    return inputs.count == form->operand_count ||
           syntax_error(parser, position, "expected %u operand type%s but had %u", form->operand_count,
                        form->operand_count == 1 ? "" : "s", inputs.count);
}

static bool parse_generic(mlir_parser *parser, mlir_op *form)
{
    if (!parse_generic_name(parser, form) || !expect_char(parser, '(', "'(' to start operand list") ||
        (*parser->at == '%' &&
         !parse_items(parser, mlir_parse_operand, &form->operands, &form->operand_count)) ||
        !expect_char(parser, ')', "')' to end operand list"))
        return false;
    parser->op->traits = parser->module->descriptions[form->code].traits;
    if (accept_char(parser, '[') &&
        !(parse_items(parser, mlir_parse_successor, &form->successors, &form->successor_count) &&
          expect_char(parser, ']', "',' or ']'")))
        return false;
    if (accept_char(parser, '<')) {
        form->properties = mlir_parse_attribute(parser, 0);
        if (!form->properties || !expect_char(parser, '>', "'>' to close properties"))
            return false;
    }
    if (accept_char(parser, '(') &&
        !(parse_items(parser, parse_plain_region, &form->regions, &form->region_count) &&
          expect_char(parser, ')', "')' to end region list")))
        return false;
    if (*parser->at == '{') {
        plait_ref attributes = mlir_parse_dictionary(parser);
        if (!attributes)
            return false;
        form->attributes = mlir_entry_count(parser->module, attributes) ? attributes : 0;
    }
    return parse_generic_type(parser, form);
}

/* Custom syntax. */

static bool unknown_custom_op(mlir_parser *parser, text_span written, text_span name)
{
    const mlir_dialects *dialects = parser->reader->options->dialects;
    text_span dialect = dialect_of_name(name);
    if (written.length != name.length)
        return syntax_error(parser, written.bytes, "custom op '%.*s' is unknown (tried '%.*s' as well)",
                            TEXT_ARGUMENTS(written), TEXT_ARGUMENTS(name));
    if ((dialect.length == name.length || dialect_is_core(dialect)) &&
        mlir_find_op(dialects, name) == MLIR_CODE_OPAQUE)
        return syntax_error(parser, written.bytes, "custom op '%.*s' is unknown", TEXT_ARGUMENTS(name));
    return syntax_error(
        parser, written.bytes,
        "custom op '%.*s' is unknown: plait does not read the custom syntax of the '%.*s' dialect; print "
        "the file with --mlir-print-op-generic",
        TEXT_ARGUMENTS(name), TEXT_ARGUMENTS(dialect));
}

bool relies_on_default_dialect(const char *position)
{
    text_span name = identifier_at(position);
    return name.length && !memchr(name.bytes, '.', name.length);
}

static bool parse_custom(mlir_parser *parser, mlir_op *form)
{
    const mlir_dialects *dialects = parser->reader->options->dialects;
    const char *outer_dialect = parser->default_dialect;
    text_span written = mlir_accept_identifier(parser), name = written;
    if (!written.length)
        return expected(parser, "operation name in quotes");
    if (*outer_dialect && relies_on_default_dialect(written.bytes)) {
        size_t prefix = strlen(outer_dialect);
        char *full = arena_allocate(parser->scratch, prefix + 1 + written.length);
        memcpy(mempcpy(mempcpy(full, outer_dialect, prefix), ".", 1), written.bytes, written.length);
        name = (text_span){full, prefix + 1 + written.length};
    }
    form->code = mlir_find_op(dialects, name);
    if (form->code == MLIR_CODE_OPAQUE || !mlir_has_custom_syntax(form->code))
        return unknown_custom_op(parser, written, name);

    parser->op->custom_name = parser->module->descriptions[form->code].name;
    parser->op->traits = parser->module->descriptions[form->code].traits;
    const char *inner_dialect = mlir_default_dialect(form->code);
    parser->default_dialect = inner_dialect ? inner_dialect : "";
    bool parsed = mlir_parse_custom(parser, form);
    parser->default_dialect = outer_dialect;
    return parsed;
}

bool parse_op_form(mlir_parser *parser, mlir_op *form)
{
    return *parser->at == '"' ? parse_generic(parser, form) : parse_custom(parser, form);
}
