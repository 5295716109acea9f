/* The life of a pool: its workers, the threads that it starts on demand, and the host threads that visit it.
 */
#include "runtime/scheduler/jobserver.h"
#include "runtime/scheduler/worker.h"

#include <signal.h>
#include <time.h>

enum {
    /* Further host threads work too, but nobody helps them. */
    HOST_LIMIT = 256,
    FIRST_DEQUE_CAPACITY = 32,
    /* Twice a main thread's usual limit, so that input that one can take cannot overflow a worker's. */
    STACK_SIZE = 16 << 20,
    SIGNAL_STACK_SIZE = 1 << 20
};

/* A steal costs under a microsecond, a wake-up some ten and a new thread sixty. */
static const sharing_policy thrifty_policy = {.least_grain = 256, .wake_weight = 2048, .thread_weight = 8192};
static const sharing_policy eager_policy = {.least_grain = 1, .wake_weight = 0, .thread_weight = 0};

scheduler *scheduler_create(unsigned threads)
{
    scheduler *pool = memset(memory_aligned(CACHE_LINE, sizeof *pool), 0, sizeof *pool);
    pool->thread_count = MIN(MAX(threads, 1), THREAD_LIMIT);
    pool->policy = thrifty_policy;
    pool->worker_capacity = pool->thread_count + HOST_LIMIT;
    pool->workers = memory_allocate(pool->worker_capacity * sizeof(worker *));
    pthread_mutex_init(&pool->growth_lock, NULL);
    return pool;
}

void scheduler_share_eagerly(scheduler *pool)
{
    pool->policy = eager_policy;
}

void scheduler_use_jobserver(scheduler *pool, jobserver *tokens)
{
    pool->tokens = tokens;
}

unsigned scheduler_thread_count(const scheduler *pool)
{
    return pool->thread_count;
}

/* Its index is the next free one, which is the pool's capacity if there is none. Needs the growth lock. */
static worker *worker_create(scheduler *pool)
{
    worker *self = memset(memory_aligned(CACHE_LINE, sizeof *self), 0, sizeof *self);
    deque_init(&self->deque, FIRST_DEQUE_CAPACITY);
    atomic_init(&self->occupied, true);
    self->pool = pool;
    self->index = atomic_load_explicit(&pool->worker_count, memory_order_relaxed);
    worker_seed(self);
    return self;
}

static void worker_destroy(worker *self)
{
    while (self->spare_jobs) {
        job *record = self->spare_jobs;
        self->spare_jobs = record->next_spare;
        free(record);
    }
    deque_destroy(&self->deque);
    arena_free(&self->scratch);
    free(self);
}

static void enlist(worker *self)
{
    self->pool->workers[self->index] = self;
    atomic_store(&self->pool->worker_count, self->index + 1);
}

void scheduler_destroy(scheduler *pool)
{
    /* The lock waits out a thread that is still starting another. */
    pthread_mutex_lock(&pool->growth_lock);
    atomic_store(&pool->stopping, true);
    unsigned count = atomic_load(&pool->worker_count);
    pthread_mutex_unlock(&pool->growth_lock);
    for (unsigned index = 0; index < count; index++)
        doorbell_ring(&pool->workers[index]->bell);
    for (unsigned index = 0; index < count; index++)
        if (pool->workers[index]->has_thread)
            pthread_join(pool->workers[index]->thread, NULL);
    for (unsigned index = 0; index < count; index++)
        worker_destroy(pool->workers[index]);
    pthread_mutex_destroy(&pool->growth_lock);
    free(pool->workers);
    free(pool);
}

/* The alternate stack lets a host's handler report a pass that has overflowed the real one. */
static void *thread_main(void *self)
{
    stack_t alternate = {.ss_sp = malloc(SIGNAL_STACK_SIZE), .ss_size = SIGNAL_STACK_SIZE};
    stack_t original;
    bool replaced = alternate.ss_sp && sigaltstack(&alternate, &original) == 0;
    worker_serve(self);
    if (replaced)
        sigaltstack(&original, NULL);
    free(alternate.ss_sp);
    return NULL;
}

