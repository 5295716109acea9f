#include "runtime/scheduler/doorbell.h"

#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static int read_clock(const struct ck_ec_ops *operations, struct timespec *now)
{
    (void)operations;
    return clock_gettime(CLOCK_MONOTONIC, now);
}

/* The event count's deadlines make up for a single producer's unlocked increments. Ours are all atomic, so no
 * wake-up is lost and an idle pool need not stir. */
static void futex_wait(const struct ck_ec_wait_state *state, const uint32_t *address, uint32_t expected,
                       const struct timespec *deadline)
{
    (void)state;
    (void)deadline;
    syscall(SYS_futex, address, FUTEX_WAIT_PRIVATE, expected, NULL, NULL, 0);
}

static void futex_wake(const struct ck_ec_ops *operations, const uint32_t *address)
{
    (void)operations;
    syscall(SYS_futex, address, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}

static const struct ck_ec_ops futex_operations = {
    .gettime = read_clock, .wait32 = futex_wait, .wake32 = futex_wake, .busy_loop_iter = 1};

static const struct ck_ec_mode many_ringers = {.ops = &futex_operations, .single_producer = false};

uint32_t doorbell_count(const doorbell *bell)
{
    return ck_ec32_value(&bell->rings);
}

void doorbell_wait(doorbell *bell, uint32_t count)
{
    ck_ec32_wait(&bell->rings, &many_ringers, count, NULL);
}

void doorbell_ring(doorbell *bell)
{
    ck_ec32_inc(&bell->rings, &many_ringers);
}
