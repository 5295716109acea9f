/* spirv-opt's names for passes. */
#pragma once

#include "support/text.h"

typedef enum {
    SPELLING_PLAIN,
    SPELLING_LIMIT, /* may have =N, which bounds spirv-opt's work; our pass needs no bound */
    SPELLING_RATIO, /* may have =RATIO, likewise */
    SPELLING_PAIRS  /* needs "ID:VALUE ...", which becomes the option `values` of the one pass */
} spelling_value;

typedef struct {
    const char *flag;   /* without its dashes */
    const char *passes; /* as plait_pipeline_add_list takes them; they do at least the flag's job */
    const char *help;
    spelling_value value;
} spelling;

extern const spelling spellings[];
extern const size_t spelling_count;

/* NULL if there is none. */
const spelling *find_spelling(text_span flag);

/* What follows the flag in --help. */
const char *spelling_value_shown(const spelling *row);

/* Whether spirv-opt has this flag, though plait does not. */
bool is_unsupported_spelling(const char *flag);
