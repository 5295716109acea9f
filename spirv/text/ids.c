/* Gathers facts about ids and names them as spirv-dis does: after their OpName, their built-in, or the type
 * or scalar constant that they declare. An id keeps the first name that it is offered. */
#include "spirv/text/ids.h"

#include "spirv/grammar/operands.h"
#include "spirv/text/lexer.h"

enum {
    /* Types are named after their parts, so without a limit deep nesting would make the text quadratic. */
    LONGEST_NAME = 1024
};

/* How declarations are named. A digit stands for that word of the instruction: after `%` as an id, after `#`
 * as a number, after `$` as a storage class. */
static const struct {
    uint16_t opcode;
    char pattern[22];
} name_patterns[] = {
    {SpvOpTypeVoid, "void"},
    {SpvOpTypeBool, "bool"},
    {SpvOpTypeVector, "v#3%2"},
    {SpvOpTypeMatrix, "mat#3%2"},
    {SpvOpTypeArray, "_arr_%2_%3"},
    {SpvOpTypeRuntimeArray, "_runtimearr_%2"},
    {SpvOpTypeStruct, "_struct_#1"},
    {SpvOpTypePointer, "_ptr_$2_%3"},
    {SpvOpTypeUntypedPointerKHR, "_ptr_$2"},
    {SpvOpTypeEvent, "Event"},
    {SpvOpTypeDeviceEvent, "DeviceEvent"},
    {SpvOpTypeReserveId, "ReserveId"},
    {SpvOpTypeQueue, "Queue"},
    {SpvOpConstantTrue, "true"},
    {SpvOpConstantFalse, "false"},
};

static const struct {
    number_format format;
    char name[9];
} scalar_names[] = {
    {{NUMBER_SIGNED, 8, 0}, "char"},    {{NUMBER_UNSIGNED, 8, 0}, "uchar"},
    {{NUMBER_SIGNED, 16, 0}, "short"},  {{NUMBER_UNSIGNED, 16, 0}, "ushort"},
    {{NUMBER_SIGNED, 32, 0}, "int"},    {{NUMBER_UNSIGNED, 32, 0}, "uint"},
    {{NUMBER_SIGNED, 64, 0}, "long"},   {{NUMBER_UNSIGNED, 64, 0}, "ulong"},
    {{NUMBER_FLOAT, 16, 10}, "half"},   {{NUMBER_FLOAT, 32, 23}, "float"},
    {{NUMBER_FLOAT, 64, 52}, "double"}, {{NUMBER_FLOAT, 16, 7}, "bfloat16"},
    {{NUMBER_FLOAT, 8, 3}, "fp8e4m3"},  {{NUMBER_FLOAT, 8, 2}, "fp8e5m2"},
};

void id_table_init(id_table *ids, uint32_t limit, bool has_names)
{
    *ids = (id_table){
        .facts = memory_zeroed((size_t)limit + 1, sizeof(id_facts)), .limit = limit, .has_names = has_names};
}

void id_table_free(id_table *ids)
{
    free(ids->facts);
    name_table_free(&ids->names);
    free(ids->next_suffixes.items);
    buffer_free(&ids->candidate);
    arena_free(&ids->memory);
}

/* Leaves only the characters of a name, and at least one that is not a digit, so that it is no id's number.
 */
static void sanitize(buffer *name)
{
    name->size = MIN(name->size, LONGEST_NAME);
    bool only_digits = true;
    for (size_t i = 0; i < name->size; i++) {
        if (!is_name_character(name->bytes[i]))
            name->bytes[i] = '_';
        only_digits &= name->bytes[i] >= '0' && name->bytes[i] <= '9';
    }
    if (only_digits)
        buffer_append_char(name, '_');
}

static uint32_t find_candidate(const id_table *ids)
{
    text_span name = {ids->candidate.bytes, ids->candidate.size};
    return name_table_find(&ids->names, name, name_hash(name));
}

/* Gives the id the candidate as its name, with a suffix if that is taken. */
static void adopt_candidate(id_table *ids, uint32_t id)
{
    buffer *candidate = &ids->candidate;
    sanitize(candidate);
    size_t stem = candidate->size;
    uint32_t rival = find_candidate(ids);
    for (bool taken = rival != 0; taken; taken = find_candidate(ids) != 0) {
        candidate->size = stem;
        buffer_append_char(candidate, '_');
        buffer_append_unsigned(candidate, ids->next_suffixes.items[rival - 1]++);
    }
    text_span name = {arena_copy(&ids->memory, candidate->bytes, candidate->size), candidate->size};
    ids->facts[id].name = name_table_intern(&ids->names, name, name_hash(name));
    VECTOR_PUSH(NULL, &ids->next_suffixes, 0);
}

/* The describers append a candidate, or return false. */

static bool describe_enumerant(id_table *ids, spirv_kind kind, uint32_t value)
{
    const spirv_enumerant *enumerant = spirv_enumerant_of(kind, value);
    if (enumerant)
        buffer_append_string(&ids->candidate, spirv_enumerant_name(enumerant));
    return enumerant != NULL;
}

