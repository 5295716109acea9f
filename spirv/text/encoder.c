/* Follows an instruction's layout through its tokens, as the operand walk follows it through words. */
#include "spirv/text/encoder.h"

#include "spirv/grammar/operands.h"

/* A token in a message, for "%.*s". */
#define QUOTED(token) (int)MIN((token).length, 80), (token).bytes

typedef struct {
    stretch_encoder *encoder;
    const spirv_instruction *instruction; /* the extended one, once it is known */
    text_span opcode;
    uint32_t start; /* of its words */
    spirv_pattern pattern;
} statement;

PRINTF_LIKE(3, 4) static bool fail(stretch_encoder *encoder, text_span token, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&encoder->error, format, arguments);
    va_end(arguments);
    encoder->error_token = token;
    return false;
}

static bool fail_expecting(stretch_encoder *encoder, text_span token, const char *expected)
{
    if (token.length == 0)
        return fail(encoder, token, "expected %s before the end of the text", expected);
    text_span line = {token.bytes, (size_t)(line_end(token.bytes, token.bytes + token.length) - token.bytes)};
    return fail(encoder, token, "expected %s, found '%.*s'", expected, QUOTED(line));
}

static void emit(stretch_encoder *encoder, uint32_t word)
{
    VECTOR_PUSH(NULL, &encoder->words, word);
}

/* Ids. */

/* 0 unless the name is a number in its usual spelling and below the limit. */
static uint32_t numeric_id(text_span name, uint32_t limit)
{
    uint64_t value = 0;
    for (size_t i = 0; i < name.length; i++) {
        unsigned digit = (uint8_t)name.bytes[i] - (unsigned)'0';
        value = value * 10 + digit;
        if (digit > 9 || value == 0 || value >= limit)
            return 0;
    }
    return (uint32_t)value;
}

static uint32_t name_number(stretch_encoder *encoder, text_span name)
{
    uint32_t hash = name_hash(name);
    if (!encoder->declarations)
        return name_table_intern(&encoder->names, name, hash);
    const name_table *declared = &encoder->declarations->names;
    uint32_t number = name_table_find(declared, name, hash);
    return number ? number : declared->names.count + name_table_intern(&encoder->names, name, hash);
}

static bool encode_id(stretch_encoder *encoder, text_span token)
{
    if (token.length < 2 || token.bytes[0] != '%')
        return fail_expecting(encoder, token, "an id");
    text_span name = {token.bytes + 1, token.length - 1};
    uint32_t id = numeric_id(name, encoder->numeric_limit);
    encoder->largest_numeric = MAX(encoder->largest_numeric, id);
    if (!id) {
        for (size_t i = 0; i < name.length; i++)
            if (!is_name_character(name.bytes[i]))
                return fail(encoder, token, "an id's name may hold only letters, digits and '_'");
        id = NAMED_ID | name_number(encoder, name);
        VECTOR_PUSH(NULL, &encoder->named_words, encoder->words.count);
    }
    emit(encoder, id);
    return true;
}

static number_format format_of(const stretch_encoder *encoder, uint32_t id)
{
    uint32_t packed = 0;
    for (; encoder && id && !packed; encoder = encoder->declarations)
        packed = hash_map_get(&encoder->formats, id);
    number_format format;
    memcpy(&format, &packed, sizeof format);
    return format;
}

/* SPIRV_SET_CORE if the id is not an import. */
static spirv_set set_of(const stretch_encoder *encoder, uint32_t id)
{
    uint32_t set = SPIRV_SET_CORE;
    for (; encoder && id && set == SPIRV_SET_CORE; encoder = encoder->declarations)
        set = hash_map_get(&encoder->sets, id);
    return (spirv_set)set;
}

/* Keeps what later literals will need from a finished instruction that has a result. */
static void remember_result(stretch_encoder *encoder, const spirv_instruction *instruction,
                            const uint32_t *words, uint32_t count)
{
    uint32_t id = words[spirv_result_words(instruction)];
    if (instruction->opcode == SpvOpExtInstImport) {
        *hash_map_at(NULL, &encoder->sets, id) = spirv_set_named(spirv_string_at(words + 2, count - 2));
        return;
    }
    bool is_value = instruction->flags & SPIRV_HAS_TYPE;
    number_format format = is_value ? format_of(encoder, words[1])
                                    : number_format_of_type(instruction->opcode, words + 2, count - 2);
    if (is_value ? number_is_integer(format) : format.kind != NUMBER_NONE)
        memcpy(hash_map_at(NULL, &encoder->formats, id), &format, sizeof format);
}

