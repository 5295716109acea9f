/* Parses and prints literals as SPIRV-Tools does. Infinities and NaNs are hexadecimal floats whose exponent
 * is one above the largest, so every bit pattern has a spelling. */
#include "spirv/text/numbers.h"

#include "ir/query.h"
#include "spirv/grammar/grammar.h"
#include "support/float_format.h"

#include <locale.h>
#include <math.h>

enum {
    IEEE_ENCODING = -1,
    /* Far past any format's range, and far from overflowing. */
    EXPONENT_LIMIT = 1 << 30
};

static const struct {
    int64_t encoding;
    number_format format;
} float_formats[] = {
    {IEEE_ENCODING, {NUMBER_FLOAT, 16, 10}},
    {IEEE_ENCODING, {NUMBER_FLOAT, 32, 23}},
    {IEEE_ENCODING, {NUMBER_FLOAT, 64, 52}},
    {SpvFPEncodingBFloat16KHR, {NUMBER_FLOAT, 16, 7}},
    {SpvFPEncodingFloat8E4M3EXT, {NUMBER_FLOAT, 8, 3}},
    {SpvFPEncodingFloat8E5M2EXT, {NUMBER_FLOAT, 8, 2}},
};

number_format number_format_of_type(uint32_t opcode, const uint32_t *operands, uint32_t count)
{
    if (opcode == SpvOpTypeInt && count == 2 && operands[0] >= 1 && operands[0] <= 64)
        return (number_format){operands[1] ? NUMBER_SIGNED : NUMBER_UNSIGNED, (uint8_t)operands[0], 0};
    if (opcode == SpvOpTypeFloat && count >= 1) {
        int64_t encoding = count > 1 ? (int64_t)operands[1] : IEEE_ENCODING;
        for (size_t i = 0; i < COUNT_OF(float_formats); i++)
            if (float_formats[i].encoding == encoding && float_formats[i].format.width == operands[0])
                return float_formats[i].format;
    }
    return (number_format){NUMBER_NONE, 0, 0};
}

static uint64_t fill_words(number_format format, uint64_t bits)
{
    if (format.kind != NUMBER_SIGNED)
        return bits & low_bits(format.width);
    return (uint64_t)sign_extend(bits, format.width) & low_bits(32 * number_word_count(format));
}

bool number_is_canonical(number_format format, uint64_t bits)
{
    return format.kind != NUMBER_NONE && fill_words(format, bits) == bits;
}

static float_format float_format_of(number_format format)
{
    float_format layout = float_ieee_format(format.width, format.fraction_bits);
    bool is_e4m3 = format.width == 8 && format.fraction_bits == 3;
    layout.specials = is_e4m3 ? SPECIALS_NAN_ALL_ONES : SPECIALS_IEEE;
    return layout;
}

static uint64_t largest_finite(number_format format)
{
    return (uint64_t)float_largest_magnitude(float_format_of(format));
}

/* Parsing. */

static bool take_character(text_span *text, char lower_case)
{
    if (text->length == 0)
        return false;
    char first = text->bytes[0];
    if ((first >= 'A' && first <= 'Z' ? first - 'A' + 'a' : first) != lower_case)
        return false;
    *text = (text_span){text->bytes + 1, text->length - 1};
    return true;
}

/* Returns whether the sign is a minus. */
static bool take_sign(text_span *text)
{
    return !take_character(text, '+') && take_character(text, '-');
}

static bool take_hexadecimal_prefix(text_span *text)
{
    text_span rest = *text;
    if (!take_character(&rest, '0') || !take_character(&rest, 'x'))
        return false;
    *text = rest;
    return true;
}

static bool take_digit(text_span *text, unsigned base, unsigned *digit)
{
    if (text->length == 0)
        return false;
    unsigned character = (uint8_t)text->bytes[0];
    unsigned letter = (character | 0x20) - 'a';
    *digit = character - '0' < 10 ? character - '0' : letter < 6 ? letter + 10 : base;
    if (*digit >= base)
        return false;
    *text = (text_span){text->bytes + 1, text->length - 1};
    return true;
}

static number_status parse_digits(text_span text, unsigned base, uint64_t *value)
{
    bool overflowed = false;
    *value = 0;
    do {
        unsigned digit;
        if (!take_digit(&text, base, &digit))
            return NUMBER_MALFORMED;
        overflowed |= __builtin_mul_overflow(*value, base, value);
        overflowed |= __builtin_add_overflow(*value, digit, value);
    } while (text.length);
    return overflowed ? NUMBER_OUT_OF_RANGE : NUMBER_OK;
}

static number_status parse_integer(text_span text, number_format format, uint64_t *bits)
{
    bool negative = take_sign(&text);
    unsigned base = take_hexadecimal_prefix(&text) ? 16 : text_starts_with(text, "0") ? 8 : 10;
    uint64_t magnitude;
    number_status status = parse_digits(text, base, &magnitude);
    if (status != NUMBER_OK)
        return status;

    /* A hexadecimal number is a bit pattern, so it may set a signed type's sign bit. */
    bool is_signed = format.kind == NUMBER_SIGNED;
    uint64_t limit = low_bits(format.width - (unsigned)(is_signed && base != 16));
    if (negative)
        limit = is_signed ? low_bits(format.width - 1u) + 1 : 0;
    *bits = fill_words(format, negative ? -magnitude : magnitude);
    return magnitude <= limit ? NUMBER_OK : NUMBER_OUT_OF_RANGE;
}

