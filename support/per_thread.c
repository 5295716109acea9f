#include "support/per_thread.h"

#include "support/hash.h"

#include <pthread.h>

/* The record starts on the next cache line, so that writing it never disturbs a thread that walks by. */
struct per_thread_entry {
    pthread_t owner;
    per_thread_entry *next;
    _Alignas(CACHE_LINE) char record[];
};

static size_t bucket_of(pthread_t thread)
{
    return hash_mix(0, (uint64_t)thread) % PER_THREAD_BUCKETS;
}

static void *add_record(_Atomic(per_thread_entry *) *bucket, size_t size)
{
    per_thread_entry *entry = memory_aligned(CACHE_LINE, sizeof *entry + size);
    memset(entry->record, 0, size);
    entry->owner = pthread_self();
    entry->next = atomic_load_explicit(bucket, memory_order_acquire);
    while (!atomic_compare_exchange_weak_explicit(bucket, &entry->next, entry, memory_order_acq_rel,
                                                  memory_order_acquire)) {
    }
    return entry->record;
}

void *per_thread_get(per_thread *set, size_t size)
{
    pthread_t self = pthread_self();
    _Atomic(per_thread_entry *) *bucket = &set->buckets[bucket_of(self)];
    per_thread_entry *entry = atomic_load_explicit(bucket, memory_order_acquire);
    for (; entry; entry = entry->next)
        if (pthread_equal(entry->owner, self))
            return entry->record;
    return add_record(bucket, size);
}

void *per_thread_next(per_thread *set, void *record)
{
    size_t bucket = 0;
    per_thread_entry *next = NULL;
    if (record) {
        per_thread_entry *entry = (per_thread_entry *)record - 1;
        bucket = bucket_of(entry->owner) + 1;
        next = entry->next;
    }
    for (; !next && bucket < PER_THREAD_BUCKETS; bucket++)
        next = atomic_load_explicit(&set->buckets[bucket], memory_order_acquire);
    return next ? next->record : NULL;
}

void per_thread_free(per_thread *set)
{
    for (void *record = per_thread_next(set, NULL); record;) {
        void *next = per_thread_next(set, record);
        free((per_thread_entry *)record - 1);
        record = next;
    }
    memset(set, 0, sizeof *set);
}
