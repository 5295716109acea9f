/* A bump allocator for one thread, released all at once or back to a mark. */
#pragma once

#include "support/memory.h"

typedef struct arena_chunk arena_chunk;

/* Zero-initialized is empty. */
typedef struct arena {
    char *next;
    char *end;
    arena_chunk *chunk;
    arena_chunk *spare;         /* released chunks, kept so that a scratch arena stops faulting pages in */
    struct shared_heap *source; /* of its chunks, so that it need not be freed; NULL for malloc */
    bool is_dense;              /* one of few, and likely to grow large, so it moves to huge pages early */
} arena;

typedef struct {
    arena_chunk *chunk;
    char *next;
} arena_mark;

__attribute__((returns_nonnull)) void *arena_allocate_in_new_chunk(arena *memory, size_t size);

/* Uninitialized, aligned to 8 bytes. */
static inline void *arena_allocate(arena *memory, size_t size)
{
    size = align_up(size, 8);
    if (UNLIKELY(size >= (uintptr_t)memory->end - (uintptr_t)memory->next))
        return arena_allocate_in_new_chunk(memory, size);
    void *block = memory->next;
    memory->next += size;
    return block;
}

static inline void *arena_zeroed(arena *memory, size_t size)
{
    return memset(arena_allocate(memory, size), 0, size);
}

static inline void *arena_copy(arena *memory, const void *bytes, size_t size)
{
    void *copy = arena_allocate(memory, size);
    copy_bytes(copy, bytes, size);
    return copy;
}

#define ARENA_ARRAY(memory, type, count) ((type *)arena_allocate(memory, sizeof(type) * (size_t)(count)))
#define ARENA_ZEROED(memory, type, count) ((type *)arena_zeroed(memory, sizeof(type) * (size_t)(count)))

static inline arena_mark arena_save(const arena *memory)
{
    return (arena_mark){memory->chunk, memory->next};
}

void arena_release_chunks(arena *memory, arena_mark mark);

/* Takes back everything allocated since the mark. */
static inline void arena_restore(arena *memory, arena_mark mark)
{
    if (memory->chunk != mark.chunk)
        arena_release_chunks(memory, mark);
    memory->next = mark.next;
}

/* Takes a chunk out of an arena that is on malloc and has no spare ones, for the caller to free. NULL if
 * there is none. Nothing more may be allocated. */
void *arena_take_chunk(arena *memory);

/* Frees every chunk and leaves the arena empty. */
void arena_free(arena *memory);
