/* Schoolbook arithmetic, a word at a time. Decimal conversion is quadratic, so the reader bounds literals. */
#include "mlir/big_number.h"

#include "mlir/characters.h"

__extension__ typedef unsigned __int128 double_word;

enum {
    DIGITS_PER_WORD = 19
};

static void drop_leading_zeros(big_number *number)
{
    while (number->count && VECTOR_LAST(number) == 0)
        number->count--;
}

static big_number zero_words(arena *memory, size_t count)
{
    return (big_number){ARENA_ZEROED(memory, uint64_t, count), (uint32_t)count, (uint32_t)count};
}

static void multiply_add(arena *memory, big_number *number, uint64_t factor, uint64_t carry)
{
    for (uint32_t i = 0; i < number->count; i++) {
        double_word product = (double_word)number->items[i] * factor + carry;
        number->items[i] = (uint64_t)product;
        carry = (uint64_t)(product >> 64);
    }
    if (carry)
        VECTOR_PUSH(memory, number, carry);
}

/* Returns the remainder. */
static uint64_t divide(big_number *number, uint64_t divisor)
{
    uint64_t remainder = 0;
    for (uint32_t i = number->count; i-- > 0;) {
        double_word dividend = (double_word)remainder << 64 | number->items[i];
        number->items[i] = (uint64_t)(dividend / divisor);
        remainder = (uint64_t)dividend - number->items[i] * divisor;
    }
    drop_leading_zeros(number);
    return remainder;
}

big_number big_from_bytes(arena *memory, const void *bytes, size_t size)
{
    big_number number = zero_words(memory, (size + 7) / 8);
    copy_bytes(number.items, bytes, size);
    drop_leading_zeros(&number);
    return number;
}

big_number big_from_literal(arena *memory, text_span literal)
{
    if (text_starts_with(literal, "0x")) {
        size_t digits = literal.length - 2;
        big_number number = zero_words(memory, (digits + 15) / 16);
        for (size_t i = 0; i < digits; i++)
            number.items[i / 16] |= (uint64_t)hex_digit_value(literal.bytes[literal.length - 1 - i])
                                    << i % 16 * 4;
        drop_leading_zeros(&number);
        return number;
    }
    big_number number = {0};
    for (size_t i = 0; i < literal.length;) {
        uint64_t value = 0, factor = 1;
        for (size_t end = MIN(i + DIGITS_PER_WORD, literal.length); i < end; i++, factor *= 10)
            value = value * 10 + hex_digit_value(literal.bytes[i]);
        multiply_add(memory, &number, factor, value);
    }
    return number;
}

uint64_t big_bit_length(const big_number *number)
{
    return number->count ? 64 * (uint64_t)number->count - (unsigned)__builtin_clzll(VECTOR_LAST(number)) : 0;
}

void big_scale(arena *memory, big_number *number, uint32_t base, uint32_t exponent)
{
    uint32_t most = base == 2 ? 63 : 27; /* of its powers in a word */
    for (uint32_t step; exponent; exponent -= step) {
        step = MIN(exponent, most);
        uint64_t factor = 1, square = base;
        for (uint32_t rest = step; rest; rest >>= 1, square *= square)
            factor *= rest & 1 ? square : 1;
        multiply_add(memory, number, factor, 0);
    }
}

/* Writes at least `least` digits backwards from `end`, and returns their start. */
static char *prepend_digits(char *end, uint64_t value, int least)
{
    for (; value || least > 0; value /= 100, least -= 2) {
        unsigned pair = (unsigned)(value % 100);
        *--end = (char)('0' + pair % 10);
        if (value >= 10 || least > 1)
            *--end = (char)('0' + pair / 10);
    }
    return end;
}

text_span big_to_decimal(arena *memory, big_number *number)
{
    size_t room = ((size_t)number->count + 1) * (DIGITS_PER_WORD + 1);
    char *end = ARENA_ARRAY(memory, char, room) + room, *start = end;
    while (number->count > 1)
        start = prepend_digits(start, divide(number, UINT64_C(10000000000000000000)), DIGITS_PER_WORD);
    start = prepend_digits(start, number->count ? number->items[0] : 0, 1);
    return (text_span){start, (size_t)(end - start)};
}

void negate_words(uint64_t *words, size_t count)
{
    bool carry = true;
    for (size_t i = 0; i < count; i++) {
        words[i] = ~words[i] + carry;
        carry = carry && words[i] == 0;
    }
}
