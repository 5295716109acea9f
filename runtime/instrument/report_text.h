/* How reports reach people and files. */
#pragma once

#include "ir/diagnostics.h"
#include "support/buffer.h"

#include <stdio.h>

/* The banner that MLIR's reports have. */
void report_begin(buffer *out, const char *title);

/* Each writes the text and frees it. False, with an error, if it could not. */
bool report_to_stream(buffer *text, FILE *stream, plait_diagnostics *out);
bool report_to_file(buffer *text, const char *path, plait_diagnostics *out);

/* True for an errno of 0; otherwise an error that the file could not be written. */
bool report_written(const char *path, int error, plait_diagnostics *out);

/* Returns 0 or an errno. */
int write_whole_file(const char *path, const buffer *text);
