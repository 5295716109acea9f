/* Dependency graphs. Tasks line up in one array as they become ready, so that those released by one task are
 * a share like any other. No task waits for another. */
#include "runtime/scheduler/worker.h"

typedef struct {
    const task_graph *graph;
    /* By task: how many it still waits for. Each decrement publishes a finished task's effects. */
    _Atomic(uint32_t) *unfinished;
    uint32_t *ready;               /* published with the shares */
    _Atomic(uint32_t) ready_count; /* hands out places; publishes nothing */
} graph_plan;

/* Returns the tasks that waited only for this one. */
static job_share run_task(worker *self, job *whole, uint32_t task)
{
    graph_plan *plan = whole->plan;
    const task_graph *graph = plan->graph;
    arena_mark mark = arena_save(&self->scratch);
    if (whole->record)
        recording_begin_strand(self, whole->record, task);
    graph->run(self, graph->context, task);
    if (whole->record)
        recording_end_strand(self, whole->record);

    uint32_t first = graph->first_dependent[task];
    uint32_t end = graph->first_dependent[task + 1];
    uint32_t *released = ARENA_ARRAY(&self->scratch, uint32_t, end - first);
    uint32_t count = 0;
    for (uint32_t edge = first; edge < end; edge++) {
        uint32_t dependent = graph->dependents[edge];
        if (atomic_fetch_sub_explicit(&plan->unfinished[dependent], 1, memory_order_acq_rel) == 1)
            released[count++] = dependent;
    }
    uint32_t place = count ? atomic_fetch_add_explicit(&plan->ready_count, count, memory_order_relaxed) : 0;
    copy_bytes(plan->ready + place, released, count * sizeof *released);
    arena_restore(&self->scratch, mark);
    return (job_share){whole, place, place + count};
}

/* Any task may be long, so all the others are on offer while it runs. */
static size_t run_graph_share(worker *self, job_share share)
{
    const graph_plan *plan = share.whole->plan;
    size_t done = 0;
    for (; share.begin < share.end; done++) {
        if (UNLIKELY(self->pool->perturbed))
            share = perturb_share(self, share, 0);
        while (share.end - share.begin > 1) {
            size_t middle = share.begin + (share.end - share.begin) / 2;
            job_offer(self, (job_share){share.whole, middle, share.end});
            share.end = middle;
        }
        share = run_task(self, share.whole, plan->ready[share.begin]);
    }
    return done;
}

void parallel_graph(worker *self, const task_graph *graph)
{
    if (graph->count == 0)
        return;
    arena_mark mark = arena_save(&self->scratch);
    graph_plan plan = {
        .graph = graph,
        .unfinished = ARENA_ARRAY(&self->scratch, _Atomic(uint32_t), graph->count),
        .ready = ARENA_ZEROED(&self->scratch, uint32_t, graph->count),
    };
    /* The array of ready tasks holds the counts until they are copied out. */
    for (uint32_t edge = graph->first_dependent[0]; edge < graph->first_dependent[graph->count]; edge++)
        plan.ready[graph->dependents[edge]]++;
    uint32_t ready_count = 0;
    for (uint32_t task = 0; task < graph->count; task++) {
        atomic_init(&plan.unfinished[task], plan.ready[task]);
        if (plan.ready[task] == 0)
            plan.ready[ready_count++] = task;
    }
    atomic_init(&plan.ready_count, ready_count);
    job_run(self,
            &(job_request){run_graph_share, &plan, graph->total_weight, 0, ready_count, graph->count, graph});
    arena_restore(&self->scratch, mark);
}
