/* The work-stealing deque of Chase and Lev (2005), with the C11 orderings of Lê et al. (2013) placed on the
 * operations and not on fences, so that ThreadSanitizer can follow them.
 *
 * One owner pushes and pops at the bottom; any thread steals from the top. This file is also valid C++, for
 * model checking. */
#pragma once

#include "support/memory.h"

#include <stdatomic.h>

typedef struct job job;

/* Some of a job's items. */
typedef struct {
    job *whole;
    size_t begin;
    size_t end;
} job_share;

/* Atomic only because a thief may read it while it is overwritten; that thief then fails to claim it. */
typedef struct {
    _Atomic(job *) whole; /* publishes the job's record, which such a thief still looks at */
    _Atomic(size_t) begin;
    _Atomic(size_t) end;
} deque_slot;

typedef struct deque_ring {
    deque_slot *slots;
    int64_t capacity;            /* a power of two */
    struct deque_ring *outgrown; /* kept to the end, since a thief may still be reading it */
} deque_ring;

typedef struct {
    /* Advancing it claims a share, and tells the owner that the slot has been read. */
    __attribute__((aligned(CACHE_LINE))) _Atomic(int64_t) top;
    /* Publishes the slots below it and all that their jobs need. */
    __attribute__((aligned(CACHE_LINE))) _Atomic(int64_t) bottom;
    /* Publishes a grown ring. */
    _Atomic(deque_ring *) ring;
} work_deque;

static inline deque_ring *deque_ring_create(int64_t capacity, deque_ring *outgrown)
{
    deque_ring *ring = (deque_ring *)memory_allocate(sizeof *ring);
    ring->slots = (deque_slot *)memory_zeroed((size_t)capacity, sizeof *ring->slots);
    ring->capacity = capacity;
    ring->outgrown = outgrown;
    return ring;
}

static inline job_share deque_ring_read(const deque_ring *ring, int64_t position)
{
    deque_slot *slot = &ring->slots[position & (ring->capacity - 1)];
    job_share share = {atomic_load_explicit(&slot->whole, memory_order_acquire),
                       atomic_load_explicit(&slot->begin, memory_order_relaxed),
                       atomic_load_explicit(&slot->end, memory_order_relaxed)};
    return share;
}

static inline void deque_ring_write(deque_ring *ring, int64_t position, job_share share)
{
    deque_slot *slot = &ring->slots[position & (ring->capacity - 1)];
    atomic_store_explicit(&slot->whole, share.whole, memory_order_release);
    atomic_store_explicit(&slot->begin, share.begin, memory_order_relaxed);
    atomic_store_explicit(&slot->end, share.end, memory_order_relaxed);
}

static inline void deque_init(work_deque *deque, int64_t capacity)
{
    atomic_store_explicit(&deque->top, 0, memory_order_relaxed);
    atomic_store_explicit(&deque->bottom, 0, memory_order_relaxed);
    atomic_store_explicit(&deque->ring, deque_ring_create(capacity, NULL), memory_order_relaxed);
}

static inline void deque_destroy(work_deque *deque)
{
    deque_ring *ring = atomic_load_explicit(&deque->ring, memory_order_relaxed);
    while (ring) {
        deque_ring *outgrown = ring->outgrown;
        free(ring->slots);
        free(ring);
        ring = outgrown;
    }
}

/* The owner's side. */

/* Shares pushed from now on lie at this position or beyond. */
static inline int64_t deque_mark(work_deque *deque)
{
    return atomic_load_explicit(&deque->bottom, memory_order_relaxed);
}

/* A hint: a steal may not show yet. */
static inline bool deque_looks_empty(work_deque *deque)
{
    return atomic_load_explicit(&deque->top, memory_order_relaxed) >= deque_mark(deque);
}

/* Ends in a sequentially consistent store, so that the owner cannot miss a thread that is going to sleep
 * while that thread misses the share. */
static inline void deque_push(work_deque *deque, job_share share)
{
    int64_t bottom = deque_mark(deque);
    int64_t top = atomic_load_explicit(&deque->top, memory_order_acquire);
    deque_ring *ring = atomic_load_explicit(&deque->ring, memory_order_relaxed);
    if (UNLIKELY(bottom - top >= ring->capacity)) {
        ring = deque_ring_create(ring->capacity * 2, ring);
        for (int64_t position = top; position < bottom; position++)
            deque_ring_write(ring, position, deque_ring_read(ring->outgrown, position));
        atomic_store_explicit(&deque->ring, ring, memory_order_release);
    }
    deque_ring_write(ring, bottom, share);
    atomic_store_explicit(&deque->bottom, bottom + 1, memory_order_seq_cst);
}

/* Takes the newest share, unless it was pushed before `mark` was taken. */
static inline bool deque_pop(work_deque *deque, int64_t mark, job_share *share)
{
    int64_t last = deque_mark(deque) - 1;
    if (last < mark || deque_looks_empty(deque))
        return false;
    atomic_store_explicit(&deque->bottom, last, memory_order_seq_cst);
    int64_t top = atomic_load_explicit(&deque->top, memory_order_seq_cst);
    *share = deque_ring_read(atomic_load_explicit(&deque->ring, memory_order_relaxed), last);
    if (top < last)
        return true;
    bool won = top == last && atomic_compare_exchange_strong_explicit(
                                  &deque->top, &top, last + 1, memory_order_seq_cst, memory_order_relaxed);
    /* The deque is empty now, so this publishes nothing. */
    atomic_store_explicit(&deque->bottom, last + 1, memory_order_relaxed);
    return won;
}

/* A thief's side. It looks before it takes, so that it can pass over work that is not for it. */

/* The oldest share and its position. Until deque_claim succeeds, the share may be stale or torn. */
static inline bool deque_peek(work_deque *deque, int64_t *position, job_share *share)
{
    *position = atomic_load_explicit(&deque->top, memory_order_seq_cst);
    if (*position >= atomic_load_explicit(&deque->bottom, memory_order_seq_cst))
        return false;
    *share = deque_ring_read(atomic_load_explicit(&deque->ring, memory_order_acquire), *position);
    return true;
}

static inline bool deque_claim(work_deque *deque, int64_t position)
{
    return atomic_compare_exchange_strong_explicit(&deque->top, &position, position + 1, memory_order_seq_cst,
                                                   memory_order_relaxed);
}
