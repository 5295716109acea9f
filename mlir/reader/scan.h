/* The skip-scan: an outline of the source, made in parallel before any of it is parsed. */
#pragma once

#include "runtime/scheduler/scheduler.h"
#include "support/text.h"
#include "support/vector.h"

/* Whole lines. Depths count open braces. */
typedef struct {
    uint32_t begin;
    int32_t depth;        /* at `begin` */
    int32_t lowest_depth; /* anywhere in it */
    uint32_t cut; /* the first of its shallowest lines that look like the start of an op; 0 for none */
    int32_t cut_depth;
    uint32_t region_count; /* roughly */
} source_slice;

typedef struct {
    source_slice *slices; /* one more marks the end */
    uint32_t slice_count;
    size_t region_count;
    u32_vector *alias_offsets; /* by slice: of each `#name =` and `!name =` */
} source_outline;

/* Looks for aliases at the starts of lines that may be outside braces, or if it is thorough, everywhere. The
 * outline is only a guess, since `//` in a dialect's text is no comment. */
source_outline scan_source(worker *self, text_span source, bool is_thorough);
void outline_destroy(source_outline *outline);

/* Whether a brace that is open at `at` closes before `end`, which is the end of a line. */
bool closes_before(const char *at, const char *end);

/* The slice that holds an offset. */
uint32_t slice_at(const source_outline *outline, uint32_t offset);
