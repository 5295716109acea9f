/* The builtin types. */
#include "mlir/dialect_text.h"
#include "mlir/floats.h"
#include "mlir/reader/parser.h"

enum {
    /* Sets of kinds. */
    NUMBER_TYPES =
        1 << MLIR_SIGNLESS_TYPE | 1 << MLIR_SIGNED_TYPE | 1 << MLIR_UNSIGNED_TYPE | 1 << MLIR_FLOAT_TYPE,
    VECTOR_ELEMENTS = NUMBER_TYPES | 1 << MLIR_INDEX_TYPE | 1 << MLIR_DIALECT_TYPE,
    TENSOR_ELEMENTS = VECTOR_ELEMENTS | 1 << MLIR_COMPLEX_TYPE | 1 << MLIR_VECTOR_TYPE,
    MEMREF_ELEMENTS = TENSOR_ELEMENTS | 1 << MLIR_MEMREF_TYPE | 1 << MLIR_UNRANKED_MEMREF_TYPE
};

static const text_span common_type_names[COMMON_TYPE_COUNT] = {
    [COMMON_I1] = {"i1", 2},   [COMMON_I8] = {"i8", 2},       [COMMON_I16] = {"i16", 3},
    [COMMON_I32] = {"i32", 3}, [COMMON_I64] = {"i64", 3},     [COMMON_F32] = {"f32", 3},
    [COMMON_F64] = {"f64", 3}, [COMMON_INDEX] = {"index", 5},
};

/* MLIR_NOTHING if the word is no integer type. A width past the limit comes out as just past it. */
static mlir_kind integer_type_named(text_span word, uint32_t *width)
{
    mlir_kind kind = word.bytes[0] == 's'   ? MLIR_SIGNED_TYPE
                     : word.bytes[0] == 'u' ? MLIR_UNSIGNED_TYPE
                                            : MLIR_SIGNLESS_TYPE;
    size_t first_digit = kind == MLIR_SIGNLESS_TYPE ? 1 : 2;
    if (word.length <= first_digit || word.bytes[first_digit - 1] != 'i')
        return MLIR_NOTHING;
    *width = 0;
    for (size_t i = first_digit; i < word.length; i++) {
        if (!is_digit(word.bytes[i]))
            return MLIR_NOTHING;
        *width = MIN(*width * 10 + (uint32_t)(word.bytes[i] - '0'), MLIR_WIDEST_INTEGER + 1);
    }
    return kind;
}

/* None if the word names no type by itself. */
static plait_ref scalar_type_named(plait_module *module, text_span word)
{
    uint32_t width;
    mlir_kind kind = integer_type_named(word, &width);
    if (kind)
        return width <= MLIR_WIDEST_INTEGER ? mlir_integer_type(module, kind, width) : 0;
    if (text_is(word, "none"))
        return mlir_compound(module, MLIR_NONE_TYPE, NULL, 0);
    return text_is(word, "index") ? mlir_index_type(module) : mlir_float_type(module, word);
}

void make_common_types(source_reader *reader)
{
    for (size_t i = 0; i < COMMON_TYPE_COUNT; i++)
        reader->common_types[i] = scalar_type_named(reader->module, common_type_names[i]);
}

static plait_ref parse_element_type(mlir_parser *parser, uint32_t allowed, const char *problem)
{
    const char *position = parser->at;
    plait_ref type = mlir_parse_type(parser);
    if (type && !(allowed >> mlir_kind_of(parser->module, type) & 1))
        return syntax_error(parser, position, "%s", problem);
    /* A dialect has to say that a type of its own may be in a vector or a memref. */
    if (allowed != TENSOR_ELEMENTS && mlir_kind_of(parser->module, type) == MLIR_DIALECT_TYPE) {
        text_span text = mlir_text(parser->module, type);
        text_span dialect = dialect_of_name(span_between(text.bytes + 1, span_end(text)));
        if (!dialect_is_registered(parser, dialect))
            return syntax_error(parser, position,
                                "%s; if the '%.*s' dialect allows it, describe that dialect with --dialect",
                                problem, TEXT_ARGUMENTS(dialect));
    }
    return type;
}

static plait_ref parse_complex(mlir_parser *parser)
{
    plait_ref element = parse_element_type(parser, NUMBER_TYPES, "invalid element type for complex");
    return element ? mlir_compound(parser->module, MLIR_COMPLEX_TYPE, &element, 1) : 0;
}

static plait_ref parse_tuple(mlir_parser *parser)
{
    u32_vector members = {0};
    if (*parser->at != '>' && !mlir_parse_types(parser, &members))
        return 0;
    return mlir_compound(parser->module, MLIR_TUPLE_TYPE, members.items, members.count);
}

