/* The frame of the scheduler microbenchmarks. Each program defines the three functions and calls tasks_main.
 */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    FIBONACCI_ARGUMENT = 27,
    FIBONACCI_RESULT = 196418,
    FIBONACCI_FORKS = 317810,
    LOOP_ITEMS = 1000000,
    TASK_REPEATS = 7
};

static void use_threads(unsigned threads);

/* By recursion, with one task spawned and joined at each level. */
static long fibonacci_in_tasks(long n);

/* Adds 1 to each item, in a parallel loop that may be split down to single items. */
static void increment_in_tasks(unsigned *items, size_t count);

static inline double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Takes the number of threads, and prints the best times in seconds for each task. */
static inline int tasks_main(int argc, char **argv)
{
    unsigned *items = (unsigned *)calloc(LOOP_ITEMS, sizeof(unsigned));
    use_threads(argc > 1 ? (unsigned)strtoul(argv[1], NULL, 10) : 1);
    double fork = 1, loop = 1;
    int wrong = 0;
    for (unsigned i = 0; i < TASK_REPEATS; i++) {
        double start = seconds_now();
        wrong |= fibonacci_in_tasks(FIBONACCI_ARGUMENT) != FIBONACCI_RESULT;
        double middle = seconds_now();
        increment_in_tasks(items, LOOP_ITEMS);
        double per_fork = (middle - start) / FIBONACCI_FORKS,
               per_item = (seconds_now() - middle) / LOOP_ITEMS;
        fork = per_fork < fork ? per_fork : fork;
        loop = per_item < loop ? per_item : loop;
    }
    for (size_t i = 0; i < LOOP_ITEMS; i++)
        wrong |= items[i] != TASK_REPEATS;
    printf("{\"fork\": %g, \"loop\": %g}\n", fork, loop);
    free(items);
    return wrong;
}
