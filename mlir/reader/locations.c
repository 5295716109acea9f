/* Locations. */
#include "mlir/reader/parser.h"

static plait_ref parse_location(mlir_parser *parser);

/* A file's aliases name each location once, so looking for an equal one would be in vain. */
static plait_ref make_location(mlir_parser *parser, mlir_kind kind, const plait_ref *children, uint32_t count,
                               const mlir_file_range *range)
{
    entity_key key = mlir_location_key(kind, children, count, range);
    bool is_named = parser->defining && parser->entity_depth == 1 && parser->text[parser->defining] == 'l';
    return is_named ? entity_ref(entity_create_nominal(parser->module, &key))
                    : entity_intern(parser->module, &key);
}

static bool parse_coordinate(mlir_parser *parser, uint32_t *coordinate, const char *what)
{
    uint64_t value;
    if (!accept_unsigned(parser, &value) || value > UINT32_MAX)
        return expected(parser, what);
    *coordinate = (uint32_t)value;
    return true;
}

/* `line`, `line:column`, and then perhaps `to :column` or `to line:column`. */
static bool parse_range(mlir_parser *parser, mlir_file_range *range)
{
    const char *line = "integer line number in FileLineColRange";
    const char *column = "integer column number in FileLineColRange";
    if (!parse_coordinate(parser, &range->line, line) ||
        (accept_char(parser, ':') && !parse_coordinate(parser, &range->column, column)))
        return false;
    range->end_line = range->line;
    range->end_column = range->column;
    return !mlir_accept_keyword(parser, "to") ||
           ((*parser->at == ':' || parse_coordinate(parser, &range->end_line, line)) &&
            expect_char(parser, ':', "either integer or `:` post `to` in FileLineColRange") &&
            parse_coordinate(parser, &range->end_column, column));
}

static plait_ref parse_name_or_file(mlir_parser *parser)
{
    text_span text;
    if (!parse_quoted(parser, &text))
        return 0;
    if (!parser->last_string || !text_equal(text, parser->last_name)) {
        parser->last_string = mlir_string(parser->module, text);
        parser->last_name = mlir_text(parser->module, parser->last_string);
    }
    plait_ref parts[2] = {parser->last_string};
    if (accept_char(parser, ':')) {
        mlir_file_range range = {0};
        return parse_range(parser, &range) ? make_location(parser, MLIR_FILE_LOCATION, parts, 1, &range) : 0;
    }
    bool has_child = accept_char(parser, '(');
    parts[1] = has_child ? parse_location(parser) : location_entity(parser->module, 0);
    if (!parts[1] || (has_child && !expect_char(parser, ')', "')' after child location of NameLoc")))
        return 0;
    return make_location(parser, MLIR_NAME_LOCATION, parts, COUNT_OF(parts), NULL);
}

static plait_ref parse_call_site(mlir_parser *parser)
{
    plait_ref parts[2] = {expect_char(parser, '(', "'(' in callsite location") ? parse_location(parser) : 0};
    if (!parts[0] || !(mlir_accept_keyword(parser, "at") || expected(parser, "'at' in callsite location")))
        return 0;
    parts[1] = parse_location(parser);
    if (!parts[1] || !expect_char(parser, ')', "')' in callsite location"))
        return 0;
    return make_location(parser, MLIR_CALL_LOCATION, parts, COUNT_OF(parts), NULL);
}

static plait_ref parse_fused(mlir_parser *parser)
{
    u32_vector parts = {0};
    VECTOR_PUSH(parser->scratch, &parts, 0);
    if (accept_char(parser, '<')) {
        parts.items[0] = mlir_parse_attribute(parser, 0);
        if (!parts.items[0] || !expect_char(parser, '>', "'>' after fused location metadata"))
            return 0;
    }
    if (!expect_char(parser, '[', "'[' in fused location"))
        return 0;
    for (bool more = *parser->at != ']'; more; more = accept_char(parser, ',')) {
        VECTOR_PUSH(parser->scratch, &parts, parse_location(parser));
        if (!VECTOR_LAST(&parts))
            return 0;
    }
    if (!expect_char(parser, ']', "']' in fused location"))
        return 0;
    return make_location(parser, MLIR_FUSED_LOCATION, parts.items, parts.count, NULL);
}

/* A dialect's attribute may be a location too. */
static plait_ref check_location(mlir_parser *parser, const char *position, plait_ref attribute)
{
    if (!attribute || mlir_is_location(parser->module, attribute) ||
        mlir_kind_of(parser->module, attribute) == MLIR_DIALECT_ATTRIBUTE)
        return attribute;
    return syntax_error(parser, position, "expected location, but found %s",
                        mlir_quote_entity(parser->module, attribute, parser->scratch));
}

static plait_ref parse_instance(mlir_parser *parser)
{
    const char *position = parser->at;
    if (*position == '#')
        return check_location(parser, position, parse_extended(parser, 0));
    if (*position == '"')
        return parse_name_or_file(parser);
    if (mlir_accept_keyword(parser, "fused"))
        return parse_fused(parser);
    if (mlir_accept_keyword(parser, "callsite"))
        return parse_call_site(parser);
    if (mlir_accept_keyword(parser, "unknown"))
        return location_entity(parser->module, 0);
    return expected(parser, "location instance");
}

static plait_ref parse_location(mlir_parser *parser)
{
    plait_ref location = enter_nesting(parser) ? parse_instance(parser) : 0;
    parser->entity_depth--;
    return location;
}

static plait_ref parse_parenthesized(mlir_parser *parser, plait_ref (*parse)(mlir_parser *))
{
    plait_ref location = expect_char(parser, '(', "'(' in location") ? parse(parser) : 0;
    return location && expect_char(parser, ')', "')' in location") ? location : 0;
}

plait_ref parse_location_attribute(mlir_parser *parser, plait_ref type)
{
    (void)type;
    return parse_parenthesized(parser, parse_location);
}

/* Only the location of an op or an argument may be an alias that is defined further down. If it is defined
 * nowhere, or badly, there may be an error on the way to the end that says more. */
static plait_ref parse_trailing(mlir_parser *parser)
{
    if (*parser->at != '#')
        return parse_location(parser);
    text_span name = sigil_name_at(parser->at);
    const mlir_alias *alias = find_alias(parser, name);
    if (!alias && memchr(name.bytes, '.', name.length))
        return parse_location(parser);
    advance_to(parser, span_end(name));
    plait_ref value = alias ? atomic_load_explicit(&alias->value, memory_order_acquire) : 0;
    if (value)
        return alias->is_location ? value : check_location(parser, name.bytes, value);
    if (!parser->out)
        return 0;
    if (!parser->undefined_location)
        parser->undefined_location = name.bytes;
    return location_at(parser, name.bytes);
}

bool mlir_parse_optional_location(mlir_parser *parser, plait_ref *location)
{
    if (*parser->at != 'l' || !mlir_accept_keyword(parser, "loc"))
        return true;
    *location = parse_parenthesized(parser, parse_trailing);
    return *location != 0;
}
