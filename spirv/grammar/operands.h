/* Tells an instruction's ids from its literals and strings.
 *
 * Most instructions are simple, and a bit mask says which words are ids. A walk handles every instruction. */
#pragma once

#include "spirv/grammar/words.h"

/* Whether `count` operand words are right for the instruction and each is an id or a one-word literal, as
 * spirv_simple_is_literal says. Enumerants that take no parameters count as literals and are not checked. */
static inline bool spirv_is_simple(const spirv_instruction *instruction, uint32_t count)
{
    return count >= instruction->simple_minimum && count <= instruction->simple_maximum;
}

static inline bool spirv_simple_is_literal(const spirv_instruction *instruction, uint32_t index)
{
    return instruction->literal_mask >> MIN(index, 31) & 1;
}

/* The operands still expected: a stack of places in layouts. Parameters have none of their own, so the
 * deepest it gets is the instruction's layout under one for each bit of a mask. */
typedef struct {
    uint32_t depth;
    uint16_t places[34];
} spirv_pattern;

static inline void spirv_pattern_begin(spirv_pattern *pattern, const spirv_instruction *instruction)
{
    pattern->depth = 1;
    pattern->places[0] = instruction->layout;
}

/* The slot that the next operand fills, of kind SPIRV_KIND_END if there can be no more. The operands may
 * end here unless its quantifier is SPIRV_ONCE. */
static inline spirv_slot spirv_pattern_peek(spirv_pattern *pattern)
{
    while (pattern->depth > 1 && spirv_layouts[pattern->places[pattern->depth - 1]].kind == SPIRV_KIND_END)
        pattern->depth--;
    return spirv_layouts[pattern->places[pattern->depth - 1]];
}

/* Steps over the slot just peeked at, and returns the operand's kind: for a pair, that of its first half. */
spirv_kind spirv_pattern_take(spirv_pattern *pattern);

/* After taking an enumerant, a mask or an opcode: expects what follows from its value. False if the grammar
 * does not have the value, or OpSpecConstantOp cannot hold that opcode. */
bool spirv_pattern_expand(spirv_pattern *pattern, spirv_kind kind, uint32_t value);

typedef enum {
    SPIRV_WALK_OK,
    SPIRV_WALK_TOO_SHORT,
    SPIRV_WALK_TOO_LONG,
    SPIRV_WALK_UNTERMINATED_STRING,
    /* The last operand yielded is not in the grammar, and the words after it may be its parameters. */
    SPIRV_WALK_UNKNOWN_PARAMETERS
} spirv_walk_status;

typedef struct {
    /* The current operand. */
    spirv_operand_class operand_class;
    spirv_kind kind;
    const uint32_t *words;
    uint32_t word_count;
    bool is_unknown; /* an enumerant, a bit of a mask or an opcode that the grammar does not have */

    spirv_walk_status status; /* once the walk has ended */

    const uint32_t *end;
    uint32_t number_words;
    spirv_pattern pattern;
} spirv_walk;

/* `operands` are in host byte order. `number_words` is the width of a SPIRV_OPERAND_NUMBER, which for
 * OpSwitch the caller takes from the selector's type; 0 gives a number all the remaining words. */
static inline void spirv_walk_begin(spirv_walk *walk, const spirv_instruction *instruction,
                                    const uint32_t *operands, uint32_t count, uint32_t number_words)
{
    walk->words = operands;
    walk->word_count = 0;
    walk->is_unknown = false;
    walk->status = SPIRV_WALK_OK;
    walk->end = operands + count;
    walk->number_words = number_words;
    spirv_pattern_begin(&walk->pattern, instruction);
}

/* Moves to the next operand. False at the end or at a fault: then see `status`, and `words` is the first word
 * not yielded. An unknown enumerant ends the walk only if parameters of unknown kinds may follow it. */
bool spirv_walk_next(spirv_walk *walk);

/* Completes a sentence that starts with the instruction's name: "has too few operands". */
const char *spirv_walk_problem(spirv_walk_status status);

/* The string that starts at `words`, up to its NUL or the end of the words. */
static inline text_span spirv_string_at(const uint32_t *words, uint32_t word_count)
{
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "strings fill each word from its low byte");
    return (text_span){(const char *)words, strnlen((const char *)words, (size_t)word_count * 4)};
}