/* Literals. */

static bool parse_number(stretch_encoder *encoder, text_span token, number_format format, uint64_t *bits)
{
    static const char *const kinds[] = {
        [NUMBER_UNSIGNED] = "unsigned integer", [NUMBER_SIGNED] = "signed integer", [NUMBER_FLOAT] = "float"};
    number_status status = number_parse(token, format, bits);
    if (status == NUMBER_MALFORMED)
        return fail_expecting(encoder, token, format.kind == NUMBER_FLOAT ? "a float" : "an integer");
    return status == NUMBER_OK || fail(encoder, token, "%.*s is out of range for %d-bit %ss", QUOTED(token),
                                       format.width, kinds[format.kind]);
}

static bool encode_number(stretch_encoder *encoder, text_span token, number_format format)
{
    uint64_t bits;
    if (!parse_number(encoder, token, format, &bits))
        return false;
    emit(encoder, (uint32_t)bits);
    if (number_word_count(format) == 2)
        emit(encoder, (uint32_t)(bits >> 32));
    return true;
}

static bool encode_typed_number(statement *current, text_span token)
{
    stretch_encoder *encoder = current->encoder;
    /* Word 1 is a constant's type and a switch's selector. */
    number_format format = format_of(encoder, encoder->words.items[current->start + 1]);
    if (format.kind != NUMBER_NONE)
        return encode_number(encoder, token, format);
    return fail(encoder, token, "the %s of up to 64 bits, defined before it",
                current->instruction->opcode == SpvOpSwitch
                    ? "selector of OpSwitch must be an integer"
                    : "type of a constant must be an integer or float");
}

static bool encode_string(stretch_encoder *encoder, text_span token)
{
    if (!text_starts_with(token, "\""))
        return fail_expecting(encoder, token, "a string");
    if (memchr(token.bytes, 0, token.length))
        return fail(encoder, token, "a string may not hold a NUL character");
    VECTOR_RESERVE(NULL, &encoder->words, encoder->words.count + token.length / 4 + 1);
    char *bytes = (char *)(encoder->words.items + encoder->words.count);
    size_t length = 0;
    bool escaped = false;
    for (const char *next = token.bytes + 1, *end = token.bytes + token.length; next < end; next++) {
        if (encoder->has_crlf && *next == '\r' && next + 1 < end && next[1] == '\n')
            continue;
        if (*next == '"' && !escaped) {
            memset(bytes + length, 0, 4 - length % 4);
            encoder->words.count += (uint32_t)(length / 4 + 1);
            return true;
        }
        escaped = !escaped && *next == '\\';
        if (!escaped)
            bytes[length++] = *next;
    }
    return fail(encoder, token, "this string has no closing quote");
}

/* Named operands. */

static bool encode_enumerants(statement *current, spirv_kind kind, text_span token)
{
    bool is_mask = spirv_kinds[kind].operand_class == SPIRV_OPERAND_MASK;
    uint32_t value = 0;
    for (const char *next = token.bytes, *end = next + token.length;;) {
        const char *bar = is_mask ? memchr(next, '|', (size_t)(end - next)) : NULL;
        text_span name = {next, (size_t)((bar ? bar : end) - next)};
        const spirv_enumerant *enumerant = spirv_enumerant_named(kind, name);
        if (!enumerant)
            return fail(current->encoder, name, "unknown %s '%.*s'", spirv_kind_name(kind), QUOTED(name));
        value |= enumerant->value;
        if (!bar)
            break;
        next = bar + 1;
    }
    emit(current->encoder, value);
    spirv_pattern_expand(&current->pattern, kind, value);
    return true;
}

static bool encode_embedded_opcode(statement *current, spirv_kind kind, text_span token)
{
    buffer name = {0};
    buffer_append_string(&name, "Op");
    buffer_append_text(&name, token);
    const spirv_instruction *embedded =
        spirv_instruction_named(SPIRV_SET_CORE, (text_span){name.bytes, name.size});
    buffer_free(&name);
    if (!embedded || !spirv_pattern_expand(&current->pattern, kind, embedded->opcode))
        return fail(current->encoder, token, "'%.*s' is not an operation of OpSpecConstantOp", QUOTED(token));
    emit(current->encoder, embedded->opcode);
    return true;
}

