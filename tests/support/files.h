/* Files for tests. Each function ends the process if the system refuses. */
#pragma once

#include "support/buffer.h"

/* Makes an empty temporary folder the working directory, and removes it again. */
void enter_temporary_folder(void);
void leave_temporary_folder(void);

/* The caller frees the buffer. */
buffer read_whole_file(const char *path);
void write_test_file(const char *path, const void *bytes, size_t size);

size_t count_folder_entries(const char *path);
