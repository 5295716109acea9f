/* Lays a builder's work out as a binary: the functions by name, and the declarations in order of first use,
 * so that nothing depends on the order in which threads made them. The bodies are copied in parallel. */
#include "spirv/builder/builder.h"

#include "support/bitset.h"

typedef enum {
    PART_CAPABILITIES,
    PART_IMPORTS,
    PART_MEMORY_MODEL,
    PART_ENTRY_POINTS,
    PART_MODES,
    PART_STRINGS,
    PART_NAMES,
    PART_DECORATIONS,
    PART_GLOBALS,
    PART_FUNCTION_DECLARATIONS,
    PART_COUNT
} binary_part;

typedef struct {
    const plait_spirv_body *body;
    uint32_t id_base; /* plus a local reference gives its id */
    size_t offset;    /* among the definitions' words */
} placed_body;

typedef struct {
    const entity *declaration;
    uint32_t next_place;
} open_declaration;

typedef struct {
    const plait_spirv_builder *builder;
    arena memory;
    VECTOR(placed_body) bodies;
    uint32_t *ids; /* by declaration */
    bitset defined;
    VECTOR(const entity *) functions; /* every one that is used or defined */
    VECTOR(open_declaration) stack;
    uint32_t bound;
    u32_vector parts[PART_COUNT];
    uint32_t *definitions;
} encoder;

static binary_part part_of(uint32_t opcode)
{
    static const uint16_t parts[][2] = {
        {SpvOpCapability, PART_CAPABILITIES},
        {SpvOpExtInstImport, PART_IMPORTS},
        {SpvOpEntryPoint, PART_ENTRY_POINTS},
        {SpvOpExecutionMode, PART_MODES},
        {SpvOpExecutionModeId, PART_MODES},
        {SpvOpString, PART_STRINGS},
        {SpvOpName, PART_NAMES},
        {SpvOpMemberName, PART_NAMES},
        {SpvOpDecorate, PART_DECORATIONS},
        {SpvOpDecorateId, PART_DECORATIONS},
        {SpvOpDecorateString, PART_DECORATIONS},
        {SpvOpMemberDecorate, PART_DECORATIONS},
        {SpvOpMemberDecorateIdEXT, PART_DECORATIONS},
        {SpvOpMemberDecorateString, PART_DECORATIONS},
        {SpvOpFunction, PART_FUNCTION_DECLARATIONS},
    };
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i][0] == opcode)
            return parts[i][1];
    return PART_GLOBALS;
}

static void emit(encoder *self, binary_part part, plait_spirv_words words)
{
    append_words(&self->memory, &self->parts[part], words.words, words.count);
}

static void emit_by_opcode(encoder *self, const uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i += instruction_length(words + i))
        emit(self, part_of(instruction_opcode(words + i)),
             (plait_spirv_words){words + i, instruction_length(words + i)});
}

static uint32_t id_of(const encoder *self, plait_ref ref, uint32_t id_base)
{
    return ref_is_local(ref) ? id_base + ref : self->ids[ref_index(ref)];
}

/* Returns the end of the copy. */
static uint32_t *copy_with_ids(const encoder *self, const word_stream *stream, uint32_t id_base, uint32_t *to)
{
    copy_bytes(to, stream->words.items, stream->words.count * sizeof(uint32_t));
    for (uint32_t i = 0; i < stream->id_places.count; i++) {
        uint32_t *word = to + ref_index(stream->id_places.items[i]);
        *word = id_of(self, *word, id_base);
    }
    return to + stream->words.count;
}

static uint32_t *with_ids(encoder *self, const word_stream *stream, uint32_t id_base)
{
    uint32_t *words = ARENA_ARRAY(&self->memory, uint32_t, stream->words.count);
    copy_with_ids(self, stream, id_base, words);
    return words;
}

static void complete_import(encoder *self, const entity *function, uint32_t id)
{
    const plait_module *declarations = self->builder->declarations;
    const uint32_t *signature = declaration_words(entity_at(declarations, declaration_words(function)[4]));
    for (uint32_t i = 3; i < instruction_length(signature); i++) {
        uint32_t parameter = self->bound++;
        emit(self, PART_FUNCTION_DECLARATIONS,
             PLAIT_WORDS(instruction_head(SpvOpFunctionParameter, 3), id_of(self, signature[i], 0),
                         parameter));
    }
    emit(self, PART_FUNCTION_DECLARATIONS, PLAIT_WORDS(instruction_head(SpvOpFunctionEnd, 1)));

    const char *name = declaration_name(function);
    uint32_t name_words = string_word_count(strlen(name));
    emit(self, PART_DECORATIONS,
         PLAIT_WORDS(instruction_head(SpvOpDecorate, 4 + name_words), id, SpvDecorationLinkageAttributes));
    emit(self, PART_DECORATIONS, (plait_spirv_words){(const void *)name, name_words});
    emit(self, PART_DECORATIONS, PLAIT_WORDS(SpvLinkageTypeImport));
}

