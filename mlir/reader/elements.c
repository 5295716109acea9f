/* Attributes that hold many elements. Their type follows them, so it is read first and the elements are then
 * encoded as they are parsed. */
#include "mlir/reader/parser.h"

typedef VECTOR(int64_t) dimension_vector;

/* Nested lists of elements, one element, a hexadecimal string or nothing. */
typedef struct {
    plait_ref element_type;
    plait_ref scalar_type; /* of the parts, if it is complex; none if the elements are strings */
    size_t scalar_size;
    const char *position;
    dimension_vector shape; /* -1 until a list at that depth has closed */
    bool has_rank;
    bool is_hexadecimal;
    buffer data; /* for strings, their references */
} tensor_literal;

static tensor_literal literal_of(const mlir_parser *parser, plait_ref element_type)
{
    const entity *type = entity_at(parser->module, element_type);
    tensor_literal literal = {.element_type = element_type, .position = parser->at};
    if (type->code <= MLIR_FLOAT_TYPE || type->code == MLIR_COMPLEX_TYPE) {
        literal.scalar_type = type->code == MLIR_COMPLEX_TYPE ? type->children[0] : element_type;
        literal.scalar_size = mlir_element_size(parser->module, literal.scalar_type);
    }
    return literal;
}

static bool parse_scalar_element(mlir_parser *parser, tensor_literal *literal)
{
    if (literal->data.size + literal->scalar_size >= REF_INDEX_LIMIT)
        return syntax_error(parser, literal->position, "an attribute's elements may take at most 1 GiB");
    char *bytes = buffer_reserve(&literal->data, literal->scalar_size);
    literal->data.size += literal->scalar_size;
    const char *position = parser->at;
    if (is_digit(*position) || *position == '-') {
        number_token number;
        return parse_number(parser, &number) && encode_number(parser, &number, literal->scalar_type, bytes);
    }
    if (!mlir_accept_keyword(parser, "true") && !mlir_accept_keyword(parser, "false"))
        return syntax_error(parser, position, "expected element literal of primitive type");
    *bytes = (char)(*position == 't');
    return entity_at(parser->module, literal->scalar_type)->extent == 1 ||
           syntax_error(parser, position, "expected i1 type for 'true' or 'false' values");
}

static bool parse_element(mlir_parser *parser, tensor_literal *literal)
{
    if (literal->scalar_type == literal->element_type)
        return parse_scalar_element(parser, literal);
    if (literal->scalar_type)
        return expect_char(parser, '(', "'(' before complex elements") &&
               parse_scalar_element(parser, literal) &&
               expect_char(parser, ',', "',' between complex elements") &&
               parse_scalar_element(parser, literal) &&
               expect_char(parser, ')', "')' after complex elements");
    text_span text;
    if (*parser->at != '"')
        return syntax_error(parser, parser->at, "expected string token");
    if (!parse_quoted(parser, &text))
        return false;
    buffer_append(&literal->data, &(plait_ref){mlir_string(parser->module, text)}, sizeof(plait_ref));
    return true;
}

static bool inconsistent_ranks(mlir_parser *parser)
{
    return syntax_error(parser, parser->at,
                        "tensor literal is invalid; ranks are not consistent between elements");
}

static bool parse_nested(mlir_parser *parser, tensor_literal *literal, uint32_t depth)
{
    if (*parser->at != '[') {
        literal->has_rank = true;
        return depth == literal->shape.count ? parse_element(parser, literal) : inconsistent_ranks(parser);
    }
    if (depth == literal->shape.count) {
        if (literal->has_rank)
            return inconsistent_ranks(parser);
        VECTOR_PUSH(parser->scratch, &literal->shape, -1);
    }
    if (!enter_nesting(parser))
        return false;
    advance_to(parser, parser->at + 1);
    int64_t count = 0;
    for (bool more = *parser->at != ']'; more; more = accept_char(parser, ','), count++)
        if (!parse_nested(parser, literal, depth + 1))
            return false;
    parser->entity_depth--;
    if (literal->shape.items[depth] >= 0 && literal->shape.items[depth] != count)
        return inconsistent_ranks(parser);
    literal->shape.items[depth] = count;
    literal->has_rank = true;
    return expect_char(parser, ']', "',' or ']'");
}

