/* Work, span and replays of task graphs whose answers are known. */
#include "runtime/scalability/graph.h"

#include <criterion/criterion.h>

/* The root works for 10, forks the tasks, and works for 10 more. */
typedef struct {
    task_recording recording;
    recorded_fork fork;
    task_strand tasks[8];
    task_graph_measures graph;
} example;

static void make_example(example *self, const uint64_t *times, size_t count, task_graph dependencies)
{
    *self = (example){.fork = {.time_before = 10, .graph = dependencies}};
    self->recording.root = (task_strand){.own_time = 20, .first_fork = &self->fork};
    for (size_t i = 0; i < count; i++)
        self->tasks[i] =
            (task_strand){.own_time = times[i], .item = i, .next = i ? &self->tasks[i - 1] : NULL};
    self->fork.strands = &self->tasks[count - 1];
    graph_measure(&self->graph, &self->recording);
}

Test(scalability, range)
{
    example range;
    make_example(&range, (uint64_t[]){100, 100, 100, 100, 400}, 5, (task_graph){0});
    cr_assert(range.graph.root.work == 820 && range.graph.root.span == 420);
    cr_assert_eq(graph_replay(&range.graph, 1, (scheduling_costs){.steal = 5, .wake = 50}), 820);
    cr_assert_eq(graph_replay(&range.graph, 2, (scheduling_costs){0}), 420);
    cr_assert_eq(graph_replay(&range.graph, 2, (scheduling_costs){.steal = 5, .wake = 50}), 420 + 50 + 50);
    /* A helper that wakes too late delays nobody. */
    cr_assert_eq(graph_replay(&range.graph, 2, (scheduling_costs){.steal = 5, .wake = 1000}), 820);
    cr_assert_eq(graph_replay(&range.graph, 128, (scheduling_costs){0}), 420);
    arena_free(&range.graph.memory);
}

/* Task 0 comes before 1, 2 and 3, which all come before 4. */
Test(scalability, dependencies)
{
    example diamond;
    task_graph dependencies = {5, (uint32_t[]){0, 3, 4, 5, 6, 6},
                               .dependents = (uint32_t[]){1, 2, 3, 4, 4, 4}};
    make_example(&diamond, (uint64_t[]){50, 100, 100, 150, 30}, 5, dependencies);
    cr_assert(diamond.graph.root.work == 450 && diamond.graph.root.span == 250);
    cr_assert_eq(diamond.graph.root.first_fork->critical->critical_predecessor->recorded, &diamond.tasks[3]);
    cr_assert_eq(graph_replay(&diamond.graph, 2, (scheduling_costs){0}), 350);
    cr_assert_eq(graph_replay(&diamond.graph, 4, (scheduling_costs){0}), 250);
    arena_free(&diamond.graph.memory);
}
