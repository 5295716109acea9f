/* The bytes of one input, followed by the zeros that the MLIR scanner reads past the end. */
#pragma once

#include "ir/diagnostics.h"

typedef struct input_file {
    text_span contents;
    size_t mapped_size; /* 0 if the contents are from malloc */
} input_file;

/* Maps a large file and reads any other. "-" is standard input. On failure `*input` is empty. */
bool input_open(input_file *input, const char *path, plait_diagnostics *out);

input_file input_copy(const void *bytes, size_t size);

/* Leaves it empty; closing an empty one does nothing. */
/* Gives the pages of one of `count` equal parts of a mapped input back. Threads may do different parts at
 * once. */
void input_drop_part(const input_file *input, size_t part, size_t count);

void input_close(input_file *input);

/* What diagnostics call the input at this path. */
const char *input_name(const char *path);

/* Reports "PATH: error: cannot ACTION: REASON" unless `error`, an errno, is 0. Returns whether it is. */
bool check_file_error(int error, const char *action, const char *path, plait_diagnostics *out);
