/* Affine maps and integer sets. They are checked and kept as text, with the names and the spacing that
 * mlir-opt gives them; expressions are not simplified. */
#include "mlir/reader/parser.h"

typedef struct {
    mlir_parser *parser;
    hash_map names; /* from a name as a string to its number plus 1, dimensions first */
    mlir_affine_shape shape;
    buffer text;
} affine_parser;

typedef struct {
    bool has_dimensions;
    uint32_t lone_dimension; /* its number plus 1, if the expression is nothing else */
} affine_value;

static bool parse_sum(affine_parser *self, affine_value *value);

static void append_name(affine_parser *self, uint32_t number)
{
    bool is_dimension = number < self->shape.dimensions;
    buffer_append_char(&self->text, is_dimension ? 'd' : 's');
    buffer_append_unsigned(&self->text, is_dimension ? number : number - self->shape.dimensions);
}

static bool parse_declaration(affine_parser *self, uint32_t *count)
{
    mlir_parser *parser = self->parser;
    text_span name = mlir_accept_identifier(parser);
    if (!name.length)
        return expected(parser, "bare identifier");
    uint32_t *number = hash_map_at(parser->scratch, &self->names, mlir_string(parser->module, name));
    if (*number)
        return syntax_error(parser, name.bytes, "redefinition of identifier '%.*s'", TEXT_ARGUMENTS(name));
    *number = self->names.count;
    ++*count;
    append_name(self, *number - 1);
    return true;
}

/* `brackets` are the opening and the closing one. */
static bool parse_list(affine_parser *self, const char *brackets, bool (*parse)(affine_parser *, uint32_t *),
                       uint32_t *count)
{
    mlir_parser *parser = self->parser;
    if (!mlir_expect(parser, (char[]){brackets[0], 0}))
        return false;
    buffer_append_char(&self->text, brackets[0]);
    for (bool more = *parser->at != brackets[1]; more; more = accept_char(parser, ',')) {
        buffer_append_string(&self->text, *count ? ", " : "");
        if (!parse(self, count))
            return false;
    }
    buffer_append_char(&self->text, brackets[1]);
    return mlir_expect(parser, brackets + 1);
}

static bool parse_constant(affine_parser *self)
{
    int64_t constant;
    if (!mlir_parse_integer(self->parser, &constant))
        return false;
    buffer_append_signed(&self->text, constant);
    return true;
}

static bool parse_identifier(affine_parser *self, affine_value *value)
{
    mlir_parser *parser = self->parser;
    text_span name = mlir_accept_identifier(parser);
    if (!name.length)
        return syntax_error(parser, parser->at, "expected affine expression");
    uint32_t number = hash_map_get(&self->names, mlir_string(parser->module, name));
    if (!number)
        return syntax_error(parser, name.bytes, "use of undeclared identifier");
    if (number <= self->shape.dimensions)
        *value = (affine_value){true, number};
    append_name(self, number - 1);
    return true;
}

static bool parse_factor(affine_parser *self, affine_value *value)
{
    mlir_parser *parser = self->parser;
    *value = (affine_value){0};
    char first = *parser->at;
    if (is_digit(first))
        return parse_constant(self);
    if (first != '(' && first != '-')
        return parse_identifier(self, value);
    if (!enter_nesting(parser))
        return false;
    advance_to(parser, parser->at + 1);
    buffer_append_char(&self->text, first);
    if (!(first == '(' ? parse_sum(self, value) && expect_char(parser, ')', "')'")
                       : parse_factor(self, value)))
        return false;
    if (first == '(')
        buffer_append_char(&self->text, ')');
    else
        value->lone_dimension = 0;
    parser->entity_depth--;
    return true;
}

static const char *accept_product_operator(mlir_parser *parser)
{
    static const char *const keywords[] = {"floordiv", "ceildiv", "mod"};
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (mlir_accept_keyword(parser, keywords[i]))
            return keywords[i];
    return accept_char(parser, '*') ? "*" : NULL;
}

