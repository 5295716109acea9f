/* Memory that belongs to one owner (a module) and dies with it, used from any number of threads.
 *
 * Each thread carves blocks from chunks of its own and keeps its own free lists by size class, so neither
 * allocating nor releasing synchronizes. Only very large blocks go to malloc, under a lock. */
#pragma once

#include "support/arena.h"
#include "support/per_thread.h"
#include "support/vector.h"

#include <pthread.h>

typedef struct heap_large_block heap_large_block;

typedef struct shared_heap {
    per_thread shards;
    pthread_mutex_t large_lock;
    heap_large_block *large;
    bool is_dense;
} shared_heap;

/* Each thread's part of a dense heap moves to huge pages early, at the price of up to one that is mostly
 * empty. */
void heap_init(shared_heap *heap, bool is_dense);

typedef VECTOR(void *) block_list;

/* Frees everything or, if `left` is not NULL, lists there the blocks for the caller to free. */
void heap_destroy(shared_heap *heap, block_list *left);

/* What a request for `size` bytes really provides. */
size_t heap_usable_size(size_t size);

/* Uninitialized, aligned to 8 bytes. */
__attribute__((returns_nonnull)) void *heap_allocate(shared_heap *heap, size_t size);

/* Any thread may release a block, giving any size with the same usable size. NULL is ignored. */
void heap_release(shared_heap *heap, void *block, size_t size);

/* The calling thread's arena, for memory that is never released. Never restore it to a mark. */
arena *heap_arena(shared_heap *heap);
