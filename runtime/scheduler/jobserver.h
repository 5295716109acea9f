/* A client of GNU make's jobserver: each thread beyond the first needs a token. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    JOBSERVER_TOKEN_LIMIT = 1024
};

typedef struct jobserver {
    int descriptor; /* -1 if make names a jobserver that it did not pass on; there are then no tokens */
    uint64_t next_try;
    _Atomic(int) held; /* -1 once closed; publishes that many tokens */
    char tokens[JOBSERVER_TOKEN_LIMIT];
} jobserver;

/* False if `makeflags`, which may be NULL, names no jobserver. Call it before the process opens any file. */
bool jobserver_open(jobserver *self, const char *makeflags);

/* Never waits. One thread at a time calls it. */
bool jobserver_take(jobserver *self);

/* Gives every token back and takes no more. A signal handler may call it. */
void jobserver_release(jobserver *self);

void jobserver_close(jobserver *self);
