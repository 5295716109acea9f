/* Seeded disorder, for finding what depends on the schedule: shares are cut and ordered at random, and
 * workers hesitate where the lock-free protocols are most delicate. */
#include "runtime/scheduler/worker.h"
#include "support/hash.h"

#include <sched.h>

enum {
    LONGEST_PAUSE_NANOSECONDS = 20000,
    THIEF_PATIENCE = 8,
    /* A share is always cut while it holds more than this fraction of its job, and then only sometimes. */
    PIECES = 64
};

uint32_t worker_random_below(worker *self, uint32_t limit)
{
    self->random = self->random * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)((self->random >> 32) * limit >> 32);
}

bool worker_is_perturbed(const worker *self)
{
    return self->pool->perturbed;
}

void worker_seed(worker *self)
{
    self->random = hash_mix(self->pool->seed, self->index);
}

void worker_stress_point(worker *self)
{
    if (LIKELY(!self->pool->perturbed) || self->pool->thread_count == 1)
        return;
    uint32_t choice = worker_random_below(self, 16);
    if (choice == 0) {
        sched_yield();
    } else if (choice == 1) {
        uint64_t until = clock_now() + worker_random_below(self, LONGEST_PAUSE_NANOSECONDS);
        while (clock_now() < until) {
        }
    }
}

void perturb_after_offer(worker *self)
{
    if (self->pool->thread_count == 1 || worker_random_below(self, 4))
        return;
    for (unsigned wait = 0; wait < THIEF_PATIENCE && !deque_looks_empty(&self->deque); wait++)
        sched_yield();
}

job_share perturb_share(worker *self, job_share share, size_t count)
{
    for (size_t size; (size = share.end - share.begin) > 1;) {
        if (size <= count / PIECES && worker_random_below(self, 2))
            break;
        size_t middle = share.begin + 1 + worker_random_below(self, (uint32_t)MIN(size - 1, UINT32_MAX));
        job_share lower = {share.whole, share.begin, middle}, upper = {share.whole, middle, share.end};
        bool keeps_lower = worker_random_below(self, 2);
        job_offer(self, keeps_lower ? upper : lower);
        share = keeps_lower ? lower : upper;
    }
    return share;
}
