/* The `{-# #-}` section. Values are checked and kept as the source spells them. */
#include "mlir/dialect_text.h"
#include "mlir/reader/parser.h"

static inline byte_lanes ends_hexadecimal(byte_lanes text)
{
    return ends_number(text) & (((text | 32) < 'a') | ((text | 32) > 'f'));
}

/* A blob is hexadecimal, and starts with its alignment in four bytes. */
static const char *blob_problem(text_span value)
{
    enum {
        PREFIX = sizeof "\"0x" - 1,
        ALIGNMENT_DIGITS = 8
    };
    if (!text_starts_with(value, "\"0x") || value.length % 2 ||
        find_byte(value.bytes + PREFIX, ends_hexadecimal) != span_end(value) - 1)
        return "";
    return value.length - PREFIX - 1 < ALIGNMENT_DIGITS ? " to encode alignment in first 4 bytes" : NULL;
}

static bool parse_entry(mlir_parser *parser, mlir_resource entry)
{
    text_span key;
    if (!parse_name(parser, &key, "identifier key for 'resource' entry") || !expect_char(parser, ':', "':'"))
        return false;
    const char *start = parser->at,
               *end = *start == '"' ? skip_string(start) : span_end(identifier_at(start));
    if (!end || end == start)
        return expected(parser, "a string or a boolean as the resource's value");
    entry.key = mlir_string(parser->module, key);
    entry.value = span_between(start, end);
    const char *problem =
        !entry.is_external && text_is(entry.group, "builtin") ? blob_problem(entry.value) : NULL;
    if (problem)
        return syntax_error(parser, start, "expected hex string blob for key '%.*s'%s", TEXT_ARGUMENTS(key),
                            problem);
    VECTOR_PUSH(NULL, &module_data(parser->module)->resources, entry);
    advance_to(parser, end);
    return true;
}

static bool parse_braced_list(mlir_parser *parser, bool (*parse)(mlir_parser *, mlir_resource),
                              mlir_resource entry)
{
    if (!expect_char(parser, ':', "':'") || !expect_char(parser, '{', "'{'"))
        return false;
    for (bool more = *parser->at != '}'; more; more = accept_char(parser, ','))
        if (!parse(parser, entry))
            return false;
    return expect_char(parser, '}', "',' or '}'");
}

static bool parse_group(mlir_parser *parser, mlir_resource entry)
{
    entry.group = mlir_accept_identifier(parser);
    if (!entry.group.length)
        return syntax_error(parser, parser->at, "expected identifier key for 'resource' entry");
    if (!entry.is_external && !dialect_is_allowed(parser, entry.group))
        return syntax_error(parser, entry.group.bytes, "dialect '%.*s' is unknown",
                            TEXT_ARGUMENTS(entry.group));
    if (!entry.is_external && dialect_is_core(entry.group) && !text_is(entry.group, "builtin"))
        return syntax_error(parser, entry.group.bytes, "unexpected 'resource' section for dialect '%.*s'",
                            TEXT_ARGUMENTS(entry.group));
    return parse_braced_list(parser, parse_entry, entry);
}

bool parse_file_metadata(mlir_parser *parser)
{
    mlir_accept(parser, "{-#");
    for (bool more = *parser->at != '#'; more; more = accept_char(parser, ',')) {
        text_span key = mlir_accept_identifier(parser);
        if (!key.length)
            return syntax_error(parser, parser->at, "expected identifier key in file metadata dictionary");
        mlir_resource entry = {.is_external = text_is(key, "external_resources")};
        if (!entry.is_external && !text_is(key, "dialect_resources"))
            return syntax_error(parser, key.bytes, "unknown key '%.*s' in file metadata dictionary",
                                TEXT_ARGUMENTS(key));
        if (!parse_braced_list(parser, parse_group, entry))
            return false;
    }
    return mlir_expect(parser, "#-}");
}
