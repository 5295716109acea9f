/* Where a writer's bytes go: memory, a regular file, or a stream such as standard output.
 *
 * One thread extends the output, and then any number of threads fill in the new part. Small outputs are
 * gathered in memory and cost one write. A regular file changes only in output_commit, all at once. Writes
 * report nothing: the first failure is kept for output_commit, so writers need no error paths. */
#pragma once

#include "support/buffer.h"
#include "support/output_file.h"

#include <stdatomic.h>

/* Zero-initialized collects everything in `pending`, which the owner takes or frees. */
typedef struct output_sink {
    const char *path;  /* NULL for memory */
    output_file file;  /* opened when the first byte has to leave memory */
    uint64_t flushed;  /* the bytes before this offset belong to the file */
    buffer pending;    /* the bytes from there on */
    _Atomic int error; /* the first errno; read only after a join */
} output_sink;

/* Touches nothing yet. "-" is standard output. The path must outlive the sink. */
static inline output_sink output_to_path(const char *path)
{
    return (output_sink){.path = path};
}

/* Adds `size` bytes at the end and returns the offset of the first, which need not be 0 on a writer's first
 * call. Every byte must be written before the next call to output_extend, output_append or output_commit. */
uint64_t output_extend(output_sink *sink, uint64_t size);

/* Fills part of the latest extension. Threads may write disjoint parts at once. Each call may be a system
 * call, so gather some tens of kilobytes first. */
void output_write_at(output_sink *sink, uint64_t offset, const void *bytes, size_t size);

/* Where the byte at `offset` of the latest extension lives, for writing in place; NULL if the extension is
 * not in memory. Offset 0 is aligned as by malloc. */
static inline char *output_memory_at(output_sink *sink, uint64_t offset)
{
    return offset >= sink->flushed ? sink->pending.bytes + (offset - sink->flushed) : NULL;
}

/* Extends and writes, on one thread. */
void output_append(output_sink *sink, const void *bytes, size_t size);

/* One of these two ends a sink that has a path. Committing returns 0 or an errno; after a failure, as after
 * output_abandon, a regular file is as it was. */
int output_commit(output_sink *sink);
void output_abandon(output_sink *sink);
