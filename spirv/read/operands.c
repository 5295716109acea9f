/* Tells the operands of an instruction apart, and words the faults in them. */
#include "spirv/read/reader.h"

#include "spirv/grammar/operands.h"

const spirv_instruction *reader_grammar_fault(reader *self, const uint32_t *instruction)
{
    if (spirv_core_instruction(instruction_opcode(instruction)))
        reader_fail(self, instruction, "has too few operands");
    else
        reader_give_up(self, instruction, "is unknown");
    return NULL;
}

static bool is_in_bounds(reader *self, const uint32_t *instruction, uint32_t id)
{
    if (id == 0)
        return reader_fail(self, instruction, "has the id 0");
    return id < self->bound ||
           reader_fail(self, instruction, "has the id %u, which is not below the bound %u", id, self->bound);
}

bool reader_definition_fault(reader *self, const uint32_t *instruction, uint32_t id)
{
    return is_in_bounds(self, instruction, id) &&
           reader_fail(self, instruction, "defines %%%u a second time", id);
}

/* The instruction that defines the id, or else the first unknown one, which might. */
static const uint32_t *find_definition(const reader *self, uint32_t id)
{
    const uint32_t *unknown = NULL;
    word_span all = {self->words + SPIRV_HEADER_WORDS, self->word_count - SPIRV_HEADER_WORDS};
    FOR_EACH_INSTRUCTION(instruction, all) {
        const spirv_instruction *grammar = spirv_core_instruction(instruction_opcode(instruction));
        if (!grammar)
            unknown = unknown ? unknown : instruction;
        else if (grammar->flags & SPIRV_HAS_RESULT &&
                 spirv_result_words(grammar) < instruction_length(instruction) &&
                 instruction[spirv_result_words(grammar)] == id)
            return instruction;
    }
    return unknown;
}

static bool is_in_function(const reader *self, const uint32_t *instruction)
{
    for (uint32_t i = 0; i < self->functions.count; i++)
        if (offset_of(self, instruction) < self->functions.items[i].end)
            return offset_of(self, instruction) >= self->functions.items[i].begin;
    return false;
}

bool reader_use_fault(reader *self, const uint32_t *instruction, uint32_t id)
{
    if (!is_in_bounds(self, instruction, id))
        return false;
    const uint32_t *definition = self->is_serial ? find_definition(self, id) : NULL;
    if (!definition)
        return reader_fail(self, instruction, "uses %%%u, which is not defined", id);
    const spirv_instruction *grammar = reader_grammar(self, definition);
    if (!grammar)
        return false;
    bool is_record = instruction_is_extended(instruction) && !is_in_function(self, instruction);
    if (is_record && is_in_function(self, definition))
        return reader_give_up(self, instruction, "is outside the functions but uses %%%u, which is in one",
                              id);
    return reader_fail(self, instruction, "cannot use %%%u, the %s at word %u", id,
                       spirv_instruction_name(grammar), offset_of(self, definition));
}

static bool take_id(reader *self, const uint32_t *instruction, uint32_t id, plait_ref *operand)
{
    *operand = id;
    return LIKELY(id - 1 < self->bound - 1) || is_in_bounds(self, instruction, id);
}

/* The parameters of an unknown execution mode are of the kind that the opcode says. */
static bool take_unknown_parameters(reader *self, const uint32_t *instruction, const spirv_walk *walk,
                                    plait_ref *operands)
{
    uint32_t opcode = instruction_opcode(instruction);
    if (opcode != SpvOpExecutionMode && opcode != SpvOpExecutionModeId)
        return reader_give_up(self, instruction, "has an unknown %s, %u, that may take ids",
                              spirv_kind_name(walk->kind), walk->words[-1]);
    for (const uint32_t *word = walk->words; word != walk->end; word++, operands++)
        if (opcode == SpvOpExecutionMode)
            *operands = spirv_word(self->module, *word);
        else if (!take_id(self, instruction, *word, operands))
            return false;
    return true;
}

