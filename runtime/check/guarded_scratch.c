#include "runtime/check/guarded_scratch.h"

#include "support/memory.h"

#include <sys/mman.h>

enum {
    BLOCK_SIZE = 64 << 10,
    QUARANTINE_SIZE = 256 << 20
};

struct guarded_block {
    char *pages;
    size_t size;
    size_t used;
    const plait_pass_info *owner;
    guarded_block *next;
};

void *guarded_allocate(guarded_block **blocks, size_t size)
{
    size = align_up(size, sizeof(uint64_t));
    guarded_block *block = *blocks;
    if (!block || block->size - block->used <= size) {
        block = memory_allocate(sizeof *block);
        *block = (guarded_block){.size = align_up(size + 1, BLOCK_SIZE), .next = *blocks};
        block->pages = mmap(NULL, block->size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (block->pages == MAP_FAILED)
            out_of_memory();
        *blocks = block;
    }
    block->used += size;
    return block->pages + block->used - size;
}

void quarantine_init(scratch_quarantine *self)
{
    *self = (scratch_quarantine){0};
    pthread_mutex_init(&self->lock, NULL);
}

static void release_oldest(scratch_quarantine *self)
{
    guarded_block *block = self->oldest;
    self->oldest = block->next;
    self->size -= block->size;
    munmap(block->pages, block->size);
    free(block);
}

void quarantine_destroy(scratch_quarantine *self)
{
    while (self->oldest)
        release_oldest(self);
    pthread_mutex_destroy(&self->lock);
}

void quarantine_admit(scratch_quarantine *self, guarded_block *blocks, const plait_pass_info *owner)
{
    for (guarded_block *next; blocks; blocks = next) {
        next = blocks->next;
        blocks->next = NULL;
        blocks->owner = owner;
        mprotect(blocks->pages, blocks->size, PROT_NONE);
        pthread_mutex_lock(&self->lock);
        while (self->size > QUARANTINE_SIZE)
            release_oldest(self);
        *(self->oldest ? &self->newest->next : &self->oldest) = blocks;
        self->newest = blocks;
        self->size += blocks->size;
        pthread_mutex_unlock(&self->lock);
    }
}

const plait_pass_info *quarantine_lift(scratch_quarantine *self, const void *address)
{
    pthread_mutex_lock(&self->lock);
    const guarded_block *block = self->oldest;
    while (block && (uintptr_t)address - (uintptr_t)block->pages >= block->size)
        block = block->next;
    bool lifted = block && mprotect(block->pages, block->size, PROT_READ | PROT_WRITE) == 0;
    const plait_pass_info *owner = lifted ? block->owner : NULL;
    pthread_mutex_unlock(&self->lock);
    return owner;
}
