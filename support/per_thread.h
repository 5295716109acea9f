/* One zero-initialized record for each thread that asks, found without a lock or a thread-local variable. */
#pragma once

#include "support/memory.h"

#include <stdatomic.h>

typedef struct per_thread_entry per_thread_entry;

enum {
    PER_THREAD_BUCKETS = 32
};

/* Zero-initialized is empty. Any thread may call per_thread_get at any time. */
typedef struct {
    /* Insert-only lists. A release on the head publishes an entry's owner and link. */
    _Atomic(per_thread_entry *) buckets[PER_THREAD_BUCKETS];
} per_thread;

/* The calling thread's record, on cache lines of its own. Always pass the same size. */
__attribute__((returns_nonnull)) void *per_thread_get(per_thread *set, size_t size);

/* Once no thread uses its record: the record after `record`, the first for NULL, or NULL at the end. */
void *per_thread_next(per_thread *set, void *record);

void per_thread_free(per_thread *set);
