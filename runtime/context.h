/* A context: what outlives modules. It holds the pool and the registries, and no IR. */
#pragma once

#include "runtime/pipeline/registry.h"
#include "runtime/scheduler/scheduler.h"

/* Dialects and recipes. Whoever makes the context defines, sets and frees them. */
typedef struct driver_registries driver_registries;

struct plait_context {
    scheduler *pool;
    pass_registry passes;
    driver_registries *driver;
};

/* A context with nothing registered. `threads` counts the caller; 0 is every usable core. */
plait_context *context_create(unsigned threads);

void context_destroy(plait_context *context);
