/* The skip-scan: an outline of the source, made in parallel before any of it is parsed. */
#pragma once

#include "mlir/module_data.h"

/* Whole lines. Depths count open braces. */
typedef struct {
    uint32_t begin;
    int32_t depth;        /* at `begin` */
    int32_t lowest_depth; /* anywhere in it */
    uint32_t cut; /* the first of its shallowest lines that look like the start of an op; 0 for none */
    int32_t cut_depth;
} source_slice;

typedef struct {
    source_slice *slices; /* one more marks the end */
    uint32_t slice_count;
} source_outline;

/* Also gives the module every `#name =` and `!name =` outside braces, or with `trusts_braces` off, anywhere.
 * The outline is only a guess, since `//` in a dialect's text is no comment. The caller frees `slices`. */
source_outline scan_source(worker *self, mlir_module_data *data, bool trusts_braces, arena *alias_memory);

/* Whether a brace that is open at `at` closes before `end`, which is the end of a line. */
bool closes_before(const char *at, const char *end);

/* The slice that holds an offset. */
uint32_t slice_at(const source_outline *outline, uint32_t offset);
