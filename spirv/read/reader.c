/* Checks the header of a binary, runs the stages of reading it and reports their faults. */
#include "spirv/read/reader.h"

#include "spirv/text/text.h"
#include "support/arena_printf.h"

enum {
    /* Tables are indexed by id, so a bound is refused if it is above both this and twice the word count. */
    LARGEST_SPARSE_BOUND = 1 << 24,
    WORDS_FOR_EACH_ENTITY = 32
};

bool spirv_is_binary(const void *bytes, size_t size)
{
    uint32_t magic = 0;
    copy_bytes(&magic, bytes, MIN(size, sizeof magic));
    return magic == SPIRV_MAGIC || magic == __builtin_bswap32(SPIRV_MAGIC);
}

static source_place place_of(const reader *self, uint32_t offset)
{
    if (self->input->assembly)
        return spirv_assembly_place(self->input->assembly, offset);
    return (source_place){.file = text_of(self->input->file_name)};
}

PRINTF_LIKE(4, 0)
static void report(reader *self, spirv_read_status status, const uint32_t *instruction, const char *format,
                   va_list arguments)
{
    bool is_first = reader_is_well(self);
    atomic_store_explicit(&self->status, (int)status, memory_order_relaxed);
    if (!self->is_serial || !is_first)
        return;
    buffer message = {0};
    const spirv_instruction *grammar = spirv_core_instruction(instruction_opcode(instruction));
    if (!self->input->assembly)
        buffer_printf(&message, "word %u: ", offset_of(self, instruction));
    if (grammar)
        buffer_printf(&message, "%s ", spirv_instruction_name(grammar));
    else
        buffer_printf(&message, "opcode %u ", instruction_opcode(instruction));
    buffer_vprintf(&message, format, arguments);
    if (self->input->assembly)
        spirv_assembly_respell(self->input->assembly, &message);

    bool is_copied = status == SPIRV_READ_UNKNOWN && self->input->may_copy;
    if (status == SPIRV_READ_UNKNOWN)
        buffer_append_string(&message, is_copied ? ", so the module is copied unchanged"
                                                 : ", so the module cannot be rewritten");
    source_place place = place_of(self, offset_of(self, instruction));
    diagnose(self->out, is_copied ? PLAIT_WARNING : PLAIT_ERROR, &place, "%s", buffer_string(&message));
    buffer_free(&message);
}

bool reader_fail(reader *self, const uint32_t *instruction, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(self, SPIRV_READ_INVALID, instruction, format, arguments);
    va_end(arguments);
    return false;
}

bool reader_give_up(reader *self, const uint32_t *instruction, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(self, SPIRV_READ_UNKNOWN, instruction, format, arguments);
    va_end(arguments);
    return false;
}

bool reader_fail_at_end(reader *self, const char *message)
{
    if (self->is_serial)
        diagnose(self->out, PLAIT_ERROR, &(source_place){.file = text_of(self->input->file_name)},
                 "word %u: %s", self->word_count, message);
    atomic_store_explicit(&self->status, SPIRV_READ_INVALID, memory_order_relaxed);
    return false;
}

bool reader_run(worker *thread, reader *self, parallel_range stage)
{
    stage.context = self;
    if (self->is_serial || stage.count <= 1) {
        arena_mark mark = arena_save(worker_scratch(thread));
        stage.run(thread, self, 0, stage.count);
        arena_restore(worker_scratch(thread), mark);
    } else {
        parallel_for(thread, &stage);
    }
    return reader_is_well(self);
}

uint64_t segment_weight(void *context, size_t index)
{
    const segment *part = &((const reader *)context)->segments.items[index];
    return 1 + (part->end - part->begin) / 4;
}

/* The header. */

static uint32_t header_word(const spirv_input *input, size_t index)
{
    uint32_t words[SPIRV_HEADER_WORDS];
    memcpy(words, input->bytes, sizeof words);
    return words[HEADER_MAGIC] == SPIRV_MAGIC ? words[index] : __builtin_bswap32(words[index]);
}

static const char *header_fault(const spirv_input *input, arena *memory)
{
    size_t count = input->size / sizeof(uint32_t);
    if (input->size >= sizeof(uint32_t) && !spirv_is_binary(input->bytes, input->size))
        return "word 0: the header does not start with SPIR-V's magic number";
    if (count < SPIRV_HEADER_WORDS)
        return arena_printf(memory, "word %zu: the file ends inside the SPIR-V header", count);
    if (count >= REF_INDEX_LIMIT)
        return "a module must be smaller than 4 GiB";
    uint32_t version = header_word(input, HEADER_VERSION), bound = header_word(input, HEADER_BOUND);
    if ((version & 0xFFFF00FF) != 0x10000 || (version >> 8 & 0xFF) > SPIRV_LATEST_MINOR_VERSION)
        return arena_printf(memory, "word 1: the header's version, %u.%u (0x%08x), is not one of 1.0 to 1.%d",
                            version >> 16 & 0xFF, version >> 8 & 0xFF, version, SPIRV_LATEST_MINOR_VERSION);
    size_t limit = MIN(MAX(2 * count, LARGEST_SPARSE_BOUND), REF_INDEX_LIMIT - 1);
    if (bound == 0 || bound > limit)
        return arena_printf(memory, "word 3: the header's id bound, %u, is not between 1 and %zu", bound,
                            limit);
    return NULL;
}

