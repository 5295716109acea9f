#include "ir/meaning.h"

__extension__ const meaning_signature meaning_signatures[PLAIT_MEANING_COUNT] = {
    [MEANINGS(NONE, EXTRA_RESULT)] = {"", .repeated = "*"},
    [PLAIT_MEANING_CONSTANT] = {"*", .repeated = "", .has_result = true},
    [PLAIT_MEANING_UNDEF] = {"", .repeated = "", .has_result = true},
    [PLAIT_MEANING_COPY] = {"v", .repeated = "", .has_result = true},
    [MEANINGS(ADD, ASHR)] = {"vv", .repeated = "", .has_result = true},
    [MEANINGS(NEG, BIT_REVERSE)] = {"v", .repeated = "", .has_result = true},
    [MEANINGS(UCLAMP, SCLAMP)] = {"vvv", .repeated = "", .has_result = true},
    [MEANINGS(EQ, ATAN2)] = {"vv", .repeated = "", .has_result = true},
    [MEANINGS(FNEG, TANH)] = {"v", .repeated = "", .has_result = true},
    [MEANINGS(FMA, FMIX)] = {"vvv", .repeated = "", .has_result = true},
    [MEANINGS(FFALSE, FTRUE)] = {"vv", .repeated = "", .has_result = true},
    [MEANINGS(URESIZE, BITCAST)] = {"v", .repeated = "", .has_result = true},
    [PLAIT_MEANING_SELECT] = {"vvv", .repeated = "", .has_result = true},
    [PLAIT_MEANING_CONSTRUCT] = {"", .repeated = "v", .has_result = true},
    [PLAIT_MEANING_EXTRACT] = {"v", .repeated = "l", .has_result = true},
    [MEANINGS(INSERT, SHUFFLE)] = {"vv", .repeated = "l", .has_result = true},
    [PLAIT_MEANING_EXTRACT_DYNAMIC] = {"vv", .repeated = "", .has_result = true},
    [PLAIT_MEANING_INSERT_DYNAMIC] = {"vvv", .repeated = "", .has_result = true},
    [MEANINGS(VECTOR_SCALE, DOT)] = {"vv", .repeated = "", .has_result = true},
    [MEANINGS(ANY, ALL)] = {"v", .repeated = "", .has_result = true},
    [MEANINGS(LOCAL, ALLOCATE)] = {"", .repeated = "*", .has_result = true},
    [PLAIT_MEANING_FREE] = {"", .repeated = "*", .has_address = true},
    [PLAIT_MEANING_LOAD] = {"", .repeated = "*", .has_result = true, .has_address = true},
    [MEANINGS(STORE, COPY_MEMORY)] = {"", .repeated = "*", .has_address = true, .has_value = true},
    [PLAIT_MEANING_COPY_BYTES] = {"vvv", .repeated = "*"},
    [PLAIT_MEANING_ACCESS_CHAIN] = {"v", .repeated = "v", .has_result = true},
    [PLAIT_MEANING_ELEMENT_CHAIN] = {"vv", .repeated = "v", .has_result = true},
    [MEANINGS(SAME_ADDRESS, VIEW)] = {"v", .repeated = "*", .has_result = true},
    [PLAIT_MEANING_ADDRESS_OF] = {"*", .repeated = "", .has_result = true},
    [PLAIT_MEANING_LIFETIME] = {"", .repeated = "*", .has_address = true},
    [MEANINGS(DEBUG_DECLARE, DEBUG_VALUE)] = {"", .repeated = "*"},
    [PLAIT_MEANING_CALL] = {"v", .repeated = "*"},
    [PLAIT_MEANING_RETURN] = {"", .repeated = "v"},
    [PLAIT_MEANING_BRANCH] = {"e", .repeated = ""},
    [PLAIT_MEANING_COND_BRANCH] = {"vee", .repeated = "l"},
    [PLAIT_MEANING_SWITCH] = {"ve", .repeated = "le"},
    [MEANINGS(UNREACHABLE, ABORT)] = {"", .repeated = "*"},
    [MEANINGS(ASSERT, IF)] = {"v", .repeated = ""},
    [PLAIT_MEANING_FOR] = {"vvv", .repeated = "v"},
    [MEANINGS(LOOP, SCOPE)] = {"", .repeated = "v"},
    [PLAIT_MEANING_REGION_SWITCH] = {"v", .repeated = "l"},
    [PLAIT_MEANING_YIELD] = {"", .repeated = "v"},
    [PLAIT_MEANING_CONDITION] = {"v", .repeated = "v"},
};

static const uint8_t integer_outcomes[PLAIT_MEANING_UGE + 1] = {
    [PLAIT_MEANING_EQ] = OUTCOME_EQUAL,    [PLAIT_MEANING_NE] = OUTCOME_LESS | OUTCOME_GREATER,
    [PLAIT_MEANING_SLT] = OUTCOME_LESS,    [PLAIT_MEANING_SLE] = OUTCOME_LESS | OUTCOME_EQUAL,
    [PLAIT_MEANING_SGT] = OUTCOME_GREATER, [PLAIT_MEANING_SGE] = OUTCOME_GREATER | OUTCOME_EQUAL,
    [PLAIT_MEANING_ULT] = OUTCOME_LESS,    [PLAIT_MEANING_ULE] = OUTCOME_LESS | OUTCOME_EQUAL,
    [PLAIT_MEANING_UGT] = OUTCOME_GREATER, [PLAIT_MEANING_UGE] = OUTCOME_GREATER | OUTCOME_EQUAL,
};

uint32_t comparison_outcomes(plait_meaning meaning)
{
    return meaning_is_float_comparison(meaning) ? meaning - PLAIT_MEANING_FFALSE : integer_outcomes[meaning];
}

plait_meaning comparison_with_outcomes(plait_meaning family, uint32_t outcomes)
{
    if (meaning_is_float_comparison(family))
        return PLAIT_MEANING_FFALSE + outcomes;
    for (plait_meaning meaning = PLAIT_MEANING_EQ; meaning <= PLAIT_MEANING_SGE; meaning++) {
        if (integer_outcomes[meaning] != (outcomes & ~(uint32_t)OUTCOME_UNORDERED))
            continue;
        bool needs_unsigned = meaning >= PLAIT_MEANING_SLT && family >= PLAIT_MEANING_ULT;
        return needs_unsigned ? meaning + (PLAIT_MEANING_ULT - PLAIT_MEANING_SLT) : meaning;
    }
    return PLAIT_MEANING_NONE;
}
