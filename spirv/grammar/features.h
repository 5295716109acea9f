/* Sets of capabilities and extensions, as plain values. Members are the grammar's dense indices. */
#pragma once

#include "spirv/grammar/grammar.h"

enum {
    SPIRV_FEATURE_WORDS = (MAX(SPIRV_CAPABILITY_COUNT, SPIRV_EXTENSION_COUNT) + 63) / 64,
    SPIRV_FEATURE_LIMIT = 64 * SPIRV_FEATURE_WORDS
};

/* Zero-initialized is empty. */
typedef struct {
    uint64_t words[SPIRV_FEATURE_WORDS];
} spirv_feature_set;

typedef struct {
    spirv_feature_set capabilities;
    spirv_feature_set extensions;
} spirv_features;

/* Both take SPIRV_LIST_END, which is in no set. */

static inline bool feature_has(const spirv_feature_set *set, uint32_t index)
{
    return index < SPIRV_FEATURE_LIMIT && set->words[index / 64] >> index % 64 & 1;
}

static inline void feature_add(spirv_feature_set *set, uint32_t index)
{
    if (index < SPIRV_FEATURE_LIMIT)
        set->words[index / 64] |= UINT64_C(1) << index % 64;
}

static inline void feature_remove(spirv_feature_set *set, uint32_t index)
{
    set->words[index / 64] &= ~(UINT64_C(1) << index % 64);
}

static inline void feature_unite(spirv_feature_set *set, const spirv_feature_set *more)
{
    for (size_t i = 0; i < SPIRV_FEATURE_WORDS; i++)
        set->words[i] |= more->words[i];
}

#define FOR_EACH_FEATURE(index, set)                               \
    for (uint32_t index = 0; index < SPIRV_FEATURE_LIMIT; index++) \
        if (feature_has(set, index))

/* `list` is a place in spirv_lists. */
#define FOR_EACH_LISTED(member, list) \
    for (const uint16_t *member = spirv_lists + (list); *member != SPIRV_LIST_END; member++)

bool feature_has_any(const spirv_feature_set *set, uint16_t list);

/* By a capability's own number, not its index. */
static inline bool capability_in(const spirv_feature_set *set, uint32_t capability)
{
    return feature_has(set, spirv_capability_index(capability));
}

/* What the capability at this index implies, and the extensions or version that bring it. */
static inline const spirv_needs *capability_needs(uint32_t index)
{
    return &spirv_needs_table[spirv_capability_at(index)->needs];
}

/* Adds a capability, or for SPIRV_LIST_END nothing, with all that it implies. */
void capability_enable(spirv_feature_set *set, uint32_t index);

/* The capabilities with all that they imply. */
spirv_feature_set capability_closure(spirv_feature_set capabilities);

/* The capabilities without those that the others imply. */
spirv_feature_set capability_basis(spirv_feature_set capabilities);
