/* Under a stress seed, shuffles the addresses that a pass might wrongly order things by. */
#pragma once

#include "ir/body.h"
#include "runtime/scheduler/scheduler.h"

/* Has the bodies in the root trade places with their siblings. Their handles and analyses are void. */
void scatter_bodies(worker *self, plait_body *root);

/* Shuffles the small blocks that malloc will hand this thread next. */
void scatter_malloc(worker *self);

/* Zero-initialized is empty. */
typedef struct scattered_scratch {
    char *slab;
    size_t room;
} scattered_scratch;

/* Zeroed scratch memory that may lie above or below what came before. */
void *scatter_allocate(worker *self, scattered_scratch *scratch, size_t size);
