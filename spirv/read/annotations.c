/* Chains the names and decorations of each id together, and gathers them for the id's definition.
 *
 * Threads add to a chain with a compare-and-swap, in any order. Gathering sorts it by place in the input. */
#include "spirv/read/annotations.h"

#include "spirv/grammar/operands.h"

enum {
    SHORT_CHAIN = 64,
    REPEAT_WINDOW = 256 /* how many decorations back a repeat is looked for */
};

/* Set in a reference to an annotation that is not the last of its chain. */
#define HAS_LINK UINT32_C(0x80000000)

static const uint32_t *annotation_at(const reader *self, uint32_t offset)
{
    return offset < self->word_count ? self->words + offset
                                     : self->expanded.items + (offset - self->word_count);
}

static uint32_t next_annotation(const reader *self, uint32_t offset)
{
    return offset < self->word_count ? self->links[offset / 3] : annotation_at(self, offset)[-1];
}

uint32_t push_annotation(reader *self, uint32_t id, uint32_t offset)
{
    _Atomic uint32_t *head = &self->ids[id].annotations;
    uint32_t next = 0;
    while (!atomic_compare_exchange_weak_explicit(head, &next, next ? offset | HAS_LINK : offset,
                                                  memory_order_relaxed, memory_order_relaxed))
        continue;
    return next;
}

/* The last of a chain has no link, so that most of the table's pages are never touched. */
void link_to(reader *self, uint32_t id, const uint32_t *instruction)
{
    uint32_t offset = offset_of(self, instruction), next = push_annotation(self, id, offset);
    if (next)
        self->links[offset / 3] = next;
}

static bool is_name(const uint32_t *instruction)
{
    return instruction_opcode(instruction) == SpvOpName || instruction_opcode(instruction) == SpvOpMemberName;
}

static bool check_name(reader *self, const uint32_t *instruction)
{
    uint32_t length = instruction_length(instruction);
    if (length < 3U + (instruction_opcode(instruction) == SpvOpMemberName))
        return reader_fail(self, instruction, "has too few operands");
    uint32_t last = instruction[length - 1];
    bool has_zero_byte = (last - 0x01010101) & ~last & 0x80808080;
    return has_zero_byte || reader_fail(self, instruction, "has a string that does not end");
}

static void begin_walk(spirv_walk *walk, const uint32_t *instruction)
{
    spirv_walk_begin(walk, spirv_core_instruction(instruction_opcode(instruction)), instruction + 1,
                     instruction_length(instruction) - 1, 0);
}

/* How many words a decoration with only one-word literals has after its kind; -1 for the rest. */
static int plain_parameter_count(uint32_t kind)
{
    switch (kind) {
    case SpvDecorationRelaxedPrecision:
    case SpvDecorationBlock:
    case SpvDecorationBufferBlock:
    case SpvDecorationRowMajor:
    case SpvDecorationColMajor:
    case SpvDecorationFlat:
    case SpvDecorationRestrict:
    case SpvDecorationAliased:
    case SpvDecorationConstant:
    case SpvDecorationNonWritable:
    case SpvDecorationNonReadable:
    case SpvDecorationNoContraction:
    case SpvDecorationNoSignedWrap:
    case SpvDecorationNoUnsignedWrap:
        return 0;
    case SpvDecorationSpecId:
    case SpvDecorationArrayStride:
    case SpvDecorationMatrixStride:
    case SpvDecorationBuiltIn:
    case SpvDecorationLocation:
    case SpvDecorationBinding:
    case SpvDecorationDescriptorSet:
    case SpvDecorationOffset:
    case SpvDecorationFuncParamAttr:
    case SpvDecorationFPFastMathMode:
    case SpvDecorationAlignment:
        return 1;
    default:
        return -1;
    }
}

/* Spares the common decorations a walk through the grammar. */
static bool is_plain_decoration(const uint32_t *instruction)
{
    int parameters = (int)instruction_length(instruction) - 3 - decorates_member(instruction);
    return parameters >= 0 && parameters == plain_parameter_count(decoration_kind(instruction));
}

static bool check_decoration(reader *self, const uint32_t *instruction)
{
    if (instruction_opcode(instruction) != SpvOpTypeForwardPointer && is_plain_decoration(instruction))
        return true;
    spirv_walk walk;
    begin_walk(&walk, instruction);
    while (spirv_walk_next(&walk)) {
        uint32_t word = walk.words[0];
        if (walk.operand_class == SPIRV_OPERAND_ID && word - 1 >= self->bound - 1)
            return reader_use_fault(self, instruction, word);
        if (walk.kind == SPIRV_KIND_DECORATION &&
            (word == SpvDecorationVolatile || word == SpvDecorationCoherent))
            atomic_store_explicit(&self->has_volatile, true, memory_order_relaxed);
    }
    return walk.status == SPIRV_WALK_OK || walk.status == SPIRV_WALK_UNKNOWN_PARAMETERS ||
           reader_fail(self, instruction, "%s", spirv_walk_problem(walk.status));
}

bool link_annotation(reader *self, const uint32_t *instruction)
{
    if (!(is_name(instruction) ? check_name(self, instruction) : check_decoration(self, instruction)))
        return false;
    if (instruction[1] - 1 >= self->bound - 1)
        return reader_use_fault(self, instruction, instruction[1]);
    link_to(self, instruction[1], instruction);
    return true;
}

/* Gathering. */

