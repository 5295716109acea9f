/* A record of the task graph that a pool ran: strands of serial work, and the forks that interrupt them. */
#pragma once

#include "runtime/scheduler/scheduler.h"
#include "support/per_thread.h"

typedef struct recorded_fork recorded_fork;

/* Part of a strand's own time that someone has put a name to. */
typedef struct strand_note {
    const char *activity;
    const char *subject; /* or NULL */
    bool is_stage;
    uint64_t time;
    struct strand_note *next;
} strand_note;

/* One task, or one run of neighbouring items, from start to end. Times are in nanoseconds. */
typedef struct task_strand {
    uint64_t own_time; /* spent outside its forks */
    uint64_t resumed_at;
    recorded_fork *first_fork;
    recorded_fork *last_fork;
    /* For whoever names its time. */
    strand_note *notes;
    uint64_t noted_time;
    const char *activity; /* what it is doing now, or NULL */

    size_t item;
    struct task_recording *recording;
    struct task_strand *outer; /* what its worker was recording before */
    struct task_strand *next;  /* ended earlier in the same fork */
} task_strand;

struct recorded_fork {
    uint64_t time_before; /* the forker's own time so far */
    const char *activity; /* the forker's */
    struct task_recording *recording;
    recorded_fork *next;
    /* Both are published by the join. */
    _Atomic(task_strand *) strands;
    _Atomic(uint32_t) steals;
    task_graph graph; /* a copy, whose count is 0 for a range */
};

typedef struct task_recording {
    task_strand root;
    _Atomic(bool) root_is_taken; /* a release publishes the root to the next host thread */
    per_thread arenas;
} task_recording;

/* Records what one host thread at a time does in an idle pool. Time outside the pool counts as serial. */
void recording_start(task_recording *recording, scheduler *pool);

/* The pool must be idle. The record stays until recording_free. */
void recording_stop(task_recording *recording, scheduler *pool);
void recording_free(task_recording *recording);

/* NULL if the worker's task is not recorded. */
task_strand *worker_strand(const worker *self);

/* The own time so far of a recorded worker's strand. Waiting for a core does not count. */
uint64_t strand_clock(worker *self, uint64_t now);

/* The calling thread's, which lasts as long as the recording. */
arena *recording_memory(task_recording *recording);

/* For the scheduler. */

/* How a thread had fared with the kernel at some moment. */
typedef struct {
    uint64_t wall;
    uint64_t cpu;
    long sleeps;
} thread_usage;

/* After the worker has been idle. */
void recording_wake(worker *self);

void recording_enter(worker *host);
void recording_leave(worker *host);

/* `graph` is NULL for a range. */
recorded_fork *recording_fork(worker *self, const task_graph *graph);
void recording_steal(worker *self, recorded_fork *fork);
void recording_join(worker *self);
void recording_begin_strand(worker *self, recorded_fork *fork, size_t item);
void recording_end_strand(worker *self, recorded_fork *fork);
