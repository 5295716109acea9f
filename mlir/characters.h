/* The classes of characters in MLIR's tokens, whatever the locale. */
#pragma once

#include <stdbool.h>

static inline bool is_digit(char character)
{
    return (unsigned char)(character - '0') < 10;
}

static inline bool is_letter(char character)
{
    return (unsigned char)((character | 32) - 'a') < 26;
}

static inline bool is_hex_digit(char character)
{
    return is_digit(character) || (unsigned char)((character | 32) - 'a') < 6;
}

static inline bool is_blank(char character)
{
    return character == ' ' || character == '\n' || character == '\t' || character == '\r';
}

static inline bool starts_identifier(char character)
{
    return is_letter(character) || character == '_';
}

static inline bool continues_identifier(char character)
{
    return starts_identifier(character) || is_digit(character) || character == '$' || character == '.';
}

/* Of a character that is a hexadecimal digit. */
static inline unsigned hex_digit_value(char digit)
{
    unsigned code = (unsigned char)digit;
    return (code & 15) + 9 * (code >> 6);
}

/* Writes two digits, and returns their end. */
static inline char *append_hex_byte(char *to, unsigned char byte)
{
    to[0] = (char)('0' + (byte >> 4) + (byte >= 0xa0 ? 7 : 0));
    to[1] = (char)('0' + (byte & 15) + ((byte & 15) >= 10 ? 7 : 0));
    return to + 2;
}
