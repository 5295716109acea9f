/* Linear probing, at most half full. */
#include "support/hash_map.h"

enum {
    LARGEST_SMALL_COUNT = 2048
};

static void *allocate_slots(arena *memory, size_t count, size_t size)
{
    return memory ? arena_zeroed(memory, count * size) : memory_zeroed(count, size);
}

static uint32_t capacity_for(uint32_t count)
{
    if (count > UINT32_MAX / 4)
        out_of_memory();
    uint32_t capacity = 16;
    while (capacity < count * 2)
        capacity *= 2;
    return capacity;
}

/* Rehashing costs more than clearing, so a small table grows fourfold. */
static uint32_t grown_count(uint32_t count)
{
    return count < LARGEST_SMALL_COUNT ? 2 * count + 1 : count + 1;
}

static hash_map_slot *find_slot(const hash_map *map, uint64_t key)
{
    for (uint64_t position = hash_mix(0, key);; position++) {
        hash_map_slot *slot = &map->slots[position & (map->capacity - 1)];
        if (slot->key == key || slot->key == 0)
            return slot;
    }
}

uint32_t hash_map_get(const hash_map *map, uint64_t key)
{
    return map->count ? find_slot(map, key)->value : 0;
}

void hash_map_reserve(arena *memory, hash_map *map, uint32_t count)
{
    if (count <= map->capacity / 2)
        return;
    hash_map old = *map;
    map->capacity = capacity_for(count);
    map->slots = allocate_slots(memory, map->capacity, sizeof *map->slots);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.slots[i].key)
            *find_slot(map, old.slots[i].key) = old.slots[i];
    if (!memory)
        free(old.slots);
}

uint32_t *hash_map_at(arena *memory, hash_map *map, uint64_t key)
{
    assert(key != 0);
    if (UNLIKELY(map->count >= map->capacity / 2))
        hash_map_reserve(memory, map, grown_count(map->count));
    hash_map_slot *slot = find_slot(map, key);
    map->count += slot->key == 0;
    slot->key = key;
    return &slot->value;
}

void hash_map_clear(hash_map *map)
{
    if (map->count)
        memset(map->slots, 0, map->capacity * sizeof *map->slots);
    map->count = 0;
}

static void place(hash_index *index, hash_index_slot entry)
{
    uint32_t position = entry.hash;
    while (index->slots[position & (index->capacity - 1)].value)
        position++;
    index->slots[position & (index->capacity - 1)] = entry;
}

void hash_index_reserve(arena *memory, hash_index *index, uint32_t count)
{
    if (count <= index->capacity / 2)
        return;
    hash_index old = *index;
    index->capacity = capacity_for(count);
    index->slots = allocate_slots(memory, index->capacity, sizeof *index->slots);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.slots[i].value)
            place(index, old.slots[i]);
    if (!memory)
        free(old.slots);
}

void hash_index_add(arena *memory, hash_index *index, uint32_t hash, uint32_t value)
{
    assert(value != 0);
    if (UNLIKELY(index->count >= index->capacity / 2))
        hash_index_reserve(memory, index, grown_count(index->count));
    place(index, (hash_index_slot){hash, value});
    index->count++;
}

void hash_index_clear(hash_index *index)
{
    if (index->count)
        memset(index->slots, 0, index->capacity * sizeof *index->slots);
    index->count = 0;
}
