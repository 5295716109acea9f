/* The end of a command on one large file. Replacing the old output takes the kernel milliseconds, and so does
 * taking back the memory, which it would otherwise do on one thread at exit. */
#pragma once

#include "driver/job.h"

/* Commits the item's sink, destroys its module and closes the input, all at once. False if committing failed.
 */
bool commit_and_return_memory(worker *self, job_item *item, input_file *input);
