/* Tokens, and the errors about them. */
#include "mlir/reader/parser.h"

static inline byte_lanes ends_blanks(byte_lanes text)
{
    return ~((text == ' ') | (text == '\n') | (text == '\t') | (text == '\r'));
}

static inline byte_lanes ends_line(byte_lanes text)
{
    return (text == '\n') | (text == '\r') | (text == 0);
}

static inline byte_lanes matters_in_string(byte_lanes text)
{
    return (text == '"') | (text == '\\') | (text == '\n') | (text == 0);
}

static inline byte_lanes is_bracket_or_quote(byte_lanes text)
{
    byte_lanes lower = text | 32;
    return (lower == '{') | (lower == '}') | ((text | 1) == ')') | ((text | 2) == '>') | (text == '"') |
           (text == 0);
}

const char *skip_long_trivia(const char *at)
{
    for (;; at = find_byte(at, ends_line)) {
        at = find_byte(at, ends_blanks);
        if (at[0] != '/' || at[1] != '/')
            return at;
    }
}

const char *skip_string(const char *at)
{
    for (at++;; at += at[1] == '"' || at[1] == '\\' ? 2 : 1) {
        at = find_byte(at, matters_in_string);
        if (*at != '\\')
            return *at == '"' ? at + 1 : NULL;
    }
}

static char closing_bracket(char opening)
{
    return (char)(opening == '(' ? ')' : opening + 2);
}

const char *skip_brackets(const char *at, arena *scratch, const char **problem)
{
    char first_closers[LANE_COUNT];
    VECTOR(char) closers = {first_closers, 0, sizeof first_closers};
    do {
        *problem = at = find_byte(at, is_bracket_or_quote);
        char found = *at;
        if (found == '"') {
            at = skip_string(at);
            continue;
        }
        if (found == '<' || found == '(' || found == '[' || found == '{')
            VECTOR_PUSH(scratch, &closers, closing_bracket(found));
        else if ((found != '>' || at[-1] != '-') && (!closers.count || found != VECTOR_POP(&closers)))
            return NULL;
        at++;
    } while (at && closers.count);
    return at;
}

const char *previous_token_end(const char *text, const char *at)
{
    for (const char *end = at; end > text;) {
        if (end[-1] != '\n') {
            if (!is_blank(end[-1]))
                return end;
            end--;
            continue;
        }
        const char *line = memrchr(text, '\n', (size_t)(--end - text));
        line = line ? line + 1 : text;
        const char *comment = memmem(line, (size_t)(end - line), "//", 2);
        end = comment ? comment : end;
    }
    return at;
}

/* Errors. */

PRINTF_LIKE(4, 0)
static void report(mlir_parser *parser, const char *position, const char *op_name, const char *format,
                   va_list arguments)
{
    if (!parser->out)
        return;
    buffer message = {0};
    if (op_name)
        buffer_printf(&message, "custom op '%s' ", op_name);
    buffer_vprintf(&message, format, arguments);
    source_place place = place_of_offset(parser->module, offset_of(parser, position));
    diagnose(parser->out, PLAIT_ERROR, &place, "%s", buffer_string(&message));
    buffer_free(&message);
}

bool mlir_error(mlir_parser *parser, const char *position, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(parser, position, parser->op ? parser->op->custom_name : NULL, format, arguments);
    va_end(arguments);
    return false;
}

bool syntax_error(mlir_parser *parser, const char *position, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(parser, position, NULL, format, arguments);
    va_end(arguments);
    return false;
}

bool syntax_note(mlir_parser *parser, const char *position, const char *message)
{
    if (parser->out) {
        source_place place = place_of_offset(parser->module, offset_of(parser, position));
        diagnose(parser->out, PLAIT_NOTE, &place, "%s", message);
    }
    return false;
}

bool expected(mlir_parser *parser, const char *what)
{
    if (!parser->out)
        return false;
    char found = *parser->at;
    if (!at_end(parser) && (found < ' ' || found > '~'))
        return syntax_error(parser, parser->at, "unexpected character: the byte 0x%02X",
                            (unsigned char)found);
    if (found && strchr("&';\\`~/", found))
        return syntax_error(parser, parser->at, "unexpected character");
    return syntax_error(parser, previous_token_end(parser->text, parser->at), "expected %s", what);
}

