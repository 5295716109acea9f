/* Notes where each global id is defined and annotated, and counts what each segment declares, so that the
 * segments can then be decoded in any order. */
#include "spirv/read/annotations.h"

enum {
    IDS_IN_STEP = HUGE_PAGE / sizeof(id_entry)
};

instruction_role role_outside_functions(uint32_t opcode)
{
    switch (opcode) {
    case SpvOpName:
    case SpvOpMemberName:
    case SpvOpDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateIdEXT:
    case SpvOpMemberDecorateString:
        return ROLE_ANNOTATION;
    case SpvOpGroupDecorate:
    case SpvOpGroupMemberDecorate:
    case SpvOpDecorationGroup:
        return ROLE_GROUP;
    case SpvOpLine:
    case SpvOpNoLine:
        return ROLE_LINE;
    case SpvOpVariable:
    case SpvOpUntypedVariableKHR:
        return ROLE_VARIABLE;
    case SpvOpTypeStructContinuedINTEL:
    case SpvOpConstantCompositeContinuedINTEL:
    case SpvOpSpecConstantCompositeContinuedINTEL:
        return ROLE_CONTINUATION;
    default:
        return ROLE_DECLARATION;
    }
}

bool belongs_outside_functions(const spirv_instruction *grammar)
{
    uint32_t opcode = grammar->opcode;
    if (grammar->flags & (SPIRV_DECLARES_TYPE | SPIRV_DECLARES_CONSTANT))
        return true;
    instruction_role role = role_outside_functions(opcode);
    return role == ROLE_ANNOTATION || role == ROLE_GROUP ||
           spirv_section_of_opcode(opcode) != SECTION_GLOBALS;
}

static bool may_be_outside_functions(const spirv_instruction *grammar)
{
    switch (grammar->opcode) {
    case SpvOpNop:
    case SpvOpUndef:
    case SpvOpVariable:
    case SpvOpUntypedVariableKHR:
    case SpvOpExtInst:
    case SpvOpExtInstWithForwardRefsKHR:
    case SpvOpPoisonKHR:
    case SpvOpAsmTargetINTEL:
    case SpvOpAsmINTEL:
    case SpvOpAliasDomainDeclINTEL:
    case SpvOpAliasScopeDeclINTEL:
    case SpvOpAliasScopeListDeclINTEL:
    case SpvOpGraphConstantARM:
    case SpvOpConditionalCopyObjectINTEL:
    case SpvOpCompositeExtract: /* in a graph */
        return true;
    default:
        return belongs_outside_functions(grammar);
    }
}

static bool index_declaration(reader *self, segment *part, const uint32_t *instruction)
{
    const spirv_instruction *grammar = reader_grammar(self, instruction);
    if (!grammar)
        return false;
    if (!may_be_outside_functions(grammar))
        return reader_fail(self, instruction, "is outside any function");
    uint32_t offset = offset_of(self, instruction);
    part->declarations++;
    if (!part->first_type && grammar->flags & SPIRV_DECLARES_TYPE)
        part->first_type = offset;
    if (instruction_is_extended(instruction) && instruction_length(instruction) == AUXILIARY_LENGTH &&
        instruction[AUXILIARY_NUMBER] == AUXILIARY_INSTRUCTION_METADATA)
        VECTOR_PUSH(NULL, &part->deferred, offset);
    if (grammar->opcode == SpvOpTypeForwardPointer)
        return link_annotation(self, instruction);
    return !(grammar->flags & SPIRV_HAS_RESULT) ||
           reader_define(self, instruction, instruction[spirv_result_words(grammar)],
                         ref_make(REF_IMMEDIATE, offset));
}

static bool index_group(reader *self, segment *part, const uint32_t *instruction)
{
    if (instruction_length(instruction) < 2)
        return reader_fail(self, instruction, "has too few operands");
    if (instruction_opcode(instruction) == SpvOpDecorationGroup)
        return reader_define(self, instruction, instruction[1], UNUSABLE_ID);
    VECTOR_PUSH(NULL, &part->deferred, offset_of(self, instruction));
    return true;
}

