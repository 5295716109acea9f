/* Replays a task graph on imaginary cores, by discrete events. As in the real scheduler, a core that forks
 * goes on with the fork's strands at no cost; others join it only after being woken, each by one that came
 * before, and pay for a steal. */
#include "runtime/scalability/graph.h"

typedef struct {
    uint64_t time;
    graph_strand *strand; /* reaches its next fork, or its end */
} replay_event;

typedef struct {
    scheduling_costs costs;
    unsigned free_cores;
    uint64_t now;
    VECTOR(replay_event) events;  /* a binary heap, the earliest first */
    VECTOR(graph_fork *) offered; /* forks that may have strands ready */
} replay;

static void add_event(replay *self, replay_event event)
{
    VECTOR_PUSH(NULL, &self->events, event);
    replay_event *heap = self->events.items;
    uint32_t at = self->events.count - 1;
    for (; at && heap[(at - 1) / 2].time > event.time; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = event;
}

static replay_event take_event(replay *self)
{
    replay_event *heap = self->events.items;
    replay_event first = heap[0], last = VECTOR_POP(&self->events);
    uint32_t at = 0;
    for (uint32_t child; (child = 2 * at + 1) < self->events.count; at = child) {
        child += child + 1 < self->events.count && heap[child + 1].time < heap[child].time;
        if (heap[child].time >= last.time)
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return first;
}

/* Runs a strand from just after a fork, or from its start for NULL, to the next. */
static void resume(replay *self, graph_strand *strand, const graph_fork *joined, uint64_t time)
{
    strand->next_fork = joined ? joined->next : strand->first_fork;
    uint64_t from = joined ? joined->recorded->time_before : 0;
    uint64_t to = strand->next_fork ? strand->next_fork->recorded->time_before : strand->recorded->own_time;
    add_event(self, (replay_event){time + to - from, strand});
}

static void start_next(replay *self, graph_fork *fork, uint64_t time)
{
    resume(self, fork->ready[fork->started++], NULL, time);
    if (fork->started < fork->ready_count && !fork->is_offered) {
        fork->is_offered = true;
        VECTOR_PUSH(NULL, &self->offered, fork);
    }
}

static void open_fork(replay *self, graph_fork *fork)
{
    fork->ready_count = fork->started = fork->finished = fork->recruits = 0;
    fork->is_offered = false;
    fork->opened_at = self->now;
    for (uint32_t i = 0; i < fork->count; i++) {
        uint32_t count;
        const uint32_t *dependents = dependents_of(fork, &fork->strands[i], &count);
        for (uint32_t j = 0; j < count; j++)
            fork->strands[dependents[j]].unfinished_predecessors++;
    }
    for (uint32_t i = 0; i < fork->count; i++)
        if (!fork->strands[i].unfinished_predecessors)
            fork->ready[fork->ready_count++] = &fork->strands[i];
    start_next(self, fork, self->now);
}

static void end_strand(replay *self, graph_strand *strand)
{
    graph_fork *fork = strand->parent;
    uint32_t count;
    const uint32_t *dependents = dependents_of(fork, strand, &count);
    for (uint32_t i = 0; i < count; i++)
        if (--fork->strands[dependents[i]].unfinished_predecessors == 0)
            fork->ready[fork->ready_count++] = &fork->strands[dependents[i]];
    if (++fork->finished == fork->count)
        resume(self, fork->forker, fork, self->now + (fork->recruits ? self->costs.steal : 0));
    else if (fork->started < fork->ready_count)
        start_next(self, fork, self->now);
    else
        self->free_cores++;
}

static void recruit(replay *self)
{
    while (self->free_cores && self->offered.count) {
        graph_fork *fork = VECTOR_POP(&self->offered);
        fork->is_offered = false;
        if (fork->started == fork->ready_count)
            continue;
        unsigned generation = 32 - (unsigned)__builtin_clz(++fork->recruits);
        uint64_t awake = fork->opened_at + MIN(generation, 7) * self->costs.wake;
        self->free_cores--;
        start_next(self, fork, MAX(self->now + self->costs.steal, awake));
    }
}

uint64_t graph_replay(task_graph_measures *graph, unsigned cores, scheduling_costs costs)
{
    replay self = {.costs = costs, .free_cores = cores - 1};
    resume(&self, &graph->root, NULL, 0);
    while (self.events.count) {
        replay_event event = take_event(&self);
        self.now = event.time;
        if (event.strand->next_fork)
            open_fork(&self, event.strand->next_fork);
        else if (event.strand->parent)
            end_strand(&self, event.strand);
        recruit(&self);
    }
    free(self.events.items);
    free(self.offered.items);
    return self.now;
}
