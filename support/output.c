/* Decides which bytes of an output wait in memory and which go straight to its file. */
#include "support/output.h"

#include <errno.h>
#include <unistd.h>

/* Below this, one write from one buffer is cheaper than several from the workers' own. Aligned writes of this
 * size let the page cache use large pages, and take half the time of others. */
enum {
    BLOCK_SIZE = 256 << 10
};

static void note_error(output_sink *sink, int error)
{
    int none = 0;
    if (error)
        atomic_compare_exchange_strong_explicit(&sink->error, &none, error, memory_order_relaxed,
                                                memory_order_relaxed);
}

static int first_error(const output_sink *sink)
{
    return atomic_load_explicit(&sink->error, memory_order_relaxed);
}

static void write_to_file(output_sink *sink, uint64_t offset, const char *bytes, size_t size)
{
    while (size && !first_error(sink)) {
        int descriptor = sink->file.descriptor;
        ssize_t written = sink->file.is_seekable ? pwrite(descriptor, bytes, size, (off_t)offset)
                                                 : write(descriptor, bytes, size);
        if (written < 0) {
            note_error(sink, errno == EINTR ? 0 : errno);
            continue;
        }
        bytes += written;
        offset += (uint64_t)written;
        size -= (size_t)written;
    }
}

/* Empties `pending` into the file. */
static void flush(output_sink *sink)
{
    if (!sink->file.is_open && !first_error(sink))
        note_error(sink, output_file_open(&sink->file, sink->path));
    write_to_file(sink, sink->flushed, sink->pending.bytes, sink->pending.size);
    sink->flushed += sink->pending.size;
    sink->pending.size = 0;
}

static bool can_gather(const output_sink *sink, uint64_t size)
{
    return !sink->path || sink->pending.size + size <= BLOCK_SIZE;
}

uint64_t output_extend(output_sink *sink, uint64_t size)
{
    uint64_t offset = sink->flushed + sink->pending.size;
    if (!can_gather(sink, size)) {
        flush(sink);
        if (sink->file.is_seekable) {
            output_file_reserve(&sink->file, offset, size);
            sink->flushed += size;
            return offset;
        }
    }
    buffer_reserve(&sink->pending, size);
    sink->pending.size += size;
    return offset;
}

void output_write_at(output_sink *sink, uint64_t offset, const void *bytes, size_t size)
{
    if (offset >= sink->flushed)
        copy_bytes(output_memory_at(sink, offset), bytes, size);
    else
        write_to_file(sink, offset, bytes, size);
}

/* Writes what completes whole blocks of the file, and returns how many of the bytes that took. */
static size_t write_whole_blocks(output_sink *sink, const char *bytes, size_t size)
{
    uint64_t end = sink->flushed + sink->pending.size;
    size_t head = MIN(size, align_up(end, BLOCK_SIZE) - end);
    size_t whole = (size - head) / BLOCK_SIZE * BLOCK_SIZE;
    buffer_append(&sink->pending, bytes, head);
    flush(sink);
    write_to_file(sink, sink->flushed, bytes + head, whole);
    sink->flushed += whole;
    return head + whole;
}

void output_append(output_sink *sink, const void *bytes, size_t size)
{
    if (!size)
        return;
    size_t written = can_gather(sink, size) ? 0 : write_whole_blocks(sink, bytes, size);
    buffer_append(&sink->pending, (const char *)bytes + written, size - written);
}

int output_commit(output_sink *sink)
{
    flush(sink);
    if (!first_error(sink))
        note_error(sink, output_file_publish(&sink->file));
    output_abandon(sink);
    return first_error(sink);
}

void output_abandon(output_sink *sink)
{
    output_file_close(&sink->file);
    buffer_free(&sink->pending);
}
