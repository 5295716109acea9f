#include "support/arena.h"

struct arena_chunk {
    arena_chunk *previous;
    size_t size; /* this header included */
};

enum {
    FIRST_CHUNK = 1 << 10,
    LARGEST_CHUNK = 2 * HUGE_PAGE
};

static arena_chunk *take_chunk(arena *memory, size_t needed)
{
    while (memory->spare) {
        arena_chunk *spare = memory->spare;
        memory->spare = spare->previous;
        if (spare->size >= needed)
            return spare;
        free(spare);
    }
    size_t size = memory->chunk ? MIN(memory->chunk->size * 4, LARGEST_CHUNK) : FIRST_CHUNK;
    size = MAX(size, needed > HUGE_PAGE / 2 ? align_up(needed, HUGE_PAGE) : needed);
    arena_chunk *chunk = memory_bulk(size);
    chunk->size = size;
    return chunk;
}

void *arena_allocate_in_new_chunk(arena *memory, size_t size)
{
    arena_chunk *chunk = take_chunk(memory, sizeof(arena_chunk) + size);
    chunk->previous = memory->chunk;
    memory->chunk = chunk;
    memory->next = (char *)(chunk + 1) + size;
    memory->end = (char *)chunk + chunk->size;
    return chunk + 1;
}

void arena_release_chunks(arena *memory, arena_mark mark)
{
    while (memory->chunk != mark.chunk) {
        arena_chunk *chunk = memory->chunk;
        memory->chunk = chunk->previous;
        chunk->previous = memory->spare;
        memory->spare = chunk;
    }
    memory->end = mark.chunk ? (char *)mark.chunk + mark.chunk->size : NULL;
}

void arena_free(arena *memory)
{
    /* The arena may itself live in one of its chunks. */
    arena last = *memory;
    *memory = (arena){0};
    arena_release_chunks(&last, (arena_mark){0});
    while (last.spare) {
        arena_chunk *chunk = last.spare;
        last.spare = chunk->previous;
        free(chunk);
    }
}
