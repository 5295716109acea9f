/* Measures how soon a second thread starts on work that the first has offered. */
#include "runtime/scalability/graph.h"

#include <sched.h>
#include <time.h>

enum {
    TRIALS = 8,
    PATIENCE = 500000,
    TIME_TO_FALL_ASLEEP = 200000,
    /* Any longer, and the second thread was waiting for a core. */
    LONGEST_BELIEVABLE = 100000
};

typedef struct {
    uint64_t offered_at;
    _Atomic(uint64_t) started_at; /* publishes nothing */
} trial;

/* The first item holds its thread until another has taken the second. */
static void run_items(worker *self, void *context, size_t begin, size_t end)
{
    (void)self;
    trial *current = context;
    while (begin == 0 && !atomic_load_explicit(&current->started_at, memory_order_relaxed) &&
           clock_now() - current->offered_at < PATIENCE)
        sched_yield();
    if (end == 2)
        atomic_store_explicit(&current->started_at, clock_now(), memory_order_relaxed);
}

static uint64_t time_handover(worker *self)
{
    trial current = {.offered_at = clock_now()};
    parallel_for(self, &(parallel_range){.count = 2, .run = run_items, .context = &current});
    return atomic_load_explicit(&current.started_at, memory_order_relaxed) - current.offered_at;
}

/* The least of several trials, since other processes can only add to it. */
scheduling_costs measure_scheduling_costs(void)
{
    scheduler *pool = scheduler_create(2);
    scheduler_share_eagerly(pool);
    worker *self = scheduler_enter(pool);
    scheduling_costs least = {UINT64_MAX, UINT64_MAX, true};
    for (unsigned i = 0; i < TRIALS; i++) {
        nanosleep(&(struct timespec){.tv_nsec = i ? TIME_TO_FALL_ASLEEP : 0}, NULL);
        uint64_t wake = time_handover(self), steal = time_handover(self);
        least = (scheduling_costs){MIN(least.steal, steal), MIN(least.wake, wake), true};
    }
    scheduler_leave(self);
    scheduler_destroy(pool);
    static const scheduling_costs typical = {.steal = 1000, .wake = 10000};
    return MAX(least.steal, least.wake) <= LONGEST_BELIEVABLE ? least : typical;
}
