/* Encodes a builder's instructions, and checks each against the grammar while finding its references. */
#include "spirv/builder/stream.h"

#include "spirv/grammar/operands.h"

const entity *declaration_at(const plait_module *declarations, plait_ref ref, uint32_t opcode)
{
    if (!ref_is_entity(ref) || ref_index(ref) >= entity_index_limit(declarations))
        return NULL;
    const entity *found = entity_at(declarations, ref);
    return found && (opcode == SpvOpNop || found->code == opcode) ? found : NULL;
}

static bool note_reference(word_stream *stream, const stream_scope *scope, const uint32_t *place)
{
    VECTOR_PUSH(NULL, &stream->id_places, (uint32_t)(place - stream->words.items));
    if (ref_is_local(*place))
        return *place < (scope->local_types ? scope->local_types->count : STREAM_SELF + 1);
    return declaration_at(scope->declarations, *place, SpvOpNop);
}

static uint32_t selector_words(const stream_scope *scope, plait_ref selector)
{
    const entity *constant = declaration_at(scope->declarations, selector, SpvOpNop);
    plait_ref type = constant ? declaration_words(constant)[1] : 0;
    if (scope->local_types && selector < scope->local_types->count)
        type = scope->local_types->items[selector];
    const entity *integer = declaration_at(scope->declarations, type, SpvOpTypeInt);
    return integer && declaration_words(integer)[2] > 32 ? 2 : 1;
}

static const char foreign_reference[] = "has an operand that is not a reference from this builder or body";

static const char *note_operands(word_stream *stream, const stream_scope *scope,
                                 const spirv_instruction *instruction, const uint32_t *operands,
                                 uint32_t count)
{
    bool is_switch = instruction == spirv_core_instruction(SpvOpSwitch) && count;
    spirv_walk walk;
    spirv_walk_begin(&walk, instruction, operands, count, is_switch ? selector_words(scope, operands[0]) : 0);
    while (spirv_walk_next(&walk)) {
        if (walk.is_unknown)
            return "has an enumerant that the grammar does not have";
        if (walk.operand_class == SPIRV_OPERAND_ID && !note_reference(stream, scope, walk.words))
            return foreign_reference;
    }
    return walk.status == SPIRV_WALK_OK ? NULL : spirv_walk_problem(walk.status);
}

static const char *note_extended_operands(word_stream *stream, const stream_scope *scope,
                                          const uint32_t *operands, uint32_t count)
{
    const entity *import =
        count >= 2 ? declaration_at(scope->declarations, operands[0], SpvOpExtInstImport) : NULL;
    if (!import)
        return "must start with an imported set and a number";
    note_reference(stream, scope, operands);
    spirv_set set = spirv_set_named(text_of((const char *)(declaration_words(import) + 2)));
    const spirv_instruction *extended = spirv_extended_instruction(set, operands[1]);
    if (extended)
        return note_operands(stream, scope, extended, operands + 2, count - 2);
    if (!spirv_set_is_non_semantic(set))
        return "names an instruction that its set does not have";
    for (uint32_t i = 2; i < count; i++)
        if (!note_reference(stream, scope, operands + i))
            return foreign_reference;
    return NULL;
}

const char *stream_append(word_stream *stream, const stream_scope *scope, const stream_instruction *source)
{
    const spirv_instruction *instruction = spirv_core_instruction(source->opcode);
    if (!instruction)
        return "is not in the grammar";
    bool has_type = instruction->flags & SPIRV_HAS_TYPE;
    const entity *type = declaration_at(scope->declarations, source->type, SpvOpNop);
    if (has_type ? !type || !(spirv_core_instruction(type->code)->flags & SPIRV_DECLARES_TYPE) : source->type)
        return has_type ? "needs a type from this builder as its result type" : "has no result type";
    size_t text_words = source->text ? string_word_count(strlen(source->text)) : 0;
    size_t first = 1 + spirv_result_words(instruction);
    size_t count = source->before.count + text_words + source->after.count;
    if (first + count > SPIRV_MAX_INSTRUCTION_WORDS)
        return "has more than 65535 words";

    u32_vector *words = &stream->words;
    uint32_t start = words->count;
    uint32_t head[] = {instruction_head(source->opcode, (uint32_t)(first + count)),
                       has_type ? source->type : source->result, source->result};
    append_words(NULL, words, head, first);
    append_words(NULL, words, source->before.words, source->before.count);
    if (source->text) {
        u32_vector_extend(NULL, words, words->count + (uint32_t)text_words);
        memcpy(words->items + words->count - text_words, source->text, strlen(source->text));
    }
    append_words(NULL, words, source->after.words, source->after.count);

    for (uint32_t i = 1; i < first; i++)
        if (!note_reference(stream, scope, words->items + start + i))
            return foreign_reference;
    const uint32_t *operands = words->items + start + first;
    return source->opcode == SpvOpExtInst
               ? note_extended_operands(stream, scope, operands, (uint32_t)count)
               : note_operands(stream, scope, instruction, operands, (uint32_t)count);
}

plait_ref stream_intern(plait_module *declarations, word_stream *stream)
{
    for (uint32_t i = 0; i < stream->id_places.count; i++)
        stream->id_places.items[i] = ref_make(REF_IMMEDIATE, stream->id_places.items[i]);
    return entity_intern(declarations, &(entity_key){.code = (uint16_t)stream->words.items[0],
                                                     .child_count = stream->id_places.count,
                                                     .children = stream->id_places.items,
                                                     .data_size = stream->words.count * 4,
                                                     .data = stream->words.items});
}

void stream_free(word_stream *stream)
{
    free(stream->words.items);
    free(stream->id_places.items);
}