static bool decode_hexadecimal(text_span text, buffer *out)
{
    if (!text_starts_with(text, "0x") || text.length % 2)
        return false;
    size_t size = text.length / 2 - 1;
    const char *restrict digits = text.bytes + 2;
    char *restrict bytes = buffer_reserve(out, size);
    unsigned valid = 1;
    for (size_t i = 0; i < size; i++) {
        valid &= (unsigned)is_hex_digit(digits[2 * i]) & (unsigned)is_hex_digit(digits[2 * i + 1]);
        bytes[i] = (char)(hex_digit_value(digits[2 * i]) << 4 | hex_digit_value(digits[2 * i + 1]));
    }
    out->size += size;
    return valid;
}

static bool parse_literal(mlir_parser *parser, tensor_literal *literal)
{
    if (literal->scalar_type && !mlir_check_constant_width(parser, parser->at, literal->scalar_type))
        return false;
    literal->is_hexadecimal = *parser->at == '"' && literal->scalar_type;
    if (!literal->is_hexadecimal)
        return *parser->at == '>' || parse_nested(parser, literal, 0);
    text_span text;
    return parse_quoted(parser, &text) &&
           (decode_hexadecimal(text, &literal->data) ||
            syntax_error(parser, literal->position,
                         "expected string containing hex digits starting with `0x`"));
}

/* Booleans are packed eight to a byte, and a lone byte of all zeros or all ones is a splat. */
static bool unpack_booleans(buffer *data, size_t count)
{
    if (data->size == 1 && (data->bytes[0] == 0 || data->bytes[0] == (char)0xff))
        count = 1;
    else if (data->size != (count + 7) / 8)
        return false;
    buffer_reserve(data, count);
    for (size_t i = count; i-- > 0;)
        data->bytes[i] = (char)((unsigned char)data->bytes[i / 8] >> i % 8 & 1);
    data->size = count;
    return true;
}

static bool fit_hexadecimal(const plait_module *module, tensor_literal *literal, size_t count)
{
    uint32_t width = entity_at(module, literal->scalar_type)->extent;
    if (width == 1 && literal->scalar_type == literal->element_type)
        return unpack_booleans(&literal->data, count);
    size_t size = mlir_element_size(module, literal->element_type);
    if (literal->data.size != size && (literal->data.size % size || literal->data.size / size != count))
        return false;
    for (size_t end = literal->scalar_size; width % 8 && end <= literal->data.size;
         end += literal->scalar_size)
        literal->data.bytes[end - 1] = (char)(literal->data.bytes[end - 1] & ((1 << width % 8) - 1));
    return true;
}

static const char *shape_text(arena *scratch, const int64_t *dimensions, uint32_t rank)
{
    buffer text = {0};
    for (uint32_t i = 0; i < rank; i++)
        buffer_printf(&text, "%s%lld", i ? ", " : "", (long long)dimensions[i]);
    const char *copy = arena_printf(scratch, "[%s]", buffer_string(&text));
    buffer_free(&text);
    return copy;
}

static bool check_literal(mlir_parser *parser, tensor_literal *literal, plait_ref type)
{
    int64_t count = mlir_element_count(parser->module, type);
    if (literal->is_hexadecimal)
        return fit_hexadecimal(parser->module, literal, (size_t)count) ||
               syntax_error(parser, literal->position, "elements hex data size is invalid for provided type");
    if (!literal->has_rank && count)
        return syntax_error(parser, literal->position, "parsed zero elements, but type expected at least 1");
    if (!literal->shape.count)
        return true;
    mlir_shape shape = mlir_shape_of(parser->module, type, parser->scratch);
    bool matches = shape.rank == literal->shape.count;
    for (uint32_t i = 0; matches && i < shape.rank; i++)
        matches = llabs(shape.dimensions[i]) == literal->shape.items[i];
    return matches || syntax_error(parser, literal->position,
                                   "inferred shape of elements literal (%s) does not match type (%s)",
                                   shape_text(parser->scratch, literal->shape.items, literal->shape.count),
                                   shape_text(parser->scratch, shape.dimensions, shape.rank));
}

