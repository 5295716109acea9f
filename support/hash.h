/* Hash functions. No output may depend on a hash value. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* XXH3. */
uint64_t hash_bytes(const void *bytes, size_t size, uint64_t seed);

/* Folds one more word into a hash; every bit of the result depends on both. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t word)
{
    __extension__ unsigned __int128 product =
        (unsigned __int128)(hash ^ word ^ UINT64_C(0x2d358dccaa6c78a5)) * UINT64_C(0x9e3779b97f4a7c15);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}
