/* Seeded random numbers for property tests. */
#pragma once

#include "support/hash.h"

typedef struct {
    uint64_t seed;
    uint64_t drawn;
} random_source;

static inline uint64_t random_bits(random_source *source)
{
    return hash_mix(hash_mix(source->seed, 1), ++source->drawn);
}

static inline uint32_t random_below(random_source *source, uint32_t limit)
{
    return (uint32_t)(random_bits(source) % limit);
}
