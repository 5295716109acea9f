/* The scheduler microbenchmarks on OpenMP tasks. */
#include "bench/tasks.h"

#include <omp.h>

static void use_threads(unsigned threads)
{
    omp_set_num_threads((int)threads);
}

static long fibonacci(long n)
{
    if (n < 2)
        return n;
    long first;
#pragma omp task shared(first)
    first = fibonacci(n - 1);
    long second = fibonacci(n - 2);
#pragma omp taskwait
    return first + second;
}

static long fibonacci_in_tasks(long n)
{
    long result;
#pragma omp parallel
#pragma omp single
    result = fibonacci(n);
    return result;
}

static void increment_in_tasks(unsigned *items, size_t count)
{
#pragma omp parallel
#pragma omp single
#pragma omp taskloop
    for (size_t i = 0; i < count; i++)
        items[i]++;
}

int main(int argc, char **argv)
{
    return tasks_main(argc, argv);
}