static plait_ref literal_attribute(mlir_parser *parser, tensor_literal *literal, plait_ref type)
{
    if (!check_literal(parser, literal, type))
        return 0;
    const char *data = buffer_string(&literal->data);
    size_t size = literal->data.size;
    if (literal->scalar_type)
        return mlir_dense(parser->module, type, data, size);
    if (size && memcmp(data, data + sizeof(plait_ref), size - sizeof(plait_ref)) == 0)
        size = sizeof(plait_ref);
    entity_key key = {.kind = CONSTANT_OTHER,
                      .code = MLIR_DENSE_STRINGS,
                      .type = type,
                      .child_count = (uint32_t)(size / sizeof(plait_ref)),
                      .children = (const void *)data};
    return entity_intern(parser->module, &key);
}

static plait_ref parse_elements_type(mlir_parser *parser, plait_ref type)
{
    if (!type && !expect_char(parser, ':', "':'"))
        return 0;
    const char *position = parser->at;
    if (!type && enter_nesting(parser)) {
        type = mlir_parse_type(parser);
        parser->entity_depth--;
    }
    if (type && !mlir_is_shaped_type(parser->module, type))
        return syntax_error(parser, position, "elements literal must be a shaped type");
    if (type && mlir_element_count(parser->module, type) < 0)
        return syntax_error(parser, position, "elements literal type must have static shape");
    return type;
}

static const char *skip_literal(const char *at)
{
    for (; at && *at && *at != '>'; at += strcspn(at, ">\"/")) {
        at = *at == '"' ? skip_string(at) : at[0] == '/' && at[1] == '/' ? skip_trivia(at) : at + 1;
        if (!at)
            return NULL;
    }
    return *at ? at : NULL;
}

/* Parses `<...> : type`, with `parse` for what is between the brackets. */
static plait_ref parse_typed_literal(mlir_parser *parser, plait_ref type,
                                     plait_ref (*parse)(mlir_parser *, plait_ref))
{
    if (!expect_char(parser, '<', "'<' before the elements"))
        return 0;
    const char *start = parser->at, *close = skip_literal(start);
    if (!close)
        return syntax_error(parser, start, "expected '>' after the elements");
    advance_to(parser, close + 1);
    type = parse_elements_type(parser, type);
    if (!type)
        return 0;
    const char *end = parser->at;
    parser->at = start;
    plait_ref attribute = parse(parser, type);
    if (attribute && parser->at != close)
        return expected(parser, "'>'");
    parser->at = end;
    return attribute;
}

static plait_ref parse_dense_literal(mlir_parser *parser, plait_ref type)
{
    tensor_literal literal = literal_of(parser, mlir_element_type(parser->module, type));
    plait_ref attribute = parse_literal(parser, &literal) ? literal_attribute(parser, &literal, type) : 0;
    buffer_free(&literal.data);
    return attribute;
}

plait_ref parse_dense(mlir_parser *parser, plait_ref type)
{
    return parse_typed_literal(parser, type, parse_dense_literal);
}

/* A literal whose type is a tensor of its own shape or, if it shows none, of `shape`. */
static plait_ref parse_sparse_part(mlir_parser *parser, mlir_shape shape)
{
    tensor_literal literal = literal_of(parser, shape.element);
    plait_ref attribute = 0;
    if (parse_literal(parser, &literal)) {
        if (literal.shape.count) {
            shape.rank = literal.shape.count;
            shape.dimensions = literal.shape.items;
        }
        attribute = literal_attribute(parser, &literal, mlir_shaped_type(parser->module, &shape));
    }
    buffer_free(&literal.data);
    return attribute;
}

static const char *sparse_problem(const plait_module *module, plait_ref type, const plait_ref *parts)
{
    plait_ref indices = entity_at(module, parts[0])->type, values = entity_at(module, parts[1])->type;
    uint32_t rank = mlir_rank(module, type), index_rank = mlir_rank(module, indices);
    if (mlir_rank(module, values) != 1)
        return "expected 1-d tensor for sparse element values";
    if (!(index_rank == 2 ? mlir_dimension(module, indices, 1) == rank : index_rank == 1 && rank == 1) ||
        mlir_dimension(module, indices, 0) != mlir_dimension(module, values, 0))
        return "the shape of the sparse indices does not match the type and the values";
    for (int64_t i = 0; i < mlir_element_count(module, indices); i++)
        if ((uint64_t)mlir_dense_integer(module, parts[0], (size_t)i) >=
            (uint64_t)llabs(mlir_dimension(module, type, (uint32_t)(i % MAX(rank, 1)))))
            return "a sparse index is not contained within the value shape";
    return NULL;
}