/* The thread takes only the signals that it causes; those sent to the process are the host's business. */
static bool start_thread(worker *self)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS, SIGPROF};
    sigset_t blocked;
    sigset_t original;
    sigfillset(&blocked);
    for (size_t index = 0; index < COUNT_OF(faults); index++)
        sigdelset(&blocked, faults[index]);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_sigmask(SIG_SETMASK, &blocked, &original);
    self->has_thread = pthread_create(&self->thread, &attributes, thread_main, self) == 0;
    pthread_sigmask(SIG_SETMASK, &original, NULL);
    pthread_attr_destroy(&attributes);
    return self->has_thread;
}

static bool should_grow(scheduler *pool, uint64_t weight)
{
    unsigned running = atomic_load_explicit(&pool->started_threads, memory_order_relaxed) + 1;
    return running < pool->thread_count && weight >= running * pool->policy.thread_weight;
}

void pool_consider_growing(scheduler *pool, uint64_t weight)
{
    if (!should_grow(pool, weight) || pthread_mutex_trylock(&pool->growth_lock) != 0)
        return;
    if (should_grow(pool, weight) && (!pool->tokens || jobserver_take(pool->tokens))) {
        worker *recruit = worker_create(pool);
        if (recruit->index < pool->worker_capacity && start_thread(recruit)) {
            enlist(recruit);
            atomic_fetch_add_explicit(&pool->started_threads, 1, memory_order_relaxed);
        } else {
            /* The pool makes do with the threads that it has. */
            worker_destroy(recruit);
            atomic_store_explicit(&pool->started_threads, pool->thread_count, memory_order_relaxed);
        }
    }
    pthread_mutex_unlock(&pool->growth_lock);
}

void scheduler_perturb(scheduler *pool, uint64_t seed)
{
    scheduler_share_eagerly(pool);
    pool->perturbed = true;
    pool->seed = seed;
    /* The caller's worker comes first, as it does when threads start on demand. */
    scheduler_leave(scheduler_enter(pool));
    for (unsigned thread = 1; thread < pool->thread_count; thread++)
        pool_consider_growing(pool, 0);
}

static worker *find_host_worker(scheduler *pool)
{
    unsigned count = atomic_load_explicit(&pool->worker_count, memory_order_acquire);
    for (unsigned index = 0; index < count; index++) {
        worker *self = pool->workers[index];
        if (!atomic_load_explicit(&self->occupied, memory_order_relaxed) &&
            !atomic_exchange_explicit(&self->occupied, true, memory_order_acquire))
            return self;
    }
    pthread_mutex_lock(&pool->growth_lock);
    worker *self = worker_create(pool);
    if (self->index < pool->worker_capacity)
        enlist(self);
    pthread_mutex_unlock(&pool->growth_lock);
    return self;
}

worker *scheduler_enter(scheduler *pool)
{
    worker *self = find_host_worker(pool);
    self->thread = pthread_self();
    recording_enter(self);
    return self;
}

void scheduler_leave(worker *self)
{
    recording_leave(self);
    if (self->index == self->pool->worker_capacity) {
        worker_destroy(self);
        return;
    }
    arena_restore(&self->scratch, (arena_mark){0});
    atomic_store_explicit(&self->occupied, false, memory_order_release);
}

unsigned worker_index(const worker *self)
{
    return self->index;
}

arena *worker_scratch(worker *self)
{
    return &self->scratch;
}

bool worker_is_joining(const worker *self)
{
    return self->open_joins > 0;
}

task_observer *scheduler_own_observer(scheduler *pool)
{
    for (unsigned index = atomic_load(&pool->worker_count); index--;) {
        const worker *candidate = pool->workers[index];
        if (pthread_equal(candidate->thread, pthread_self()) && candidate->observer)
            return candidate->observer;
    }
    return NULL;
}

task_observer *worker_observer(const worker *self)
{
    return self->observer;
}

void worker_set_observer(worker *self, task_observer *observer)
{
    self->observer = observer;
}

uint64_t worker_work_clock(const worker *self, uint64_t now)
{
    return now + (uint64_t)self->work_clock_offset;
}

uint64_t clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}
