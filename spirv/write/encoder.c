/* Encodes what functions and declarations have in common: uses of entities, names, decorations and locations.
 */
#include "spirv/write/encoder.h"

#include "spirv/decorations.h"

use_recorder use_recorder_create(arena *scratch, uint32_t expected)
{
    uint32_t shift = (uint32_t)__builtin_clz(MAX(expected, 8)) - 2, slots = UINT32_C(1) << (32 - shift);
    use_recorder uses = {.seen = ARENA_ZEROED(scratch, uint32_t, slots), .shift = shift};
    VECTOR_RESERVE(scratch, &uses.lists[USE_BY_CODE], expected);
    return uses;
}

static bool add_use_key(use_recorder *uses, uint32_t key)
{
    uint32_t slot = use_slot(uses, key);
    while (uses->seen[slot] && uses->seen[slot] != key)
        slot = (slot + 1) & UINT32_MAX >> uses->shift;
    bool is_new = !uses->seen[slot];
    uses->seen[slot] = key;
    return is_new;
}

uint32_t note_use(encoder *self, plait_ref used)
{
    use_recorder *uses = self->uses;
    if (!used || !add_use_key(uses, use_key(used, self->use)))
        return 0;
    VECTOR_PUSH(self->scratch, &uses->lists[self->use], used);
    uint32_t count = uses->lists[USE_BY_CODE].count + uses->lists[USE_BY_DEBUG].count;
    if (count <= UINT32_MAX >> uses->shift >> 1)
        return 0;
    uses->shift -= 2;
    uses->seen = ARENA_ZEROED(self->scratch, uint32_t, (UINT32_MAX >> uses->shift) + 1);
    for (use_kind kind = 0; kind < USE_KIND_COUNT; kind++)
        for (uint32_t i = 0; i < uses->lists[kind].count; i++)
            add_use_key(uses, use_key(uses->lists[kind].items[i], kind));
    return 0;
}

static void put_text(encoder *self, u32_vector *stream, text_span text)
{
    uint32_t count = string_word_count(text.length);
    uint32_t *words = stream_reserve(self, stream, count);
    words[count - 1] = 0;
    copy_bytes(words, text.bytes, text.length);
    stream->count += count;
}

void put_unnumbered_entity(encoder *self, u32_vector *stream, plait_ref operand)
{
    const entity *known = ref_is_entity(operand) ? entity_at(self->module, operand) : NULL;
    if (known && known->kind == ENTITY_LITERAL)
        put_word(self, stream, (uint32_t)entity_bits(known));
    else if (known && known->code == SPIRV_ENTITY_TEXT)
        put_text(self, stream, entity_text(known));
    else
        put_word(self, stream, known ? entity_id(self, operand) : 0);
}

/* The opcode that takes the operands for which a composite has no room; OpNop if the module has none. */
static uint32_t continuation_opcode(const encoder *self, uint32_t opcode)
{
    if (!spirv_has_capability(spirv_environment_of(self->module), SpvCapabilityLongCompositesINTEL))
        return SpvOpNop;
    return spirv_continuation_of(opcode);
}

void put_form(encoder *self, u32_vector *stream, const spirv_form *form, uint32_t id)
{
    uint32_t start = stream->count, opcode = form->opcode, flags = spirv_core_instruction(opcode)->flags;
    stream_reserve(self, stream, 3 + form->count);
    stream->count++;
    if (flags & SPIRV_HAS_TYPE)
        stream->items[stream->count++] = entity_id(self, form->type);
    if (flags & SPIRV_HAS_RESULT)
        stream->items[stream->count++] = id;
    for (uint32_t i = 0; i < form->count; i++) {
        if (UNLIKELY(stream->count - start == SPIRV_MAX_INSTRUCTION_WORDS) &&
            continuation_opcode(self, form->opcode)) {
            close_instruction(self, stream, start, opcode);
            opcode = continuation_opcode(self, form->opcode);
            stream_reserve(self, stream, 1 + form->count - i);
            start = stream->count++;
        }
        put_global_operand(self, stream, form->operands[i], form->count - i);
    }
    close_instruction(self, stream, start, opcode);
}

void put_names(encoder *self, uint32_t key, uint32_t id)
{
    word_span names = spirv_names(self->module, key);
    u32_vector *stream = &self->streams[SECTION_NAMES];
    uint32_t *words = self->id_count ? stream_reserve(self, stream, names.count) : NULL;
    stream->count += names.count;
    if (!words)
        return;
    copy_bytes(words, names.words, names.count * sizeof *words);
    for (uint32_t i = 0; i < names.count; i += instruction_length(words + i))
        words[i + 1] = id;
}

void put_decorations(encoder *self, plait_ref decorations, uint32_t id)
{
    const entity *list = entity_at(self->module, decorations);
    word_span all = spirv_decoration_words(self->module, decorations);
    if (!self->id_count && !list->child_count) {
        self->streams[SECTION_ANNOTATIONS].count += all.count;
        return;
    }
    uint32_t child = 0;
    FOR_EACH_INSTRUCTION(instruction, all) {
        bool is_record = is_auxiliary_record(instruction);
        u32_vector *stream = &self->streams[is_record ? SECTION_AUXILIARY : SECTION_ANNOTATIONS];
        uint32_t start = (uint32_t)(instruction - all.words), length = instruction_length(instruction);
        uint32_t *words = stream_reserve(self, stream, length);
        stream->count += length;
        for (uint32_t i = 0; i < length; i++)
            words[i] = instruction[i];
        words[is_record ? AUXILIARY_TARGET : 1] = id;
        for (; child < list->child_count && ref_index(list->children[child]) < start + length; child += 2)
            words[ref_index(list->children[child]) - start] = entity_id(self, list->children[child + 1]);
        if (is_record) {
            words[AUXILIARY_RESULT] = self->next_id++;
            if (spirv_environment_of(self->module)->has_forward_references)
                words[0] = instruction_head(SpvOpExtInstWithForwardRefsKHR, length);
        }
    }
}

static void put_part(encoder *self, u32_vector *stream, location_part part, plait_ref wanted)
{
    const entity *marker = entity_at(self->module, wanted ? wanted : self->location.parts[part]);
    spirv_form form = {.opcode = marker->code,
                       .type = marker->type,
                       .operands = marker->children,
                       .count = marker->child_count};
    plait_ref ending[2];
    if (!wanted && part == LOCATION_LINE) {
        form = (spirv_form){.opcode = SpvOpNoLine};
    } else if (!wanted) {
        ending[0] = marker->children[0];
        ending[1] =
            ref_make(REF_IMMEDIATE, part == LOCATION_SCOPE ? SpvShaderDebugNoScope : SpvShaderDebugNoLine);
        form.operands = ending;
        form.count = COUNT_OF(ending);
    }
    put_form(self, stream, &form, part == LOCATION_LINE ? 0 : self->next_id++);
    self->location.parts[part] = wanted;
}

void put_location(encoder *self, u32_vector *stream, spirv_location wanted, uint32_t parts)
{
    static const location_part order[] = {LOCATION_SCOPE, LOCATION_DEBUG_LINE, LOCATION_LINE};
    use_kind use = self->use;
    self->use = USE_BY_DEBUG;
    for (size_t i = 0; i < COUNT_OF(order); i++)
        if (parts & 1U << order[i] && wanted.parts[order[i]] != self->location.parts[order[i]])
            put_part(self, stream, order[i], wanted.parts[order[i]]);
    self->use = use;
}
