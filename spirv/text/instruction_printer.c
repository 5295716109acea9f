/* Prints an instruction by walking its operands. An operand that has no spelling becomes `!` immediates, and
 * an instruction that cannot be walked becomes OpUnknown, so the text always assembles to the same words. */
#include "spirv/text/instruction_printer.h"

#include "spirv/grammar/operands.h"

enum {
    OPCODE_COLUMN = 15
};

typedef struct {
    const id_table *ids;
    buffer *out;
    number_format number; /* of this instruction's context-dependent numbers */
    bool past_immediate;  /* from there on, an assembler no longer knows what each operand is */
} line_printer;

static void print_id(line_printer *printer, uint32_t id)
{
    buffer_append(printer->out, " %", 2);
    id_table_print(printer->ids, id, printer->out);
}

static void print_word(line_printer *printer, const char *word)
{
    buffer_append_char(printer->out, ' ');
    buffer_append_string(printer->out, word);
}

static void print_number(line_printer *printer, number_format format, uint64_t bits)
{
    buffer_append_char(printer->out, ' ');
    number_print(printer->out, format, bits);
}

static void print_immediates(line_printer *printer, const uint32_t *words, uint32_t count)
{
    printer->past_immediate = true;
    for (uint32_t i = 0; i < count; i++) {
        buffer_append(printer->out, " !", 2);
        buffer_append_unsigned(printer->out, words[i]);
    }
}

static void print_string(line_printer *printer, text_span text)
{
    char *start = buffer_reserve(printer->out, 2 * text.length + 3), *next = start;
    *next++ = ' ';
    *next++ = '"';
    for (size_t i = 0; i < text.length; i++) {
        if (text.bytes[i] == '"' || text.bytes[i] == '\\')
            *next++ = '\\';
        *next++ = text.bytes[i];
    }
    *next++ = '"';
    printer->out->size += (size_t)(next - start);
}

static void print_mask(line_printer *printer, spirv_kind kind, uint32_t mask)
{
    if (mask == 0) {
        const spirv_enumerant *none = spirv_enumerant_of(kind, 0);
        print_word(printer, none ? spirv_enumerant_name(none) : "None");
    }
    for (char separator = ' '; mask; mask &= mask - 1, separator = '|') {
        buffer_append_char(printer->out, separator);
        buffer_append_string(printer->out, spirv_enumerant_name(spirv_enumerant_of(kind, mask & -mask)));
    }
}

static bool has_spelling(const line_printer *printer, const spirv_walk *walk)
{
    if (walk->operand_class == SPIRV_OPERAND_ID || walk->operand_class == SPIRV_OPERAND_STRING)
        return true;
    if (printer->past_immediate || walk->is_unknown)
        return false;
    return walk->operand_class != SPIRV_OPERAND_NUMBER ||
           (walk->word_count == number_word_count(printer->number) &&
            number_is_canonical(printer->number, number_bits(walk->words, walk->word_count)));
}

static void print_operand(line_printer *printer, const spirv_walk *walk)
{
    uint32_t word = walk->words[0];
    switch (walk->operand_class) {
    case SPIRV_OPERAND_ID:
        print_id(printer, word);
        break;
    case SPIRV_OPERAND_STRING:
        print_string(printer, spirv_string_at(walk->words, walk->word_count));
        break;
    case SPIRV_OPERAND_NUMBER:
        print_number(printer, printer->number, number_bits(walk->words, walk->word_count));
        break;
    case SPIRV_OPERAND_ENUMERANT:
        print_word(printer, spirv_enumerant_name(spirv_enumerant_of(walk->kind, word)));
        break;
    case SPIRV_OPERAND_MASK:
        print_mask(printer, walk->kind, word);
        break;
    case SPIRV_OPERAND_OPCODE:
        print_word(printer, spirv_instruction_name(spirv_core_instruction(word)) + strlen("Op"));
        break;
    default:
        print_number(printer,
                     walk->kind == SPIRV_KIND_LITERAL_FLOAT ? NUMBER_FORMAT_SINGLE : NUMBER_FORMAT_WORD,
                     word);
    }
}

