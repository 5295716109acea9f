/* Uses of aliases, and dialects' types and attributes. Those are kept as text, with the aliases, symbols and
 * resources that the text names as their children. */
#include "mlir/dialect_text.h"
#include "mlir/reader/parser.h"

bool dialect_is_registered(const mlir_parser *parser, text_span dialect)
{
    return dialect_is_upstream(dialect) || mlir_knows_dialect(parser->reader->options->dialects, dialect);
}

bool dialect_is_allowed(const mlir_parser *parser, text_span dialect)
{
    return parser->reader->options->allow_unregistered_dialects || dialect_is_registered(parser, dialect);
}

typedef struct {
    mlir_parser *parser;
    bool expands_types; /* a dialect that mlir-opt knows sees through aliases, so its types must too */
    u32_vector references;
    buffer expanded; /* the text up to `copied` */
    const char *copied;
} text_search;

static bool add_reference(text_search *search, plait_ref reference)
{
    VECTOR_PUSH(search->parser->scratch, &search->references, reference);
    return reference != 0;
}

/* Puts an alias's value in the place of its name, unless that needs other aliases or is too long. */
static bool expand_alias(text_search *search, const mlir_alias *alias, text_span name, plait_ref value)
{
    const plait_module *module = search->parser->module;
    if (atomic_load_explicit(&alias->stays, memory_order_relaxed) ||
        entity_at(module, value)->flags & (MLIR_HAS_ALIASES | ENTITY_HAS_SYMBOLS))
        return false;
    size_t old_size = search->expanded.size;
    size_t written = atomic_load_explicit(&alias->end, memory_order_relaxed) - alias->start;
    buffer_append_text(&search->expanded, span_between(search->copied, name.bytes));
    size_t start = search->expanded.size;
    bool is_whole =
        mlir_spell_entity(module, value, 2 * (written + LARGEST_ALIAS_EXPANSION), &search->expanded);
    if (!is_whole) {
        search->expanded.size = old_size;
        return false;
    }
    text_needs *needs = &search->parser->needs;
    needs->expansion = (uint32_t)MIN(needs->expansion + search->expanded.size - start, REF_INDEX_LIMIT);
    search->copied = span_end(name);
    return true;
}

/* What only looks like an alias is some syntax of the dialect's own, and no error. */
static bool find_alias_use(text_search *search)
{
    mlir_parser *parser = search->parser;
    text_span name = sigil_name_at(parser->at);
    mlir_alias *alias = find_alias(parser, name);
    parser->at = span_end(name);
    if (!alias || *parser->at == '<')
        return true;
    if (alias->start > offset_of(parser, name.bytes) || alias->start == parser->defining) {
        memo_forbid(parser); /* the same text means something else after the definition */
        return true;
    }
    uint32_t expansion = parser->needs.expansion;
    parser->entity_depth++;
    plait_ref value = use_alias(parser, alias, name);
    parser->entity_depth--;
    /* What use_alias adds depends on the depth, and this text is remembered for every depth. */
    parser->needs.expansion = expansion;
    if (!value)
        return false;
    if (search->expands_types && *name.bytes == '!' && expand_alias(search, alias, name, value))
        return true;
    return add_reference(search, alias_entity(parser->module, alias));
}

static bool find_reference(text_search *search)
{
    mlir_parser *parser = search->parser;
    const char *at = parser->at;
    if (*at == '#' || *at == '!')
        return find_alias_use(search);
    if (*at == '@' && (at[1] == '"' || starts_identifier(at[1])))
        return add_reference(search, mlir_parse_attribute(parser, 0));
    parser->at = *at == '"' ? skip_string(at) : at + 1;
    static const char opening[] = "dense_resource";
    size_t length = sizeof opening - 1;
    if (*at != '<' || offset_of(parser, at) < length || memcmp(at - length, opening, length) != 0)
        return true;
    advance_to(parser, at + 1);
    text_span key;
    return parse_name(parser, &key, "identifier key for 'resource' entry") &&
           add_reference(search, resource_handle(parser->module, key, 0));
}

/* The search for these ends with the text's last bracket, or soon after a name without one. */
static inline byte_lanes matters_in_text(byte_lanes text)
{
    return ((text >= '!') & (text <= '#')) | (text == '@') | ((text | 2) == '>') | (text == '\n') |
           (text == 0);
}

/* Leaves in `*text` what is to be kept. */
static bool find_references(text_search *search, text_span *text)
{
    mlir_parser *parser = search->parser;
    const char *end = span_end(*text);
    bool found = true;
    for (parser->at = text->bytes + 1; found && parser->at && parser->at < end;) {
        parser->at = find_byte(parser->at, matters_in_text);
        if (parser->at < end)
            found = find_reference(search);
    }
    advance_to(parser, end);
    if (search->expanded.size) {
        buffer_append_text(&search->expanded, span_between(search->copied, end));
        size_t length = search->expanded.size;
        buffer_append_repeated(&search->expanded, 0, MLIR_SOURCE_PADDING);
        *text =
            (text_span){arena_copy(parser->scratch, search->expanded.bytes, search->expanded.size), length};
    }
    buffer_free(&search->expanded);
    return found;
}

/* `!dialect<name<...>>` is another spelling of `!dialect.name<...>`. */
static text_span pretty_form(arena *scratch, text_span text, size_t dialect_length)
{
    const char *bracket = text.bytes + 1 + dialect_length, *last = span_end(text) - 1, *problem;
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
    text_search search = {
        .parser = parser, .expands_types = dialect_is_upstream(dialect), .copied = text.bytes};
    text_span kept = text;
    if (!find_references(&search, &kept))
        return 0;
    entity_key key = dialect_text_key(
        without_carriage_returns(parser->scratch, pretty_form(parser->scratch, kept, dialect.length)));
    key.children = search.references.items;
    key.child_count = search.references.count;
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

static plait_ref parse_dialect_entity(mlir_parser *parser, text_span name)
{
    const char *end = span_end(name), *problem;
    bool has_brackets = *end == '<';
    const mlir_entry *recent = has_brackets ? accept_recent_text(parser, NULL) : NULL;
    if (recent)
        return recent->value;
    if (has_brackets && !(end = skip_brackets(end, parser->scratch, &problem))) {
        if (!*problem)
            return syntax_error(parser, span_end(name), "unbalanced '<' character in pretty dialect name");
        return syntax_error(parser, problem, "unbalanced '%c' character in pretty dialect name", *problem);
    }
    text_span text = span_between(name.bytes, end);
    /* What an alias stands for is there to be said once. */
    if (offset_of(parser, name.bytes) == parser->defining)
        return parse_dialect_text(parser, text);
    if (!has_brackets)
        return parse_once(parser, text, parse_dialect_text);
    text_needs outer = memo_begin(parser);
    plait_ref value = parse_once(parser, text, parse_dialect_text);
    add_recent_text(parser, outer, text, (mlir_entry){.value = value});
    return value;
}

plait_ref parse_extended(mlir_parser *parser, plait_ref type)
{
    text_span name = sigil_name_at(parser->at);
    if (name.length == 1)
        return syntax_error(parser, name.bytes, "invalid %s",
                            *name.bytes == '!' ? "type identifier" : "attribute name");
    if (*span_end(name) != '<' && !memchr(name.bytes, '.', name.length)) {
        advance_to(parser, span_end(name));
        return use_alias(parser, find_alias(parser, name), name);
    }
    plait_ref result = parse_dialect_entity(parser, name);
    if (result && *name.bytes == '#' && !type && accept_char(parser, ':'))
        return with_trailing_type(parser, result);
    return result;
}
