/* Parses an op by its format string. syntax.h describes the directives. */
#include "mlir/dialects/syntax.h"
#include "support/arena_printf.h"

typedef struct {
    op_parser *op;
    const char *format; /* what is left of it */
    bool has_function_type;
    u32_vector operands[MOST_OPERAND_GROUPS];
    u32_vector operand_types[MOST_OPERAND_GROUPS];
    u32_vector result_types[MOST_RESULT_GROUPS];
} format_parser;

static text_span take_word(format_parser *self)
{
    text_span word = word_at(self->format);
    self->format += word.length;
    return word;
}

static uint32_t take_operand_group(format_parser *self)
{
    return find_group(self->op->schema->operands, MOST_OPERAND_GROUPS, take_word(self));
}

/* Properties. */

static int64_t find_case(const attribute_kind *kind, text_span word)
{
    for (int64_t i = 0; kind->cases[i]; i++)
        if (text_is(word, kind->cases[i]))
            return i;
    return -1;
}

static plait_ref parse_case(op_parser *self, const property_definition *property)
{
    const char *position = mlir_position(self->parser);
    text_span word = mlir_accept_identifier(self->parser);
    if (!word.length && next_is(self, '"')) {
        plait_ref string = parse_string(self);
        if (!string)
            return 0;
        word = mlir_text(self->module, string);
    }
    int64_t value = find_case(property->kind, word);
    if (value < 0)
        return mlir_error(self->parser, position, "invalid %s attribute specification: \"%.*s\"",
                          property->name, TEXT_ARGUMENTS(word));
    return mlir_scalar(self->module, signless_type(self->module, property->kind->width), (uint64_t)value);
}

static plait_ref parse_flags(op_parser *self, const flag_set *set)
{
    if (!next_is(self, '<'))
        return mlir_parse_attribute(self->parser, 0);
    const char *position = mlir_position(self->parser), *words = "";
    mlir_accept(self->parser, "<");
    for (uint32_t count = 0; count == 0 || (count < 32 && mlir_accept(self->parser, ",")); count++) {
        text_span word = mlir_accept_identifier(self->parser);
        words = arena_printf(self->scratch, "%s%s%.*s", words, count ? "," : "", TEXT_ARGUMENTS(word));
    }
    if (!mlir_expect(self->parser, ">"))
        return 0;
    plait_ref flags =
        mlir_dialect_entity(self->module, text_of(arena_printf(self->scratch, "%s<%s>", set->prefix, words)));
    return flags ? flags : mlir_error(self->parser, position, "unknown flag in '%s<%s>'", set->prefix, words);
}

/* `[1, 2]`. */
static plait_ref parse_array(op_parser *self, uint32_t width)
{
    const char *position = mlir_position(self->parser);
    u32_vector operands = {0};
    plait_ref numbers = parse_mixed_list(self, "[]", &operands);
    if (!numbers)
        return 0;
    integer_list values = array_integers(self->module, numbers, self->scratch);
    for (uint32_t i = 0; i < values.count; i++)
        if (values.items[i] < INT32_MIN || values.items[i] > UINT32_MAX)
            return mlir_error(self->parser, position, "expected %u-bit integers", width);
    return integer_array(self->module, width, values.items, values.count);
}

static plait_ref parse_value(op_parser *self, const property_definition *property)
{
    const attribute_kind *kind = property->kind;
    if (kind->cases)
        return parse_case(self, property);
    if (kind->flags)
        return parse_flags(self, kind->flags);
    if (kind->kind == MLIR_UNIT)
        return mlir_unit(self->module);
    if (kind == &i32_array_attribute)
        return parse_array(self, kind->width);
    if (kind->kind == MLIR_AFFINE_MAP)
        return mlir_parse_affine_map(self->parser);
    if (kind->kind == MLIR_STRING)
        return parse_string(self);
    return mlir_parse_attribute(self->parser, kind->width ? signless_type(self->module, kind->width) : 0);
}

static bool parse_property(format_parser *self)
{
    const property_definition *property = find_property(self->op->schema, take_word(self));
    plait_ref value = parse_value(self->op, property);
    set_property(self->op, property->name, value);
    return value;
}

static bool parse_indices(format_parser *self)
{
    plait_ref numbers = parse_mixed_list(self->op, "[]", &self->operands[take_operand_group(self)]);
    self->format++;
    entries_set(&self->op->properties, take_word(self), numbers);
    return numbers;
}

/* Operands and types. */

static bool parse_group(format_parser *self)
{
    uint32_t group = take_operand_group(self);
    if (self->op->schema->operands[group].flags & VARIADIC)
        return parse_operands(self->op, &self->operands[group]);
    return parse_operand(self->op, &self->operands[group]);
}

