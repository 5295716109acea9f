#include "support/arena.h"

#include "support/heap.h"

struct arena_chunk {
    arena_chunk *previous;
    size_t size; /* this header included */
};

enum {
    FIRST_CHUNK = 1 << 9,
    LARGEST_CHUNK = 2 * HUGE_PAGE,
    /* Faulting in this much by small pages takes about as long as a whole huge page. */
    WORTH_A_HUGE_PAGE = 128 << 10
};

static size_t next_chunk_size(const arena *memory, size_t needed)
{
    size_t growth = memory->source ? 2 : 4; /* a heap's memory is resident even where it is not used */
    size_t size = memory->chunk ? MIN(memory->chunk->size * growth, LARGEST_CHUNK) : FIRST_CHUNK;
    size = MAX(size, needed);
    return size > (memory->is_dense ? WORTH_A_HUGE_PAGE : HUGE_PAGE / 2) ? align_up(size, HUGE_PAGE) : size;
}

static arena_chunk *allocate_chunk(const arena *memory, size_t size)
{
    return memory->source ? heap_allocate(memory->source, size) : memory_bulk(size);
}

static void free_chunk(const arena *memory, arena_chunk *chunk)
{
    if (memory->source)
        heap_release(memory->source, chunk, chunk->size);
    else
        free(chunk);
}

static arena_chunk *find_chunk(arena *memory, size_t needed)
{
    while (memory->spare) {
        arena_chunk *spare = memory->spare;
        memory->spare = spare->previous;
        if (spare->size >= needed)
            return spare;
        free_chunk(memory, spare);
    }
    size_t size = next_chunk_size(memory, needed);
    arena_chunk *chunk = allocate_chunk(memory, size);
    chunk->size = size;
    return chunk;
}

void *arena_allocate_in_new_chunk(arena *memory, size_t size)
{
    arena_chunk *chunk = find_chunk(memory, sizeof(arena_chunk) + size);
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

void *arena_take_chunk(arena *memory)
{
    arena_chunk *chunk = memory->chunk;
    if (chunk)
        memory->chunk = chunk->previous;
    return chunk;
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
        free_chunk(&last, chunk);
    }
}
