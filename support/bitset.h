/* A fixed-size set of small integers. */
#pragma once

#include "support/arena.h"

typedef struct {
    uint64_t *words;
    uint32_t size; /* members are below this */
} bitset;

static inline size_t bitset_word_count(uint32_t size)
{
    return ((size_t)size + 63) / 64;
}

static inline bitset bitset_create(arena *memory, uint32_t size)
{
    return (bitset){ARENA_ZEROED(memory, uint64_t, bitset_word_count(size)), size};
}

/* False for anything past the size, so a set stays usable while the IR it describes grows. */
static inline bool bitset_has(const bitset *set, uint32_t member)
{
    return member < set->size && (set->words[member / 64] >> (member % 64) & 1);
}

/* Returns whether the member is new. */
static inline bool bitset_add(bitset *set, uint32_t member)
{
    assert(member < set->size);
    uint64_t before = set->words[member / 64];
    set->words[member / 64] = before | UINT64_C(1) << (member % 64);
    return set->words[member / 64] != before;
}

static inline void bitset_remove(bitset *set, uint32_t member)
{
    assert(member < set->size);
    set->words[member / 64] &= ~(UINT64_C(1) << (member % 64));
}

/* The least member at or after `from`, or the size. */
static inline uint32_t bitset_next(const bitset *set, uint32_t from)
{
    while (from < set->size) {
        uint64_t rest = set->words[from / 64] >> (from % 64);
        if (rest)
            return from + (uint32_t)__builtin_ctzll(rest);
        from = (from | 63) + 1;
    }
    return set->size;
}
