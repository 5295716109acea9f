/* The scheduler's own view of pools, workers and jobs. */
#pragma once

#include "runtime/scheduler/deque.h"
#include "runtime/scheduler/doorbell.h"
#include "runtime/scheduler/recording.h"

#include <pthread.h>

/* Runs a share, pushing any part that it leaves to others, and returns how many items it ran. */
typedef size_t share_runner(worker *self, job_share share);

/* One call of parallel_for or parallel_graph. A worker reuses its records and frees them only with the pool,
 * so a thief may follow `parent` from a share that it has not claimed yet, and at worst read stale links.
 * It may as well read a link newer than it is ordered after, so every link to a record publishes it. */
struct job {
    _Atomic(job *) parent;   /* the job whose item forked this one; published with the shares */
    _Atomic(uint32_t) depth; /* how many ancestors it has; likewise */
    worker *owner;
    job *next_spare;

    share_runner *run;
    void *plan; /* the runner's own */
    uint64_t weight;
    task_observer *observer;
    recorded_fork *record; /* or NULL */

    /* Items not yet reported done. Subtracting publishes their effects and `helpers_time`. */
    _Atomic(size_t) remaining;
    _Atomic(int64_t) helpers_time;
};

struct worker {
    work_deque deque;

    /* For whoever would wake it. Setting `asleep` publishes `awaited`. */
    _Alignas(CACHE_LINE) doorbell bell;
    _Atomic(bool) asleep;
    _Atomic(job *) awaited; /* while asleep: it can help only with this job's descendants; NULL for any */

    /* A host's worker is free for another host once this is released. */
    _Atomic(bool) occupied;

    /* Constant. */
    scheduler *pool;
    unsigned index;
    bool has_thread;  /* the pool's own, not a host's */
    pthread_t thread; /* a host's is set as it enters */

    /* Private. */
    _Alignas(CACHE_LINE) arena scratch;
    job *current;
    job *spare_jobs;
    task_observer *observer;
    int64_t work_clock_offset;
    uint64_t random;
    task_strand *strand;
    thread_usage usage; /* kept only while it records */
    unsigned open_joins;
};

/* When sharing pays, in the units of a weight. */
typedef struct {
    uint64_t least_grain;   /* the smallest share worth a steal */
    uint64_t wake_weight;   /* the smallest job worth waking a thread for */
    uint64_t thread_weight; /* a job starts one thread for each multiple of this */
} sharing_policy;

struct scheduler {
    unsigned thread_count;
    sharing_policy policy;
    bool perturbed;
    uint64_t seed;
    struct jobserver *tokens;  /* or NULL */
    task_recording *recording; /* likewise */

    worker **workers;
    unsigned worker_capacity;
    _Atomic(unsigned) worker_count; /* publishes the workers below it */

    pthread_mutex_t growth_lock;                          /* held to add a worker */
    _Atomic(unsigned) started_threads;                    /* written under the lock; publishes nothing */
    _Atomic(bool) stopping;                               /* publishes nothing */
    _Alignas(CACHE_LINE) _Atomic(unsigned) sleeper_count; /* publishes nothing */
};

/* pool.c */

/* Starts one more thread if a job of this weight pays for it. */
void pool_consider_growing(scheduler *pool, uint64_t weight);

/* jobs.c */

typedef struct {
    share_runner *run;
    void *plan;
    uint64_t weight;
    size_t begin, end;       /* the first share */
    size_t count;            /* of all the items */
    const task_graph *graph; /* NULL for a range */
} job_request;

/* Returns when all the items are done. */
void job_run(worker *self, const job_request *request);

/* Leaves a share for this worker to come back to, or for another to steal. */
void job_offer(worker *self, job_share share);

/* Helps with whatever there is until the pool stops. */
void worker_serve(worker *self);

/* perturbation.c */

void worker_seed(worker *self);

/* Sometimes waits for a thief to take what was offered. */
void perturb_after_offer(worker *self);

/* Offers random parts of a share of a job of `count` items, and returns what is left. */
job_share perturb_share(worker *self, job_share share, size_t count);
