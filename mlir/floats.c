/* Names every format that MLIR has, reads decimal literals, and prints the digits that mlir-opt prints: six
 * if they read back exactly, else as many as the format's precision calls for, else the bits. As in mlir-opt,
 * a decimal literal is read as a double first, so a wider value that is no double is printed as bits. */
#include "mlir/floats.h"

#include "mlir/big_number.h"
#include "mlir/characters.h"

#include <float.h>
#include <locale.h>
#include <math.h>

static const struct {
    const char *keyword;
    float_format format;
} formats[] = {
    {"f32", {32, 8, 24, SPECIALS_IEEE, 127}},
    {"f64", {64, 11, 53, SPECIALS_IEEE, 1023}},
    {"f16", {16, 5, 11, SPECIALS_IEEE, 15}},
    {"bf16", {16, 8, 8, SPECIALS_IEEE, 127}},
    {"tf32", {19, 8, 11, SPECIALS_IEEE, 127}},
    {"f80", {80, 15, 64, SPECIALS_IEEE, 16383}},
    {"f128", {128, 15, 113, SPECIALS_IEEE, 16383}},
    {"f8E5M2", {8, 5, 3, SPECIALS_IEEE, 15}},
    {"f8E4M3", {8, 4, 4, SPECIALS_IEEE, 7}},
    {"f8E3M4", {8, 3, 5, SPECIALS_IEEE, 3}},
    {"f8E4M3FN", {8, 4, 4, SPECIALS_NAN_ALL_ONES, 7}},
    {"f8E8M0FNU", {8, 8, 1, SPECIALS_NAN_ALL_ONES, 127}},
    {"f8E5M2FNUZ", {8, 5, 3, SPECIALS_NAN_NEGATIVE_ZERO, 16}},
    {"f8E4M3FNUZ", {8, 4, 4, SPECIALS_NAN_NEGATIVE_ZERO, 8}},
    {"f8E4M3B11FNUZ", {8, 4, 4, SPECIALS_NAN_NEGATIVE_ZERO, 11}},
    {"f6E2M3FN", {6, 2, 4, SPECIALS_NONE, 1}},
    {"f6E3M2FN", {6, 3, 3, SPECIALS_NONE, 3}},
    {"f4E2M1FN", {4, 2, 2, SPECIALS_NONE, 1}},
};

enum {
    SHORT_DIGITS = 6,
    MOST_DIGITS = 40,
    MOST_PADDING_ZEROS = 3
};

const float_format *float_format_named(text_span keyword)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (text_is(keyword, formats[i].keyword))
            return &formats[i].format;
    return NULL;
}

/* Digits and a power of ten that are both exact as doubles need just one rounding (Clinger, 1990). */
static bool read_exactly(const char *text, double *value)
{
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    uint64_t digits = 0;
    int count = 0, point = 0, written = 0;
    for (; count <= DBL_DIG && (is_digit(*text) || (*text == '.' && !point)); text++) {
        if (*text == '.')
            point = count;
        else
            digits = digits * 10 + (uint64_t)(*text - '0');
        count += *text != '.';
    }
    bool has_exponent = (*text | 32) == 'e', is_small = has_exponent && text[1] == '-';
    if (has_exponent)
        for (text += 1 + (is_small || text[1] == '+'); is_digit(*text) && written < DBL_MAX_10_EXP; text++)
            written = written * 10 + *text - '0';
    int exponent = (is_small ? -written : written) - (count - point);
    if (!point || count > DBL_DIG || abs(exponent) >= (int)COUNT_OF(powers))
        return false;
    *value = exponent < 0 ? (double)digits / powers[-exponent] : (double)digits * powers[exponent];
    return true;
}

double float_from_text(const char *text)
{
    double value;
    if (read_exactly(text, &value))
        return value;
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        out_of_memory();
    value = strtod_l(text, NULL, plain);
    freelocale(plain);
    return value;
}

/* The digits, with no zero at the end, times ten to the power of `exponent`. */
typedef struct {
    char digits[MOST_DIGITS];
    int count;
    int exponent;
} decimal;

/* All the digits of a number, times ten to the power of `exponent`. */
typedef struct {
    const char *digits;
    int length;
    int bit_length; /* of the digits as an integer */
    int exponent;
} expansion;