/* The bits of significand * 2^exponent, rounded toward zero; UINT64_MAX if the exponent has too many bits. */
static uint64_t encode_float(number_format format, uint64_t significand, int64_t exponent)
{
    float_bits magnitude = float_magnitude(float_format_of(format), significand, exponent, ROUND_TOWARD_ZERO);
    return magnitude >> (format.width - 1) ? UINT64_MAX : (uint64_t)magnitude;
}

static number_status parse_hexadecimal_float(text_span text, number_format format, uint64_t *bits)
{
    uint64_t significand = 0;
    int64_t exponent = 0;
    bool has_digits = false;
    for (bool past_point = false;; past_point = true) {
        for (unsigned digit; take_digit(&text, 16, &digit); has_digits = true) {
            bool fits = significand >> 60 == 0;
            significand = fits ? significand << 4 | digit : significand;
            exponent += 4 * (!fits - past_point);
        }
        if (past_point || !take_character(&text, '.'))
            break;
    }
    if (!has_digits || !take_character(&text, 'p'))
        return NUMBER_MALFORMED;

    bool negative = take_sign(&text);
    uint64_t written;
    number_status status = parse_digits(text, 10, &written);
    if (status == NUMBER_MALFORMED)
        return status;
    int64_t power = status == NUMBER_OK && written < EXPONENT_LIMIT ? (int64_t)written : EXPONENT_LIMIT;
    *bits = encode_float(format, significand, exponent + (negative ? -power : power));
    return *bits == UINT64_MAX ? NUMBER_OUT_OF_RANGE : NUMBER_OK;
}

static locale_t enter_c_locale(void)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        out_of_memory();
    return uselocale(plain);
}

static void leave_c_locale(locale_t previous)
{
    freelocale(uselocale(previous));
}

/* As in spirv-as, a narrow float is the nearest single-precision value rounded toward zero. */
static number_status parse_decimal_float(text_span text, number_format format, uint64_t *bits)
{
    if (text.length == 0 || (text.bytes[0] != '.' && (text.bytes[0] < '0' || text.bytes[0] > '9')))
        return NUMBER_MALFORMED;
    char *copy = memory_copy_text(text.bytes, text.length), *end;
    locale_t previous = enter_c_locale();
    double value = format.width == 64 ? strtod(copy, &end) : strtof(copy, &end);
    leave_c_locale(previous);
    bool is_whole = end == copy + text.length;
    free(copy);
    if (!is_whole)
        return NUMBER_MALFORMED;
    if (isinf(value))
        return NUMBER_OUT_OF_RANGE;

    int exponent;
    uint64_t significand = (uint64_t)ldexp(frexp(value, &exponent), 53);
    *bits = encode_float(format, significand, exponent - 53);
    return *bits <= largest_finite(format) ? NUMBER_OK : NUMBER_OUT_OF_RANGE;
}

number_status number_parse(text_span text, number_format format, uint64_t *bits)
{
    if (format.kind != NUMBER_FLOAT)
        return parse_integer(text, format, bits);
    bool negative = take_sign(&text);
    number_status status = take_hexadecimal_prefix(&text) ? parse_hexadecimal_float(text, format, bits)
                                                          : parse_decimal_float(text, format, bits);
    if (status == NUMBER_OK && negative)
        *bits |= UINT64_C(1) << (format.width - 1);
    return status;
}

/* Printing. Floats come without their sign. */

static void print_hexadecimal_float(buffer *out, number_format format, uint64_t bits)
{
    if (bits == 0) {
        buffer_append_string(out, "0x0p+0");
        return;
    }
    int64_t exponent = (int64_t)(bits >> format.fraction_bits) - float_format_of(format).bias;
    int shift = 64 - format.fraction_bits;
    if (bits >> format.fraction_bits == 0) {
        exponent -= __builtin_clzll(bits) - shift;
        shift = __builtin_clzll(bits) + 1;
    }
    uint64_t fraction = shift < 64 ? bits << shift : 0;
    buffer_append_string(out, fraction ? "0x1." : "0x1");
    for (; fraction; fraction <<= 4)
        buffer_append_char(out, "0123456789abcdef"[fraction >> 60]);
    buffer_append_string(out, exponent < 0 ? "p" : "p+");
    buffer_append_signed(out, exponent);
}

static void print_float(buffer *out, number_format format, uint64_t bits)
{
    bool is_denormal = bits != 0 && bits >> format.fraction_bits == 0;
    if (format.width < 32 || is_denormal || bits > largest_finite(format)) {
        print_hexadecimal_float(out, format, bits);
        return;
    }
    union {
        uint64_t bits;
        float narrow;
        double wide;
    } value = {bits};
    locale_t previous = enter_c_locale();
    if (format.width == 32)
        buffer_printf(out, "%.9g", value.narrow);
    else
        buffer_printf(out, "%.17g", value.wide);
    leave_c_locale(previous);
}

void number_print(buffer *out, number_format format, uint64_t bits)
{
    if (format.kind == NUMBER_UNSIGNED) {
        buffer_append_unsigned(out, bits);
    } else if (format.kind == NUMBER_SIGNED) {
        buffer_append_signed(out, sign_extend(bits, format.width));
    } else {
        if (bits >> (format.width - 1))
            buffer_append_char(out, '-');
        print_float(out, format, bits & low_bits(format.width - 1u));
    }
}