bool enter_nesting(mlir_parser *parser)
{
    return ++parser->entity_depth <= MLIR_NESTING_LIMIT ||
           syntax_error(parser, parser->at, "types, attributes and locations may nest at most %d deep",
                        MLIR_NESTING_LIMIT);
}

/* What custom syntax uses. */

plait_module *mlir_parser_module(const mlir_parser *parser)
{
    return parser->module;
}

arena *mlir_parser_scratch(const mlir_parser *parser)
{
    return parser->scratch;
}

const char *mlir_position(const mlir_parser *parser)
{
    return parser->at;
}

const char *mlir_op_position(const mlir_parser *parser)
{
    return parser->op->position;
}

bool mlir_accept(mlir_parser *parser, const char *punctuation)
{
    const char *at = parser->at;
    for (; *punctuation; punctuation++, at++)
        if (*at != *punctuation)
            return false;
    advance_to(parser, at);
    return true;
}

bool mlir_expect(mlir_parser *parser, const char *punctuation)
{
    return mlir_accept(parser, punctuation) ||
           expected(parser, arena_printf(parser->scratch, "'%s'", punctuation));
}

bool mlir_accept_keyword(mlir_parser *parser, const char *keyword)
{
    const char *at = parser->at;
    for (; *keyword; keyword++, at++)
        if (*at != *keyword)
            return false;
    if (continues_identifier(*at))
        return false;
    advance_to(parser, at);
    return true;
}

bool mlir_expect_keyword(mlir_parser *parser, const char *keyword)
{
    return mlir_accept_keyword(parser, keyword) || mlir_error(parser, parser->at, "expected '%s'", keyword);
}

text_span mlir_accept_identifier(mlir_parser *parser)
{
    text_span identifier = identifier_at(parser->at);
    advance_to(parser, span_end(identifier));
    return identifier;
}

/* Strings. */

static bool unescape(mlir_parser *parser, text_span *text)
{
    char *bytes = arena_allocate(parser->scratch, text->length), *to = bytes;
    for (const char *from = text->bytes; from < span_end(*text); from++) {
        if (*from != '\\') {
            *to++ = *from;
        } else if (is_hex_digit(from[1]) && is_hex_digit(from[2])) {
            *to++ = (char)(hex_digit_value(from[1]) << 4 | hex_digit_value(from[2]));
            from += 2;
        } else if (*++from == '"' || *from == '\\') {
            *to++ = *from;
        } else if (*from == 'n' || *from == 't') {
            *to++ = *from == 'n' ? '\n' : '\t';
        } else {
            return syntax_error(parser, from - 1, "unknown escape in string literal");
        }
    }
    *text = span_between(bytes, to);
    return true;
}

bool parse_quoted(mlir_parser *parser, text_span *text)
{
    const char *start = parser->at, *end = skip_string(start);
    if (!end) {
        const char *stop = start + strcspn(start, "\r\n");
        return syntax_error(parser, stop, "expected '\"' in string literal%s",
                            *stop || stop == parser->end ? "" : ", but found a NUL byte");
    }
    *text = span_between(start + 1, end - 1);
    advance_to(parser, end);
    return !memchr(text->bytes, '\\', text->length) || unescape(parser, text);
}

bool parse_name(mlir_parser *parser, text_span *name, const char *what)
{
    if (*parser->at == '"')
        return parse_quoted(parser, name);
    *name = mlir_accept_identifier(parser);
    return name->length || expected(parser, what);
}

bool parse_symbol_text(mlir_parser *parser, text_span *name)
{
    const char *start = parser->at++;
    if (*parser->at != '"' && !starts_identifier(*parser->at))
        return syntax_error(parser, start, "@ identifier expected to start with letter or '_'");
    return parse_name(parser, name, "a symbol name");
}

plait_ref mlir_parse_symbol_name(mlir_parser *parser)
{
    text_span name = {0};
    if (*parser->at != '@')
        return mlir_error(parser, parser->at, "expected valid '@'-identifier for symbol name");
    return parse_symbol_text(parser, &name) ? mlir_string(parser->module, name) : 0;
}
