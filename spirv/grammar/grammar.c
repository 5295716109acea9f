/* Look-ups in the grammar's tables, by name and by value. */
#include "spirv/grammar/grammar.h"

/* FNV-1a, which generate.py repeats to lay out the table. */
static uint32_t hash_spelling(uint32_t scope, text_span name)
{
    uint32_t hash = 2166136261u ^ scope;
    for (size_t i = 0; i < name.length; i++)
        hash = (hash ^ (uint8_t)name.bytes[i]) * 16777619u;
    return hash ^ hash >> 16;
}

static const spirv_spelling *find_spelling(uint32_t scope, text_span name)
{
    for (uint32_t hash = hash_spelling(scope, name);; hash++) {
        uint32_t entry = spirv_spelling_slots[hash % SPIRV_SPELLING_SLOTS];
        if (!entry)
            return NULL;
        const spirv_spelling *spelling = &spirv_spellings[entry - 1];
        if (spelling->scope == scope && text_is(name, spirv_strings + spelling->name))
            return spelling;
    }
}

const spirv_instruction *spirv_instruction_named(spirv_set set, text_span name)
{
    const spirv_spelling *spelling = find_spelling(SPIRV_KIND_COUNT + (uint32_t)set, name);
    return spelling ? &spirv_instructions[spelling->index] : NULL;
}

spirv_set spirv_set_named(text_span name)
{
    for (spirv_set set = SPIRV_SET_CORE; set < SPIRV_SET_COUNT; set++) {
        text_span known = text_of(spirv_strings + spirv_sets[set].name);
        if (known.length == 0)
            continue;
        bool is_versioned = known.bytes[known.length - 1] == '.';
        if (is_versioned ? text_starts_with(name, known.bytes) : text_equal(name, known))
            return set;
    }
    return text_starts_with(name, "NonSemantic.") ? SPIRV_SET_UNKNOWN_NON_SEMANTIC : SPIRV_SET_UNKNOWN;
}

const spirv_enumerant *spirv_enumerant_of(spirv_kind kind, uint32_t value)
{
    const spirv_enumerant *enumerants = &spirv_enumerants[spirv_kinds[kind].first_enumerant];
    uint32_t count = spirv_kinds[kind].enumerant_count;

    /* The common enumerants are numbered from zero with few gaps, so most sit at their own value. */
    uint32_t low = 0, high = value < count ? value + 1 : count;
    if (high && enumerants[high - 1].value == value)
        return &enumerants[high - 1];
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (enumerants[middle].value == value)
            return &enumerants[middle];
        if (enumerants[middle].value < value)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

const spirv_enumerant *spirv_enumerant_named(spirv_kind kind, text_span name)
{
    const spirv_spelling *spelling = find_spelling(kind, name);
    return spelling ? &spirv_enumerants[spelling->index] : NULL;
}

uint32_t spirv_capability_index(uint32_t capability)
{
    const spirv_enumerant *enumerant = spirv_enumerant_of(SPIRV_KIND_CAPABILITY, capability);
    return enumerant ? (uint32_t)(enumerant - spirv_capability_at(0)) : SPIRV_LIST_END;
}

uint32_t spirv_extension_index(text_span name)
{
    const spirv_spelling *spelling = find_spelling(SPIRV_KIND_END, name);
    return spelling ? spelling->index : SPIRV_LIST_END;
}
