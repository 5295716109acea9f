/* Text to words. The declarations are encoded first; the functions are then cut into stretches and encoded in
 * parallel, since their literals depend only on the declarations and on the function itself. Names get their
 * ids at the end, after the largest numeric id and in order of first appearance. */
#include "spirv/text/text.h"

#include "spirv/grammar/grammar.h"
#include "spirv/text/encoder.h"
#include "spirv/text/header.h"

enum {
    STRETCH_BYTES = 128 << 10,
    /* Every portable id keeps its number. */
    LEAST_NUMERIC_LIMIT = 1 << 22,
    LONGEST_TEXT = INT32_MAX
};

typedef struct {
    stretch_encoder encoder;
    uint32_t *name_numbers; /* for each of its own names, the number in the whole module */
    size_t offset;          /* of its words in the binary */
} stretch;

typedef struct {
    stretch_encoder declarations;
    VECTOR(stretch) stretches;
    uint32_t declared_names; /* how many names the declarations had before the others joined them */
    uint32_t largest_numeric;
    bool has_bare_words;
    uint32_t *binary;
} assembler;

static source_place place_in(const spirv_assembly *source, const char *position)
{
    text_span text = without_byte_order_mark(source->text);
    const char *line = text.bytes, *end = text.bytes + text.length, *newline;
    uint32_t number = 1;
    for (; (newline = line_end(line, end)) < position; line = newline + 1)
        number++;
    size_t length = (size_t)(newline - line);
    length -= length && line[length - 1] == '\r';
    return (source_place){.file = text_of(source->file_name),
                          .line = number,
                          .column = (uint32_t)(position - line) + 1,
                          .excerpt = {line, length}};
}

static stretch_encoder first_encoder(const spirv_assembly *source)
{
    text_span text = without_byte_order_mark(source->text);
    const char *newline = line_end(text.bytes, text.bytes + text.length);
    return (stretch_encoder){.lexer = assembly_lexer_for(text),
                             .numeric_limit = (uint32_t)MAX(text.length, LEAST_NUMERIC_LIMIT),
                             .has_crlf = newline > text.bytes && newline[-1] == '\r'};
}

/* Encodes through the first OpFunction, or all of the text if what is left from there is too short to share
 * out. */
static void encode_declarations(stretch_encoder *encoder)
{
    assembly_lexer *lexer = &encoder->lexer;
    while (lexer->token.length) {
        uint32_t start = encoder->words.count;
        if (!encode_instruction(encoder))
            return;
        if (instruction_opcode(encoder->words.items + start) == SpvOpFunction &&
            lexer->end - lexer->token.bytes > STRETCH_BYTES)
            return;
    }
}

static void cut_stretches(assembler *state)
{
    const stretch_encoder *declarations = &state->declarations;
    const char *end = declarations->lexer.end;
    for (const char *start = declarations->lexer.token.bytes; start < end;) {
        const char *stop = assembly_skip_function(start, start + MIN(end - start, STRETCH_BYTES), end);
        stretch_encoder encoder = {.lexer = assembly_lexer_for((text_span){start, (size_t)(stop - start)}),
                                   .declarations = declarations,
                                   .numeric_limit = declarations->numeric_limit,
                                   .has_crlf = declarations->has_crlf};
        VECTOR_PUSH(NULL, &state->stretches, (stretch){.encoder = encoder});
        start = stop;
    }
}

static uint64_t text_weight(void *context, size_t index)
{
    const assembly_lexer *lexer = &((const assembler *)context)->stretches.items[index].encoder.lexer;
    return (uint64_t)(lexer->end - lexer->token.bytes) / 8;
}

static void encode_stretches(worker *self, void *context, size_t begin, size_t end)
{
    (void)self;
    assembler *state = context;
    for (size_t i = begin; i < end; i++) {
        /* A copy, since neighbours share cache lines. */
        stretch_encoder encoder = state->stretches.items[i].encoder;
        while (encoder.lexer.token.length && encode_instruction(&encoder))
            ;
        state->stretches.items[i].encoder = encoder;
    }
}

static const stretch_encoder *first_failure(const assembler *state)
{
    if (state->declarations.error.size)
        return &state->declarations;
    for (size_t i = 0; i < state->stretches.count; i++)
        if (state->stretches.items[i].encoder.error.size)
            return &state->stretches.items[i].encoder;
    return NULL;
}

/* Numbers the names of all stretches together, places their words, and returns the binary's length. */
static size_t join_stretches(assembler *state)
{
    name_table *all = &state->declarations.names;
    state->declared_names = all->names.count;
    state->largest_numeric = state->declarations.largest_numeric;
    state->has_bare_words = state->declarations.has_bare_words;
    size_t offset = SPIRV_HEADER_WORDS + (size_t)state->declarations.words.count;
    for (size_t i = 0; i < state->stretches.count; i++) {
        stretch *each = &state->stretches.items[i];
        const name_table *own = &each->encoder.names;
        each->name_numbers = memory_allocate(sizeof(uint32_t) * (own->names.count + (size_t)1));
        for (uint32_t number = 1; number <= own->names.count; number++) {
            text_span name = name_table_at(own, number);
            each->name_numbers[number] = name_table_intern(all, name, name_hash(name));
        }
        each->offset = offset;
        offset += each->encoder.words.count;
        state->largest_numeric = MAX(state->largest_numeric, each->encoder.largest_numeric);
        state->has_bare_words |= each->encoder.has_bare_words;
    }
    return offset;
}

