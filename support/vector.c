#include "support/vector.h"

void *vector_grow(arena *memory, void *items, uint32_t *capacity, size_t needed, size_t item_size)
{
    if (needed > UINT32_MAX)
        out_of_memory();
    size_t old_capacity = *capacity;
    size_t grown = MIN(MAX(MAX(needed, 8), old_capacity * 2), UINT32_MAX);
    *capacity = (uint32_t)grown;
    if (!memory)
        return memory_resize(items, grown * item_size);
    void *moved = arena_allocate(memory, grown * item_size);
    copy_bytes(moved, items, old_capacity * item_size);
    return moved;
}

void u32_vector_extend(arena *memory, u32_vector *vector, uint32_t count)
{
    if (count <= vector->count)
        return;
    VECTOR_RESERVE(memory, vector, count);
    memset(vector->items + vector->count, 0, (count - vector->count) * sizeof *vector->items);
    vector->count = count;
}
