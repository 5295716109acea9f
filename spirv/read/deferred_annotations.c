/* Chains what annotates ids in roundabout ways: decoration groups, and AuxData records about instructions. */
#include "spirv/read/annotations.h"

#include "spirv/grammar/operands.h"

#include <inttypes.h>

/* Groups multiply: each of their decorations is copied to each of their targets. */
enum {
    LEAST_EXPANSION_LIMIT = 1 << 20,
    GREATEST_EXPANSION_LIMIT = 1 << 26,
    EXPANSION_FOR_EACH_WORD = 16
};

static uint32_t member_form_of(uint32_t opcode)
{
    if (opcode == SpvOpDecorateId)
        return SpvOpMemberDecorateIdEXT;
    return opcode == SpvOpDecorateString ? SpvOpMemberDecorateString : SpvOpMemberDecorate;
}

/* `target` points at the id and, for a member, its index. */
static bool copy_to_target(reader *self, const uint32_t *use, const uint32_t *decoration,
                           const uint32_t *target)
{
    bool to_member = instruction_opcode(use) == SpvOpGroupMemberDecorate;
    uint32_t opcode = instruction_opcode(decoration), length = instruction_length(decoration);
    if (length + to_member > SPIRV_MAX_INSTRUCTION_WORDS)
        return reader_fail(self, use, "makes a decoration of more than %d words",
                           SPIRV_MAX_INSTRUCTION_WORDS);
    uint32_t link = push_annotation(self, target[0], self->word_count + self->expanded.count + 1);
    VECTOR_PUSH(NULL, &self->expanded, link);
    VECTOR_PUSH(NULL, &self->expanded,
                instruction_head(to_member ? member_form_of(opcode) : opcode, length + to_member));
    append_words(NULL, &self->expanded, target, 1U + to_member);
    append_words(NULL, &self->expanded, decoration + 2, length - 2);
    return true;
}

static bool can_afford_group(reader *self, const uint32_t *use, const u32_vector *chain,
                             uint32_t target_count)
{
    for (uint32_t i = 0; i < chain->count; i++)
        self->expansion_cost +=
            (uint64_t)MAX(target_count, 1) * instruction_length(self->words + chain->items[i]);
    uint64_t limit = MIN(LEAST_EXPANSION_LIMIT + (uint64_t)EXPANSION_FOR_EACH_WORD * self->word_count,
                         GREATEST_EXPANSION_LIMIT);
    return self->expansion_cost <= limit ||
           reader_give_up(self, use, "expands the groups to more than %" PRIu64 " words", limit);
}

static bool expand_group(reader *self, const uint32_t *use, const u32_vector *chain)
{
    uint32_t step = instruction_opcode(use) == SpvOpGroupMemberDecorate ? 2 : 1;
    uint32_t length = instruction_length(use);
    if ((length - 2) % step)
        return reader_fail(self, use, "has too few operands");
    if (!can_afford_group(self, use, chain, (length - 2) / step))
        return false;
    for (const uint32_t *target = use + 2; target != use + length; target += step) {
        if (*target - 1 >= self->bound - 1 || id_value(self, *target) == UNUSABLE_ID)
            return reader_use_fault(self, use, *target);
        for (uint32_t i = chain->count; i--;) {
            const uint32_t *decoration = self->words + chain->items[i];
            uint32_t opcode = instruction_opcode(decoration);
            if ((opcode == SpvOpDecorate || opcode == SpvOpDecorateId || opcode == SpvOpDecorateString) &&
                !copy_to_target(self, use, decoration, target))
                return false;
        }
    }
    return true;
}

bool is_local_record(const reader *self, const uint32_t *instruction)
{
    if (!instruction_is_extended(instruction) || instruction_length(instruction) != AUXILIARY_LENGTH ||
        instruction[AUXILIARY_NUMBER] != AUXILIARY_INSTRUCTION_METADATA)
        return false;
    uint32_t target = instruction[AUXILIARY_TARGET];
    if (target - 1 >= self->bound - 1 || id_value(self, target))
        return false;
    plait_ref import = id_value(self, instruction[EXTENDED_SET]);
    if (!ref_is_immediate(import))
        return text_is(spirv_text_of(self->module, import), SPIRV_AUXILIARY_SET);
    const uint32_t *definition = self->words + ref_index(import);
    return instruction_opcode(definition) == SpvOpExtInstImport &&
           text_is(spirv_string_at(definition + 2, instruction_length(definition) - 2), SPIRV_AUXILIARY_SET);
}

static bool link_deferred(reader *self, const uint32_t *instruction)
{
    if (instruction_is_extended(instruction)) {
        if (is_local_record(self, instruction))
            link_to(self, instruction[AUXILIARY_TARGET], instruction);
        return true;
    }
    if (id_value(self, instruction[1]) != UNUSABLE_ID)
        return reader_use_fault(self, instruction, instruction[1]);
    u32_vector chain = chain_of(self, instruction[1], NULL);
    bool is_expanded = expand_group(self, instruction, &chain);
    free(chain.items);
    return is_expanded;
}

bool link_deferred_annotations(reader *self)
{
    for (uint32_t i = 0; i < self->segments.count; i++) {
        const u32_vector *deferred = &self->segments.items[i].deferred;
        for (uint32_t j = 0; j < deferred->count; j++)
            if (!link_deferred(self, self->words + deferred->items[j]))
                return false;
    }
    return true;
}
