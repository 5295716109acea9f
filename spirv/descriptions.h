/* The ops of SPIR-V in the IR: their codes and descriptions, and the maps between codes and instructions.
 *
 * Every instruction in the grammar has a code. An op's operands are the instruction's own, in order, after
 * the result type and the result; an extended instruction holds only its arguments. What passes may assume
 * about each is in grammar/semantics.txt. */
#pragma once

#include "spirv/entities.h"

enum {
    SPIRV_CODE_MODULE = CODE_FIRST_OP,
    SPIRV_CODE_FUNCTION,
    /* Their operands are the symbol, then the instruction's own. */
    SPIRV_CODE_GLOBAL_VARIABLE,
    SPIRV_CODE_UNTYPED_GLOBAL_VARIABLE,
    /* An instruction of a non-semantic set that the grammar does not have. Its operands are the set, the
     * number and the arguments. */
    SPIRV_CODE_NON_SEMANTIC,
    /* An OpLoad or OpCopyObject of an image, a sampler or a sampled image: it stays in the block that uses
     * it. */
    SPIRV_CODE_HANDLE_LOAD,
    SPIRV_CODE_HANDLE_COPY,
    SPIRV_CODE_FIRST_INSTRUCTION,
    SPIRV_CODE_COUNT = SPIRV_CODE_FIRST_INSTRUCTION + SPIRV_INSTRUCTION_COUNT
};

extern const plait_op_description spirv_descriptions[SPIRV_CODE_COUNT];

/* The opcode that each code before SPIRV_CODE_FIRST_INSTRUCTION is written as; OpNop if there is none. */
extern const uint16_t spirv_variant_opcodes[SPIRV_CODE_FIRST_INSTRUCTION];

static inline uint16_t spirv_code_of(const spirv_instruction *instruction)
{
    return (uint16_t)(SPIRV_CODE_FIRST_INSTRUCTION + (instruction - spirv_instructions));
}

/* The grammar must have the opcode. */
static inline uint16_t spirv_code_of_opcode(uint32_t opcode)
{
    assert(spirv_core_instruction(opcode));
    return (uint16_t)(SPIRV_CODE_FIRST_INSTRUCTION - 1 + spirv_opcode_slots[opcode]);
}

/* The code of an op with this result type: a load or a copy of a handle has one of its own. */
static inline uint16_t spirv_code_for_type(const plait_module *module, uint16_t code, plait_ref type)
{
    uint32_t meaning = spirv_descriptions[code].meaning;
    if ((meaning != PLAIT_MEANING_LOAD && meaning != PLAIT_MEANING_COPY) ||
        !spirv_type_is_handle(entity_at(module, type)))
        return code;
    return meaning == PLAIT_MEANING_LOAD ? SPIRV_CODE_HANDLE_LOAD : SPIRV_CODE_HANDLE_COPY;
}

/* The core or extended instruction that an op is written as. */
static inline const spirv_instruction *spirv_instruction_of(uint32_t code)
{
    if (LIKELY(code >= SPIRV_CODE_FIRST_INSTRUCTION))
        return &spirv_instructions[code - SPIRV_CODE_FIRST_INSTRUCTION];
    return spirv_core_instruction(spirv_variant_opcodes[code]);
}

/* OpExtInst for any extended instruction. */
static inline uint32_t spirv_opcode_of(uint32_t code)
{
    const spirv_instruction *instruction = spirv_instruction_of(code);
    return instruction->set == SPIRV_SET_CORE ? instruction->opcode : SpvOpExtInst;
}