typedef struct {
    const spirv_input *input;
    uint32_t *words;
    bool swaps;
} word_copy;

enum {
    COPY_STEP = 1 << 14
};

static uint64_t copy_weight(void *context, size_t index)
{
    (void)context;
    (void)index;
    return COPY_STEP / 16;
}

static void copy_words(worker *thread, void *context, size_t begin, size_t end)
{
    (void)thread;
    const word_copy *copy = context;
    size_t first = begin * COPY_STEP, last = MIN(end * COPY_STEP, copy->input->size / sizeof(uint32_t));
    memcpy(copy->words + first, (const char *)copy->input->bytes + first * sizeof(uint32_t),
           (last - first) * sizeof(uint32_t));
    for (size_t i = first; copy->swaps && i < last; i++)
        copy->words[i] = __builtin_bswap32(copy->words[i]);
}

/* The input itself if it is aligned and in the host's byte order, otherwise a copy that the module owns. */
static const uint32_t *usable_words(worker *thread, plait_module *module, const spirv_input *input)
{
    uint32_t magic;
    memcpy(&magic, input->bytes, sizeof magic);
    if (magic == SPIRV_MAGIC && (uintptr_t)input->bytes % sizeof(uint32_t) == 0)
        return input->bytes;
    word_copy copy = {input, heap_allocate(&module->heap, input->size), magic != SPIRV_MAGIC};
    size_t steps = (input->size / sizeof(uint32_t) + COPY_STEP - 1) / COPY_STEP;
    parallel_for(thread, &(parallel_range){steps, copy_weight, copy_words, &copy});
    return copy.words;
}

static void begin_module(worker *thread, reader *self)
{
    self->word_count = (uint32_t)(self->input->size / sizeof(uint32_t));
    self->module = spirv_module_create(self->input->file_name, self->word_count / WORDS_FOR_EACH_ENTITY);
    self->words = usable_words(thread, self->module, self->input);
    self->bound = self->words[HEADER_BOUND];

    spirv_module *spirv = spirv_module_of(self->module);
    spirv->input = (word_span){self->words, self->word_count};
    spirv->environment.version = self->words[HEADER_VERSION] >> 8 & 0xFF;
    spirv->generator = self->words[HEADER_GENERATOR];
    if (self->bound > SPIRV_PORTABLE_ID_BOUND)
        spirv->id_bound_limit = UINT32_MAX;
    if (self->input->assembly)
        spirv->assembly =
            arena_copy(heap_arena(&self->module->heap), self->input->assembly, sizeof(spirv_assembly));
}

static spirv_read_status read_once(worker *thread, reader *self)
{
    begin_module(thread, self);
    if (read_frames(thread, self) && read_index(thread, self) && read_declarations(thread, self))
        read_functions(thread, self);

    for (uint32_t i = 0; i < self->segments.count; i++)
        free(self->segments.items[i].deferred.items);
    free(self->segments.items);
    free(self->functions.items);
    free(self->expanded.items);
    free(self->ids);
    free(self->links);
    if (!reader_is_well(self)) {
        module_destroy(self->module);
        self->module = NULL;
    }
    return (spirv_read_status)atomic_load_explicit(&self->status, memory_order_relaxed);
}

spirv_read_status spirv_read(worker *self, const spirv_input *input, plait_module **module,
                             plait_diagnostics *out)
{
    *module = NULL;
    arena_mark mark = arena_save(worker_scratch(self));
    const char *fault = header_fault(input, worker_scratch(self));
    if (fault)
        diagnose(out, PLAIT_ERROR, &(source_place){.file = text_of(input->file_name)}, "%s", fault);
    arena_restore(worker_scratch(self), mark);
    if (fault)
        return SPIRV_READ_INVALID;

    reader attempt = {.input = input};
    spirv_read_status status = read_once(self, &attempt);
    if (status != SPIRV_READ_OK) {
        attempt = (reader){.input = input, .is_serial = true, .out = out};
        status = read_once(self, &attempt);
    }
    *module = attempt.module;
    return status;
}
