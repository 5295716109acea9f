/* Work and span (Blumofe and Leiserson, 1999) of a recorded graph. */
#include "runtime/scalability/graph.h"

static void measure_strand(task_graph_measures *graph, graph_strand *strand);

static int compare_lengths(const void *left, const void *right)
{
    uint64_t a = (*(const task_strand *const *)left)->own_time,
             b = (*(const task_strand *const *)right)->own_time;
    return (a < b) - (a > b);
}

/* Those of a dependency graph come in the order in which they ended, so each follows what it waited for. */
static const task_strand **list_strands(arena *memory, graph_fork *fork)
{
    const task_strand *last = atomic_load_explicit(&fork->recorded->strands, memory_order_relaxed);
    for (const task_strand *strand = last; strand; strand = strand->next)
        fork->count++;
    const task_strand **strands = ARENA_ARRAY(memory, const task_strand *, fork->count);
    for (uint32_t place = fork->count; place--; last = last->next)
        strands[place] = last;
    if (!fork->recorded->graph.count)
        qsort(strands, fork->count, sizeof(task_strand *), compare_lengths);
    return strands;
}

static void measure_fork(task_graph_measures *graph, graph_fork *fork)
{
    const task_strand **recorded = list_strands(&graph->memory, fork);
    fork->strands = ARENA_ZEROED(&graph->memory, graph_strand, fork->count);
    fork->ready = ARENA_ARRAY(&graph->memory, graph_strand *, fork->count);
    uint64_t span = 0;
    for (uint32_t i = 0; i < fork->count; i++) {
        graph_strand *strand = &fork->strands[fork->recorded->graph.count ? recorded[i]->item : i];
        strand->recorded = recorded[i];
        strand->parent = fork;
        measure_strand(graph, strand);
        fork->forker->work += strand->work;
        uint64_t end = strand->earliest + strand->span;
        if (end >= span) {
            span = end;
            fork->critical = strand;
        }
        uint32_t count;
        const uint32_t *dependents = dependents_of(fork, strand, &count);
        for (uint32_t j = 0; j < count; j++) {
            graph_strand *later = &fork->strands[dependents[j]];
            if (end > later->earliest) {
                later->earliest = end;
                later->critical_predecessor = strand;
            }
        }
    }
    fork->forker->span += span;
    graph->fork_count++;
    graph->steals += atomic_load_explicit(&fork->recorded->steals, memory_order_relaxed);
}

static void measure_strand(task_graph_measures *graph, graph_strand *strand)
{
    strand->work = strand->span = strand->recorded->own_time;
    graph->strand_count++;
    graph_fork **link = &strand->first_fork;
    for (const recorded_fork *recorded = strand->recorded->first_fork; recorded; recorded = recorded->next) {
        graph_fork *fork = *link = ARENA_ARRAY(&graph->memory, graph_fork, 1);
        *fork = (graph_fork){.recorded = recorded, .forker = strand};
        measure_fork(graph, fork);
        link = &fork->next;
    }
}

void graph_measure(task_graph_measures *graph, const task_recording *recording)
{
    *graph = (task_graph_measures){.root.recorded = &recording->root};
    measure_strand(graph, &graph->root);
}