static void emit_declaration(encoder *self, const entity *declaration)
{
    uint32_t index = ref_index(entity_ref(declaration));
    uint32_t id = self->ids[index] = self->bound++;
    word_stream stream = {{(uint32_t *)declaration_words(declaration), .count = declaration->data_size / 4},
                          {(uint32_t *)declaration->children, .count = declaration->child_count}};
    const uint32_t *words = with_ids(self, &stream, id - STREAM_SELF);
    uint32_t skipped = bitset_has(&self->defined, index) ? instruction_length(words) : 0;
    emit_by_opcode(self, words + skipped, stream.words.count - skipped);
    if (declaration->code != SpvOpFunction)
        return;
    VECTOR_PUSH(&self->memory, &self->functions, declaration);
    if (!skipped)
        complete_import(self, declaration, id);
}

static void open_if_new(encoder *self, plait_ref ref)
{
    if (ref_is_entity(ref) && !self->ids[ref_index(ref)])
        VECTOR_PUSH(&self->memory, &self->stack,
                    (open_declaration){.declaration = entity_at(self->builder->declarations, ref)});
}

/* After all that it refers to, which was declared before it and so cannot lead back to it. */
static void place_declaration(encoder *self, plait_ref ref)
{
    for (open_if_new(self, ref); self->stack.count;) {
        open_declaration *top = &VECTOR_LAST(&self->stack);
        const entity *declaration = top->declaration;
        if (top->next_place < declaration->child_count)
            open_if_new(self,
                        declaration_words(declaration)[ref_index(declaration->children[top->next_place++])]);
        else
            emit_declaration(self, VECTOR_POP(&self->stack).declaration);
    }
}

/* Returns how many words the definition takes. */
static size_t place_body(encoder *self, placed_body *placed)
{
    const plait_spirv_body *body = placed->body;
    place_declaration(self, entity_ref(body->function));
    const word_stream *streams[] = {&body->opening, &body->code, &body->hoisted};
    for (size_t i = 0; i < COUNT_OF(streams); i++)
        for (uint32_t j = 0; j < streams[i]->id_places.count; j++)
            place_declaration(self, streams[i]->words.items[streams[i]->id_places.items[j]]);
    placed->id_base = self->bound - 1;
    self->bound += body->local_types.count - 1;
    emit_by_opcode(self, with_ids(self, &body->hoisted, placed->id_base), body->hoisted.words.count);
    return 5 + (size_t)body->opening.words.count + body->code.words.count + 1;
}

static uint64_t weigh(void *context, size_t index)
{
    return 1 + ((const encoder *)context)->bodies.items[index].body->code.words.count / 16;
}

static void copy_bodies(worker *self, void *context, size_t begin, size_t end)
{
    (void)self;
    const encoder *state = context;
    for (const placed_body *placed = state->bodies.items + begin; placed < state->bodies.items + end;
         placed++) {
        const entity *function = placed->body->function;
        const uint32_t *declared = declaration_words(function);
        uint32_t head[] = {declared[0], id_of(state, declared[1], 0), id_of(state, entity_ref(function), 0),
                           declared[3], id_of(state, declared[4], 0)};
        uint32_t *next = mempcpy(state->definitions + placed->offset, head, sizeof head);
        next = copy_with_ids(state, &placed->body->opening, placed->id_base, next);
        next = copy_with_ids(state, &placed->body->code, placed->id_base, next);
        *next = instruction_head(SpvOpFunctionEnd, 1);
    }
}

static int compare_functions(const void *a, const void *b)
{
    return strcmp(declaration_name(*(const entity *const *)a), declaration_name(*(const entity *const *)b));
}

static int compare_bodies(const void *a, const void *b)
{
    return compare_functions(&((const placed_body *)a)->body->function,
                             &((const placed_body *)b)->body->function);
}