static void place_words(const assembler *state, const stretch *source)
{
    const stretch_encoder *encoder = &source->encoder;
    uint32_t *words = state->binary + source->offset;
    copy_bytes(words, encoder->words.items, sizeof(uint32_t) * encoder->words.count);
    for (uint32_t i = 0; i < encoder->named_words.count; i++) {
        uint32_t *word = &words[encoder->named_words.items[i]];
        uint32_t number = *word & ~NAMED_ID;
        if (number > state->declared_names)
            number = source->name_numbers[number - state->declared_names];
        *word = state->largest_numeric + number;
    }
}

static uint64_t words_weight(void *context, size_t index)
{
    return ((const assembler *)context)->stretches.items[index].encoder.words.count / 8;
}

static void place_stretches(worker *self, void *context, size_t begin, size_t end)
{
    (void)self;
    const assembler *state = context;
    for (size_t i = begin; i < end; i++)
        place_words(state, &state->stretches.items[i]);
}

static u32_vector make_binary(worker *self, assembler *state, const spirv_assembly *source)
{
    uint32_t count = (uint32_t)join_stretches(state);
    uint32_t *binary = state->binary = memory_bulk(sizeof(uint32_t) * count);
    place_words(state, &(stretch){.encoder = state->declarations, .offset = SPIRV_HEADER_WORDS});
    parallel_for(self, &(parallel_range){state->stretches.count, words_weight, place_stretches, state});

    uint32_t header[SPIRV_HEADER_WORDS] = {SPIRV_MAGIC, source->default_version};
    if (!source->default_version)
        header[HEADER_VERSION] = spirv_version_word(SPIRV_LATEST_MINOR_VERSION);
    header_comment_parse(without_byte_order_mark(source->text), header);
    /* The comment's bound counts only if there may be ids that the assembler did not see. */
    uint32_t bound = state->largest_numeric + state->declarations.names.names.count + 1;
    header[HEADER_BOUND] = state->has_bare_words ? MAX(header[HEADER_BOUND], bound) : bound;
    memcpy(binary, header, sizeof header);
    return (u32_vector){binary, count, count};
}

static void assembler_free(assembler *state)
{
    for (size_t i = 0; i < state->stretches.count; i++) {
        stretch_encoder_free(&state->stretches.items[i].encoder);
        free(state->stretches.items[i].name_numbers);
    }
    free(state->stretches.items);
    stretch_encoder_free(&state->declarations);
}

static const char *problem_of_whole_text(text_span text)
{
    if (text.length > LONGEST_TEXT)
        return "assembly text must be smaller than 2 GiB";
    if (has_colour_codes(text))
        return "the text holds colour codes; write it with spirv-dis --no-color";
    if (text.length && !memchr(text.bytes, '\n', text.length) && memchr(text.bytes, '\r', text.length))
        return "lines end in a carriage return alone; they must end in LF or CRLF";
    return NULL;
}

bool spirv_assemble(worker *self, const spirv_assembly *source, u32_vector *words, plait_diagnostics *out)
{
    *words = (u32_vector){0};
    const char *problem = problem_of_whole_text(source->text);
    if (problem) {
        diagnose(out, PLAIT_ERROR, &(source_place){.file = text_of(source->file_name)}, "%s", problem);
        return false;
    }
    assembler state = {.declarations = first_encoder(source)};
    encode_declarations(&state.declarations);
    if (!first_failure(&state)) {
        cut_stretches(&state);
        parallel_for(self, &(parallel_range){state.stretches.count, text_weight, encode_stretches, &state});
    }

    const stretch_encoder *failure = first_failure(&state);
    if (failure) {
        source_place place = place_in(source, failure->error_token.bytes);
        diagnose(out, PLAIT_ERROR, &place, "%.*s", (int)failure->error.size, failure->error.bytes);
    } else {
        *words = make_binary(self, &state, source);
    }
    assembler_free(&state);
    return words->count != 0;
}

source_place spirv_assembly_place(const spirv_assembly *source, size_t word_offset)
{
    stretch_encoder encoder = first_encoder(source);
    const char *position = without_byte_order_mark(source->text).bytes;
    while (SPIRV_HEADER_WORDS + (size_t)encoder.words.count <= word_offset && encoder.lexer.token.length) {
        position = encoder.lexer.token.bytes;
        if (!encode_instruction(&encoder))
            break;
    }
    stretch_encoder_free(&encoder);
    return place_in(source, position);
}

void spirv_assembly_respell(const spirv_assembly *source, buffer *message)
{
    stretch_encoder encoder = first_encoder(source);
    while (encoder.lexer.token.length && encode_instruction(&encoder))
        ;
    buffer spelled = {0};
    for (const char *next = buffer_string(message); *next;) {
        buffer_append_char(&spelled, *next);
        if (*next++ != '%')
            continue;
        char *end;
        unsigned long number = strtoul(next, &end, 10) - encoder.largest_numeric;
        if (number >= 1 && number <= encoder.names.names.count) {
            buffer_append_text(&spelled, name_table_at(&encoder.names, (uint32_t)number));
            next = end;
        }
    }
    buffer_free(message);
    *message = spelled;
    stretch_encoder_free(&encoder);
}