static plait_ref parse_sparse_literal(mlir_parser *parser, plait_ref type)
{
    plait_module *module = parser->module;
    const char *position = parser->at;
    bool is_empty = *position == '>';
    int64_t dimensions[] = {!is_empty, mlir_rank(module, type)};
    mlir_shape shape = {MLIR_TENSOR_TYPE, parser->reader->common_types[COMMON_I64], 2, dimensions, 0, 0};
    plait_ref parts[2] = {parse_sparse_part(parser, shape)};
    if (!parts[0] || !(is_empty || expect_char(parser, ',', "','")))
        return 0;
    dimensions[0] = mlir_dimension(module, entity_at(module, parts[0])->type, 0);
    parts[1] = parse_sparse_part(
        parser, (mlir_shape){MLIR_TENSOR_TYPE, mlir_element_type(module, type), 1, dimensions, 0, 0});
    if (!parts[1])
        return 0;
    const char *problem = sparse_problem(module, type, parts);
    if (problem)
        return syntax_error(parser, position, "%s", problem);
    entity_key key = {
        .kind = CONSTANT_OTHER, .code = MLIR_SPARSE, .type = type, .child_count = 2, .children = parts};
    return entity_intern(module, &key);
}

plait_ref parse_sparse(mlir_parser *parser, plait_ref type)
{
    return parse_typed_literal(parser, type, parse_sparse_literal);
}

plait_ref resource_handle(plait_module *module, text_span key, plait_ref type)
{
    return entity_intern(module, &(entity_key){.kind = CONSTANT_OTHER,
                                               .code = MLIR_RESOURCE,
                                               .flags = MLIR_HAS_ALIASES,
                                               .type = type,
                                               .data = key.bytes,
                                               .data_size = (uint32_t)key.length});
}

static plait_ref parse_resource_key(mlir_parser *parser, plait_ref type)
{
    text_span key;
    return parse_name(parser, &key, "identifier key for 'resource' entry")
               ? resource_handle(parser->module, key, type)
               : 0;
}

plait_ref parse_dense_resource(mlir_parser *parser, plait_ref type)
{
    return parse_typed_literal(parser, type, parse_resource_key);
}

static plait_ref parse_array_literal(mlir_parser *parser, tensor_literal *literal)
{
    for (bool more = accept_char(parser, ':'); more; more = accept_char(parser, ','))
        if (!parse_scalar_element(parser, literal))
            return 0;
    if (!expect_char(parser, '>', "'>' to close an array attribute"))
        return 0;
    entity_key key = {.code = MLIR_DENSE_ARRAY,
                      .extent = (uint32_t)(literal->data.size / literal->scalar_size),
                      .child_count = 1,
                      .children = &literal->element_type,
                      .data = literal->data.bytes,
                      .data_size = (uint32_t)literal->data.size};
    return entity_intern(parser->module, &key);
}

plait_ref parse_dense_array(mlir_parser *parser, plait_ref type)
{
    if (!expect_char(parser, '<', "'<' after 'array'"))
        return 0;
    const char *position = parser->at;
    type = mlir_parse_type(parser);
    if (!type)
        return 0;
    const entity *element = entity_at(parser->module, type);
    if (element->code > MLIR_FLOAT_TYPE || element->code == MLIR_INDEX_TYPE)
        return syntax_error(parser, position, "expected integer or float type");
    if (element->extent != 1 && element->extent % 8)
        return syntax_error(parser, position, "element type bitwidth must be a multiple of 8");
    if (!mlir_check_constant_width(parser, position, type))
        return 0;
    tensor_literal literal = literal_of(parser, type);
    plait_ref array = parse_array_literal(parser, &literal);
    buffer_free(&literal.data);
    return array;
}