static bool sort_bodies(encoder *self, plait_diagnostics *out)
{
    const plait_spirv_body *body = atomic_load_explicit(&self->builder->bodies, memory_order_acquire);
    for (; body; body = body->next) {
        VECTOR_PUSH(&self->memory, &self->bodies, (placed_body){.body = body});
        bitset_add(&self->defined, ref_index(entity_ref(body->function)));
    }
    placed_body *bodies = self->bodies.items;
    uint32_t count = self->bodies.count, errors = out->error_count;
    if (count)
        qsort(bodies, count, sizeof *bodies, compare_bodies);
    for (uint32_t i = 0, end = 0; i < count; i = end) {
        for (end = i + 1; end < count && compare_bodies(bodies + i, bodies + end) == 0;)
            end++;
        const char *name = declaration_name(bodies[i].body->function);
        if (end > i + 1)
            diagnose(out, PLAIT_ERROR, NULL, "function '%s' is defined %u times", name, end - i);
        else if (bodies[i].body->mistake)
            diagnose(out, PLAIT_ERROR, NULL, "in function '%s': %s", name, bodies[i].body->mistake);
    }
    return out->error_count == errors;
}

static bool names_are_distinct(encoder *self, plait_diagnostics *out)
{
    const entity **functions = self->functions.items;
    if (self->functions.count)
        qsort((void *)functions, self->functions.count, sizeof *functions, compare_functions);
    for (uint32_t i = 1; i < self->functions.count; i++) {
        if (compare_functions(functions + i - 1, functions + i) == 0) {
            diagnose(out, PLAIT_ERROR, NULL, "function '%s' is declared in two different ways",
                     declaration_name(functions[i]));
            return false;
        }
    }
    return true;
}

static u32_vector join_parts(worker *self, encoder *state, size_t definition_words)
{
    static const uint32_t models[][3] = {
        [PLAIT_SPIRV_SHADER] = {SpvCapabilityShader, SpvAddressingModelLogical, SpvMemoryModelGLSL450},
        [PLAIT_SPIRV_KERNEL_32] = {SpvCapabilityKernel, SpvAddressingModelPhysical32, SpvMemoryModelOpenCL},
        [PLAIT_SPIRV_KERNEL_64] = {SpvCapabilityKernel, SpvAddressingModelPhysical64, SpvMemoryModelOpenCL},
    };
    const uint32_t *model = models[state->builder->flavor];
    emit(state, PART_MEMORY_MODEL, PLAIT_WORDS(instruction_head(SpvOpMemoryModel, 3), model[1], model[2]));
    uint32_t head[] = {SPIRV_MAGIC, spirv_version_word(state->builder->target->minor_version),
                       0,           state->bound,
                       0,           instruction_head(SpvOpCapability, 2),
                       model[0]};

    size_t count = COUNT_OF(head) + definition_words;
    for (size_t i = 0; i < PART_COUNT; i++)
        count += state->parts[i].count;
    uint32_t *words = memory_bulk(count * sizeof *words);
    uint32_t *next = mempcpy(words, head, sizeof head);
    for (size_t i = 0; i < PART_COUNT; next += state->parts[i++].count)
        copy_bytes(next, state->parts[i].items, state->parts[i].count * sizeof *words);
    state->definitions = next;
    parallel_for(self, &(parallel_range){state->bodies.count, weigh, copy_bodies, state});
    return (u32_vector){words, (uint32_t)count, (uint32_t)count};
}

static bool check_builder(const plait_spirv_builder *builder, plait_diagnostics *out)
{
    const char *problem = builder->mistake;
    if (!builder->target)
        problem = "the builder was given an unknown target environment";
    else if (builder->flavor > PLAIT_SPIRV_KERNEL_64)
        problem = "the builder was given an unknown flavor";
    if (problem)
        diagnose(out, PLAIT_ERROR, NULL, "%s", problem);
    return !problem;
}

bool builder_encode(worker *self, plait_spirv_builder *builder, u32_vector *words, plait_diagnostics *out)
{
    encoder state = {.builder = builder, .bound = 1};
    uint32_t limit = entity_index_limit(builder->declarations);
    state.ids = ARENA_ZEROED(&state.memory, uint32_t, limit);
    state.defined = bitset_create(&state.memory, limit);
    bool succeeded = check_builder(builder, out) && sort_bodies(&state, out);
    size_t offset = 0;
    for (uint32_t i = 0; succeeded && i < state.bodies.count; i++) {
        state.bodies.items[i].offset = offset;
        offset += place_body(&state, &state.bodies.items[i]);
    }
    succeeded = succeeded && names_are_distinct(&state, out);
    *words = succeeded ? join_parts(self, &state, offset) : (u32_vector){0};
    arena_free(&state.memory);
    return succeeded;
}
