/* Words to text. One scan learns the ids and cuts the module into pieces; the pieces are then printed in
 * parallel, a wave at a time, so that the text of a large module is never all in memory. */
#include "spirv/text/text.h"

#include "spirv/sharing.h"
#include "spirv/text/header.h"
#include "spirv/text/instruction_printer.h"

enum {
    PIECE_WORDS = 8192,
    WAVE_PIECES = 64,
    /* Above the portable bound. It keeps a false bound from sizing the table of ids. */
    PLAUSIBLE_BOUND = 1 << 22
};

typedef struct {
    const uint32_t *words;
    id_table ids;
    VECTOR(size_t) cuts; /* piece i is the words from cut i up to cut i + 1 */

    size_t first_piece; /* of the current wave */
    buffer texts[WAVE_PIECES];
    uint64_t offsets[WAVE_PIECES];
    output_sink *sink;
} disassembler;

/* Stops at an instruction whose length is impossible. */
static void scan(disassembler *state, size_t count)
{
    size_t position = SPIRV_HEADER_WORDS;
    VECTOR_PUSH(NULL, &state->cuts, position);
    while (position < count) {
        uint32_t length = instruction_length(state->words + position);
        if (length == 0 || length > count - position)
            break;
        id_table_add(&state->ids, state->words + position, length);
        if (position - VECTOR_LAST(&state->cuts) >= PIECE_WORDS)
            VECTOR_PUSH(NULL, &state->cuts, position);
        position += length;
    }
    VECTOR_PUSH(NULL, &state->cuts, position);
}

static uint64_t piece_weight(void *context, size_t index)
{
    const disassembler *state = context;
    const size_t *cut = state->cuts.items + state->first_piece + index;
    return cut[1] - cut[0];
}

static void print_pieces(worker *self, void *context, size_t begin, size_t end)
{
    (void)self;
    disassembler *state = context;
    for (size_t i = begin; i < end; i++) {
        const size_t *cut = state->cuts.items + state->first_piece + i;
        buffer text = state->texts[i]; /* a copy, since neighbours share a cache line */
        text.size = 0;
        for (size_t position = cut[0]; position < cut[1];
             position += instruction_length(state->words + position))
            spirv_print_instruction(&state->ids, state->words + position,
                                    instruction_length(state->words + position), &text);
        state->texts[i] = text;
    }
}

static void write_pieces(worker *self, void *context, size_t begin, size_t end)
{
    (void)self;
    disassembler *state = context;
    for (size_t i = begin; i < end; i++)
        output_write_at(state->sink, state->offsets[i], state->texts[i].bytes, state->texts[i].size);
}

static void print_wave(worker *self, disassembler *state, size_t count)
{
    run_range(self, &(parallel_range){count, piece_weight, print_pieces, state});
    uint64_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += state->texts[i].size;
    uint64_t offset = output_extend(state->sink, size);
    for (size_t i = 0; i < count; offset += state->texts[i++].size)
        state->offsets[i] = offset;
    run_range(self, &(parallel_range){count, piece_weight, write_pieces, state});
}

static void flush(buffer *text, output_sink *sink)
{
    if (text->size)
        output_append(sink, text->bytes, text->size);
    buffer_free(text);
}

void spirv_disassemble(worker *self, const spirv_disassembly *binary, output_sink *sink)
{
    assert(binary->count >= SPIRV_HEADER_WORDS);
    buffer header = {0};
    if (!binary->no_header)
        header_comment_print(binary->words, &header);
    flush(&header, sink);

    disassembler state = {.words = binary->words, .sink = sink};
    size_t id_limit = MIN(binary->words[HEADER_BOUND], MAX(binary->count, PLAUSIBLE_BOUND));
    id_table_init(&state.ids, (uint32_t)id_limit, !binary->raw_ids);
    scan(&state, binary->count);
    size_t pieces = state.cuts.count - 1;
    for (; state.first_piece < pieces; state.first_piece += WAVE_PIECES)
        print_wave(self, &state, MIN(pieces - state.first_piece, WAVE_PIECES));

    buffer rest = {0};
    for (size_t position = VECTOR_LAST(&state.cuts); position < binary->count; position++)
        buffer_printf(&rest, "!0x%08x\n", binary->words[position]);
    flush(&rest, sink);

    for (size_t i = 0; i < WAVE_PIECES; i++)
        buffer_free(&state.texts[i]);
    free(state.cuts.items);
    id_table_free(&state.ids);
}
