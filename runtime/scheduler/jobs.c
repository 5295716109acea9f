/* Forking, stealing, sleeping and joining.
 *
 * A job is cut into shares as it runs. Whoever has a share runs it and whatever it split off that nobody
 * stole, and reports the count; only the job's owner waits. It waits with an empty deque, since thieves take
 * the oldest share first, and meanwhile steals only from the job's descendants, so its stack grows no deeper
 * than a serial run's would and it is free the moment that the job is done. */
#include "runtime/scheduler/worker.h"

#include <ck_pr.h>

/* How many deques an idle worker looks at before it sleeps: about as long as waking it would take. */
enum {
    LOOKS_BEFORE_SLEEP = 1024
};

/* Any job descends from NULL. With stale links the answer is arbitrary, but it comes. */
static bool descends_from(job *candidate, job *ancestor)
{
    if (!ancestor)
        return true;
    uint32_t floor = atomic_load_explicit(&ancestor->depth, memory_order_relaxed);
    uint32_t depth = candidate ? atomic_load_explicit(&candidate->depth, memory_order_relaxed) : 0;
    for (; candidate && depth > floor; depth--)
        candidate = atomic_load_explicit(&candidate->parent, memory_order_acquire);
    return candidate == ancestor;
}

static bool wake_helper(scheduler *pool, job *offered)
{
    unsigned count = atomic_load_explicit(&pool->worker_count, memory_order_acquire);
    for (unsigned index = 0; index < count; index++) {
        worker *sleeper = pool->workers[index];
        if (atomic_load_explicit(&sleeper->asleep, memory_order_acquire) &&
            descends_from(offered, atomic_load_explicit(&sleeper->awaited, memory_order_acquire)) &&
            atomic_exchange_explicit(&sleeper->asleep, false, memory_order_relaxed)) {
            doorbell_ring(&sleeper->bell);
            return true;
        }
    }
    return false;
}

void job_offer(worker *self, job_share share)
{
    scheduler *pool = self->pool;
    deque_push(&self->deque, share);
    if (share.whole->weight < pool->policy.wake_weight)
        return;
    if (atomic_load(&pool->sleeper_count) == 0 || !wake_helper(pool, share.whole))
        pool_consider_growing(pool, share.whole->weight);
    if (UNLIKELY(pool->perturbed))
        perturb_after_offer(self);
}

/* Runs a share and all that it leaves in this worker's deque. Returns the number of items. */
static size_t drain(worker *self, job_share share)
{
    job *outer = self->current;
    self->current = share.whole;
    int64_t mark = deque_mark(&self->deque);
    size_t done = 0;
    do
        done += share.whole->run(self, share);
    while (deque_pop(&self->deque, mark, &share));
    self->current = outer;
    return done;
}

static void run_stolen(worker *self, const worker *victim, job_share share)
{
    job *whole = share.whole;
    task_observer *outer = self->observer;
    int64_t offset = self->work_clock_offset;
    self->observer = whole->observer;
    if (whole->record)
        recording_steal(self, whole->record);
    uint64_t begin = clock_now();
    size_t done = drain(self, share);
    uint64_t end = clock_now();
    self->observer = outer;
    if (whole->observer)
        whole->observer->observe(whole->observer, self, victim, begin, end);

    int64_t work = (int64_t)(end - begin) + self->work_clock_offset - offset;
    atomic_fetch_add_explicit(&whole->helpers_time, work, memory_order_relaxed);
    worker_stress_point(self);
    if (atomic_fetch_sub_explicit(&whole->remaining, done, memory_order_acq_rel) == done) {
        worker_stress_point(self);
        doorbell_ring(&whole->owner->bell);
    }
}

typedef struct {
    worker *victim; /* NULL if nothing was seen */
    int64_t position;
    job_share share;
} sighting;

/* Looks once at every deque, from a random one on, for a share of a descendant of `awaited`. */
static sighting look_around(worker *self, job *awaited, unsigned *looks)
{
    unsigned count = atomic_load_explicit(&self->pool->worker_count, memory_order_acquire);
    unsigned index = worker_random_below(self, count);
    *looks += count;
    for (unsigned step = 0; step < count; step++, index = index + 1 < count ? index + 1 : 0) {
        sighting seen = {.victim = self->pool->workers[index]};
        if (deque_peek(&seen.victim->deque, &seen.position, &seen.share) &&
            descends_from(seen.share.whole, awaited))
            return seen;
    }
    return (sighting){0};
}

