/* Scratch memory in pages of its own, which fault when they are touched after their pass has returned. */
#pragma once

#include "plait/pass.h"

#include <pthread.h>

typedef struct guarded_block guarded_block;

/* Zeroed memory from the list's first block, or from a new one. */
void *guarded_allocate(guarded_block **blocks, size_t size);

/* The most recently released blocks. Any thread may use it at any time. */
typedef struct {
    pthread_mutex_t lock;
    guarded_block *oldest;
    guarded_block *newest;
    size_t size;
} scratch_quarantine;

void quarantine_init(scratch_quarantine *self);
void quarantine_destroy(scratch_quarantine *self);

/* Takes over a list of blocks, which may be empty, and forbids access to them. */
void quarantine_admit(scratch_quarantine *self, guarded_block *blocks, const plait_pass_info *owner);

/* If the address is in a quarantined block, allows access again and returns whose it was. */
const plait_pass_info *quarantine_lift(scratch_quarantine *self, const void *address);
