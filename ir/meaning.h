/* The families and operand lists of meanings. */
#pragma once

#include "plait/description.h"

/* Designates a run of entries in a table by meaning, which must be marked `__extension__`. */
#define MEANINGS(first, last) (PLAIT_MEANING_##first)...(PLAIT_MEANING_##last)

typedef struct {
    /* A letter for each operand: v a value, l a literal, e an edge, * anything. */
    const char *operands;
    const char *repeated; /* may follow any number of times */
    bool has_result;
    bool has_address; /* the description's address operand must be there */
    bool has_value;   /* and its value operand */
} meaning_signature;

extern const meaning_signature meaning_signatures[PLAIT_MEANING_COUNT];

static inline const meaning_signature *meaning_signature_of(plait_meaning meaning)
{
    return &meaning_signatures[meaning];
}

static inline bool meaning_is_between(plait_meaning meaning, plait_meaning first, plait_meaning last)
{
    return meaning >= first && meaning <= last;
}

static inline bool meaning_is_integer_arithmetic(plait_meaning meaning)
{
    return meaning_is_between(meaning, PLAIT_MEANING_ADD, PLAIT_MEANING_SCLAMP);
}

static inline bool meaning_is_integer_comparison(plait_meaning meaning)
{
    return meaning_is_between(meaning, PLAIT_MEANING_EQ, PLAIT_MEANING_UGE);
}

static inline bool meaning_is_float_arithmetic(plait_meaning meaning)
{
    return meaning_is_between(meaning, PLAIT_MEANING_FADD, PLAIT_MEANING_FMIX);
}

static inline bool meaning_is_float_comparison(plait_meaning meaning)
{
    return meaning_is_between(meaning, PLAIT_MEANING_FFALSE, PLAIT_MEANING_FTRUE);
}

static inline bool meaning_is_conversion(plait_meaning meaning)
{
    return meaning_is_between(meaning, PLAIT_MEANING_URESIZE, PLAIT_MEANING_BITCAST);
}

/* Each lane of the result depends only on the same lane of the operands. */
static inline bool meaning_is_elementwise(plait_meaning meaning)
{
    return meaning_is_between(meaning, PLAIT_MEANING_ADD, PLAIT_MEANING_F_TO_S);
}

/* The folder knows it. */
static inline bool meaning_can_fold(plait_meaning meaning)
{
    return meaning_is_between(meaning, PLAIT_MEANING_COPY, PLAIT_MEANING_ALL);
}

/* What may be done with it depends on the format's float_rules. */
static inline bool meaning_uses_floats(plait_meaning meaning)
{
    return meaning_is_between(meaning, PLAIT_MEANING_FADD, PLAIT_MEANING_FTRUE) ||
           meaning_is_between(meaning, PLAIT_MEANING_FRESIZE, PLAIT_MEANING_F_TO_S) ||
           meaning_is_between(meaning, PLAIT_MEANING_VECTOR_SCALE, PLAIT_MEANING_DOT);
}

enum {
    OUTCOME_EQUAL = 1,
    OUTCOME_GREATER = 2,
    OUTCOME_LESS = 4,
    OUTCOME_UNORDERED = 8
};

/* The outcomes for which an integer or float comparison is true. */
uint32_t comparison_outcomes(plait_meaning meaning);

/* The comparison of the same family (float, signed or unsigned) that is true for these outcomes. None for an
 * integer comparison that would be always or never true. */
plait_meaning comparison_with_outcomes(plait_meaning family, uint32_t outcomes);

/* Its edges pass values that passes may change. */
static inline bool meaning_is_branch(plait_meaning meaning)
{
    return meaning_is_between(meaning, PLAIT_MEANING_BRANCH, PLAIT_MEANING_SWITCH);
}

/* Its result points into the same allocation as its first operand. */
static inline bool meaning_derives_pointer(plait_meaning meaning)
{
    return meaning_is_between(meaning, PLAIT_MEANING_ACCESS_CHAIN, PLAIT_MEANING_VIEW);
}