/* GLSL's spelling, which has "ID" and "WorkGroup". */
static bool describe_built_in(id_table *ids, uint32_t built_in)
{
    buffer *name = &ids->candidate;
    buffer_append_string(name, "gl_");
    if (!describe_enumerant(ids, SPIRV_KIND_BUILT_IN, built_in))
        return false;
    buffer_string(name);
    char *id = strstr(name->bytes, "Id"), *workgroup = strstr(name->bytes, "Workgroup");
    if (id)
        id[1] = 'D';
    if (workgroup)
        workgroup[strlen("Work")] = 'G';
    return true;
}

static bool describe_by_pattern(id_table *ids, const char *pattern, const uint32_t *words, uint32_t count)
{
    for (; *pattern; pattern++) {
        char mark = *pattern;
        if (!strchr("%#$", mark)) {
            buffer_append_char(&ids->candidate, mark);
            continue;
        }
        uint32_t index = (uint32_t)(*++pattern - '0');
        if (index >= count)
            return false;
        if (mark == '%')
            id_table_print(ids, words[index], &ids->candidate);
        else if (mark == '#' || !describe_enumerant(ids, SPIRV_KIND_STORAGE_CLASS, words[index]))
            buffer_append_unsigned(&ids->candidate, words[index]);
    }
    return true;
}

static bool describe_scalar_type(id_table *ids, number_format format)
{
    for (size_t i = 0; i < COUNT_OF(scalar_names); i++) {
        if (memcmp(&scalar_names[i].format, &format, sizeof format) == 0) {
            buffer_append_string(&ids->candidate, scalar_names[i].name);
            return true;
        }
    }
    if (number_is_integer(format))
        buffer_printf(&ids->candidate, "%c%d", format.kind == NUMBER_SIGNED ? 'i' : 'u', format.width);
    return number_is_integer(format);
}

static bool describe_constant(id_table *ids, const uint32_t *words, uint32_t count)
{
    number_format format = id_table_at(ids, words[1]).format;
    if (count != 3 + number_word_count(format))
        return false;
    uint64_t bits = number_bits(words + 3, count - 3);
    if (!number_is_canonical(format, bits))
        return false;

    buffer *name = &ids->candidate;
    id_table_print(ids, words[1], name);
    buffer_append_char(name, '_');
    size_t start = name->size;
    number_print(name, format, bits);
    for (size_t i = start; i < name->size; i++)
        if (name->bytes[i] == '-')
            name->bytes[i] = 'n';
    return true;
}

static bool describe(id_table *ids, uint32_t id, const uint32_t *words, uint32_t count)
{
    uint32_t opcode = instruction_opcode(words);
    switch (opcode) {
    case SpvOpName:
        buffer_append_text(&ids->candidate, spirv_string_at(words + 2, count - 2));
        return true;
    case SpvOpDecorate:
        return describe_built_in(ids, words[3]);
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        return describe_scalar_type(ids, ids->facts[id].format);
    case SpvOpConstant:
        return describe_constant(ids, words, count);
    default:
        for (size_t i = 0; i < COUNT_OF(name_patterns); i++)
            if (name_patterns[i].opcode == opcode)
                return describe_by_pattern(ids, name_patterns[i].pattern, words, count);
        return false;
    }
}

static void offer_name(id_table *ids, uint32_t id, const uint32_t *words, uint32_t count)
{
    if (!ids->has_names || id >= ids->limit || ids->facts[id].name)
        return;
    ids->candidate.size = 0;
    if (describe(ids, id, words, count))
        adopt_candidate(ids, id);
}

void id_table_add(id_table *ids, const uint32_t *words, uint32_t count)
{
    uint32_t opcode = instruction_opcode(words);
    const spirv_instruction *instruction = spirv_core_instruction(opcode);
    if (!instruction || count <= spirv_result_words(instruction))
        return;
    if (!(instruction->flags & SPIRV_HAS_RESULT)) {
        if (count > 2 && (opcode == SpvOpName ||
                          (opcode == SpvOpDecorate && count > 3 && words[2] == SpvDecorationBuiltIn)))
            offer_name(ids, words[1], words, count);
        return;
    }

    uint32_t id = words[spirv_result_words(instruction)];
    if (id >= ids->limit)
        return;
    if (instruction->flags & SPIRV_HAS_TYPE)
        ids->facts[id].format = id_table_at(ids, words[1]).format;
    else if (opcode == SpvOpExtInstImport)
        ids->facts[id].set = (uint8_t)spirv_set_named(spirv_string_at(words + 2, count - 2));
    else
        ids->facts[id].format = number_format_of_type(opcode, words + 2, count - 2);
    if (instruction->flags & (SPIRV_DECLARES_TYPE | SPIRV_DECLARES_CONSTANT))
        offer_name(ids, id, words, count);
}