static expansion expand(double value, arena *scratch)
{
    if (value == 0)
        return (expansion){"0", 1, 0, 0};
    int power;
    uint64_t significand = (uint64_t)(frexp(fabs(value), &power) * 0x1p53);
    power += __builtin_ctzll(significand) - DBL_MANT_DIG;
    significand >>= __builtin_ctzll(significand);

    big_number exact = big_from_bytes(scratch, &significand, sizeof significand);
    big_scale(scratch, &exact, power < 0 ? 5 : 2, (uint32_t)abs(power));
    int bit_length = (int)big_bit_length(&exact);
    text_span digits = big_to_decimal(scratch, &exact);
    return (expansion){digits.bytes, (int)digits.length, bit_length, MIN(power, 0)};
}

/* Gives the digits that LLVM's APFloat gives, which cuts the expansion near the precision, judging by its
 * length in bits, before it rounds half up. A bit is 59/196 of a digit. */
static decimal round_expansion(const expansion *exact, int precision)
{
    if (!exact->bit_length)
        return (decimal){"0", 1, 0};
    const char *digits = exact->digits;
    int spare_bits = exact->bit_length - (precision * 196 + 58) / 59;
    int count = exact->length - MAX(spare_bits, 0) * 59 / 196, whole_digits = exact->exponent + exact->length;
    bool rounds_up = count > precision && digits[precision] >= '5';
    count = MIN(count, precision);
    while (count > 0 && digits[count - 1] == (rounds_up ? '9' : '0'))
        count--;
    if (count == 0)
        return (decimal){"1", 1, whole_digits};
    decimal result = {.count = count, .exponent = whole_digits - count};
    memcpy(result.digits, digits, (size_t)count);
    result.digits[count - 1] = (char)(digits[count - 1] + rounds_up);
    return result;
}

static void append_scientific(const decimal *number, bool is_short, buffer *out)
{
    buffer_append_char(out, number->digits[0]);
    buffer_append_char(out, '.');
    buffer_append(out, number->digits + 1, (size_t)number->count - 1);
    buffer_append_repeated(out, '0',
                           is_short ? (size_t)(SHORT_DIGITS + 1 - number->count) : number->count == 1);
    int exponent = number->exponent + number->count - 1;
    buffer_append_char(out, is_short ? 'e' : 'E');
    buffer_append_char(out, exponent < 0 ? '-' : '+');
    if (is_short && abs(exponent) < 10)
        buffer_append_char(out, '0');
    buffer_append_unsigned(out, (uint64_t)abs(exponent));
}

/* False if the number would be written as an integer, which is no float literal. */
static bool append_long(const decimal *number, int precision, buffer *out)
{
    int whole = number->count + number->exponent;
    bool is_integer = number->exponent >= 0;
    if (is_integer ? number->exponent > MOST_PADDING_ZEROS || whole > precision
                   : 1 - whole > MOST_PADDING_ZEROS) {
        append_scientific(number, false, out);
        return true;
    }
    if (is_integer)
        return false;
    int before_point = MAX(whole, 0);
    buffer_append(out, number->digits, (size_t)before_point);
    buffer_append_string(out, before_point ? "." : "0.");
    buffer_append_repeated(out, '0', (size_t)(before_point - whole));
    buffer_append(out, number->digits + before_point, (size_t)(number->count - before_point));
    return true;
}

static bool append_decimal(float_format format, double value, arena *scratch, buffer *out)
{
    int precision = 2 + format.precision * 59 / 196;
    if (signbit(value))
        buffer_append_char(out, '-');
    size_t start = out->size;
    bool is_wide = format.precision > DBL_MANT_DIG;
    expansion exact = expand(value, scratch);
    decimal number = round_expansion(&exact, is_wide ? precision : SHORT_DIGITS);
    if (number.count <= SHORT_DIGITS) {
        append_scientific(&number, true, out);
        if (float_encode(format, float_from_text(buffer_string(out) + start)) ==
            float_encode(format, fabs(value)))
            return true;
        out->size = start;
    }
    number = round_expansion(&exact, precision);
    return append_long(&number, precision, out);
}

bool float_append(float_format format, float_bits bits, arena *scratch, buffer *out)
{
    size_t start = out->size;
    arena_mark mark = arena_save(scratch);
    double value = float_decode(format, bits);
    bool is_decimal =
        isfinite(value) && float_encode(format, value) == bits && append_decimal(format, value, scratch, out);
    arena_restore(scratch, mark);
    if (is_decimal)
        return true;
    out->size = start;
    buffer_append_string(out, "0x");
    int shift = 124;
    while (shift && !(bits >> shift))
        shift -= 4;
    for (; shift >= 0; shift -= 4)
        buffer_append_char(out, "0123456789ABCDEF"[(bits >> shift) & 15]);
    return false;
}
