/* bench-replicate MODULE.spv COPIES: prints a module with that many copies of each function that has a body.
 * The copies share the globals. Entry points and exports get a number after their names. */
#include "spirv/grammar/operands.h"
#include "support/vector.h"
#include "tests/support/files.h"

#include <stdio.h>

typedef struct {
    uint32_t bound;
    bool *is_copied; /* by id: defined in a function that has a body */
    bool *is_wide;   /* by id: a 64-bit integer type, or a value of one */
    u32_vector out;
} replicator;

static const uint32_t *next_instruction(const uint32_t *words)
{
    return words + (words[0] >> 16);
}

static uint32_t opcode_of(const uint32_t *words)
{
    return words[0] & 0xFFFF;
}

static const uint32_t *end_of_function(const uint32_t *words, bool *has_body)
{
    for (*has_body = false; opcode_of(words) != SpvOpFunctionEnd; words = next_instruction(words))
        *has_body |= opcode_of(words) == SpvOpLabel;
    return next_instruction(words);
}

static void survey(replicator *self, const uint32_t *words, const uint32_t *end)
{
    for (bool has_body = false; words < end; words = next_instruction(words)) {
        uint32_t results = spirv_result_words(spirv_core_instruction(opcode_of(words)));
        if (opcode_of(words) == SpvOpFunction)
            end_of_function(words, &has_body);
        if (results) {
            self->is_copied[words[results]] = has_body;
            self->is_wide[words[results]] =
                opcode_of(words) == SpvOpTypeInt ? words[2] == 64 : results == 2 && self->is_wide[words[1]];
        }
    }
}

static void put_id(replicator *self, uint32_t id, uint32_t copy)
{
    bool moves = id < self->bound && self->is_copied[id];
    VECTOR_PUSH(NULL, &self->out, id + (moves ? copy * self->bound : 0));
}

static void put_numbered_name(replicator *self, const spirv_walk *walk, uint32_t copy)
{
    buffer name = {0};
    buffer_printf(&name, "%s.%u", (const char *)walk->words, copy);
    buffer_append_repeated(&name, 0, 4 - name.size % 4);
    for (size_t i = 0; i < name.size / 4; i++)
        VECTOR_PUSH(NULL, &self->out, ((const uint32_t *)(void *)name.bytes)[i]);
    buffer_free(&name);
}

static void put_instruction(replicator *self, const uint32_t *words, uint32_t copy)
{
    uint32_t opcode = opcode_of(words), start = self->out.count;
    const spirv_instruction *instruction = spirv_core_instruction(opcode);
    uint32_t head = 1 + spirv_result_words(instruction);
    VECTOR_PUSH(NULL, &self->out, opcode);
    for (uint32_t i = 1; i < head; i++)
        put_id(self, words[i], copy);

    spirv_walk walk;
    uint32_t number_words = opcode == SpvOpSwitch ? 1u + self->is_wide[words[1]] : 0;
    spirv_walk_begin(&walk, instruction, words + head, (words[0] >> 16) - head, number_words);
    while (spirv_walk_next(&walk)) {
        if (walk.operand_class == SPIRV_OPERAND_ID)
            put_id(self, walk.words[0], copy);
        else if (walk.operand_class == SPIRV_OPERAND_STRING && copy && opcode != SpvOpName)
            put_numbered_name(self, &walk, copy);
        else
            for (uint32_t i = 0; i < walk.word_count; i++)
                VECTOR_PUSH(NULL, &self->out, walk.words[i]);
    }
    self->out.items[start] |= (self->out.count - start) << 16;
}

static bool is_about_copied_id(const replicator *self, const uint32_t *words)
{
    uint32_t opcode = opcode_of(words);
    if (opcode == SpvOpEntryPoint)
        return true;
    return (opcode == SpvOpExecutionMode || opcode == SpvOpExecutionModeId || opcode == SpvOpName ||
            opcode == SpvOpDecorate) &&
           self->is_copied[words[1]];
}

static void replicate(replicator *self, const uint32_t *words, const uint32_t *end, uint32_t copies)
{
    for (const uint32_t *next; words < end; words = next) {
        bool is_copied = is_about_copied_id(self, words);
        next =
            opcode_of(words) == SpvOpFunction ? end_of_function(words, &is_copied) : next_instruction(words);
        for (uint32_t copy = 0; copy < (is_copied ? copies : 1); copy++)
            for (const uint32_t *at = words; at < next; at = next_instruction(at))
                put_instruction(self, at, copy);
    }
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        (void)fputs("usage: bench-replicate MODULE.spv COPIES\n", stderr);
        return EXIT_FAILURE;
    }
    buffer file = read_whole_file(argv[1]);
    const uint32_t *words = (const void *)file.bytes, *end = words + file.size / 4;
    uint32_t bound = words[3], copies = (uint32_t)strtoul(argv[2], NULL, 10);
    replicator self = {bound, memory_zeroed(bound, 1), memory_zeroed(bound, 1), {0}};
    for (uint32_t i = 0; i < SPIRV_HEADER_WORDS; i++)
        VECTOR_PUSH(NULL, &self.out, i == 3 ? bound * copies : words[i]);
    survey(&self, words + SPIRV_HEADER_WORDS, end);
    replicate(&self, words + SPIRV_HEADER_WORDS, end, copies);
    return fwrite(self.out.items, 4, self.out.count, stdout) != self.out.count || fflush(stdout);
}
