/* The builtin attributes, but for elements, affine maps and locations. */
#include "mlir/reader/parser.h"

enum {
    /* Up to here, a repeated key is looked for by going through the entries. */
    SMALL_DICTIONARY = 32
};

/* Reads `: type` if none was given. `*type` stays none if there is neither. */
static bool parse_optional_type(mlir_parser *parser, plait_ref *type)
{
    if (*type || !accept_char(parser, ':'))
        return true;
    *type = mlir_parse_type(parser);
    return *type != 0;
}

static plait_ref parse_scalar(mlir_parser *parser, plait_ref type)
{
    number_token number;
    if (!parse_number(parser, &number) || !parse_optional_type(parser, &type))
        return 0;
    if (!type)
        type = parser->reader->common_types[number.is_float ? COMMON_F64 : COMMON_I64];
    const entity *scalar = entity_at(parser->module, type);
    if (scalar->code > MLIR_FLOAT_TYPE)
        return syntax_error(parser, number.digits.bytes, "%s not valid for specified type",
                            number.is_float ? "floating point value" : "integer literal");
    if (!mlir_check_constant_width(parser, number.digits.bytes, type))
        return 0;
    uint64_t *words = ARENA_ZEROED(parser->scratch, uint64_t, scalar->extent / 64 + 1);
    return encode_number(parser, &number, type, words) ? mlir_wide_scalar(parser->module, type, words) : 0;
}

static plait_ref parse_string_attribute(mlir_parser *parser, plait_ref type)
{
    text_span text;
    if (!parse_quoted(parser, &text) || !parse_optional_type(parser, &type))
        return 0;
    entity_key key = {.code = MLIR_STRING,
                      .type = mlir_kind_of(parser->module, type) == MLIR_NONE_TYPE ? 0 : type,
                      .data = text.bytes,
                      .data_size = (uint32_t)text.length};
    return entity_intern(parser->module, &key);
}

static plait_ref parse_symbol(mlir_parser *parser)
{
    u32_vector steps = {0};
    do {
        text_span name;
        if (*parser->at != '@')
            return syntax_error(parser, parser->at, "expected nested symbol reference identifier");
        if (!parse_symbol_text(parser, &name))
            return 0;
        VECTOR_PUSH(parser->scratch, &steps, mlir_symbol(parser->module, name));
    } while (mlir_accept(parser, "::"));
    return steps.count == 1 ? steps.items[0]
                            : mlir_compound(parser->module, MLIR_SYMBOL, steps.items, steps.count);
}

static bool parse_array_elements(mlir_parser *parser, u32_vector *elements)
{
    if (accept_char(parser, ']'))
        return true;
    do {
        plait_ref element = mlir_parse_attribute(parser, 0);
        if (!element)
            return false;
        VECTOR_PUSH(parser->scratch, elements, element);
    } while (accept_char(parser, ','));
    return expect_char(parser, ']', "',' or ']'");
}

static plait_ref parse_array_text(mlir_parser *parser, text_span text)
{
    advance_to(parser, text.bytes + 1);
    u32_vector elements = {0};
    bool parsed = enter_nesting(parser) && parse_array_elements(parser, &elements);
    parser->entity_depth--;
    return parsed ? mlir_compound(parser->module, MLIR_ARRAY, elements.items, elements.count) : 0;
}

/* Arrays directly in an op's dictionary are what repeats from one function's attributes to the next. */
static plait_ref parse_array(mlir_parser *parser)
{
    const char *problem;
    const char *end = parser->entity_depth == 1 ? skip_brackets(parser->at, parser->scratch, &problem) : NULL;
    return end ? parse_once(parser, span_between(parser->at, end), parse_array_text)
               : parse_array_text(parser, (text_span){parser->at, 1});
}

typedef struct {
    VECTOR(mlir_entry) entries;
    hash_map names; /* once it is no longer small */
} dictionary_builder;

static bool is_new_key(arena *scratch, dictionary_builder *builder, plait_ref name)
{
    if (builder->entries.count <= SMALL_DICTIONARY) {
        for (uint32_t i = 0; i < builder->entries.count; i++)
            if (builder->entries.items[i].name == name)
                return false;
        return true;
    }
    for (uint32_t i = builder->names.count; i < builder->entries.count; i++)
        *hash_map_at(scratch, &builder->names, builder->entries.items[i].name) = 1;
    return !hash_map_get(&builder->names, name);
}

