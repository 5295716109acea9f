/* Sixteen bytes at a time: comparisons give lanes, and lanes give one bit each. */
#pragma once

#include "support/memory.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef signed char byte_lanes __attribute__((vector_size(16)));

enum {
    LANE_COUNT = sizeof(byte_lanes)
};

static inline byte_lanes load_lanes(const char *bytes)
{
    byte_lanes lanes;
    memcpy(&lanes, bytes, sizeof lanes);
    return lanes;
}

/* Bit i is set if lane i of a comparison is true. */
static inline uint32_t lane_mask(byte_lanes truths)
{
#ifdef __SSE2__
    return (uint32_t)_mm_movemask_epi8((__m128i)truths);
#else
    const uint64_t top_bits = UINT64_C(0x8080808080808080), gather = UINT64_C(0x0002040810204081);
    uint64_t halves[2];
    memcpy(halves, &truths, sizeof halves);
    return (uint32_t)((halves[0] & top_bits) * gather >> 56 | (halves[1] & top_bits) * gather >> 56 << 8);
#endif
}

/* The first byte from `at` on that `wanted` is true of; there must be one. Stepping on by a constant lets the
 * processor run ahead, where a step that came from the comparison would make each load wait for the last. */
static inline __attribute__((always_inline)) const char *find_byte(const char *at,
                                                                   byte_lanes (*wanted)(byte_lanes text))
{
    for (;; at += LANE_COUNT) {
        uint32_t mask = lane_mask(wanted(load_lanes(at)));
        if (mask)
            return at + __builtin_ctz(mask);
    }
}