static bool parse_group_types(format_parser *self)
{
    const op_schema *schema = self->op->schema;
    text_span name = take_word(self);
    uint32_t index = find_group(schema->operands, MOST_OPERAND_GROUPS, name);
    bool is_operand = index < MOST_OPERAND_GROUPS;
    if (!is_operand)
        index = find_group(schema->results, MOST_RESULT_GROUPS, name);
    u32_vector *types = is_operand ? &self->operand_types[index] : &self->result_types[index];
    if ((is_operand ? schema->operands : schema->results)[index].flags & VARIADIC)
        return !mlir_at_type(self->op->parser) || mlir_parse_types(self->op->parser, types);
    plait_ref type = mlir_parse_type(self->op->parser);
    VECTOR_PUSH(self->op->scratch, types, type);
    return type;
}

/* Literals and optional parts. */

/* Copies the keyword or punctuation at `text`, and returns its length. */
static size_t copy_literal(const char *text, char literal[static 32])
{
    size_t length = word_at(text).length;
    if (!length)
        length = text[0] == '-' ? 2 : 1;
    memcpy(literal, text, length);
    literal[length] = 0;
    return length;
}

static bool parse_literal(format_parser *self)
{
    char literal[32];
    self->format += copy_literal(self->format, literal);
    return word_at(literal).length ? mlir_expect_keyword(self->op->parser, literal)
                                   : mlir_expect(self->op->parser, literal);
}

/* Decides by the first thing in the braces, and passes over it if it is a literal. */
static void enter_optional(format_parser *self)
{
    op_parser *op = self->op;
    self->format += strspn(self->format, " ");
    bool is_present;
    if (*self->format == '%') {
        is_present = next_is(op, '%');
    } else if (*self->format == '#') {
        const property_definition *property = find_property(op->schema, word_at(self->format + 1));
        is_present = next_is(op, '"') || find_case(property->kind, word_at(mlir_position(op->parser))) >= 0;
    } else {
        char literal[32];
        self->format += copy_literal(self->format, literal);
        is_present = word_at(literal).length ? mlir_accept_keyword(op->parser, literal)
                                             : mlir_accept(op->parser, literal);
    }
    if (!is_present)
        self->format = strchr(self->format, '}');
}

static bool parse_element(format_parser *self)
{
    uint32_t group;
    switch (*self->format++) {
    case ' ':
    case '}':
        return true;
    case '{':
        enter_optional(self);
        return true;
    case '%':
        return parse_group(self);
    case '!':
        return parse_group_types(self);
    case '#':
        return parse_property(self);
    case '*':
        return parse_indices(self);
    case '^':
        group = take_operand_group(self);
        return parse_destination(self->op, &self->operands[group], &self->operand_types[group]);
    case '=':
        self->has_function_type = true;
        return parse_colon_function_type(self->op);
    case '&':
        return parse_attributes(self->op);
    default:
        self->format--;
        return parse_literal(self);
    }
}

/* Putting the groups together. */

static plait_ref key_among(const value_group *groups, const u32_vector *types, uint32_t most)
{
    for (uint32_t i = 0; i < most; i++)
        if (groups[i].flags & KEY && types[i].count)
            return types[i].items[0];
    return 0;
}

static void append_all(arena *scratch, u32_vector *to, const u32_vector *from)
{
    for (uint32_t i = 0; i < from->count; i++)
        VECTOR_PUSH(scratch, to, from->items[i]);
}

static bool join_operands(format_parser *self, plait_ref key)
{
    op_parser *op = self->op;
    int64_t sizes[MOST_OPERAND_GROUPS];
    uint32_t count = 0;
    for (; count < MOST_OPERAND_GROUPS && op->schema->operands[count].name; count++) {
        sizes[count] = self->operands[count].count;
        append_all(op->scratch, &op->operands, &self->operands[count]);
        if (self->has_function_type)
            continue;
        append_all(op->scratch, &op->operand_types, &self->operand_types[count]);
        plait_ref derived = group_derived_type(op->module, &op->schema->operands[count], key);
        if (derived && !self->operand_types[count].count)
            give_operands_type(op, derived);
        if (!check_operand_types(op))
            return false;
    }
    if (find_property(op->schema, text_of(SEGMENT_SIZES)))
        set_property(op, SEGMENT_SIZES, integer_array(op->module, 32, sizes, count));
    return true;
}

static void join_results(format_parser *self, plait_ref key)
{
    op_parser *op = self->op;
    for (uint32_t i = 0; i < MOST_RESULT_GROUPS && op->schema->results[i].name; i++) {
        const value_group *group = &op->schema->results[i];
        if (self->result_types[i].count || group->flags & VARIADIC)
            append_all(op->scratch, &op->result_types, &self->result_types[i]);
        else
            VECTOR_PUSH(op->scratch, &op->result_types, group_derived_type(op->module, group, key));
    }
}

bool parse_by_format(op_parser *self)
{
    const op_schema *schema = self->schema;
    format_parser parser = {self, .format = schema->format};
    while (*parser.format)
        if (!parse_element(&parser))
            return false;
    plait_ref key = key_among(schema->operands, parser.operand_types, MOST_OPERAND_GROUPS);
    if (!key)
        key = key_among(schema->results, parser.result_types, MOST_RESULT_GROUPS);
    if (!parser.has_function_type)
        join_results(&parser, key);
    return join_operands(&parser, key);
}
