/* Uses of aliases, and dialects' types and attributes. Those are kept as text, with the aliases, symbols and
 * resources that the text names as their children. */
#include "mlir/dialect_text.h"
#include "mlir/reader/parser.h"

bool dialect_is_allowed(const mlir_parser *parser, text_span dialect)
{
    const mlir_read_options *options = parser->reader->options;
    return options->allow_unregistered_dialects || dialect_is_upstream(dialect) ||
           mlir_knows_dialect(options->dialects, dialect);
}

/* What only looks like an alias or a symbol is some syntax of the dialect's own, and no error. */
static plait_ref alias_in_text(mlir_parser *parser, bool *failed)
{
    text_span name = sigil_name_at(parser->at);
    const mlir_alias *alias = find_alias(parser, name);
    parser->at = span_end(name);
    if (!alias || *parser->at == '<')
        return 0;
    if (alias->start > offset_of(parser, name.bytes) || alias->start == parser->defining) {
        /* The same text means something else after the definition, so it must not be found again. */
        parser->needs.latest_alias = UINT32_MAX;
        return 0;
    }
    uint32_t expansion = parser->needs.expansion;
    plait_ref value = use_alias(parser, name);
    parser->needs.expansion = expansion;
    *failed = !value;
    return value ? alias_entity(parser->module, name, value) : 0;
}

static plait_ref reference_in_text(mlir_parser *parser, bool *failed)
{
    const char *at = parser->at;
    if (*at == '#' || *at == '!')
        return alias_in_text(parser, failed);
    if (*at == '@' && (at[1] == '"' || starts_identifier(at[1]))) {
        plait_ref symbol = mlir_parse_attribute(parser, 0);
        *failed = !symbol;
        return symbol;
    }
    if (*at == '"') {
        parser->at = skip_string(at);
        return 0;
    }
    static const char opening[] = "dense_resource";
    size_t length = sizeof opening - 1;
    advance_to(parser, at + 1);
    if (*at != '<' || offset_of(parser, at) < length || memcmp(at - length, opening, length) != 0)
        return 0;
    text_span key;
    *failed = !parse_name(parser, &key, "identifier key for 'resource' entry");
    return *failed ? 0 : resource_handle(parser->module, key, 0);
}

static bool find_references(mlir_parser *parser, text_span text, u32_vector *references)
{
    bool failed = false;
    for (parser->at = text.bytes + 1; parser->at && parser->at < span_end(text) && !failed;) {
        byte_lanes lanes = load_lanes(parser->at);
        uint32_t step = first_lane(((lanes >= '!') & (lanes <= '#')) | (lanes == '@') | (lanes == '<'));
        parser->at += step;
        if (step == LANE_COUNT || parser->at >= span_end(text))
            continue;
        plait_ref reference = reference_in_text(parser, &failed);
        if (reference)
            VECTOR_PUSH(parser->scratch, references, reference);
    }
    advance_to(parser, span_end(text));
    return !failed;
}

/* `!dialect<name<...>>` is another spelling of `!dialect.name<...>`. */
static text_span pretty_form(arena *scratch, text_span text, text_span dialect)
{
    const char *bracket = span_end(dialect), *last = span_end(text) - 1, *problem;
    if (*bracket != '<' || !is_letter(bracket[1]))
        return text;
    text_span name = identifier_at(bracket + 1);
    const char *end =
        *span_end(name) == '<' ? skip_brackets(span_end(name), scratch, &problem) : span_end(name);
    if (end != last || memchr(name.bytes, '$', name.length))
        return text;
    char *copy = arena_copy(scratch, text.bytes, text.length);
    copy[bracket - text.bytes] = '.';
    return (text_span){copy, text.length - 1};
}

static text_span without_carriage_returns(arena *scratch, text_span text)
{
    if (!memchr(text.bytes, '\r', text.length))
        return text;
    char *copy = arena_allocate(scratch, text.length), *to = copy;
    for (const char *from = text.bytes; from < span_end(text); from++)
        if (from[0] != '\r' || from[1] != '\n')
            *to++ = *from;
    return span_between(copy, to);
}

static plait_ref parse_dialect_text(mlir_parser *parser, text_span text)
{
    text_span dialect = dialect_of_name((text_span){text.bytes + 1, text.length - 1});
    if (!dialect_is_allowed(parser, dialect))
        return syntax_error(parser, text.bytes,
                            "%s '%.*s' created with unregistered dialect. If this is intended, use "
                            "--allow-unregistered-dialect",
                            text.bytes[0] == '!' ? "type" : "attribute", (int)MIN(text.length, 200),
                            text.bytes);
    u32_vector references = {0};
    if (!find_references(parser, text, &references))
        return 0;
    entity_key key = dialect_text_key(
        without_carriage_returns(parser->scratch, pretty_form(parser->scratch, text, dialect)));
    key.children = references.items;
    key.child_count = references.count;
    const char *problem = mlir_refine_dialect_entity(parser->module, parser->scratch, &key);
    return problem ? syntax_error(parser, text.bytes, "%s", problem) : entity_intern(parser->module, &key);
}

static plait_ref with_trailing_type(mlir_parser *parser, plait_ref attribute)
{
    entity_key key = entity_key_of(entity_at(parser->module, attribute));
    key.type = enter_nesting(parser) ? mlir_parse_type(parser) : 0;
    parser->entity_depth--;
    return key.type ? entity_intern(parser->module, &key) : 0;
}

plait_ref parse_extended(mlir_parser *parser, plait_ref type)
{
    text_span name = sigil_name_at(parser->at);
    const char *end = span_end(name), *problem;
    if (name.length == 1)
        return syntax_error(parser, name.bytes, "invalid %s",
                            *name.bytes == '!' ? "type identifier" : "attribute name");
    if (*end != '<' && !memchr(name.bytes, '.', name.length)) {
        advance_to(parser, end);
        return use_alias(parser, name);
    }
    if (*end == '<' && !(end = skip_brackets(end, parser->scratch, &problem))) {
        if (!*problem)
            return syntax_error(parser, span_end(name), "unbalanced '<' character in pretty dialect name");
        return syntax_error(parser, problem, "unbalanced '%c' character in pretty dialect name", *problem);
    }
    /* What an alias stands for is there to be said once. */
    text_span text = span_between(name.bytes, end);
    plait_ref result = offset_of(parser, name.bytes) == parser->defining
                           ? parse_dialect_text(parser, text)
                           : parse_once(parser, text, parse_dialect_text);
    if (result && *name.bytes == '#' && !type && accept_char(parser, ':'))
        return with_trailing_type(parser, result);
    return result;
}