static bool parse_dimension(mlir_parser *parser, mlir_kind kind, int64_t *dimension)
{
    if (accept_char(parser, '?')) {
        *dimension = MLIR_DYNAMIC;
        return true;
    }
    const char *position = parser->at;
    bool is_scalable = accept_char(parser, '[');
    uint64_t size;
    if (!accept_decimal(parser, &size) || size > INT64_MAX)
        return syntax_error(parser, parser->at, "invalid dimension");
    if (kind == MLIR_VECTOR_TYPE && !size)
        return syntax_error(parser, position, "vector types must have positive constant sizes but got 0");
    *dimension = is_scalable ? -(int64_t)size : (int64_t)size;
    return !is_scalable || expect_char(parser, ']', "']' closing scalable dimension");
}

/* Sets the rank and the dimensions, or for `*x` moves the kind on to its unranked twin. */
static bool parse_dimensions(mlir_parser *parser, mlir_shape *shape)
{
    bool is_vector = shape->kind == MLIR_VECTOR_TYPE;
    if (!is_vector && accept_char(parser, '*')) {
        shape->kind++;
        return expect_char(parser, 'x', "'x' in dimension list");
    }
    VECTOR(int64_t) dimensions = {0};
    while (is_digit(*parser->at) || *parser->at == (is_vector ? '[' : '?')) {
        int64_t dimension = 0;
        if (!parse_dimension(parser, shape->kind, &dimension) ||
            !expect_char(parser, 'x', "'x' in dimension list"))
            return false;
        VECTOR_PUSH(parser->scratch, &dimensions, dimension);
    }
    shape->rank = dimensions.count;
    shape->dimensions = dimensions.items;
    return true;
}

static bool parse_shape(mlir_parser *parser, mlir_shape *shape, uint32_t allowed, const char *problem)
{
    if (!parse_dimensions(parser, shape))
        return false;
    shape->element = parse_element_type(parser, allowed, problem);
    return shape->element != 0;
}

static plait_ref parse_vector(mlir_parser *parser)
{
    mlir_shape shape = {.kind = MLIR_VECTOR_TYPE};
    if (!parse_shape(parser, &shape, VECTOR_ELEMENTS, "vector elements must be int/index/float type"))
        return 0;
    return mlir_shaped_type(parser->module, &shape);
}

static plait_ref parse_tensor(mlir_parser *parser)
{
    mlir_shape shape = {.kind = MLIR_TENSOR_TYPE};
    if (!parse_shape(parser, &shape, TENSOR_ELEMENTS, "invalid tensor element type"))
        return 0;
    if (accept_char(parser, ',')) {
        if (shape.kind == MLIR_UNRANKED_TENSOR_TYPE)
            return syntax_error(parser, parser->at, "cannot apply encoding to unranked tensor");
        shape.layout = mlir_parse_attribute(parser, 0);
        if (!shape.layout)
            return 0;
    }
    return mlir_shaped_type(parser->module, &shape);
}

/* A dialect's attribute is taken for the layout only if a memory space follows it. */
static const char *add_memref_attribute(const mlir_parser *parser, mlir_shape *shape, plait_ref attribute)
{
    mlir_kind kind = mlir_kind_of(parser->module, attribute);
    if (kind != MLIR_AFFINE_MAP && kind != MLIR_STRIDED &&
        (kind != MLIR_DIALECT_ATTRIBUTE || *parser->at != ',')) {
        if (shape->memory_space)
            return "multiple memory spaces specified in memref type";
        shape->memory_space = attribute;
        bool is_supported = kind == MLIR_INTEGER || kind == MLIR_STRING || kind == MLIR_DICTIONARY ||
                            kind == MLIR_DIALECT_ATTRIBUTE;
        return is_supported ? NULL : "unsupported memory space Attribute";
    }
    if (shape->kind == MLIR_UNRANKED_MEMREF_TYPE)
        return "cannot have affine map for unranked memref type";
    if (shape->memory_space)
        return "expected memory space to be last in memref type";
    shape->layout = attribute;
    uint32_t rank = entity_at(parser->module, attribute)->extent;
    if (kind == MLIR_DIALECT_ATTRIBUTE || rank == shape->rank)
        return NULL;
    if (kind == MLIR_STRIDED)
        return "expected the number of strides to match the rank";
    return arena_printf(parser->scratch, "memref layout mismatch between rank and affine map: %u != %u",
                        shape->rank, rank);
}

static plait_ref parse_memref(mlir_parser *parser)
{
    mlir_shape shape = {.kind = MLIR_MEMREF_TYPE};
    if (!parse_shape(parser, &shape, MEMREF_ELEMENTS, "invalid memref element type"))
        return 0;
    while (accept_char(parser, ',')) {
        const char *position = parser->at;
        plait_ref attribute = mlir_parse_attribute(parser, 0);
        if (!attribute)
            return 0;
        const char *problem = add_memref_attribute(parser, &shape, attribute);
        if (problem)
            return syntax_error(parser, position, "%s", problem);
    }
    return mlir_shaped_type(parser->module, &shape);
}

