/* A file being written. A regular file is drafted without a name and takes its place only when complete, so
 * no failure, crash or signal leaves part of one. Anything else is written directly. */
#pragma once

#include "support/memory.h"

/* Zero-initialized is closed. */
typedef struct {
    int descriptor;
    bool is_open;
    bool is_seekable; /* takes writes at any offset, in any order */
    bool replaces;    /* `target` exists */
    char *target;     /* the regular file's path, past any symbolic links; NULL if written directly */
    char *draft;      /* the draft's name, while it has one */
} output_file;

/* "-" is standard output. Returns 0 or an errno; call output_file_close either way. */
int output_file_open(output_file *file, const char *path);

/* Says that this range will be written, which spares each write finding room for itself. */
void output_file_reserve(const output_file *file, uint64_t offset, uint64_t size);

/* Puts the draft in its target's place. Returns 0 or an errno. */
int output_file_publish(output_file *file);

/* Drops the draft unless it was published. */
void output_file_close(output_file *file);
