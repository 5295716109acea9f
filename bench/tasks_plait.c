/* The scheduler microbenchmarks on plait's own pool, made to share out even the smallest work. */
#include "bench/tasks.h"
#include "runtime/scheduler/scheduler.h"

static worker *caller;

static void use_threads(unsigned threads)
{
    scheduler *pool = scheduler_create(threads);
    scheduler_share_eagerly(pool);
    caller = scheduler_enter(pool);
}

static long fibonacci(worker *self, long n);

/* Each of the two numbers is replaced by its result. */
static void run_halves(worker *self, void *context, size_t begin, size_t end)
{
    long *numbers = context;
    for (size_t i = begin; i < end; i++)
        numbers[i] = fibonacci(self, numbers[i]);
}

static long fibonacci(worker *self, long n)
{
    if (n < 2)
        return n;
    long numbers[] = {n - 1, n - 2};
    parallel_for(self, &(parallel_range){.count = 2, .run = run_halves, .context = numbers});
    return numbers[0] + numbers[1];
}

static long fibonacci_in_tasks(long n)
{
    return fibonacci(caller, n);
}

static void increment(worker *self, void *context, size_t begin, size_t end)
{
    (void)self;
    for (size_t i = begin; i < end; i++)
        ((unsigned *)context)[i]++;
}

static void increment_in_tasks(unsigned *items, size_t count)
{
    parallel_for(caller, &(parallel_range){.count = count, .run = increment, .context = items});
}

int main(int argc, char **argv)
{
    return tasks_main(argc, argv);
}