static bool encode_extended_opcode(statement *current, text_span token)
{
    stretch_encoder *encoder = current->encoder;
    spirv_set set = set_of(encoder, VECTOR_LAST(&encoder->words));
    if (set == SPIRV_SET_CORE)
        return fail(encoder, token, "the id before '%.*s' must be an earlier OpExtInstImport", QUOTED(token));
    const spirv_instruction *extended = spirv_instruction_named(set, token);
    if (extended) {
        emit(encoder, extended->opcode);
        current->instruction = extended;
        spirv_pattern_begin(&current->pattern, extended);
        return true;
    }
    if (spirv_set_is_non_semantic(set) && token.bytes[0] >= '0' && token.bytes[0] <= '9')
        return encode_number(encoder, token, NUMBER_FORMAT_WORD);
    return fail(encoder, token, "unknown extended instruction '%.*s'", QUOTED(token));
}

static bool encode_operand(statement *current, spirv_kind kind, text_span token)
{
    switch (spirv_kinds[kind].operand_class) {
    case SPIRV_OPERAND_ID:
        return encode_id(current->encoder, token);
    case SPIRV_OPERAND_STRING:
        return encode_string(current->encoder, token);
    case SPIRV_OPERAND_NUMBER:
        return encode_typed_number(current, token);
    case SPIRV_OPERAND_ENUMERANT:
    case SPIRV_OPERAND_MASK:
        return encode_enumerants(current, kind, token);
    case SPIRV_OPERAND_OPCODE:
        return encode_embedded_opcode(current, kind, token);
    default:
        if (kind == SPIRV_KIND_LITERAL_EXT_INST_INTEGER)
            return encode_extended_opcode(current, token);
        return encode_number(current->encoder, token,
                             kind == SPIRV_KIND_LITERAL_FLOAT ? NUMBER_FORMAT_SINGLE : NUMBER_FORMAT_WORD);
    }
}

/* Bare words: from a `!` to the next instruction, each token is taken for what it looks like. */

static bool at_operand(const stretch_encoder *encoder)
{
    return encoder->lexer.token.length && !assembly_at_instruction(&encoder->lexer);
}

static bool at_immediate(const stretch_encoder *encoder)
{
    return text_starts_with(encoder->lexer.token, "!");
}

static bool encode_bare_word(stretch_encoder *encoder)
{
    text_span token = assembly_take(&encoder->lexer);
    encoder->has_bare_words = true;
    if (token.bytes[0] == '%')
        return encode_id(encoder, token);
    if (token.bytes[0] == '"')
        return encode_string(encoder, token);
    if (token.bytes[0] == '!')
        return encode_number(encoder, (text_span){token.bytes + 1, token.length - 1}, NUMBER_FORMAT_WORD);
    if (memchr(token.bytes, '.', token.length))
        return encode_number(encoder, token, NUMBER_FORMAT_SINGLE);
    number_kind kind = token.bytes[0] == '-' ? NUMBER_SIGNED : NUMBER_UNSIGNED;
    return encode_number(encoder, token, (number_format){(uint8_t)kind, 32, 0});
}

static bool encode_bare_words(stretch_encoder *encoder)
{
    while (at_operand(encoder))
        if (!encode_bare_word(encoder))
            return false;
    return true;
}

static bool take_punctuation(stretch_encoder *encoder, const char *quoted_mark)
{
    text_span token = assembly_take(&encoder->lexer);
    return text_equal(token, (text_span){quoted_mark + 1, 1}) || fail_expecting(encoder, token, quoted_mark);
}

/* What follows OpUnknown: "(opcode, word count)" and bare words. */
static bool encode_unknown(stretch_encoder *encoder, text_span keyword)
{
    number_format half_word = {NUMBER_UNSIGNED, 16, 0};
    uint64_t opcode, count;
    if (!take_punctuation(encoder, "'('") ||
        !parse_number(encoder, assembly_take(&encoder->lexer), half_word, &opcode) ||
        !take_punctuation(encoder, "','") ||
        !parse_number(encoder, assembly_take(&encoder->lexer), half_word, &count) ||
        !take_punctuation(encoder, "')'"))
        return false;

    uint32_t start = encoder->words.count;
    emit(encoder, instruction_head((uint32_t)opcode, (uint32_t)count));
    while (encoder->words.count - start < count && at_operand(encoder))
        if (!encode_bare_word(encoder))
            return false;
    return encoder->words.count - start == count ||
           fail(encoder, keyword, "this instruction has %u words, not %u", encoder->words.count - start,
                (unsigned)count);
}