/* The value is none after an error. */
static mlir_entry parse_entry_text(mlir_parser *parser)
{
    const char *position = parser->at;
    text_span text;
    if (!parse_name(parser, &text, "attribute name"))
        return (mlir_entry){0};
    if (!text.length)
        return (mlir_entry){.value = syntax_error(parser, position, "expected valid attribute name")};
    plait_ref name = mlir_string(parser->module, text);
    return (mlir_entry){name, accept_char(parser, '=') ? mlir_parse_attribute(parser, 0)
                                                       : mlir_unit(parser->module)};
}

/* Ops whose text differs, such as functions and calls, still share most entries of their dictionaries. */
static mlir_entry find_or_parse_entry(mlir_parser *parser)
{
    const char *start = parser->at;
    if (parser->entity_depth > 1 || !starts_identifier(*start))
        return parse_entry_text(parser);
    const mlir_entry *recent = accept_recent_text(parser, ",}");
    if (recent)
        return *recent;
    text_needs outer = memo_begin(parser);
    mlir_entry entry = parse_entry_text(parser);
    add_recent_text(parser, outer, span_between(start, parser->at), entry);
    return entry;
}

static bool parse_entry(mlir_parser *parser, dictionary_builder *builder)
{
    const char *position = parser->at;
    mlir_entry entry = find_or_parse_entry(parser);
    if (!entry.value)
        return false;
    if (!is_new_key(parser->scratch, builder, entry.name))
        return syntax_error(parser, position, "duplicate key '%.*s' in dictionary attribute",
                            TEXT_ARGUMENTS(mlir_text(parser->module, entry.name)));
    VECTOR_PUSH(parser->scratch, &builder->entries, entry);
    return true;
}

static bool parse_entries(mlir_parser *parser, dictionary_builder *builder)
{
    if (accept_char(parser, '}'))
        return true;
    do {
        if (!parse_entry(parser, builder))
            return false;
    } while (accept_char(parser, ','));
    return expect_char(parser, '}', "'}' in attribute dictionary");
}

plait_ref mlir_parse_dictionary(mlir_parser *parser)
{
    if (!expect_char(parser, '{', "'{' in attribute dictionary"))
        return 0;
    dictionary_builder builder = {0};
    bool parsed = enter_nesting(parser) && parse_entries(parser, &builder);
    parser->entity_depth--;
    return parsed ? mlir_dictionary(parser->module, builder.entries.items, builder.entries.count) : 0;
}

static bool parse_stride(mlir_parser *parser, int64_t *value)
{
    *value = MLIR_DYNAMIC;
    if (!is_digit(*parser->at) && *parser->at != '-')
        return accept_char(parser, '?') ||
               syntax_error(parser, parser->at, "expected a 64-bit signed integer or '?'");
    return mlir_parse_integer(parser, value);
}

static plait_ref parse_strided(mlir_parser *parser, plait_ref type)
{
    (void)type;
    if (!expect_char(parser, '<', "'<' after 'strided'") || !expect_char(parser, '[', "'['"))
        return 0;
    VECTOR(int64_t) values = {0};
    VECTOR_PUSH(parser->scratch, &values, 0);
    for (bool more = *parser->at != ']'; more; more = accept_char(parser, ',')) {
        VECTOR_PUSH(parser->scratch, &values, 0);
        if (!parse_stride(parser, &VECTOR_LAST(&values)))
            return 0;
    }
    if (!expect_char(parser, ']', "']'"))
        return 0;
    if (accept_char(parser, ',') &&
        !((mlir_accept_keyword(parser, "offset") || expected(parser, "'offset' after comma")) &&
          expect_char(parser, ':', "':' after 'offset'") && parse_stride(parser, &values.items[0])))
        return 0;
    return expect_char(parser, '>', "'>'") ? mlir_strided(parser->module, values.items, values.count - 1) : 0;
}

