/* Open-addressing maps for one thread. Zero-initialized is empty. Memory is named as for vectors: an arena,
 * or NULL for malloc, in which case the owner frees `slots`. Neither can be iterated, so that no result can
 * depend on hash order. */
#pragma once

#include "support/arena.h"
#include "support/hash.h"

typedef struct {
    uint64_t key; /* 0 marks a free slot */
    uint32_t value;
} hash_map_slot;

/* From non-zero integers to integers, where a missing key reads as 0. */
typedef struct {
    hash_map_slot *slots;
    uint32_t count;
    uint32_t capacity;
} hash_map;

uint32_t hash_map_get(const hash_map *map, uint64_t key);

/* The key's value, added as 0 if missing. The pointer lasts until the next addition. */
uint32_t *hash_map_at(arena *memory, hash_map *map, uint64_t key);

/* Makes room for `count` keys in all. */
void hash_map_reserve(arena *memory, hash_map *map, uint32_t count);

void hash_map_clear(hash_map *map);

typedef struct {
    uint32_t hash;
    uint32_t value; /* 0 marks a free slot */
} hash_index_slot;

/* From hashes to non-zero integers, for keys that the caller stores and compares. */
typedef struct {
    hash_index_slot *slots;
    uint32_t count;
    uint32_t capacity;
} hash_index;

/* Makes room for `count` values in all. */
void hash_index_reserve(arena *memory, hash_index *index, uint32_t count);

void hash_index_add(arena *memory, hash_index *index, uint32_t hash, uint32_t value);

/* The same, but returns false, having done nothing, if the hash is there already or the index must grow. */
static inline bool hash_index_try_add(hash_index *index, uint32_t hash, uint32_t value)
{
    if (UNLIKELY(index->count >= index->capacity / 2))
        return false;
    for (uint32_t position = hash;; position++) {
        hash_index_slot *slot = &index->slots[position & (index->capacity - 1)];
        if (slot->value == 0) {
            *slot = (hash_index_slot){hash, value};
            index->count++;
            return true;
        }
        if (slot->hash == hash)
            return false;
    }
}

/* Yields each slot added under this hash, then NULL. Start `*probe` at 0. The caller may overwrite the
 * value with another non-zero one. */
static inline hash_index_slot *hash_index_next(const hash_index *index, uint32_t hash, uint32_t *probe)
{
    if (index->capacity == 0)
        return NULL;
    for (;;) {
        hash_index_slot *slot = &index->slots[(hash + (*probe)++) & (index->capacity - 1)];
        if (slot->value == 0)
            return NULL;
        if (slot->hash == hash)
            return slot;
    }
}

void hash_index_clear(hash_index *index);
