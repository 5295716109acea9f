/* Makes and searches lists of decorations. */
#include "spirv/decorations.h"

#include "spirv/grammar/operands.h"

/* What a decoration makes of an op. One that is not known to be harmless may change its result. */
static uint32_t node_flags_of(uint32_t kind)
{
    switch (kind) {
    case SpvDecorationRelaxedPrecision:
        return NODE_RELAXED;
    case SpvDecorationNonUniform:
        return NODE_MARKED;
    case SpvDecorationNoContraction:
    case SpvDecorationFPFastMathMode:
    case SpvDecorationNoSignedWrap:
    case SpvDecorationNoUnsignedWrap:
    case SpvDecorationAlignment:
    case SpvDecorationAlignmentId:
    case SpvDecorationMaxByteOffset:
    case SpvDecorationMaxByteOffsetId:
    case SpvDecorationFuncParamAttr:
    case SpvDecorationUniform:
    case SpvDecorationUniformId:
    case SpvDecorationRestrict:
    case SpvDecorationAliased:
    case SpvDecorationRestrictPointer:
    case SpvDecorationAliasedPointer:
    case SpvDecorationVolatile:
    case SpvDecorationCoherent:
    case SpvDecorationNonWritable:
    case SpvDecorationNonReadable:
    case SpvDecorationConstant:
    case SpvDecorationInvariant:
    case SpvDecorationUserSemantic:
    case SpvDecorationUserTypeGOOGLE:
    case SpvDecorationAliasScopeINTEL:
    case SpvDecorationNoAliasINTEL:
    case SpvDecorationFPMaxErrorDecorationINTEL:
    case SpvDecorationLinkageAttributes:
    case UINT32_MAX:
        return 0;
    default:
        return NODE_MODIFIED;
    }
}

plait_ref spirv_decorations(plait_module *module, word_span instructions, const plait_ref *id_pairs,
                            uint32_t pair_count)
{
    entity_key key = {.code = SPIRV_ENTITY_DECORATIONS,
                      .children = id_pairs,
                      .child_count = 2 * pair_count,
                      .data = instructions.words,
                      .data_size = instructions.count * (uint32_t)sizeof(uint32_t)};
    FOR_EACH_INSTRUCTION(instruction, instructions) {
        uint32_t kind = decoration_kind(instruction);
        key.extent |= node_flags_of(kind);
        if (kind == SpvDecorationFuncParamAttr &&
            instruction[instruction_length(instruction) - 1] == SpvFunctionParameterAttributeByVal)
            key.extent |= NODE_MODIFIED; /* the function gets a copy of what the argument points to */
        if (kind == SpvDecorationVolatile || kind == SpvDecorationCoherent)
            key.flags = SPIRV_ENTITY_VOLATILE;
    }
    return instructions.count ? entity_intern(module, &key) : 0;
}

const uint32_t *spirv_find_decoration(const plait_module *module, plait_ref decorations, uint32_t kind)
{
    word_span instructions = spirv_decoration_words(module, decorations);
    FOR_EACH_INSTRUCTION(instruction, instructions)
        if (decoration_kind(instruction) == kind && !decorates_member(instruction))
            return instruction;
    return NULL;
}

bool spirv_decoration_value(const plait_module *module, plait_ref decorations, uint32_t kind, uint32_t *value)
{
    const uint32_t *instruction = spirv_find_decoration(module, decorations, kind);
    if (!instruction || instruction_length(instruction) < 4)
        return false;
    *value = instruction[3];
    return true;
}

plait_ref spirv_decoration_operand(const plait_module *module, plait_ref decorations, const uint32_t *word)
{
    const entity *list = entity_at(module, decorations);
    for (uint32_t i = 0; i < list->child_count; i += 2)
        if ((const uint32_t *)entity_data(list) + ref_index(list->children[i]) == word)
            return list->children[i + 1];
    return 0;
}

bool spirv_linkage(const plait_module *module, plait_ref decorations, uint32_t *linkage_type, text_span *name)
{
    const uint32_t *instruction = spirv_find_decoration(module, decorations, SpvDecorationLinkageAttributes);
    if (!instruction)
        return false;
    uint32_t length = instruction_length(instruction);
    *linkage_type = instruction[length - 1];
    if (name)
        *name = spirv_string_at(instruction + 3, length - 3);
    return true;
}

plait_ref spirv_filter_decorations(plait_module *module, plait_ref decorations,
                                   bool (*keep)(const uint32_t *instruction, const void *context),
                                   const void *context)
{
    if (!decorations)
        return 0;
    const entity *list = entity_at(module, decorations);
    word_span all = spirv_decoration_words(module, decorations);
    u32_vector words = {0}, pairs = {0};
    uint32_t child = 0;
    FOR_EACH_INSTRUCTION(instruction, all) {
        uint32_t start = (uint32_t)(instruction - all.words), end = start + instruction_length(instruction);
        bool is_kept = keep(instruction, context);
        for (; child < list->child_count && ref_index(list->children[child]) < end; child += 2) {
            if (!is_kept)
                continue;
            VECTOR_PUSH(NULL, &pairs, list->children[child] - start + words.count);
            VECTOR_PUSH(NULL, &pairs, list->children[child + 1]);
        }
        if (is_kept)
            append_words(NULL, &words, instruction, instruction_length(instruction));
    }
    plait_ref kept =
        spirv_decorations(module, (word_span){words.items, words.count}, pairs.items, pairs.count / 2);
    free(words.items);
    free(pairs.items);
    return kept;
}

static bool is_not_linkage(const uint32_t *instruction, const void *context)
{
    (void)context;
    return decoration_kind(instruction) != SpvDecorationLinkageAttributes;
}

plait_ref spirv_remove_linkage(plait_module *module, plait_ref decorations)
{
    return spirv_filter_decorations(module, decorations, is_not_linkage, NULL);
}

plait_ref spirv_add_decoration(plait_module *module, plait_ref decorations, const uint32_t *instruction)
{
    word_span before = spirv_decoration_words(module, decorations);
    u32_vector words = {0};
    append_words(NULL, &words, before.words, before.count);
    append_words(NULL, &words, instruction, instruction_length(instruction));
    words.items[before.count + 1] = 0;
    const entity *list = decorations ? entity_at(module, decorations) : NULL;
    plait_ref added = spirv_decorations(module, (word_span){words.items, words.count},
                                        list ? list->children : NULL, list ? list->child_count / 2 : 0);
    free(words.items);
    return added;
}