static bool index_instruction(reader *self, segment *part, const uint32_t *instruction)
{
    switch (role_outside_functions(instruction_opcode(instruction))) {
    case ROLE_ANNOTATION:
        return link_annotation(self, instruction);
    case ROLE_GROUP:
        return index_group(self, part, instruction);
    case ROLE_LINE:
        part->last_line = offset_of(self, instruction);
        return true;
    case ROLE_CONTINUATION:
        return true;
    case ROLE_VARIABLE:
        part->variables++;
        part->variable_operands += instruction_length(instruction) - 2;
        return index_declaration(self, part, instruction);
    default:
        return index_declaration(self, part, instruction);
    }
}

static void index_segments(worker *thread, void *context, size_t begin, size_t end)
{
    (void)thread;
    reader *self = context;
    for (size_t i = begin; i < end && reader_is_well(self); i++) {
        segment *part = &self->segments.items[i];
        word_span span = {self->words + part->begin, part->end - part->begin};
        FOR_EACH_INSTRUCTION(instruction, span)
            if (!index_instruction(self, part, instruction))
                break;
        part->has_declarations = part->declarations != 0;
    }
}

static void index_functions(worker *thread, void *context, size_t begin, size_t end)
{
    (void)thread;
    reader *self = context;
    for (size_t i = begin; i < end && reader_is_well(self); i++) {
        uint32_t offset = self->functions.items[i].begin;
        const uint32_t *instruction = self->words + offset;
        if (reader_grammar(self, instruction))
            reader_define(self, instruction, instruction[2], ref_make(REF_IMMEDIATE, offset));
    }
}

static uint32_t take_sum(uint32_t *count, uint32_t sum)
{
    uint32_t own = *count;
    *count = sum;
    return sum + own;
}

/* An OpLine holds until the next one, or the end of the next function. */
static void sum_segments(reader *self)
{
    uint32_t declarations = 0, operands = 0, line = 0, functions = 0;
    for (uint32_t i = 0; i < self->segments.count; i++) {
        segment *part = &self->segments.items[i];
        declarations = take_sum(&part->declarations, declarations);
        operands = take_sum(&part->variable_operands, operands);
        self->variable_count = take_sum(&part->variables, self->variable_count);
        self->first_type = self->first_type ? self->first_type : part->first_type;

        part->line_before = part->functions_before == functions ? line : 0;
        functions = part->functions_before;
        line = part->last_line ? part->last_line : part->line_before;
        if (functions < self->functions.count)
            self->functions.items[functions].line_before = line;
    }
    spirv_module *spirv = spirv_module_of(self->module);
    VECTOR_RESERVE(NULL, &spirv->declared, declarations);
    spirv->declared.count = declarations;
    reserve_root_ops(self, operands);
}

static uint64_t clearing_weight(void *context, size_t index)
{
    (void)context;
    (void)index;
    return IDS_IN_STEP / 32;
}

static void clear_ids(worker *thread, void *context, size_t begin, size_t end)
{
    (void)thread;
    reader *self = context;
    size_t first = begin * IDS_IN_STEP, last = MIN(end * IDS_IN_STEP, self->bound);
    memset(self->ids + first, 0, (last - first) * sizeof *self->ids);
}

/* A bound far above what the module can use must not cost memory, so its table is left to calloc. */
static void make_tables(worker *thread, reader *self)
{
    uint32_t annotated_words = self->segments.count ? VECTOR_LAST(&self->segments).end : 0;
    self->links = memory_allocate((annotated_words / 3 + 1) * sizeof *self->links);
    if (self->bound > self->word_count) {
        self->ids = memory_zeroed(self->bound, sizeof *self->ids);
        return;
    }
    self->ids = memory_bulk(self->bound * sizeof *self->ids);
    size_t steps = (self->bound + IDS_IN_STEP - 1) / IDS_IN_STEP;
    reader_run(thread, self, (parallel_range){steps, clearing_weight, .run = clear_ids});
}

bool read_index(worker *thread, reader *self)
{
    make_tables(thread, self);
    if (!reader_run(thread, self,
                    (parallel_range){self->segments.count, segment_weight, .run = index_segments}) ||
        !reader_run(thread, self, (parallel_range){self->functions.count, .run = index_functions}) ||
        !link_deferred_annotations(self))
        return false;
    sum_segments(self);
    return true;
}
