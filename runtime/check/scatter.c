#include "runtime/check/scatter.h"

#include "runtime/pipeline/analysis_cache.h"

enum {
    SLAB_SIZE = 4096,
    /* As many as glibc keeps at hand for each size. */
    BLOCKS_PER_SIZE = 7,
    SIZE_STEP = 16,
    LARGEST_BLOCK = 136
};

static void settle_at(plait_body *body)
{
    body->parent->children[body->child_index] = body;
    for (uint32_t i = 1; i < body->child_size.count; i++)
        if (body->children[i])
            body->children[i]->parent = body;
}

void scatter_bodies(worker *self, plait_body *root)
{
    for (plait_body *parent = root; parent; parent = body_next_nested(root, parent)) {
        analyses_drop_all(parent);
        for (uint32_t i = 2; i < parent->child_size.count; i++) {
            plait_body *a = parent->children[i], *b = parent->children[1 + worker_random_below(self, i)];
            if (!a || !b)
                continue;
            plait_body moved = *a;
            *a = *b;
            *b = moved;
            settle_at(a);
            settle_at(b);
        }
    }
}

void scatter_malloc(worker *self)
{
    for (size_t size = LARGEST_BLOCK; size > SIZE_STEP; size -= SIZE_STEP) {
        void *blocks[BLOCKS_PER_SIZE];
        for (uint32_t i = 0; i < BLOCKS_PER_SIZE; i++)
            blocks[i] = memory_allocate(size);
        for (uint32_t left = BLOCKS_PER_SIZE; left; left--) {
            uint32_t chosen = worker_random_below(self, left);
            free(blocks[chosen]);
            blocks[chosen] = blocks[left - 1];
        }
    }
}

/* A slab is used from its end down, and the arena from its start up. */
void *scatter_allocate(worker *self, scattered_scratch *scratch, size_t size)
{
    size = align_up(size, sizeof(uint64_t));
    if (size >= SLAB_SIZE || worker_random_below(self, 2))
        return arena_zeroed(worker_scratch(self), size);
    if (scratch->room <= size)
        *scratch = (scattered_scratch){arena_zeroed(worker_scratch(self), SLAB_SIZE), SLAB_SIZE};
    scratch->room -= size;
    return scratch->slab + scratch->room;
}
