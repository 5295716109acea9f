/* Text from many threads that reaches one stream in an order fixed beforehand.
 *
 * A transcript is a sequence of sections. The first open one writes straight through; the others are held
 * back, in memory up to a limit and then in a temporary file, so that no writer ever waits for another's
 * turn. */
#pragma once

#include "support/text.h"

#include <stdio.h>

/* Any thread may use it at any time. */
typedef struct transcript transcript;

/* One thread at a time uses it. Wherever one is taken, NULL stands for a section that nobody reads. */
typedef struct transcript_section transcript_section;

transcript *transcript_create(FILE *stream);

/* Every section must be closed. */
void transcript_destroy(transcript *self);

/* A new section after all others. */
transcript_section *transcript_append(transcript *self);

/* A new section between what has been written to this one and what will be. */
transcript_section *transcript_fork(transcript_section *section);

void transcript_write(transcript_section *section, text_span text);

/* Ends and frees the section. */
void transcript_close(transcript_section *section);

/* For a crash: writes all that is held back, in order, and blocks every writer for good. */
void transcript_salvage(transcript *self);