static int compare_offsets(const void *a, const void *b)
{
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first < second) - (first > second);
}

static void sort_chain(u32_vector *chain)
{
    if (chain->count > SHORT_CHAIN) {
        qsort(chain->items, chain->count, sizeof *chain->items, compare_offsets);
        return;
    }
    for (uint32_t i = 1; i < chain->count; i++) {
        uint32_t offset = chain->items[i], place = i;
        for (; place && chain->items[place - 1] < offset; place--)
            chain->items[place] = chain->items[place - 1];
        chain->items[place] = offset;
    }
}

u32_vector chain_of(const reader *self, uint32_t id, arena *scratch)
{
    u32_vector chain = {0};
    VECTOR_RESERVE(scratch, &chain, SHORT_CHAIN);
    bool is_sorted = true;
    uint32_t offset = atomic_load_explicit(&self->ids[id].annotations, memory_order_relaxed);
    while (offset) {
        uint32_t next = offset & HAS_LINK ? next_annotation(self, offset & ~HAS_LINK) : 0;
        offset &= ~HAS_LINK;
        is_sorted &= !chain.count || VECTOR_LAST(&chain) > offset;
        VECTOR_PUSH(scratch, &chain, offset);
        offset = next;
    }
    if (!is_sorted)
        sort_chain(&chain);
    return chain;
}

static void note_id(annotation_list *list, uint32_t position, arena *scratch)
{
    VECTOR_PUSH(scratch, &list->id_pairs, ref_make(REF_IMMEDIATE, position));
    VECTOR_PUSH(scratch, &list->id_pairs, list->words.items[position]);
    list->words.items[position] = 0;
}

static void gather_record(annotation_list *list, uint32_t start, arena *scratch)
{
    list->words.items[start] = instruction_head(SpvOpExtInst, AUXILIARY_LENGTH);
    list->words.items[start + AUXILIARY_RESULT] = list->words.items[start + AUXILIARY_TARGET] = 0;
    note_id(list, start + 1, scratch);
    note_id(list, start + EXTENDED_SET, scratch);
    note_id(list, start + AUXILIARY_KIND, scratch);
}

static void gather_decoration(annotation_list *list, const uint32_t *instruction, arena *scratch)
{
    uint32_t start = append_words(scratch, &list->words, instruction, instruction_length(instruction));
    if (is_auxiliary_record(instruction)) {
        gather_record(list, start, scratch);
        return;
    }
    list->words.items[start + 1] = 0;
    if (is_plain_decoration(instruction))
        return;
    spirv_walk walk;
    begin_walk(&walk, instruction);
    while (spirv_walk_next(&walk))
        if (walk.operand_class == SPIRV_OPERAND_ID && walk.words != instruction + 1)
            note_id(list, start + (uint32_t)(walk.words - instruction), scratch);
    uint32_t opcode = instruction_opcode(instruction);
    if (opcode == SpvOpDecorateId || opcode == SpvOpMemberDecorateIdEXT)
        for (const uint32_t *word = walk.words; word != walk.end; word++)
            note_id(list, start + (uint32_t)(word - instruction), scratch);
}

static uint32_t scattered_names(reader *self, const u32_vector *chain, arena *scratch)
{
    u32_vector words = {0};
    for (uint32_t i = chain->count; i--;) {
        const uint32_t *instruction = annotation_at(self, chain->items[i]);
        if (is_name(instruction)) {
            uint32_t start = append_words(scratch, &words, instruction, instruction_length(instruction));
            words.items[start + 1] = 0;
        }
    }
    return spirv_names_key(self->module, (word_span){words.items, words.count});
}

/* Groups may give an id one decoration several times, which it could not be given directly. */
static bool repeats_earlier(const reader *self, const u32_vector *chain, uint32_t index)
{
    const uint32_t *later = annotation_at(self, chain->items[index]);
    for (uint32_t i = index + 1; i < MIN(chain->count, index + REPEAT_WINDOW); i++) {
        const uint32_t *earlier = annotation_at(self, chain->items[i]);
        if (*earlier == *later && memcmp(earlier, later, instruction_length(later) * sizeof *later) == 0)
            return true;
    }
    return false;
}

annotation_list gather_annotations(reader *self, uint32_t id, arena *scratch)
{
    annotation_list list = {0};
    uint32_t first = atomic_load_explicit(&self->ids[id].annotations, memory_order_relaxed);
    u32_vector chain = first & HAS_LINK ? chain_of(self, id, scratch) : (u32_vector){&first, 1, 1};
    if (chain.count > 2)
        VECTOR_RESERVE(scratch, &list.words, 5 * chain.count);
    uint32_t names_end = 0;
    bool is_one_run = true;
    for (uint32_t i = chain.count; i--;) {
        uint32_t offset = chain.items[i];
        const uint32_t *instruction = annotation_at(self, offset);
        if (is_name(instruction)) {
            is_one_run &= !list.name || offset == names_end;
            list.name = list.name ? list.name : offset;
            names_end = offset + instruction_length(instruction);
        } else if (instruction_opcode(instruction) == SpvOpTypeForwardPointer) {
            list.is_forward_pointer = true;
        } else if (offset < self->word_count || !repeats_earlier(self, &chain, i)) {
            gather_decoration(&list, instruction, scratch);
        }
    }
    if (!is_one_run)
        list.name = scattered_names(self, &chain, scratch);
    return list;
}
