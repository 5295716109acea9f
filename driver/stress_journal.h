/* What each pass did in one trial of --stress, so that two trials can be compared pass by pass.
 *
 * An entry is three strings, each ended by a NUL: the pass, its function or nothing, and a hash of what it
 * did. A journal has one for every run of a pass, in module order. */
#pragma once

#include "plait/pipeline.h"
#include "support/buffer.h"

#include <stdio.h>

typedef struct passes_under_way passes_under_way;

/* Made before the trial's process is, and shared with it. */
typedef struct {
    FILE *entries;
    passes_under_way *under_way;
} stress_journal;

/* False if there is no room for it. */
bool journal_open(stress_journal *self);

/* In the trial's process. It separates passes as printing IR does, so that the command that is shown takes
 * the same schedule. */
void journal_attach(stress_journal *self, plait_pass_manager *manager);

/* After the trial: its entries or, if it crashed or hung in a pass, one entry for just that pass. Sets
 * `*was_cut_short` to say which. */
buffer journal_close(stress_journal *self, bool *was_cut_short);

/* The serial journal's first entry that the other lacks; NULL if there is none. */
const char *journal_first_difference(const buffer *serial, const buffer *other);
