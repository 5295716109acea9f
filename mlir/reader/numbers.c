/* Integer and float literals. */
#include "mlir/big_number.h"
#include "mlir/floats.h"
#include "mlir/reader/parser.h"

static const char *skip_digits(const char *at)
{
    while (is_digit(*at))
        at++;
    return at;
}

bool parse_number(mlir_parser *parser, number_token *number)
{
    *number = (number_token){.is_negative = accept_char(parser, '-')};
    const char *start = parser->at, *end = skip_digits(start);
    if (end == start)
        return expected(parser, "constant integer or floating point value");
    if (start[0] == '0' && start[1] == 'x' && is_hex_digit(start[2])) {
        for (end = start + 2; is_hex_digit(*end);)
            end++;
    } else if (*end == '.') {
        number->is_float = true;
        end = skip_digits(end + 1);
        if ((*end | 32) == 'e') {
            const char *exponent = end + 1 + (end[1] == '-' || end[1] == '+');
            end = is_digit(*exponent) ? skip_digits(exponent) : end;
        }
    }
    number->digits = span_between(start, end);
    advance_to(parser, end);
    return true;
}

static bool is_hexadecimal(text_span digits)
{
    return digits.length > 2 && digits.bytes[1] == 'x';
}

/* False if it takes more than 64 bits. */
static bool word_of(text_span digits, uint64_t *value)
{
    uint64_t base = is_hexadecimal(digits) ? 16 : 10;
    *value = 0;
    for (size_t i = base == 16 ? 2 : 0; i < digits.length; i++)
        if (__builtin_mul_overflow(*value, base, value) ||
            __builtin_add_overflow(*value, hex_digit_value(digits.bytes[i]), value))
            return false;
    return true;
}

bool accept_decimal(mlir_parser *parser, uint64_t *value)
{
    text_span digits = span_between(parser->at, skip_digits(parser->at));
    if (!digits.length || !word_of(digits, value))
        return false;
    advance_to(parser, span_end(digits));
    return true;
}

bool accept_unsigned(mlir_parser *parser, uint64_t *value)
{
    number_token number;
    return is_digit(*parser->at) && parse_number(parser, &number) && !number.is_float &&
           word_of(number.digits, value);
}

bool mlir_parse_integer(mlir_parser *parser, int64_t *value)
{
    const char *start = parser->at;
    number_token number;
    uint64_t magnitude;
    if (!is_digit(*start) && *start != '-')
        return mlir_error(parser, start, "expected integer value");
    if (!parse_number(parser, &number))
        return false;
    if (number.is_float)
        return mlir_error(parser, start, "expected integer value");
    if (!word_of(number.digits, &magnitude) || magnitude > (uint64_t)INT64_MAX + number.is_negative)
        return mlir_error(parser, start, "integer value too large");
    *value = (int64_t)(number.is_negative ? -magnitude : magnitude);
    return true;
}

bool mlir_check_constant_width(mlir_parser *parser, const char *position, plait_ref type)
{
    return entity_at(parser->module, type)->extent <= MLIR_WIDEST_CONSTANT ||
           syntax_error(parser, position, "a constant may be at most %d bits wide", MLIR_WIDEST_CONSTANT);
}

/* The magnitude as the words of an integer this wide; NULL if it does not fit. `word` is room for one. */
static uint64_t *magnitude_of(mlir_parser *parser, text_span digits, uint32_t width, uint64_t *word)
{
    if (width <= 64)
        return word_of(digits, word) && (width == 64 || !(*word >> width)) ? word : NULL;
    /* Each decimal digit takes more than three bits. */
    if (!is_hexadecimal(digits) && digits.length - strspn(digits.bytes, "0") > width / 3 + 1)
        return NULL;
    big_number number = big_from_literal(parser->scratch, digits);
    if (big_bit_length(&number) > width)
        return NULL;
    uint64_t *words = ARENA_ZEROED(parser->scratch, uint64_t, (width + 63) / 64);
    copy_bytes(words, number.items, number.count * sizeof *words);
    return words;
}

static bool encode_integer(mlir_parser *parser, const number_token *number, const entity *type, void *bytes)
{
    const char *position = number->digits.bytes;
    if (number->is_float)
        return syntax_error(parser, position, "floating point value not valid for specified type");
    if (number->is_negative && type->code == MLIR_UNSIGNED_TYPE)
        return syntax_error(parser, position, "negative integer literal not valid for unsigned integer type");
    uint32_t width = type->extent, top = MAX(width, 1) - 1;
    uint64_t word, *words = magnitude_of(parser, number->digits, width, &word);
    if (words && number->is_negative)
        negate_words(words, top / 64 + 1);
    bool is_signed = number->is_negative || type->code == MLIR_SIGNED_TYPE || type->code == MLIR_INDEX_TYPE;
    if (!words || (is_signed && (words[top / 64] >> top % 64 & 1) != number->is_negative))
        return syntax_error(parser, position, "integer constant out of range for attribute");
    words[top / 64] &= UINT64_MAX >> (63 - top % 64);
    memcpy(bytes, words, top / 8 + 1);
    return true;
}

static bool encode_float(mlir_parser *parser, const number_token *number, const entity *type, void *bytes)
{
    const char *position = number->digits.bytes;
    size_t size = (type->extent + 7) / 8;
    if (number->is_float) {
        double value = float_from_text(position);
        float_bits bits =
            float_encode(*float_format_named(entity_text(type)), number->is_negative ? -value : value);
        memcpy(bytes, &bits, size);
        return true;
    }
    if (!is_hexadecimal(number->digits)) {
        syntax_error(parser, position, "unexpected decimal integer literal for a floating point value");
        return syntax_note(parser, position, "add a trailing dot to make the literal a float");
    }
    if (number->is_negative)
        return syntax_error(parser, position, "hexadecimal float literal should not have a leading minus");
    uint64_t word, *words = magnitude_of(parser, number->digits, type->extent, &word);
    if (!words)
        return syntax_error(parser, position, "hexadecimal float constant out of range for type");
    memcpy(bytes, words, size);
    return true;
}

bool encode_number(mlir_parser *parser, const number_token *number, plait_ref type, void *bytes)
{
    const entity *scalar = entity_at(parser->module, type);
    return (scalar->code == MLIR_FLOAT_TYPE ? encode_float : encode_integer)(parser, number, scalar, bytes);
}