static bool wait_is_over(const worker *self, job *awaited)
{
    return awaited ? atomic_load_explicit(&awaited->remaining, memory_order_acquire) == 0
                   : atomic_load(&self->pool->stopping);
}

static void announce_sleep(worker *self, job *awaited)
{
    atomic_store_explicit(&self->awaited, awaited, memory_order_release);
    atomic_store_explicit(&self->asleep, true, memory_order_release);
    worker_stress_point(self);
    atomic_fetch_add(&self->pool->sleeper_count, 1);
}

/* Announces the sleep and only then looks again, so that a share offered meanwhile is seen or rings. */
static void sleep_unless_needed(worker *self, job *awaited)
{
    uint32_t rings = doorbell_count(&self->bell);
    unsigned looks = 0;
    announce_sleep(self, awaited);
    if (!wait_is_over(self, awaited) && !look_around(self, awaited, &looks).victim) {
        worker_stress_point(self);
        doorbell_wait(&self->bell, rings);
    }
    atomic_store_explicit(&self->asleep, false, memory_order_relaxed);
    atomic_fetch_sub_explicit(&self->pool->sleeper_count, 1, memory_order_relaxed);
}

/* Returns with a share of a descendant of `awaited` claimed, or with no victim once the wait is over. */
static sighting find_work(worker *self, job *awaited)
{
    unsigned looks = 0;
    while (!wait_is_over(self, awaited)) {
        sighting seen = look_around(self, awaited, &looks);
        if (seen.victim)
            worker_stress_point(self);
        if (seen.victim && deque_claim(&seen.victim->deque, seen.position))
            return seen;
        if (looks >= LOOKS_BEFORE_SLEEP || (self->pool->perturbed && worker_random_below(self, 4) == 0)) {
            sleep_unless_needed(self, awaited);
            looks = 0;
        }
        ck_pr_stall();
    }
    return (sighting){0};
}

void worker_serve(worker *self)
{
    for (sighting seen; (seen = find_work(self, NULL)).victim;)
        run_stolen(self, seen.victim, seen.share);
}

/* Reports the owner's items, waits for the thieves', and has the work clock show their time in place of the
 * wait. */
static void join(worker *self, job *whole, size_t done)
{
    atomic_fetch_sub_explicit(&whole->remaining, done, memory_order_relaxed);
    int64_t offset = self->work_clock_offset;
    uint64_t begin = clock_now();
    self->open_joins++;
    for (uint64_t idle_since = begin;; idle_since = clock_now()) {
        sighting seen = find_work(self, whole);
        if (whole->observer)
            whole->observer->observe(whole->observer, self, NULL, idle_since, clock_now());
        if (!seen.victim)
            break;
        run_stolen(self, seen.victim, seen.share);
    }
    self->open_joins--;
    if (whole->record)
        recording_wake(self);
    self->work_clock_offset = offset - (int64_t)(clock_now() - begin) +
                              atomic_load_explicit(&whole->helpers_time, memory_order_relaxed);
}

static job *take_job_record(worker *self)
{
    job *record = self->spare_jobs;
    if (record) {
        self->spare_jobs = record->next_spare;
        return record;
    }
    record = memset(memory_aligned(CACHE_LINE, sizeof *record), 0, sizeof *record);
    record->owner = self;
    return record;
}

void job_run(worker *self, const job_request *request)
{
    job *whole = take_job_record(self);
    uint32_t depth =
        self->current ? atomic_load_explicit(&self->current->depth, memory_order_relaxed) + 1 : 0;
    atomic_store_explicit(&whole->parent, self->current, memory_order_release);
    atomic_store_explicit(&whole->depth, depth, memory_order_relaxed);
    atomic_store_explicit(&whole->remaining, request->count, memory_order_relaxed);
    atomic_store_explicit(&whole->helpers_time, 0, memory_order_relaxed);
    whole->run = request->run;
    whole->plan = request->plan;
    whole->weight = request->weight;
    whole->record = UNLIKELY(self->strand) ? recording_fork(self, request->graph) : NULL;
    whole->observer = self->observer;

    size_t done = drain(self, (job_share){whole, request->begin, request->end});
    if (done < request->count)
        join(self, whole, done);
    if (whole->record)
        recording_join(self);
    whole->next_spare = self->spare_jobs;
    self->spare_jobs = whole;
}
