/* Instructions as the words of a binary, in the host's byte order. */
#pragma once

#include "spirv/grammar/grammar.h"
#include "support/vector.h"

/* The words of the header. */
enum {
    HEADER_MAGIC,
    HEADER_VERSION,
    HEADER_GENERATOR,
    HEADER_BOUND,
    HEADER_SCHEMA
};

typedef struct {
    const uint32_t *words;
    uint32_t count;
} word_span;

static inline uint32_t instruction_opcode(const uint32_t *instruction)
{
    return instruction[0] & 0xFFFF;
}

static inline uint32_t instruction_length(const uint32_t *instruction)
{
    return instruction[0] >> 16;
}

static inline uint32_t instruction_head(uint32_t opcode, uint32_t length)
{
    return length << 16 | opcode;
}

/* Whether it is an OpExtInst, in either of its forms. */
static inline bool instruction_is_extended(const uint32_t *instruction)
{
    uint32_t opcode = instruction_opcode(instruction);
    return opcode == SpvOpExtInst || opcode == SpvOpExtInstWithForwardRefsKHR;
}

/* Returns where they start. `memory` is as for any vector. */
static inline uint32_t append_words(arena *memory, u32_vector *to, const uint32_t *words, size_t count)
{
    uint32_t start = to->count;
    VECTOR_RESERVE(memory, to, start + count);
    if (count)
        memcpy(to->items + start, words, count * sizeof *words);
    to->count += (uint32_t)count;
    return start;
}

/* How many words a string of this length fills, with its NUL. */
static inline uint32_t string_word_count(size_t length)
{
    return (uint32_t)(length / sizeof(uint32_t) + 1);
}

#define FOR_EACH_INSTRUCTION(instruction, span)                      \
    for (const uint32_t *instruction = (span).words;                 \
         (span).count && instruction != (span).words + (span).count; \
         instruction += instruction_length(instruction))
