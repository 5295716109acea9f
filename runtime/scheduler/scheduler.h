/* A work-stealing pool for nested fork-join work and for dependency graphs.
 *
 * A worker that waits at a join helps only with that join's descendants, so nesting neither deadlocks nor
 * oversubscribes. Nothing may fork while it holds a lock. */
#pragma once

#include "support/arena.h"

enum {
    THREAD_LIMIT = 1024
};

typedef struct scheduler scheduler;

/* One thread's place in a pool. Only that thread uses it. */
typedef struct worker worker;

/* The cores that this process may really use: its affinity, capped by its cgroup's quota. */
unsigned usable_core_count(void);

/* `threads` counts the caller. The others start only when there is enough work to pay for them. */
scheduler *scheduler_create(unsigned threads);
void scheduler_destroy(scheduler *pool);

/* Makes a new pool share out even the smallest work, so that tests on small inputs meet every thread. */
void scheduler_share_eagerly(scheduler *pool);

/* The same, and it starts every thread, and shuffles and delays work as the seed says. */
void scheduler_perturb(scheduler *pool, uint64_t seed);

/* Makes a new pool start a thread only with a token from the jobserver, which must outlive it. */
struct jobserver;
void scheduler_use_jobserver(scheduler *pool, struct jobserver *tokens);

unsigned scheduler_thread_count(const scheduler *pool);

/* A host thread's worker, for as long as it works in the pool. */
worker *scheduler_enter(scheduler *pool);
void scheduler_leave(worker *self);

/* Numbers a pool's workers from 0. Host threads have workers too, so it may exceed the thread count. */
unsigned worker_index(const worker *self);

/* A stack of temporary memory: save a mark, allocate, restore. A task may not grow what its forker
 * allocated here, since it may be running on another worker. */
arena *worker_scratch(worker *self);

typedef struct {
    size_t count;
    /* Roughly how many ops' worth of work an item is (an op is some tens of nanoseconds). NULL for 1 each.
     * Any thread may be asked, before any item runs. */
    uint64_t (*weight)(void *context, size_t index);
    /* Runs the items from `begin` up to `end`. Scratch memory is restored afterwards. */
    void (*run)(worker *self, void *context, size_t begin, size_t end);
    void *context;
} parallel_range;

/* Runs every item and returns when all are done. Ranges split lazily, by weight. */
void parallel_for(worker *self, const parallel_range *range);

typedef struct {
    uint32_t count;
    /* The tasks that wait for task i are dependents[first_dependent[i]] up to first_dependent[i + 1]. The
     * graph has no cycle. */
    const uint32_t *first_dependent;
    const uint32_t *dependents;
    uint64_t total_weight;
    void (*run)(worker *self, void *context, uint32_t task);
    void *context;
} task_graph;

/* Runs each task once all that it waits for are done, and returns when all are done. */
void parallel_graph(worker *self, const task_graph *graph);

/* A place where two threads race by design. In a perturbed pool the worker may hesitate there. */
void worker_stress_point(worker *self);

bool worker_is_perturbed(const worker *self);

/* From the worker's own sequence, which the pool's seed decides. */
uint32_t worker_random_below(worker *self, uint32_t limit);

/* Watching the scheduler. */

/* Whether what it runs now, it runs while it waits at a join. */
bool worker_is_joining(const worker *self);

/* Nanoseconds on CLOCK_MONOTONIC. */
uint64_t clock_now(void);

/* A clock that stands still while this worker waits at a join and then gains the time that others spent on
 * the joined work. The difference of two readings in one task is what the work between them cost all threads.
 */
uint64_t worker_work_clock(const worker *self, uint64_t now);

typedef struct task_observer task_observer;

/* A task has the observer that its forker had, on whichever worker it runs. */
struct task_observer {
    /* Called on a worker that has run work stolen from `victim` or, for NULL, has waited idle at a join. */
    void (*observe)(task_observer *observer, worker *self, const worker *victim, uint64_t begin,
                    uint64_t end);
};

/* For a crash: that of the calling thread's worker. NULL if it has none. */
task_observer *scheduler_own_observer(scheduler *pool);

/* NULL for none. A task that sets one puts the old one back before it ends. */
task_observer *worker_observer(const worker *self);
void worker_set_observer(worker *self, task_observer *observer);
