/* The scheduler microbenchmarks on oneTBB. */
#include "bench/tasks.h"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_group.h>

static void use_threads(unsigned threads)
{
    static tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
}

static long fibonacci_in_tasks(long n)
{
    if (n < 2)
        return n;
    long first;
    tbb::task_group group;
    group.run([&] { first = fibonacci_in_tasks(n - 1); });
    long second = fibonacci_in_tasks(n - 2);
    group.wait();
    return first + second;
}

static void increment_in_tasks(unsigned *items, size_t count)
{
    tbb::parallel_for(size_t(0), count, [items](size_t i) { items[i]++; });
}

int main(int argc, char **argv)
{
    return tasks_main(argc, argv);
}
