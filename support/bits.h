/* Integers of up to 64 bits, held in the low bits of a uint64_t. */
#pragma once

#include <stdint.h>

/* A mask. */
static inline uint64_t low_bits(uint32_t width)
{
    return width >= 64 ? UINT64_MAX : (UINT64_C(1) << width) - 1;
}

/* `width` is from 1 to 64. */
static inline int64_t sign_extend(uint64_t bits, uint32_t width)
{
    return (int64_t)(bits << (64 - width)) >> (64 - width);
}