static plait_ref parse_distinct(mlir_parser *parser, plait_ref type)
{
    uint64_t id = 0;
    uint32_t offset = offset_of(parser, parser->at);
    if (!expect_char(parser, '[', "'[' after 'distinct'") ||
        !(accept_unsigned(parser, &id) || expected(parser, "distinct ID")) ||
        !expect_char(parser, ']', "']' to close distinct ID") ||
        !expect_char(parser, '<', "'<' after distinct ID"))
        return 0;
    plait_ref unit = mlir_unit(parser->module), attribute = unit;
    if (*parser->at != '>') {
        attribute = enter_nesting(parser) ? mlir_parse_attribute(parser, type) : 0;
        parser->entity_depth--;
    }
    if (!attribute || !expect_char(parser, '>', "'>' to close distinct attribute"))
        return 0;
    VECTOR_PUSH(NULL, &parser->thread->distinct_uses, (distinct_use){id, attribute, offset});
    memo_forbid(parser);
    entity_key key = {.code = MLIR_DISTINCT,
                      .flags = attribute == unit ? 0 : MLIR_HAS_ALIASES,
                      .child_count = 1,
                      .children = &attribute,
                      .data = &id,
                      .data_size = sizeof id};
    return entity_intern(parser->module, &key);
}

static int compare_offsets(const void *a, const void *b)
{
    const distinct_use *first = a, *second = b;
    return (first->offset > second->offset) - (first->offset < second->offset);
}

bool check_distinct_uses(mlir_parser *parser)
{
    distinct_use_vector uses = {0};
    for (reader_thread *thread = NULL; (thread = per_thread_next(&parser->reader->threads, thread));)
        for (uint32_t i = 0; i < thread->distinct_uses.count; i++)
            VECTOR_PUSH(parser->scratch, &uses, thread->distinct_uses.items[i]);
    if (uses.count)
        qsort(uses.items, uses.count, sizeof *uses.items, compare_offsets);
    hash_map attributes = {0};
    for (uint32_t i = 0; i < uses.count; i++) {
        plait_ref *first = hash_map_at(parser->scratch, &attributes, MAX(uses.items[i].id + 1, 1));
        if (*first && *first != uses.items[i].attribute)
            return syntax_error(parser, parser->text + uses.items[i].offset,
                                "referenced attribute does not match previous definition");
        *first = uses.items[i].attribute;
    }
    return true;
}

static plait_ref make_true(mlir_parser *parser, plait_ref type)
{
    (void)type;
    return mlir_scalar(parser->module, parser->reader->common_types[COMMON_I1], 1);
}

static plait_ref make_false(mlir_parser *parser, plait_ref type)
{
    (void)type;
    return mlir_scalar(parser->module, parser->reader->common_types[COMMON_I1], 0);
}

static plait_ref make_unit(mlir_parser *parser, plait_ref type)
{
    (void)type;
    return mlir_unit(parser->module);
}

static const struct {
    const char *keyword;
    plait_ref (*parse)(mlir_parser *parser, plait_ref type);
} keyword_attributes[] = {
    {"array", parse_dense_array},      {"true", make_true},          {"false", make_false},
    {"loc", parse_location_attribute}, {"dense", parse_dense},       {"unit", make_unit},
    {"strided", parse_strided},        {"distinct", parse_distinct}, {"affine_map", parse_affine_map},
    {"affine_set", parse_affine_set},  {"sparse", parse_sparse},     {"dense_resource", parse_dense_resource},
};

plait_ref mlir_parse_attribute(mlir_parser *parser, plait_ref type)
{
    char first = *parser->at;
    if (is_digit(first) || first == '-')
        return parse_scalar(parser, type);
    switch (first) {
    case '"':
        return parse_string_attribute(parser, type);
    case '#':
        return parse_extended(parser, type);
    case '@':
        return parse_symbol(parser);
    case '[':
        return parse_array(parser);
    case '{':
        return mlir_parse_dictionary(parser);
    default:
        break;
    }
    for (size_t i = 0; i < COUNT_OF(keyword_attributes); i++)
        if (first == keyword_attributes[i].keyword[0] &&
            mlir_accept_keyword(parser, keyword_attributes[i].keyword))
            return keyword_attributes[i].parse(parser, type);
    return mlir_at_type(parser) ? mlir_parse_type(parser) : expected(parser, "attribute value");
}
