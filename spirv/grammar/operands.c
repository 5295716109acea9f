/* Follows an instruction's layout through its words, expanding pairs, parameters and embedded opcodes. */
#include "spirv/grammar/operands.h"

static void push_layout(spirv_pattern *pattern, uint16_t layout)
{
    assert(pattern->depth < COUNT_OF(pattern->places));
    if (layout)
        pattern->places[pattern->depth++] = layout;
}

spirv_kind spirv_pattern_take(spirv_pattern *pattern)
{
    uint16_t *place = &pattern->places[pattern->depth - 1];
    spirv_slot slot = spirv_layouts[*place];
    if (slot.quantifier != SPIRV_REPEATED)
        ++*place;

    const spirv_kind_info *info = &spirv_kinds[slot.kind];
    if (info->operand_class != SPIRV_OPERAND_PAIR)
        return slot.kind;
    push_layout(pattern, (uint16_t)(info->first_enumerant + 1));
    return spirv_layouts[info->first_enumerant].kind;
}

static bool expand_enumerant(spirv_pattern *pattern, spirv_kind kind, uint32_t value)
{
    const spirv_enumerant *enumerant = spirv_enumerant_of(kind, value);
    if (enumerant)
        push_layout(pattern, enumerant->layout);
    return enumerant != NULL;
}

/* The highest bit goes on the stack first, so that the lowest bit's parameters are expected first. */
static bool expand_mask(spirv_pattern *pattern, spirv_kind kind, uint32_t mask)
{
    bool known = true;
    while (mask) {
        uint32_t bit = 0x80000000u >> __builtin_clz(mask);
        known &= expand_enumerant(pattern, kind, bit);
        mask ^= bit;
    }
    return known;
}

static bool expand_opcode(spirv_pattern *pattern, uint32_t opcode)
{
    const spirv_instruction *embedded = spirv_core_instruction(opcode);
    if (!embedded || !(embedded->flags & SPIRV_HAS_TYPE) || embedded->flags & SPIRV_DECLARES_CONSTANT ||
        opcode == SpvOpExtInst || opcode == SpvOpExtInstWithForwardRefsKHR)
        return false;
    spirv_pattern_begin(pattern, embedded);
    return true;
}

bool spirv_pattern_expand(spirv_pattern *pattern, spirv_kind kind, uint32_t value)
{
    switch (spirv_kinds[kind].operand_class) {
    case SPIRV_OPERAND_ENUMERANT:
        return expand_enumerant(pattern, kind, value);
    case SPIRV_OPERAND_MASK:
        return expand_mask(pattern, kind, value);
    case SPIRV_OPERAND_OPCODE:
        return expand_opcode(pattern, value);
    default:
        return true;
    }
}

static bool stop(spirv_walk *walk, spirv_walk_status status)
{
    walk->status = status;
    walk->word_count = 0;
    return false;
}

static bool take_operand(spirv_walk *walk, uint32_t remaining)
{
    walk->kind = spirv_pattern_take(&walk->pattern);
    walk->operand_class = spirv_kinds[walk->kind].operand_class;
    walk->word_count = 1;
    walk->is_unknown = false;

    if (walk->operand_class == SPIRV_OPERAND_STRING) {
        walk->word_count = (uint32_t)(spirv_string_at(walk->words, remaining).length / 4 + 1);
        return walk->word_count <= remaining || stop(walk, SPIRV_WALK_UNTERMINATED_STRING);
    }
    if (walk->operand_class == SPIRV_OPERAND_NUMBER) {
        walk->word_count = walk->number_words ? walk->number_words : remaining;
        return walk->word_count <= remaining || stop(walk, SPIRV_WALK_TOO_SHORT);
    }
    if (walk->operand_class >= SPIRV_OPERAND_ENUMERANT)
        walk->is_unknown = !spirv_pattern_expand(&walk->pattern, walk->kind, walk->words[0]);
    return true;
}

bool spirv_walk_next(spirv_walk *walk)
{
    walk->words += walk->word_count;
    spirv_slot slot = spirv_pattern_peek(&walk->pattern);
    uint32_t remaining = (uint32_t)(walk->end - walk->words);

    if (remaining == 0)
        return stop(walk, slot.quantifier == SPIRV_ONCE ? SPIRV_WALK_TOO_SHORT : SPIRV_WALK_OK);
    if (UNLIKELY(walk->is_unknown) && spirv_kinds[walk->kind].has_parameters)
        return stop(walk, SPIRV_WALK_UNKNOWN_PARAMETERS);
    if (slot.kind == SPIRV_KIND_END)
        return stop(walk, SPIRV_WALK_TOO_LONG);
    return take_operand(walk, remaining);
}

const char *spirv_walk_problem(spirv_walk_status status)
{
    static const char *const problems[] = {
        [SPIRV_WALK_OK] = "is well formed",
        [SPIRV_WALK_TOO_SHORT] = "has too few operands",
        [SPIRV_WALK_TOO_LONG] = "has too many operands",
        [SPIRV_WALK_UNTERMINATED_STRING] = "has a string that does not end",
        [SPIRV_WALK_UNKNOWN_PARAMETERS] = "has an unknown enumerant that may take parameters",
    };
    return problems[status];
}
