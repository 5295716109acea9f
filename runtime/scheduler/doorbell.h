/* Where one thread sleeps until another rings: Concurrency Kit's event count on a futex. It publishes no
 * data.
 *
 * The sleeper reads the count, checks once more that it has nothing to do, and waits for that count to pass.
 */
#pragma once

#include <ck_ec.h>

/* Zero-initialized is ready. */
typedef struct {
    struct ck_ec32 rings;
} doorbell;

uint32_t doorbell_count(const doorbell *bell);
void doorbell_wait(doorbell *bell, uint32_t count);
void doorbell_ring(doorbell *bell);
