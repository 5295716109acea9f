/* Lets C11 source compile as C++ on Relacy's simulated atomics, and weakens one chosen operation to relaxed. */
#pragma once

#define _Noreturn
#include "support/memory.h"

#include <pthread.h>
#include <relacy/relacy.hpp>

/* A line of the source that orders memory. */
struct ordering_site {
    const char *file;
    unsigned line;
    bool releases;
};

static ordering_site sites[64];
static unsigned site_count;
static const ordering_site *weakened;

enum access_kind {
    LOAD,
    STORE,
    SWAP
};

static rl::memory_order order_at(const rl::debug_info &place, rl::memory_order order, access_kind access)
{
    if (order == rl::mo_relaxed || strstr(place.file_, "tests/model"))
        return order;
    ordering_site *site = sites;
    while (site < sites + site_count && (site->line != place.line_ || strcmp(site->file, place.file_) != 0))
        site++;
    /* The owner's claim on its own last share hands nothing to anyone. */
    bool publishes = access == STORE || (access == SWAP && strcmp(place.func_, "deque_pop") != 0);
    if (site == sites + site_count)
        sites[site_count++] = {place.file_, place.line_, publishes && order != rl::mo_acquire};
    return site == weakened ? rl::mo_relaxed : order;
}

/* Starts as zero, as it would from calloc. A thread that is not ordered after that finds it uninitialized. */
template <typename T> struct model_atomic : rl::atomic<T> {
    model_atomic()
    {
        this->store(T(), rl::mo_relaxed, $);
    }
};

#undef memory_order_relaxed
#undef memory_order_acquire
#undef memory_order_release
#undef memory_order_acq_rel
#undef memory_order_seq_cst
#define memory_order_relaxed rl::mo_relaxed
#define memory_order_acquire rl::mo_acquire
#define memory_order_release rl::mo_release
#define memory_order_acq_rel rl::mo_acq_rel
#define memory_order_seq_cst rl::mo_seq_cst

#define _Atomic(type) model_atomic<type>
#define _Alignas(alignment)
#define atomic_load_explicit(at, order) (at)->load(order_at($, order, LOAD), $)
#define atomic_store_explicit(at, value, order) (at)->store(value, order_at($, order, STORE), $)
#define atomic_fetch_add_explicit(at, value, order) (at)->fetch_add(value, order_at($, order, STORE), $)
#define atomic_fetch_sub_explicit(at, value, order) (at)->fetch_sub(value, order_at($, order, STORE), $)
#define atomic_compare_exchange_strong_explicit(at, expected, value, order, on_failure) \
    (at)->compare_exchange_strong(*(expected), value, order_at($, order, SWAP), $, on_failure, $)
#define atomic_load(at) atomic_load_explicit(at, rl::mo_seq_cst)
#define atomic_store(at, value) atomic_store_explicit(at, value, rl::mo_seq_cst)
#define atomic_fetch_add(at, value) atomic_fetch_add_explicit(at, value, rl::mo_seq_cst)
#define atomic_exchange_explicit(at, value, order) (at)->exchange(value, order_at($, order, STORE), $)

/* Simulated atomics need their constructors, so allocation waits to see the type that it is cast to. */
struct typed_allocation {
    size_t count;
    template <typename T> explicit operator T *() const
    {
        return new T[count];
    }
};

#undef free
#define memory_allocate(size) (typed_allocation{1})
#define memory_zeroed(count, size) (typed_allocation{count})
#define memory_aligned(alignment, size) (abort(), (void *)NULL) /* models provide such records themselves */
#define free(pointer) delete[] pointer
