/* One zero-initialized record for each thread that asks, found without a lock or a thread-local variable. */
#pragma once

#include "support/hash.h"
#include "support/memory.h"

#include <stdatomic.h>

typedef struct per_thread_entry per_thread_entry;

/* The record starts on the next cache line, so that writing it never disturbs a thread that walks by. */
struct per_thread_entry {
    const void *owner; /* its thread's own storage */
    per_thread_entry *next;
    _Alignas(CACHE_LINE) char record[];
};

enum {
    PER_THREAD_BUCKETS = 32
};

/* Zero-initialized is empty. Any thread may call per_thread_get at any time. */
typedef struct {
    /* Insert-only lists. A release on the head publishes an entry's owner and link. */
    _Atomic(per_thread_entry *) buckets[PER_THREAD_BUCKETS];
} per_thread;

static inline size_t per_thread_bucket(const void *owner)
{
    return hash_mix(0, (uintptr_t)owner) % PER_THREAD_BUCKETS;
}

__attribute__((returns_nonnull)) void *per_thread_add(_Atomic(per_thread_entry *) *bucket, size_t size);

/* The calling thread's record, on cache lines of its own. Always pass the same size. */
static inline void *per_thread_get(per_thread *set, size_t size)
{
    const void *self = __builtin_thread_pointer();
    _Atomic(per_thread_entry *) *bucket = &set->buckets[per_thread_bucket(self)];
    for (per_thread_entry *entry = atomic_load_explicit(bucket, memory_order_acquire); entry;
         entry = entry->next)
        if (LIKELY(entry->owner == self))
            return entry->record;
    return per_thread_add(bucket, size);
}

/* Once no thread uses its record: the record after `record`, the first for NULL, or NULL at the end. */
void *per_thread_next(per_thread *set, void *record);

void per_thread_free(per_thread *set);