static uint32_t walk_operands(reader *self, const uint32_t *instruction, const spirv_instruction *grammar,
                              uint32_t first, plait_ref *operands)
{
    uint32_t count = 0;
    spirv_walk walk;
    spirv_walk_begin(&walk, grammar, instruction + first, instruction_length(instruction) - first, 0);
    while (spirv_walk_next(&walk)) {
        if (UNLIKELY(walk.is_unknown) && walk.operand_class == SPIRV_OPERAND_OPCODE) {
            reader_give_up(self, instruction, "has an unknown operation, %u", walk.words[0]);
            return UINT32_MAX;
        }
        if (walk.operand_class == SPIRV_OPERAND_STRING) {
            operands[count++] = spirv_text(self->module, spirv_string_at(walk.words, walk.word_count));
        } else if (walk.operand_class != SPIRV_OPERAND_ID) {
            for (uint32_t i = 0; i < walk.word_count; i++)
                operands[count++] = spirv_word(self->module, walk.words[i]);
        } else if (!take_id(self, instruction, walk.words[0], &operands[count++])) {
            return UINT32_MAX;
        }
    }
    if (walk.status == SPIRV_WALK_UNKNOWN_PARAMETERS)
        return take_unknown_parameters(self, instruction, &walk, operands + count)
                   ? count + (uint32_t)(walk.end - walk.words)
                   : UINT32_MAX;
    if (walk.status == SPIRV_WALK_OK)
        return count;
    reader_fail(self, instruction, "%s", spirv_walk_problem(walk.status));
    return UINT32_MAX;
}

static uint32_t take_all_as_ids(reader *self, const uint32_t *instruction, uint32_t first,
                                plait_ref *operands)
{
    uint32_t count = instruction_length(instruction) - first;
    for (uint32_t i = 0; i < count; i++)
        if (!take_id(self, instruction, instruction[first + i], &operands[i]))
            return UINT32_MAX;
    return count;
}

uint32_t classify_operands(reader *self, const uint32_t *instruction, const spirv_instruction *grammar,
                           uint32_t first, plait_ref *operands)
{
    uint32_t count = instruction_length(instruction) - first;
    if (grammar->opcode == SpvOpExtInst && grammar->set == SPIRV_SET_CORE)
        return take_all_as_ids(self, instruction, first, operands);
    if (!spirv_is_simple(grammar, count))
        return walk_operands(self, instruction, grammar, first, operands);
    for (uint32_t i = 0; i < count; i++)
        if (spirv_simple_is_literal(grammar, i))
            operands[i] = spirv_word(self->module, instruction[first + i]);
        else if (!take_id(self, instruction, instruction[first + i], &operands[i]))
            return UINT32_MAX;
    return count;
}

const spirv_instruction *extended_grammar(reader *self, const uint32_t *instruction, spirv_set set)
{
    uint32_t number = instruction[EXTENDED_NUMBER];
    const spirv_instruction *grammar = spirv_extended_instruction(set, number);
    if (grammar)
        return grammar;
    if (spirv_set_is_non_semantic(set))
        return spirv_core_instruction(SpvOpExtInst);
    text_span name = spirv_text_of(self->module, id_value(self, instruction[EXTENDED_SET]));
    reader_give_up(self, instruction, "%u of the set \"%.*s\" is unknown", number, TEXT_ARGUMENTS(name));
    return NULL;
}

bool read_line(reader *self, const uint32_t *instruction, plait_ref *line)
{
    *line = 0;
    uint32_t length = instruction_opcode(instruction) == SpvOpLine ? 4 : 1;
    if (instruction_length(instruction) != length)
        return reader_fail(self, instruction, "has too %s operands",
                           instruction_length(instruction) < length ? "few" : "many");
    if (length == 1)
        return true;
    plait_ref operands[] = {id_value(self, instruction[1]), spirv_word(self->module, instruction[2]),
                            spirv_word(self->module, instruction[3])};
    if (spirv_entity_code(self->module, operands[0]) != SpvOpString)
        return reader_use_fault(self, instruction, instruction[1]);
    *line =
        entity_intern(self->module, &(entity_key){.code = SpvOpLine, .children = operands, .child_count = 3});
    return true;
}
