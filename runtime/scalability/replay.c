/* Replays a task graph on imaginary cores, by discrete events. As in the real scheduler, a core that forks
 * goes on with the fork's strands at no cost. Others pay for a steal, and find nothing if they come too late.
 * One that has been idle for as long as a wake-up takes is asleep, and is woken by one that came before. */
#include "runtime/scalability/graph.h"

typedef struct {
    uint64_t time;
    graph_strand *strand; /* reaches its next fork, or its end */
    graph_fork *sought;   /* or else a core comes to steal from this */
} replay_event;

typedef struct {
    scheduling_costs costs;
    uint64_t now;
    VECTOR(uint64_t) falls_asleep; /* when each free core does or did, the latest last */
    VECTOR(replay_event) events;   /* a binary heap, the earliest first */
    VECTOR(graph_fork *) offered;  /* forks that may want more cores */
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
    add_event(self, (replay_event){time + to - from, .strand = strand});
}

static bool wants_cores(const graph_fork *fork)
{
    return fork->started + fork->coming < fork->ready_count;
}

/* For a core that has come to the fork, or has ended one of its strands. */
static void start_next_or_idle(replay *self, graph_fork *fork)
{
    if (fork->started == fork->ready_count) {
        VECTOR_PUSH(NULL, &self->falls_asleep, self->now + self->costs.wake);
        return;
    }
    fork->first_idle_at = 0;
    resume(self, fork->ready[fork->started++], NULL, self->now);
    if (wants_cores(fork) && !fork->is_offered) {
        fork->is_offered = true;
        VECTOR_PUSH(NULL, &self->offered, fork);
    }
}

static void open_fork(replay *self, graph_fork *fork)
{
    fork->ready_count = fork->started = fork->finished = fork->coming = 0;
    fork->is_offered = false;
    for (uint32_t i = 0; i < fork->count; i++) {
        uint32_t count;
        const uint32_t *dependents = dependents_of(fork, &fork->strands[i], &count);
        for (uint32_t j = 0; j < count; j++)
            fork->strands[dependents[j]].unfinished_predecessors++;
    }
    for (uint32_t i = 0; i < fork->count; i++)
        if (!fork->strands[i].unfinished_predecessors)
            fork->ready[fork->ready_count++] = &fork->strands[i];
    start_next_or_idle(self, fork);
}

/* The forker is taken to be the first core that ran out of strands. */
static uint64_t cost_of_join(const replay *self, const graph_fork *fork)
{
    if (!fork->first_idle_at)
        return 0;
    return self->now - fork->first_idle_at < self->costs.wake ? self->costs.steal : self->costs.wake;
}

static void end_strand(replay *self, graph_strand *strand)
{
    graph_fork *fork = strand->parent;
    uint32_t count;
    const uint32_t *dependents = dependents_of(fork, strand, &count);
    for (uint32_t i = 0; i < count; i++)
        if (--fork->strands[dependents[i]].unfinished_predecessors == 0)
            fork->ready[fork->ready_count++] = &fork->strands[dependents[i]];
    if (++fork->finished == fork->count) {
        resume(self, fork->forker, fork, self->now + cost_of_join(self, fork));
        return;
    }
    if (fork->started == fork->ready_count && !fork->first_idle_at)
        fork->first_idle_at = self->now;
    start_next_or_idle(self, fork);
}

/* Each core that is up wakes one more, so their number doubles with each wake-up. */
static void recruit(replay *self)
{
    for (unsigned woken = 0; self->falls_asleep.count && self->offered.count;) {
        graph_fork *fork = VECTOR_LAST(&self->offered);
        if (!wants_cores(fork)) {
            fork->is_offered = false;
            self->offered.count--;
            continue;
        }
        bool is_asleep = VECTOR_POP(&self->falls_asleep) <= self->now;
        uint64_t delay =
            is_asleep ? (32 - (unsigned)__builtin_clz(++woken)) * self->costs.wake : self->costs.steal;
        fork->coming++;
        add_event(self, (replay_event){self->now + delay, .sought = fork});
    }
}

static void handle(replay *self, replay_event event)
{
    self->now = event.time;
    if (event.sought) {
        event.sought->coming--;
        start_next_or_idle(self, event.sought);
    } else if (event.strand->next_fork) {
        open_fork(self, event.strand->next_fork);
    } else {
        end_strand(self, event.strand);
    }
    recruit(self);
}

uint64_t graph_replay(task_graph_measures *graph, unsigned cores, scheduling_costs costs)
{
    replay self = {.costs = costs};
    for (unsigned core = 1; core < cores; core++)
        VECTOR_PUSH(NULL, &self.falls_asleep, 0);
    resume(&self, &graph->root, NULL, 0);
    replay_event event;
    while ((event = take_event(&self)).strand != &graph->root || graph->root.next_fork)
        handle(&self, event);
    free(self.falls_asleep.items);
    free(self.events.items);
    free(self.offered.items);
    return event.time;
}
