/* Finds where instructions and functions begin, in parallel.
 *
 * The input is cut into chunks. Each guesses its own first instruction and the next chunk's, and walks from
 * the one to the other. A guess is right if the walk of the chunk before ends on it; any other chunk is
 * walked again from where that one did end. */
#include "spirv/read/reader.h"

enum {
    CHUNK_WORDS = 1 << 14,
    SEGMENT_WORDS = 1 << 11, /* types and constants are cut into segments of about this size */
    GUESS_RUN = 24,          /* this many plausible instructions in a row make a guess */
    GUESS_TRIES = 256        /* places tried before leaving the chunk to the serial walk */
};

/* An instruction at which a segment or a function begins or ends. */
typedef struct {
    uint32_t offset;
    uint32_t head; /* its first word, which spares the serial step a look at the input */
} landmark;

typedef struct {
    uint32_t begin, limit;
    uint32_t end; /* the first instruction at or past the limit, or the one that is badly framed */
    bool is_broken;
    VECTOR(landmark) marks; /* on malloc */
} chunk;

typedef struct {
    reader *shared;
    chunk *chunks;
} framing;

static bool looks_like_instructions(const reader *self, uint32_t offset)
{
    for (uint32_t i = 0; i < GUESS_RUN && offset < self->word_count; i++) {
        const uint32_t *instruction = self->words + offset;
        const spirv_instruction *grammar = spirv_core_instruction(instruction_opcode(instruction));
        uint32_t length = instruction_length(instruction);
        /* An id above 65,535 reads as an instruction of a few words, and text as one of thousands. */
        if (!grammar || length <= spirv_result_words(grammar) + grammar->simple_minimum ||
            length > GUESS_TRIES)
            return false;
        offset += length;
    }
    return offset <= self->word_count;
}

/* The first type is always marked, so that what comes before the types can be decoded after them. */
static void walk_chunk(const reader *self, chunk *part, uint32_t offset)
{
    const uint32_t *words = self->words;
    uint32_t word_count = self->word_count, limit = part->limit, next_cut = 0;
    part->begin = offset;
    part->marks.count = 0;
    part->is_broken = false;
    while (offset < limit) {
        uint32_t length = instruction_length(words + offset), opcode = instruction_opcode(words + offset);
        if (UNLIKELY(length - 1 >= word_count - offset)) {
            part->is_broken = true;
            break;
        }
        if (UNLIKELY(opcode >= SpvOpTypeVoid && opcode <= SpvOpFunctionEnd)) {
            bool cuts = opcode < SpvOpFunction && offset >= next_cut;
            if (cuts || opcode == SpvOpFunction || opcode == SpvOpFunctionEnd)
                VECTOR_PUSH(NULL, &part->marks, (landmark){offset, words[offset]});
            next_cut = cuts ? offset + SEGMENT_WORDS : next_cut;
        }
        offset += length;
    }
    part->end = offset;
}

/* A wrong start often falls into step with the true instructions, so the guess is where its run ends.
 * Gives 0 for no guess. */
static uint32_t guess_start(const reader *self, uint32_t from)
{
    for (uint32_t offset = from; offset < MIN(from + GUESS_TRIES, self->word_count); offset++) {
        if (!looks_like_instructions(self, offset))
            continue;
        for (uint32_t i = 0; i < GUESS_RUN && offset < self->word_count; i++)
            offset += instruction_length(self->words + offset);
        return offset;
    }
    return 0;
}

static uint64_t chunk_weight(void *context, size_t index)
{
    (void)context;
    (void)index;
    return CHUNK_WORDS / 32;
}

static void walk_chunks(worker *thread, void *context, size_t begin, size_t end)
{
    (void)thread;
    const framing *work = context;
    const reader *self = work->shared;
    uint32_t start = begin ? guess_start(self, (uint32_t)(begin * CHUNK_WORDS)) : SPIRV_HEADER_WORDS;
    for (size_t i = begin; i < end; i++) {
        uint32_t boundary = (uint32_t)MIN((i + 1) * CHUNK_WORDS, self->word_count),
                 next = guess_start(self, boundary);
        work->chunks[i].limit = next ? next : boundary;
        if (start)
            walk_chunk(self, &work->chunks[i], start);
        start = next;
    }
}

/* Joining the chunks. */

typedef struct {
    uint32_t outside_from; /* where the current segment began; 0 inside a function */
    uint32_t function;     /* where the current function began */
    uint32_t offset;       /* how far the instructions are known */
} framing_cursor;

static void end_segment(reader *self, framing_cursor *cursor, uint32_t end)
{
    if (cursor->outside_from && end > cursor->outside_from) {
        VECTOR_PUSH(
            NULL, &self->segments,
            (segment){.begin = cursor->outside_from, .end = end, .functions_before = self->functions.count});
        cursor->outside_from = end;
    }
}

static bool take_mark(reader *self, framing_cursor *cursor, landmark mark)
{
    uint32_t offset = mark.offset, opcode = instruction_opcode(&mark.head);
    const uint32_t *instruction = self->words + offset;
    if (opcode < SpvOpFunction) {
        end_segment(self, cursor, offset);
        return true;
    }
    if (opcode == SpvOpFunction) {
        if (!cursor->outside_from)
            return reader_fail(self, instruction, "is inside another function");
        end_segment(self, cursor, offset);
        cursor->outside_from = 0;
        cursor->function = offset;
        return true;
    }
    if (cursor->outside_from)
        return reader_fail(self, instruction, "is outside any function");
    if (instruction_length(&mark.head) != 1)
        return reader_fail(self, instruction, "has too many operands");
    cursor->outside_from = offset + 1;
    VECTOR_PUSH(NULL, &self->functions, (function_range){.begin = cursor->function, .end = offset + 1});
    return true;
}

static bool take_chunk(reader *self, framing_cursor *cursor, const chunk *part)
{
    for (uint32_t i = 0; i < part->marks.count; i++)
        if (!take_mark(self, cursor, part->marks.items[i]))
            return false;
    cursor->offset = part->end;
    if (!part->is_broken)
        return true;
    const uint32_t *instruction = self->words + part->end;
    if (instruction_length(instruction) == 0)
        return reader_fail(self, instruction, "has a word count of 0");
    return reader_fail(self, instruction, "has %u words, but the file ends after %u",
                       instruction_length(instruction), self->word_count - part->end);
}

static bool join_chunks(reader *self, chunk *chunks, size_t count)
{
    framing_cursor cursor = {.outside_from = SPIRV_HEADER_WORDS, .offset = SPIRV_HEADER_WORDS};
    for (size_t i = 0; i < count; i++) {
        if (cursor.offset != chunks[i].begin)
            walk_chunk(self, &chunks[i], cursor.offset);
        if (!take_chunk(self, &cursor, &chunks[i]))
            return false;
        end_segment(self, &cursor, cursor.offset);
    }
    return cursor.outside_from || reader_fail(self, self->words + cursor.function, "has no OpFunctionEnd");
}

bool read_frames(worker *thread, reader *self)
{
    size_t count = (self->word_count + CHUNK_WORDS - 1) / CHUNK_WORDS;
    framing work = {self, memory_zeroed(count, sizeof(chunk))};
    parallel_for(thread, &(parallel_range){count, chunk_weight, walk_chunks, &work});
    bool is_framed = join_chunks(self, work.chunks, count);
    for (size_t i = 0; i < count; i++)
        free(work.chunks[i].marks.items);
    free(work.chunks);
    return is_framed && (self->input->size % sizeof(uint32_t) == 0 ||
                         reader_fail_at_end(self, "the file ends inside the first word of an instruction"));
}
