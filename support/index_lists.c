/* A counting sort. */
#include "support/index_lists.h"

index_lists index_lists_group(const uint32_t *keys, const uint32_t *values, uint32_t count,
                              uint32_t key_limit, arena *memory)
{
    uint32_t *first = ARENA_ZEROED(memory, uint32_t, (size_t)key_limit + 2);
    for (uint32_t i = 0; i < count; i++)
        if (keys[i] < key_limit)
            first[keys[i] + 2]++;
    for (uint32_t key = 0; key < key_limit; key++)
        first[key + 2] += first[key + 1];
    uint32_t *items = ARENA_ARRAY(memory, uint32_t, first[key_limit + 1]);
    for (uint32_t i = 0; i < count; i++)
        if (keys[i] < key_limit)
            items[first[keys[i] + 1]++] = values ? values[i] : i;
    return (index_lists){first, items};
}
