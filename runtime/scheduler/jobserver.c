#include "runtime/scheduler/jobserver.h"

#include "runtime/scheduler/scheduler.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    RETRY_NANOSECONDS = 1000000
};

/* The last one counts, as in make. */
static const char *find_address(const char *makeflags)
{
    static const char option[] = "--jobserver-auth=";
    const char *address = NULL;
    for (const char *at = makeflags; at && (at = strstr(at, option));)
        address = at += strlen(option);
    return address;
}

static int open_fifo(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISFIFO(status.st_mode) ? open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC)
                                                                : -1;
}

/* An inherited pipe is opened afresh, since making it non-blocking would do so for make as well. */
static int open_inherited(const char *address)
{
    char *rest;
    long reading = strtol(address, &rest, 10);
    long writing = *rest == ',' ? strtol(rest + 1, NULL, 10) : -1;
    struct stat read_end, write_end;
    if (reading <= STDERR_FILENO || fstat((int)reading, &read_end) != 0 ||
        fstat((int)writing, &write_end) != 0 || read_end.st_ino != write_end.st_ino)
        return -1;
    char path[64];
    (void)snprintf(path, sizeof path, "/proc/self/fd/%ld", reading);
    return open_fifo(path);
}

bool jobserver_open(jobserver *self, const char *makeflags)
{
    const char *address = find_address(makeflags);
    if (!address)
        return false;
    *self = (jobserver){0};
    if (strncmp(address, "fifo:", strlen("fifo:")) == 0) {
        address += strlen("fifo:");
        char *path = memory_copy_text(address, strcspn(address, " "));
        self->descriptor = open_fifo(path);
        free(path);
    } else {
        self->descriptor = open_inherited(address);
    }
    return true;
}

static void give_back(const jobserver *self, const char *tokens, int count)
{
    while (count > 0 && write(self->descriptor, tokens, 1) == 1)
        tokens++, count--;
}

bool jobserver_take(jobserver *self)
{
    int held = atomic_load_explicit(&self->held, memory_order_relaxed);
    uint64_t now = clock_now();
    if (self->descriptor < 0 || held < 0 || held == JOBSERVER_TOKEN_LIMIT || now < self->next_try)
        return false;
    char *token = &self->tokens[held];
    if (read(self->descriptor, token, 1) != 1) {
        self->next_try = now + RETRY_NANOSECONDS;
        return false;
    }
    if (atomic_compare_exchange_strong(&self->held, &held, held + 1))
        return true;
    give_back(self, token, 1);
    return false;
}

void jobserver_release(jobserver *self)
{
    give_back(self, self->tokens, atomic_exchange(&self->held, -1));
}

void jobserver_close(jobserver *self)
{
    jobserver_release(self);
    if (self->descriptor >= 0)
        close(self->descriptor);
}
