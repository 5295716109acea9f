#include "support/heap.h"

enum {
    /* Up to here sizes go in steps of GRANULE; above, in four steps to each power of two. */
    GRANULE = 16,
    LINEAR_LIMIT = 128,
    CLASS_COUNT = 60,
#ifdef __SANITIZE_ADDRESS__
    LARGEST_CLASS = 0 /* every block comes from malloc, so that the sanitizer sees each one's life */
#else
    LARGEST_CLASS = 1 << 20
#endif
};

struct heap_large_block {
    heap_large_block *next;
    heap_large_block **link;
};

typedef struct free_block {
    struct free_block *next;
} free_block;

typedef struct {
    arena chunks;
    free_block *free_lists[CLASS_COUNT];
} heap_shard;

static unsigned step_bits(size_t size)
{
    return 61 - (unsigned)__builtin_clzll(size - 1);
}

static size_t class_of(size_t size)
{
    if (size <= LINEAR_LIMIT)
        return (MAX(size, 1) - 1) / GRANULE;
    size_t bits = step_bits(size);
    return 4 * (bits - 4) + ((size - 1) >> bits);
}

size_t heap_usable_size(size_t size)
{
    if (size > LARGEST_CLASS)
        return size;
    return align_up(MAX(size, 1), size <= LINEAR_LIMIT ? GRANULE : (size_t)1 << step_bits(size));
}

static heap_shard *own_shard(shared_heap *heap)
{
    return per_thread_get(&heap->shards, sizeof(heap_shard));
}

static arena *chunks_of(const shared_heap *heap, heap_shard *shard)
{
    shard->chunks.is_dense = heap->is_dense;
    return &shard->chunks;
}

void heap_init(shared_heap *heap, bool is_dense)
{
    *heap = (shared_heap){.large_lock = PTHREAD_MUTEX_INITIALIZER, .is_dense = is_dense};
}

static void free_or_leave(void *block, block_list *left)
{
    if (left)
        VECTOR_PUSH(NULL, left, block);
    else
        free(block);
}

void heap_destroy(shared_heap *heap, block_list *left)
{
    for (heap_shard *shard = NULL; (shard = per_thread_next(&heap->shards, shard));)
        for (void *chunk; (chunk = arena_take_chunk(&shard->chunks));)
            free_or_leave(chunk, left);
    per_thread_free(&heap->shards);
    while (heap->large) {
        heap_large_block *block = heap->large;
        heap->large = block->next;
        free_or_leave(block, left);
    }
    pthread_mutex_destroy(&heap->large_lock);
}

static void *allocate_large(shared_heap *heap, size_t size)
{
    heap_large_block *block = memory_bulk(sizeof *block + size);
    pthread_mutex_lock(&heap->large_lock);
    *block = (heap_large_block){heap->large, &heap->large};
    if (block->next)
        block->next->link = &block->next;
    heap->large = block;
    pthread_mutex_unlock(&heap->large_lock);
    return block + 1;
}

static void release_large(shared_heap *heap, heap_large_block *block)
{
    pthread_mutex_lock(&heap->large_lock);
    *block->link = block->next;
    if (block->next)
        block->next->link = block->link;
    pthread_mutex_unlock(&heap->large_lock);
    free(block);
}

void *heap_allocate(shared_heap *heap, size_t size)
{
    if (size > LARGEST_CLASS)
        return allocate_large(heap, size);
    heap_shard *shard = own_shard(heap);
    free_block **list = &shard->free_lists[class_of(size)];
    free_block *block = *list;
    if (!block)
        return arena_allocate(chunks_of(heap, shard), heap_usable_size(size));
    *list = block->next;
    return block;
}

void heap_release(shared_heap *heap, void *block, size_t size)
{
    if (!block)
        return;
    if (size > LARGEST_CLASS) {
        release_large(heap, (heap_large_block *)block - 1);
        return;
    }
    free_block **list = &own_shard(heap)->free_lists[class_of(size)];
    free_block *freed = block;
    freed->next = *list;
    *list = freed;
}

arena *heap_arena(shared_heap *heap)
{
    return chunks_of(heap, own_shard(heap));
}
