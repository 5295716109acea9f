/* Random trees of ranges and graphs, from several host threads on one pool. Checks that every item runs once,
 * that joins and dependencies publish plain writes, and that a waiting worker takes only its own descendants.
 */
#include "runtime/scheduler/scheduler.h"
#include "support/hash.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>

enum {
    HOSTS = 3,
    ROUNDS = 40,
    WIDEST = 70,
    DEEPEST = 3
};

typedef struct tree_node {
    task_observer observer;
    const struct tree_node *parent;
    uint64_t seed;
    unsigned depth;
    uint32_t count;
    uint32_t runs[WIDEST];
    uint32_t waits_for[WIDEST]; /* in a graph: an earlier task, or the task itself for none */
} tree_node;

/* The node whose item this thread is running. */
static _Thread_local const tree_node *running;

static void require(bool condition, const char *what)
{
    if (!condition) {
        (void)fprintf(stderr, "scheduler: %s\n", what);
        exit(1);
    }
}

static void run_tree(worker *self, uint64_t seed, const tree_node *parent);

static void run_item(worker *self, void *context, uint32_t item)
{
    tree_node *node = context;
    const tree_node *outer = running;
    const tree_node *ancestor = node;
    while (ancestor && ancestor != outer)
        ancestor = ancestor->parent;
    require(ancestor == outer, "a waiting worker took work that is not its descendant");
    require(worker_observer(self) == &node->observer, "a task did not inherit its observer");
    require(node->waits_for[item] == item || node->runs[node->waits_for[item]] == 1, "a task ran too early");

    uint64_t seed = hash_mix(node->seed, item);
    uint64_t *kept = ARENA_ARRAY(worker_scratch(self), uint64_t, 1);
    *kept = seed;
    if (seed % 29 == 0)
        sched_yield();
    running = node;
    if (seed % 11 == 0 && node->depth < DEEPEST)
        run_tree(self, seed, node);
    running = outer;
    require(*kept == seed, "scratch memory was overwritten");
    node->runs[item]++;
}

static void run_items(worker *self, void *context, size_t begin, size_t end)
{
    for (size_t item = begin; item < end; item++)
        run_item(self, context, (uint32_t)item);
}

static uint64_t skewed_weight(void *context, size_t item)
{
    uint64_t random = hash_mix(((const tree_node *)context)->seed + 1, item);
    return (random >> 8) % (random % 8 ? 200 : 50000);
}

static void run_as_graph(worker *self, tree_node *node)
{
    uint32_t first_dependent[WIDEST + 1] = {0};
    uint32_t dependents[WIDEST];
    for (uint32_t task = 0; task < node->count; task++)
        node->waits_for[task] = (uint32_t)(hash_mix(node->seed + 2, task) % (task + 1));
    for (uint32_t task = 0; task < node->count; task++) {
        first_dependent[task + 1] = first_dependent[task];
        for (uint32_t later = task + 1; later < node->count; later++)
            if (node->waits_for[later] == task)
                dependents[first_dependent[task + 1]++] = later;
    }
    parallel_graph(self, &(task_graph){node->count, first_dependent, dependents, 100000, run_item, node});
}

static void check_span(task_observer *observer, worker *self, const worker *victim, uint64_t begin,
                       uint64_t end)
{
    (void)observer;
    require(victim != self && begin <= end, "a span makes no sense");
}

static void run_tree(worker *self, uint64_t seed, const tree_node *parent)
{
    tree_node node = {.observer = {check_span}, .parent = parent, .seed = seed};
    node.depth = parent ? parent->depth + 1 : 0;
    node.count = (uint32_t)((seed >> 16) % (WIDEST + 1));
    for (uint32_t item = 0; item < node.count; item++)
        node.waits_for[item] = item;
    task_observer *outer = worker_observer(self);
    worker_set_observer(self, &node.observer);
    uint64_t shape = (seed >> 32) % 3;
    if (shape == 0)
        run_as_graph(self, &node);
    else
        parallel_for(self,
                     &(parallel_range){node.count, shape == 1 ? skewed_weight : NULL, run_items, &node});
    worker_set_observer(self, outer);
    for (uint32_t item = 0; item < node.count; item++)
        require(node.runs[item] == 1, "an item did not run exactly once");
}

typedef struct {
    scheduler *pool;
    uint64_t seed;
    pthread_t thread;
} host;

static void *host_main(void *argument)
{
    const host *visitor = argument;
    for (uint64_t round = 0; round < ROUNDS; round++) {
        worker *self = scheduler_enter(visitor->pool);
        run_tree(self, hash_mix(visitor->seed, round), NULL);
        scheduler_leave(self);
    }
    return NULL;
}

int main(void)
{
    static const unsigned thread_counts[] = {1, 2, 3, 8, 32};
    for (size_t trial = 0; trial < 2 * COUNT_OF(thread_counts); trial++) {
        scheduler *pool = scheduler_create(thread_counts[trial / 2]);
        if (trial % 2)
            scheduler_share_eagerly(pool);
        host hosts[HOSTS];
        for (size_t index = 0; index < HOSTS; index++) {
            hosts[index] = (host){.pool = pool, .seed = hash_mix(trial << 8, index)};
            require(pthread_create(&hosts[index].thread, NULL, host_main, &hosts[index]) == 0, "no thread");
        }
        for (size_t index = 0; index < HOSTS; index++)
            pthread_join(hosts[index].thread, NULL);
        scheduler_destroy(pool);
    }
    return 0;
}
