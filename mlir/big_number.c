/* Schoolbook arithmetic, a word at a time. Decimal conversion is quadratic, so the reader bounds literals. */
#include "mlir/big_number.h"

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
    uint64_t limit = UINT64_MAX / base;
    while (exponent) {
        uint64_t factor = 1;
        for (; exponent && factor <= limit; exponent--)
            factor *= base;
        multiply_add(memory, number, factor, 0);
    }
}

void big_append_decimal(big_number *number, buffer *out)
{
    size_t room = ((size_t)number->count + 1) * (DIGITS_PER_WORD + 1);
    char *start = buffer_reserve(out, room), *end = start + room, *digit = end;
    do {
        uint64_t group = divide(number, UINT64_C(10000000000000000000));
        for (int i = 0; i < DIGITS_PER_WORD; i++, group /= 10)
            *--digit = (char)('0' + group % 10);
    } while (number->count);
    while (digit + 1 < end && *digit == '0')
        digit++;
    memmove(start, digit, (size_t)(end - digit));
    out->size += (size_t)(end - digit);
}

void negate_words(uint64_t *words, size_t count)
{
    bool carry = true;
    for (size_t i = 0; i < count; i++) {
        words[i] = ~words[i] + carry;
        carry = carry && words[i] == 0;
    }
}