static bool parse_product(affine_parser *self, affine_value *value)
{
    mlir_parser *parser = self->parser;
    if (!parse_factor(self, value))
        return false;
    for (;;) {
        const char *position = parser->at, *name = accept_product_operator(parser);
        affine_value right;
        if (!name)
            return true;
        buffer_printf(&self->text, " %s ", name);
        if (!parse_factor(self, &right))
            return false;
        if (right.has_dimensions && *name != '*')
            return syntax_error(
                parser, position,
                "non-affine expression: right operand of %s has to be either a constant or symbolic", name);
        if (right.has_dimensions && value->has_dimensions)
            return syntax_error(
                parser, position,
                "non-affine expression: at least one of the multiply operands has to be either a "
                "constant or symbolic");
        *value = (affine_value){.has_dimensions = value->has_dimensions || right.has_dimensions};
    }
}

static bool parse_sum(affine_parser *self, affine_value *value)
{
    mlir_parser *parser = self->parser;
    if (!parse_product(self, value))
        return false;
    while (*parser->at == '+' || *parser->at == '-') {
        affine_value right;
        buffer_append_string(&self->text, *parser->at == '+' ? " + " : " - ");
        advance_to(parser, parser->at + 1);
        if (!parse_product(self, &right))
            return false;
        *value = (affine_value){.has_dimensions = value->has_dimensions || right.has_dimensions};
    }
    return true;
}

static bool parse_result(affine_parser *self, uint32_t *count)
{
    affine_value value;
    if (!parse_sum(self, &value))
        return false;
    self->shape.is_identity &= value.lone_dimension == ++*count;
    return true;
}

static bool parse_constraint(affine_parser *self, uint32_t *count)
{
    mlir_parser *parser = self->parser;
    affine_value value;
    ++*count;
    if (!parse_sum(self, &value))
        return false;
    char relation = *parser->at;
    if ((relation != '>' && relation != '<' && relation != '=') || !accept_char(parser, relation) ||
        !accept_char(parser, '='))
        return syntax_error(parser, parser->at,
                            "expected '== affine-expr' or '>= affine-expr' at end of affine constraint");
    buffer_printf(&self->text, " %c= ", relation);
    return parse_sum(self, &value);
}

static bool parse_parts(affine_parser *self, mlir_kind kind)
{
    mlir_parser *parser = self->parser;
    mlir_affine_shape *shape = &self->shape;
    if (!parse_list(self, "()", parse_declaration, &shape->dimensions))
        return false;
    size_t length = self->text.size;
    if (*parser->at == '[' && !parse_list(self, "[]", parse_declaration, &shape->symbols))
        return false;
    self->text.size = shape->symbols ? self->text.size : length;
    bool is_map = kind == MLIR_AFFINE_MAP;
    if (!mlir_expect(parser, is_map ? "->" : ":"))
        return false;
    buffer_append_string(&self->text, is_map ? " -> " : " : ");
    shape->is_identity = is_map;
    if (!parse_list(self, "()", is_map ? parse_result : parse_constraint, &shape->results))
        return false;
    shape->is_identity &= shape->results == shape->dimensions;
    return true;
}

static plait_ref parse_affine(mlir_parser *parser, mlir_kind kind)
{
    affine_parser self = {.parser = parser};
    plait_ref result =
        parse_parts(&self, kind)
            ? mlir_affine(parser->module, kind, (text_span){self.text.bytes, self.text.size}, self.shape)
            : 0;
    buffer_free(&self.text);
    return result;
}

static plait_ref parse_bracketed(mlir_parser *parser, mlir_kind kind)
{
    plait_ref result = mlir_expect(parser, "<") ? parse_affine(parser, kind) : 0;
    return result && mlir_expect(parser, ">") ? result : 0;
}

plait_ref mlir_parse_affine_map(mlir_parser *parser)
{
    return parse_affine(parser, MLIR_AFFINE_MAP);
}

plait_ref parse_affine_map(mlir_parser *parser, plait_ref type)
{
    (void)type;
    return parse_bracketed(parser, MLIR_AFFINE_MAP);
}

plait_ref parse_affine_set(mlir_parser *parser, plait_ref type)
{
    (void)type;
    return parse_bracketed(parser, MLIR_INTEGER_SET);
}
