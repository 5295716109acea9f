/* All the decorations of one id, as one entity: an op's `attributes`, or an entity's `decorations`.
 *
 * Its data are the decorating instructions in input order, groups expanded, with 0 for the target and for
 * every id. Its children are pairs: where an id goes among those words, as an immediate, and the entity that
 * it names. Its `extent` holds the NODE flags of an op so decorated.
 *
 * An AuxData record about an instruction is among them as an OpExtInst, so that it follows the op. */
#pragma once

#include "spirv/entities.h"
#include "spirv/module.h"

#define SPIRV_AUXILIARY_SET "NonSemantic.AuxData"

/* The words of such a record. */
enum {
    AUXILIARY_RESULT = 2,
    AUXILIARY_NUMBER = 4,
    AUXILIARY_TARGET = 5,
    AUXILIARY_KIND = 6,
    AUXILIARY_LENGTH = 7,
    AUXILIARY_INSTRUCTION_METADATA = 5 /* its number */
};

/* None for no instructions. */
plait_ref spirv_decorations(plait_module *module, word_span instructions, const plait_ref *id_pairs,
                            uint32_t pair_count);

/* Empty for none. */
static inline word_span spirv_decoration_words(const plait_module *module, plait_ref decorations)
{
    if (!decorations)
        return (word_span){0};
    const entity *list = entity_at(module, decorations);
    return (word_span){entity_data(list), list->data_size / (uint32_t)sizeof(uint32_t)};
}

static inline uint16_t spirv_decoration_flags(const plait_module *module, plait_ref decorations)
{
    return decorations ? (uint16_t)entity_at(module, decorations)->extent : 0;
}

static inline bool decorates_member(const uint32_t *instruction)
{
    uint32_t opcode = instruction_opcode(instruction);
    return opcode == SpvOpMemberDecorate || opcode == SpvOpMemberDecorateString ||
           opcode == SpvOpMemberDecorateIdEXT;
}

/* For one of those instructions. */
static inline bool is_auxiliary_record(const uint32_t *instruction)
{
    return instruction_is_extended(instruction);
}

/* The Decoration enumerant of one of those instructions; UINT32_MAX for an AuxData record. */
static inline uint32_t decoration_kind(const uint32_t *instruction)
{
    return is_auxiliary_record(instruction) ? UINT32_MAX : instruction[2 + decorates_member(instruction)];
}

/* The first instruction that gives the id itself, not a member, this decoration; NULL if there is none. Its
 * parameters start at word 3. */
const uint32_t *spirv_find_decoration(const plait_module *module, plait_ref decorations, uint32_t kind);

/* The first parameter of that instruction. False if there is none. */
bool spirv_decoration_value(const plait_module *module, plait_ref decorations, uint32_t kind,
                            uint32_t *value);

/* The entity that a word of one of the instructions stands for; none if it is no id. */
plait_ref spirv_decoration_operand(const plait_module *module, plait_ref decorations, const uint32_t *word);

/* False if there is no LinkageAttributes. `name` may be NULL. */
bool spirv_linkage(const plait_module *module, plait_ref decorations, uint32_t *linkage_type,
                   text_span *name);

/* Those for which `keep` is true. */
plait_ref spirv_filter_decorations(plait_module *module, plait_ref decorations,
                                   bool (*keep)(const uint32_t *instruction, const void *context),
                                   const void *context);

/* Without LinkageAttributes. */
plait_ref spirv_remove_linkage(plait_module *module, plait_ref decorations);

/* With one more instruction, which has no id operand. */
plait_ref spirv_add_decoration(plait_module *module, plait_ref decorations, const uint32_t *instruction);
