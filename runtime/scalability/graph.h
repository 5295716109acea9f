/* A recorded task graph, measured and ready to be replayed. Times are in nanoseconds. */
#pragma once

#include "runtime/scheduler/recording.h"
#include "support/vector.h"

typedef struct graph_fork graph_fork;

typedef struct graph_strand {
    const task_strand *recorded;
    graph_fork *parent; /* NULL for the root */
    graph_fork *first_fork;
    uint64_t work; /* with all that it forks */
    uint64_t span;

    /* In a dependency graph: when it could start at the earliest, and which task it last waits for. */
    uint64_t earliest;
    const struct graph_strand *critical_predecessor;

    /* For a replay. */
    graph_fork *next_fork;
    uint32_t unfinished_predecessors;
} graph_strand;

struct graph_fork {
    const recorded_fork *recorded;
    graph_strand *forker;
    graph_fork *next;
    graph_strand *strands; /* of a dependency graph, by task; of a range, the longest first */
    uint32_t count;
    const graph_strand *critical; /* the last strand of its longest path */

    /* For a replay. */
    graph_strand **ready;
    uint32_t ready_count, started, finished;
    uint32_t coming; /* cores on their way to it */
    bool is_offered;
    uint64_t first_idle_at; /* when a core found no strand to go on with; 0 if none has since one started */
};

typedef struct {
    arena memory;
    graph_strand root;
    uint64_t strand_count;
    uint64_t fork_count;
    uint64_t steals;
} task_graph_measures;

/* The recording must be stopped, and outlive the result. Free `memory`. */
void graph_measure(task_graph_measures *graph, const task_recording *recording);

/* What sharing work costs on this machine. */
typedef struct {
    uint64_t steal;    /* from offering work to a thread that is looking for some starting on it */
    uint64_t wake;     /* the same for a thread that sleeps */
    bool are_measured; /* false if no second core was free, and these are only typical */
} scheduling_costs;

/* Takes a few milliseconds, on a pool of its own. */
scheduling_costs measure_scheduling_costs(void);

/* How long the graph would take on this many cores. */
uint64_t graph_replay(task_graph_measures *graph, unsigned cores, scheduling_costs costs);

/* The strands that wait for one of a dependency graph; none in a range. */
static inline const uint32_t *dependents_of(const graph_fork *fork, const graph_strand *strand,
                                            uint32_t *count)
{
    const task_graph *tasks = &fork->recorded->graph;
    size_t task = strand->recorded->item;
    *count = tasks->count ? tasks->first_dependent[task + 1] - tasks->first_dependent[task] : 0;
    return *count ? tasks->dependents + tasks->first_dependent[task] : NULL;
}