/* Types with parameters. The function parses what is between the angle brackets. */
typedef struct {
    const char *keyword;
    plait_ref (*parse)(mlir_parser *parser);
} type_syntax;

static const type_syntax *type_syntax_named(text_span word)
{
    static const type_syntax table[] = {{"memref", parse_memref},
                                        {"tensor", parse_tensor},
                                        {"vector", parse_vector},
                                        {"complex", parse_complex},
                                        {"tuple", parse_tuple}};
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (word.bytes[0] == table[i].keyword[0] && text_is(word, table[i].keyword))
            return &table[i];
    return NULL;
}

static plait_ref parse_type_with_parameters(mlir_parser *parser, text_span text)
{
    (void)text;
    const type_syntax *syntax = type_syntax_named(mlir_accept_identifier(parser));
    if (!accept_char(parser, '<'))
        return expected(parser, arena_printf(parser->scratch, "'<' in %s type", syntax->keyword));
    plait_ref type = enter_nesting(parser) ? syntax->parse(parser) : 0;
    parser->entity_depth--;
    if (type && !accept_char(parser, '>'))
        return expected(parser, arena_printf(parser->scratch, "'>' in %s type", syntax->keyword));
    return type;
}

static plait_ref parse_keyword_type(mlir_parser *parser)
{
    text_span word = identifier_at(parser->at);
    for (size_t i = 0; i < COMMON_TYPE_COUNT && word.length <= common_type_names[COMMON_INDEX].length; i++) {
        if (text_equal(word, common_type_names[i])) {
            advance_to(parser, span_end(word));
            return parser->reader->common_types[i];
        }
    }
    if (type_syntax_named(word)) {
        const char *problem, *end = NULL;
        if (!parser->entity_depth && *span_end(word) == '<')
            end = skip_brackets(span_end(word), parser->scratch, &problem);
        return end ? parse_once(parser, span_between(word.bytes, end), parse_type_with_parameters)
                   : parse_type_with_parameters(parser, word);
    }
    uint32_t width;
    plait_ref type = scalar_type_named(parser->module, word);
    if (type)
        advance_to(parser, span_end(word));
    else if (integer_type_named(word, &width))
        syntax_error(parser, word.bytes, "integer bitwidth is limited to %d bits", MLIR_WIDEST_INTEGER);
    else
        expected(parser, "non-function type");
    return type;
}

static bool parse_parenthesized_types(mlir_parser *parser, u32_vector *types)
{
    return expect_char(parser, '(', "'('") &&
           (accept_char(parser, ')') || (mlir_parse_types(parser, types) && expect_char(parser, ')', "')'")));
}

bool parse_signature(mlir_parser *parser, u32_vector *inputs, u32_vector *results)
{
    return parse_parenthesized_types(parser, inputs) &&
           (mlir_accept(parser, "->") || expected(parser, "'->' in function type")) &&
           mlir_parse_result_types(parser, results);
}

static plait_ref parse_function_type(mlir_parser *parser)
{
    u32_vector inputs = {0}, results = {0};
    bool parsed = enter_nesting(parser) && parse_signature(parser, &inputs, &results);
    parser->entity_depth--;
    return parsed
               ? mlir_function_type(parser->module, inputs.items, inputs.count, results.items, results.count)
               : 0;
}

plait_ref mlir_parse_type(mlir_parser *parser)
{
    if (*parser->at == '!')
        return parse_extended(parser, 0);
    return *parser->at == '(' ? parse_function_type(parser) : parse_keyword_type(parser);
}

bool mlir_at_type(const mlir_parser *parser)
{
    text_span word = identifier_at(parser->at);
    uint32_t width;
    if (!word.length)
        return *parser->at == '!' || *parser->at == '(';
    return integer_type_named(word, &width) || text_is(word, "index") || text_is(word, "none") ||
           type_syntax_named(word) || float_format_named(word);
}

static bool parse_type_into(mlir_parser *parser, u32_vector *types)
{
    plait_ref type = mlir_parse_type(parser);
    if (type)
        VECTOR_PUSH(parser->scratch, types, type);
    return type != 0;
}

bool mlir_parse_types(mlir_parser *parser, u32_vector *types)
{
    do {
        if (!parse_type_into(parser, types))
            return false;
    } while (accept_char(parser, ','));
    return true;
}

bool mlir_parse_result_types(mlir_parser *parser, u32_vector *types)
{
    return *parser->at == '(' ? parse_parenthesized_types(parser, types) : parse_type_into(parser, types);
}
