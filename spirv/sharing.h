/* Work that is shared out if there is a worker, and otherwise stays on the calling thread, as a dump does. */
#pragma once

#include "runtime/scheduler/scheduler.h"
#include "support/per_thread.h"

/* With no worker, `run` gets none either. */
static inline void run_range(worker *self, const parallel_range *range)
{
    if (self)
        parallel_for(self, range);
    else
        range->run(NULL, range->context, 0, range->count);
}

/* The worker's scratch memory or, with no worker, `own`, which the caller frees. */
static inline arena *scratch_of(worker *self, arena *own)
{
    return self ? worker_scratch(self) : own;
}

/* For a set whose records are arenas. */
static inline void free_thread_arenas(per_thread *arenas)
{
    for (arena *memory = NULL; (memory = per_thread_next(arenas, memory));)
        arena_free(memory);
    per_thread_free(arenas);
}
