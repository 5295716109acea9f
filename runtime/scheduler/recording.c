#include "runtime/scheduler/worker.h"

void recording_start(task_recording *recording, scheduler *pool)
{
    *recording = (task_recording){.root = {.resumed_at = clock_now(), .recording = recording}};
    pool->recording = recording;
}

void recording_stop(task_recording *recording, scheduler *pool)
{
    if (pool->recording != recording)
        return;
    recording->root.own_time = strand_clock(&recording->root, clock_now());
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
    if (recording && !atomic_exchange_explicit(&recording->root_is_taken, true, memory_order_acquire))
        host->strand = &recording->root;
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
    forker->own_time = strand_clock(forker, clock_now());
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
    strand->own_time = strand_clock(strand, clock_now());
    self->strand = strand->outer;
    strand->next = atomic_exchange_explicit(&fork->strands, strand, memory_order_relaxed);
}