static bool print_operands(line_printer *printer, const spirv_instruction *instruction,
                           const uint32_t *operands, uint32_t count, uint32_t number_words)
{
    if (instruction->literal_mask == 0 && spirv_is_simple(instruction, count)) {
        for (uint32_t i = 0; i < count; i++)
            print_id(printer, operands[i]);
        return true;
    }
    spirv_walk walk;
    spirv_walk_begin(&walk, instruction, operands, count, number_words);
    while (spirv_walk_next(&walk)) {
        if (has_spelling(printer, &walk))
            print_operand(printer, &walk);
        else
            print_immediates(printer, walk.words, walk.word_count);
    }
    if (walk.status != SPIRV_WALK_UNKNOWN_PARAMETERS)
        return walk.status == SPIRV_WALK_OK;
    print_immediates(printer, walk.words, (uint32_t)(walk.end - walk.words));
    return true;
}

/* `operands` start with the set and the number. */
static bool print_extended(line_printer *printer, const uint32_t *operands, uint32_t count)
{
    spirv_set set = id_table_at(printer->ids, operands[0]).set;
    if (set == SPIRV_SET_CORE)
        return false;
    print_id(printer, operands[0]);

    /* spirv-as has no names for the instructions of these two sets. */
    bool has_names = set != SPIRV_SET_DEBUG_PRINTF && set != SPIRV_SET_DEBUG_BREAK;
    const spirv_instruction *extended = has_names ? spirv_extended_instruction(set, operands[1]) : NULL;
    if (extended) {
        print_word(printer, spirv_instruction_name(extended));
        return print_operands(printer, extended, operands + 2, count - 2, 0);
    }
    if (!spirv_set_is_non_semantic(set)) {
        print_immediates(printer, operands + 1, count - 1);
        return true;
    }
    print_number(printer, NUMBER_FORMAT_WORD, operands[1]);
    for (uint32_t i = 2; i < count; i++)
        print_id(printer, operands[i]);
    return true;
}

/* Ends at the opcode's column if the result's name is short enough. */
static void print_result(line_printer *printer, uint32_t id)
{
    buffer *out = printer->out;
    size_t start = out->size;
    buffer_append_char(out, '%');
    id_table_print(printer->ids, id, out);
    buffer_append(out, " = ", 3);

    size_t length = out->size - start;
    if (length >= OPCODE_COLUMN)
        return;
    size_t padding = OPCODE_COLUMN - length;
    buffer_reserve(out, padding);
    memmove(out->bytes + start + padding, out->bytes + start, length);
    memset(out->bytes + start, ' ', padding);
    out->size += padding;
}

static bool print_known(line_printer *printer, const uint32_t *words, uint32_t count)
{
    uint32_t opcode = instruction_opcode(words);
    const spirv_instruction *instruction = spirv_core_instruction(opcode);
    if (!instruction || count <= spirv_result_words(instruction))
        return false;
    uint32_t first = 1 + spirv_result_words(instruction);

    if (instruction->flags & SPIRV_HAS_RESULT)
        print_result(printer, words[first - 1]);
    else
        buffer_append_repeated(printer->out, ' ', OPCODE_COLUMN);
    buffer_append_string(printer->out, spirv_instruction_name(instruction));
    if (instruction->flags & SPIRV_HAS_TYPE)
        print_id(printer, words[1]);

    if (instruction_is_extended(words))
        return count >= first + 2 && print_extended(printer, words + first, count - first);
    /* Word 1 is a constant's type and a switch's selector. */
    if (count > 1)
        printer->number = id_table_at(printer->ids, words[1]).format;
    uint32_t number_words = opcode == SpvOpSwitch ? number_word_count(printer->number) : 0;
    return print_operands(printer, instruction, words + first, count - first, number_words);
}

void spirv_print_instruction(const id_table *ids, const uint32_t *words, uint32_t count, buffer *out)
{
    line_printer printer = {.ids = ids, .out = out};
    size_t start = out->size;
    if (!print_known(&printer, words, count)) {
        out->size = start;
        buffer_printf(out, "%*sOpUnknown(%u, %u)", OPCODE_COLUMN, "", instruction_opcode(words), count);
        print_immediates(&printer, words + 1, count - 1);
    }
    buffer_append_char(out, '\n');
}