/* Instructions. */

static bool encode_operands(statement *current)
{
    stretch_encoder *encoder = current->encoder;
    for (;;) {
        spirv_slot slot = spirv_pattern_peek(&current->pattern);
        if (!at_operand(encoder))
            return slot.quantifier != SPIRV_ONCE ||
                   fail(encoder, current->opcode, "%s has too few operands: expected %s",
                        spirv_instruction_name(current->instruction), spirv_kind_name(slot.kind));
        if (at_immediate(encoder))
            return slot.kind == SPIRV_KIND_END || encode_bare_words(encoder);

        text_span token = assembly_take(&encoder->lexer);
        if (slot.kind == SPIRV_KIND_END)
            return fail(encoder, token, "%s takes no more operands, and this does not start an instruction",
                        spirv_instruction_name(current->instruction));
        if (!encode_operand(current, spirv_pattern_take(&current->pattern), token))
            return false;
    }
}

static bool encode_known(stretch_encoder *encoder, const spirv_instruction *instruction, text_span opcode,
                         text_span result)
{
    statement current = {encoder, instruction, opcode, .start = encoder->words.count};
    spirv_pattern_begin(&current.pattern, instruction);
    emit(encoder, 0);

    bool has_type = instruction->flags & SPIRV_HAS_TYPE;
    bool is_bare = has_type && at_immediate(encoder);
    if (has_type && !at_operand(encoder))
        return fail(encoder, opcode, "%s has no result type", spirv_instruction_name(instruction));
    if (has_type &&
        !(is_bare ? encode_bare_word(encoder) : encode_id(encoder, assembly_take(&encoder->lexer))))
        return false;
    if (result.length && !encode_id(encoder, result))
        return false;
    if (!(is_bare ? encode_bare_words(encoder) : encode_operands(&current)))
        return false;

    uint32_t *words = encoder->words.items + current.start;
    uint32_t count = encoder->words.count - current.start;
    if (count > SPIRV_MAX_INSTRUCTION_WORDS)
        return fail(encoder, opcode, "this instruction has %u words; the limit is %d", count,
                    SPIRV_MAX_INSTRUCTION_WORDS);
    words[0] = instruction_head(instruction->opcode, count);
    if (result.length)
        remember_result(encoder, instruction, words, count);
    return true;
}

bool encode_instruction(stretch_encoder *encoder)
{
    if (at_immediate(encoder))
        return encode_bare_words(encoder);
    text_span result = {0};
    if (text_starts_with(encoder->lexer.token, "%")) {
        result = assembly_take(&encoder->lexer);
        if (!take_punctuation(encoder, "'='"))
            return false;
    }
    text_span opcode = assembly_take(&encoder->lexer);
    if (text_is(opcode, "OpUnknown"))
        return result.length ? fail(encoder, result, "OpUnknown takes its result among its operands")
                             : encode_unknown(encoder, opcode);

    const spirv_instruction *instruction = spirv_instruction_named(SPIRV_SET_CORE, opcode);
    if (!instruction)
        return text_starts_with(opcode, "Op") ? fail(encoder, opcode, "unknown opcode '%.*s'", QUOTED(opcode))
                                              : fail_expecting(encoder, opcode, "an opcode");
    if (instruction->flags & SPIRV_HAS_RESULT && !result.length)
        return fail(encoder, opcode, "%.*s has a result: write '%%name = %.*s'", QUOTED(opcode),
                    QUOTED(opcode));
    if (!(instruction->flags & SPIRV_HAS_RESULT) && result.length)
        return fail(encoder, result, "%.*s has no result", QUOTED(opcode));
    return encode_known(encoder, instruction, opcode, result);
}

void stretch_encoder_free(stretch_encoder *encoder)
{
    free(encoder->words.items);
    free(encoder->named_words.items);
    name_table_free(&encoder->names);
    free(encoder->formats.slots);
    free(encoder->sets.slots);
    buffer_free(&encoder->error);
}
