#include "runtime/scheduler/worker.h"

#include <sys/resource.h>
#include <time.h>

enum {
    /* Asking the kernel takes about a microsecond, so it is asked only about stretches as long as this. */
    LONG_STRETCH = 200000
};

static thread_usage read_usage(void)
{
    struct rusage usage;
    struct timespec cpu;
    getrusage(RUSAGE_THREAD, &usage);
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &cpu);
    return (thread_usage){clock_now(), (uint64_t)cpu.tv_sec * 1000000000 + (uint64_t)cpu.tv_nsec,
                          usage.ru_nvcsw};
}

void recording_wake(worker *self)
{
    self->usage = read_usage();
}

/* Time off the core belongs to the work only if the thread chose to sleep, as it does for a disk. */
static uint64_t time_preempted(worker *self)
{
    thread_usage before = self->usage, now = self->usage = read_usage();
    uint64_t wall = now.wall - before.wall;
    return now.sleeps == before.sleeps ? wall - MIN(wall, now.cpu - before.cpu) : 0;
}

uint64_t strand_clock(worker *self, uint64_t now)
{
    task_strand *strand = self->strand;
    uint64_t stretch = now - MIN(now, strand->resumed_at);
    if (stretch >= LONG_STRETCH) {
        uint64_t lost = time_preempted(self);
        stretch -= MIN(stretch, lost);
    }
    strand->resumed_at = now;
    return strand->own_time += stretch;
}

void recording_start(task_recording *recording, scheduler *pool)
{
    *recording = (task_recording){.root = {.resumed_at = clock_now(), .recording = recording}};
    pool->recording = recording;
}

void recording_stop(task_recording *recording, scheduler *pool)
{
    if (pool->recording != recording)
        return;
    recording->root.own_time += clock_now() - recording->root.resumed_at;
    pool->recording = NULL;
}

void recording_free(task_recording *recording)
{
    for (arena *memory = NULL; (memory = per_thread_next(&recording->arenas, memory));)
        arena_free(memory);
    per_thread_free(&recording->arenas);
}

task_strand *worker_strand(const worker *self)
{
    return self->strand;
}

arena *recording_memory(task_recording *recording)
{
    return per_thread_get(&recording->arenas, sizeof(arena));
}

void recording_enter(worker *host)
{
    task_recording *recording = host->pool->recording;
    if (recording && !atomic_exchange_explicit(&recording->root_is_taken, true, memory_order_acquire)) {
        host->strand = &recording->root;
        recording_wake(host);
    }
}

void recording_leave(worker *host)
{
    if (host->strand)
        atomic_store_explicit(&host->strand->recording->root_is_taken, false, memory_order_release);
    host->strand = NULL;
}

recorded_fork *recording_fork(worker *self, const task_graph *graph)
{
    task_strand *forker = self->strand;
    strand_clock(self, clock_now());
    arena *memory = recording_memory(forker->recording);
    recorded_fork *fork = ARENA_ARRAY(memory, recorded_fork, 1);
    *fork = (recorded_fork){
        .time_before = forker->own_time, .activity = forker->activity, .recording = forker->recording};
    if (graph) {
        fork->graph.count = graph->count;
        fork->graph.first_dependent =
            arena_copy(memory, graph->first_dependent, (graph->count + 1) * sizeof(uint32_t));
        fork->graph.dependents =
            arena_copy(memory, graph->dependents, graph->first_dependent[graph->count] * sizeof(uint32_t));
    }
    *(forker->last_fork ? &forker->last_fork->next : &forker->first_fork) = fork;
    forker->last_fork = fork;
    return fork;
}

void recording_steal(worker *self, recorded_fork *fork)
{
    atomic_fetch_add_explicit(&fork->steals, 1, memory_order_relaxed);
    recording_wake(self);
}

void recording_join(worker *self)
{
    self->strand->resumed_at = clock_now();
}

void recording_begin_strand(worker *self, recorded_fork *fork, size_t item)
{
    task_strand *strand = ARENA_ARRAY(recording_memory(fork->recording), task_strand, 1);
    *strand = (task_strand){.item = item, .recording = fork->recording, .outer = self->strand};
    self->strand = strand;
    strand->resumed_at = clock_now();
}

void recording_end_strand(worker *self, recorded_fork *fork)
{
    task_strand *strand = self->strand;
    strand_clock(self, clock_now());
    self->strand = strand->outer;
    strand->next = atomic_exchange_explicit(&fork->strands, strand, memory_order_relaxed);
}
