#include "runtime/instrument/transcript.h"

#include <pthread.h>
#include <time.h>
#include <unistd.h>

enum {
    MEMORY_LIMIT = 16 << 20,
    COPY_SIZE = 1 << 14
};

/* Text that is held back: in memory, or else in the temporary file. */
typedef struct held_text {
    struct held_text *next;
    size_t size;
    off_t offset; /* in the file; -1 if it is in `bytes` */
    char bytes[];
} held_text;

struct transcript_section {
    transcript *whole;
    transcript_section *previous;
    transcript_section *next;
    held_text *first_held;
    held_text *last_held;
};

/* Only open sections are listed: one that closes early leaves its text at the front of the next, or of `end`.
 */
struct transcript {
    pthread_mutex_t lock; /* guards all of it, and the stream */
    FILE *stream;
    transcript_section end; /* closes the ring of sections */
    size_t held_in_memory;
    FILE *overflow;
    off_t overflow_size;
};

transcript *transcript_create(FILE *stream)
{
    transcript *self = memory_zeroed(1, sizeof *self);
    pthread_mutex_init(&self->lock, NULL);
    self->stream = stream;
    self->end.previous = self->end.next = &self->end;
    return self;
}

void transcript_destroy(transcript *self)
{
    if (self->overflow)
        (void)fclose(self->overflow);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

/* The new section takes over what `next` holds, since that was written earlier. */
static transcript_section *insert_before(transcript *self, transcript_section *next)
{
    transcript_section *section = memory_allocate(sizeof *section);
    pthread_mutex_lock(&self->lock);
    *section = (transcript_section){self, next->previous, next, next->first_held, next->last_held};
    next->first_held = next->last_held = NULL;
    next->previous->next = section;
    next->previous = section;
    pthread_mutex_unlock(&self->lock);
    return section;
}

transcript_section *transcript_append(transcript *self)
{
    return insert_before(self, &self->end);
}

transcript_section *transcript_fork(transcript_section *section)
{
    return section ? insert_before(section->whole, section) : NULL;
}

/* False if there is no room on disk either; the text then stays in memory after all. */
static bool spill(transcript *self, text_span text)
{
    if (!self->overflow)
        self->overflow = tmpfile();
    return self->overflow && pwrite(fileno(self->overflow), text.bytes, text.length, self->overflow_size) ==
                                 (ssize_t)text.length;
}

static void hold(transcript *self, transcript_section *section, text_span text)
{
    bool spilled = self->held_in_memory + text.length > MEMORY_LIMIT && spill(self, text);
    held_text *held = memory_allocate(sizeof *held + (spilled ? 0 : text.length));
    *held = (held_text){.size = text.length, .offset = spilled ? self->overflow_size : -1};
    if (spilled) {
        self->overflow_size += (off_t)text.length;
    } else {
        copy_bytes(held->bytes, text.bytes, text.length);
        self->held_in_memory += text.length;
    }
    *(section->last_held ? &section->last_held->next : &section->first_held) = held;
    section->last_held = held;
}

static void copy_out(const transcript *self, const held_text *held)
{
    if (held->offset < 0) {
        (void)fwrite(held->bytes, 1, held->size, self->stream);
        return;
    }
    char bytes[COPY_SIZE];
    for (size_t done = 0; done < held->size;) {
        ssize_t got = pread(fileno(self->overflow), bytes, MIN(sizeof bytes, held->size - done),
                            held->offset + (off_t)done);
        if (got <= 0)
            return;
        done += fwrite(bytes, 1, (size_t)got, self->stream) ? (size_t)got : held->size;
    }
}

static void release_held(transcript *self, transcript_section *section)
{
    for (held_text *held = section->first_held, *next; held; held = next) {
        next = held->next;
        copy_out(self, held);
        self->held_in_memory -= held->offset < 0 ? held->size : 0;
        free(held);
    }
    section->first_held = section->last_held = NULL;
}

void transcript_write(transcript_section *section, text_span text)
{
    if (!section || !text.length)
        return;
    transcript *self = section->whole;
    pthread_mutex_lock(&self->lock);
    if (section == self->end.next)
        (void)fwrite(text.bytes, 1, text.length, self->stream);
    else
        hold(self, section, text);
    pthread_mutex_unlock(&self->lock);
}

void transcript_close(transcript_section *section)
{
    if (!section)
        return;
    transcript *self = section->whole;
    pthread_mutex_lock(&self->lock);
    transcript_section *next = section->next;
    if (section->last_held) {
        section->last_held->next = next->first_held;
        next->first_held = section->first_held;
        if (!next->last_held)
            next->last_held = section->last_held;
    }
    section->previous->next = next;
    next->previous = section->previous;
    if (next == self->end.next) {
        release_held(self, next);
        (void)fflush(self->stream);
    }
    pthread_mutex_unlock(&self->lock);
    free(section);
}

/* The lock may be held by the thread that crashed, so it is waited for only briefly. */
void transcript_salvage(transcript *self)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += 2;
    (void)pthread_mutex_timedlock(&self->lock, &deadline);
    const transcript_section *section = &self->end;
    do {
        section = section->next;
        for (const held_text *held = section->first_held; held; held = held->next)
            copy_out(self, held);
    } while (section != &self->end);
    (void)fflush(self->stream);
}
