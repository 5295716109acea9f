/* Decodes global definitions on demand, so that threads can start anywhere among them.
 *
 * A thread that needs a definition which no thread has finished decodes it too. Interned entities come out
 * the same, and of two nominal ones the first to be published wins. Records and forward-declared pointers may
 * be parts of cycles: on demand they are only shells, which the thread that owns their segment fills. */
#include "spirv/read/resolve.h"

#include "spirv/read/annotations.h"

typedef enum {
    DECODED,
    WAITING, /* for the ids that have been pushed */
    FAILED
} progress;

/* Replaces an id with its entity, or asks for it. */
static progress take_entity(resolver *self, const uint32_t *user, uint32_t id, plait_ref *slot)
{
    plait_ref value = id_value(self->shared, id);
    *slot = value;
    if (LIKELY(ref_is_entity(value)))
        return DECODED;
    if (!ref_is_immediate(value)) {
        reader_use_fault(self->shared, user, id);
        return FAILED;
    }
    VECTOR_PUSH(NULL, &self->wanted, id);
    return WAITING;
}

static progress take_entities(resolver *self, const uint32_t *user, plait_ref *slots, uint32_t count)
{
    progress worst = DECODED;
    for (uint32_t i = 0; i < count && worst != FAILED; i++) {
        if (slots[i] >= REF_INDEX_LIMIT)
            continue;
        progress step = take_entity(self, user, slots[i], &slots[i]);
        worst = MAX(worst, step);
    }
    return worst;
}

static progress take_set(resolver *self, const uint32_t *instruction, plait_ref *import,
                         const spirv_instruction **grammar)
{
    reader *shared = self->shared;
    if (instruction_length(instruction) < EXTENDED_ARGUMENTS) {
        reader_fail(shared, instruction, "has too few operands");
        return FAILED;
    }
    progress step = take_entity(self, instruction, instruction[EXTENDED_SET], import);
    if (step != DECODED)
        return step;
    const entity *set = entity_at(shared->module, *import);
    if (set->code != SpvOpExtInstImport) {
        reader_use_fault(shared, instruction, instruction[EXTENDED_SET]);
        return FAILED;
    }
    *grammar = extended_grammar(shared, instruction, (spirv_set)set->extent);
    return *grammar ? DECODED : FAILED;
}

/* The instructions that add operands to a long composite. */
static word_span continuations(const reader *self, const uint32_t *instruction)
{
    const uint32_t *first = instruction + instruction_length(instruction), *end = first;
    uint32_t opcode = spirv_continuation_of(instruction_opcode(instruction));
    while (opcode && end != self->words + self->word_count && instruction_opcode(end) == opcode)
        end += instruction_length(end);
    return (word_span){first, (uint32_t)(end - first)};
}

static progress take_operands(resolver *self, const uint32_t *instruction, const spirv_instruction *grammar,
                              spirv_form *form)
{
    word_span more = continuations(self->shared, instruction);
    plait_ref *operands = ARENA_ARRAY(self->scratch, plait_ref, instruction_length(instruction) + more.count);
    uint32_t first = 1 + spirv_result_words(grammar), lead = 0;
    if (instruction_is_extended(instruction)) {
        progress step = take_set(self, instruction, &operands[0], &grammar);
        if (step != DECODED)
            return step;
        operands[1] = spirv_word(self->shared->module, instruction[EXTENDED_NUMBER]);
        form->opcode = SpvOpExtInst;
        first = EXTENDED_ARGUMENTS;
        lead = 2;
    }
    uint32_t count = classify_operands(self->shared, instruction, grammar, first, operands + lead);
    if (count == UINT32_MAX)
        return FAILED;
    count += lead;
    FOR_EACH_INSTRUCTION(next, more) {
        uint32_t added =
            classify_operands(self->shared, next, reader_grammar(self->shared, next), 1, operands + count);
        if (added == UINT32_MAX)
            return FAILED;
        count += added;
    }
    form->operands = operands;
    form->count = count;
    return take_entities(self, instruction, operands, count);
}

static bool is_distinct(const spirv_instruction *grammar)
{
    switch (grammar->opcode) {
    case SpvOpTypeStruct:
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
    case SpvOpTypeOpaque:
    case SpvOpTypeNodePayloadArrayAMDX:
    case SpvOpSpecConstant:
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse:
    case SpvOpSpecConstantStringAMDX:
    case SpvOpSpecConstantDataKHR:
    case SpvOpConstantPipeStorage:
    case SpvOpGraphSetOutputARM:
    case SpvOpGraphEndARM:
        return true;
    case SpvOpUndef:
    case SpvOpString:
    case SpvOpExtInstImport:
        return false;
    default:
        return grammar->flags & SPIRV_HAS_RESULT &&
               !(grammar->flags & (SPIRV_DECLARES_TYPE | SPIRV_DECLARES_CONSTANT));
    }
}

/* How many of the first operands must be types; for a pointer, of those after the storage class. */
static uint32_t type_operand_count(const spirv_form *form)
{
    switch (form->opcode) {
    case SpvOpTypeStruct:
    case SpvOpTypeFunction:
    case SpvOpTypePointer:
        return form->count;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        return 1;
    default:
        return 0;
    }
}

static bool check_types(reader *self, const uint32_t *instruction, const spirv_form *form)
{
    if (form->type && !entity_kind_is_type(entity_kind_of(self->module, form->type)))
        return reader_fail(self, instruction, "has the result type %%%u, which is not a type",
                           instruction[1]);
    for (uint32_t i = form->opcode == SpvOpTypePointer; i < type_operand_count(form); i++)
        if (!entity_kind_is_type(entity_kind_of(self->module, form->operands[i])))
            return reader_fail(self, instruction, "needs a type as operand #%u", i);
    if (role_outside_functions(form->opcode) == ROLE_VARIABLE &&
        entity_kind_of(self->module, form->type) != TYPE_POINTER)
        return reader_fail(self, instruction, "has the result type %%%u, which is not a pointer",
                           instruction[1]);
    return true;
}

static progress take_annotations(resolver *self, const uint32_t *instruction, uint32_t id, spirv_form *form,
                                 uint32_t *name)
{
    if (!is_annotated(self->shared, id))
        return DECODED;
    annotation_list list = gather_annotations(self->shared, id, self->scratch);
    *name = list.name;
    form->is_distinct |= list.is_forward_pointer;
    progress step = take_entities(self, instruction, list.id_pairs.items, list.id_pairs.count);
    if (step == DECODED)
        form->decorations = finish_decorations(self->shared->module, &list);
    return step;
}

static progress try_form(resolver *self, const uint32_t *instruction, spirv_form *form, uint32_t *name)
{
    const spirv_instruction *grammar = spirv_core_instruction(instruction_opcode(instruction));
    *form = (spirv_form){.opcode = grammar->opcode, .is_distinct = is_distinct(grammar)};
    *name = 0;
    progress worst = take_operands(self, instruction, grammar, form), step;
    if (worst != FAILED && grammar->flags & SPIRV_HAS_TYPE) {
        step = take_entity(self, instruction, instruction[1], &form->type);
        worst = MAX(worst, step);
    }
    if (worst != FAILED && grammar->flags & SPIRV_HAS_RESULT) {
        step = take_annotations(self, instruction, instruction[spirv_result_words(grammar)], form, name);
        worst = MAX(worst, step);
    }
    return worst != DECODED || check_types(self->shared, instruction, form) ? worst : FAILED;
}

static _Atomic plait_ref *value_slot(reader *self, const uint32_t *instruction)
{
    const spirv_instruction *grammar = spirv_core_instruction(instruction_opcode(instruction));
    return &self->ids[instruction[spirv_result_words(grammar)]].value;
}

static plait_ref publish(reader *self, const uint32_t *instruction, plait_ref made)
{
    plait_ref earlier = ref_make(REF_IMMEDIATE, offset_of(self, instruction));
    bool is_first = atomic_compare_exchange_strong_explicit(value_slot(self, instruction), &earlier, made,
                                                            memory_order_acq_rel, memory_order_acquire);
    return is_first ? made : earlier;
}

static plait_ref publish_shell(reader *self, const uint32_t *instruction, entity_key key)
{
    plait_ref known = atomic_load_explicit(value_slot(self, instruction), memory_order_acquire);
    return ref_is_entity(known)
               ? known
               : publish(self, instruction, entity_ref(entity_create_nominal(self->module, &key)));
}

static plait_ref record_shell(reader *self, const uint32_t *instruction, plait_ref import)
{
    spirv_set set = (spirv_set)entity_at(self->module, import)->extent;
    return publish_shell(self, instruction,
                         (entity_key){.code = SpvOpExtInst,
                                      .extent = spirv_record_extent(set, instruction[EXTENDED_NUMBER]),
                                      .child_count = instruction_length(instruction) - EXTENDED_SET});
}

static plait_ref pointer_shell(reader *self, const uint32_t *instruction)
{
    return publish_shell(self, instruction,
                         (entity_key){.kind = TYPE_POINTER,
                                      .flags = SPIRV_ENTITY_POINTER,
                                      .code = SpvOpTypePointer,
                                      .extent = instruction[2],
                                      .child_count = 2});
}

/* Until the join, other threads read only the fields that the shell was made with. */
static plait_ref fill_shell(reader *self, plait_ref shell, const spirv_form *form)
{
    entity *filled = (entity *)entity_at(self->module, shell);
    assert(filled->child_count == form->count);
    filled->type = form->type;
    filled->decorations = form->decorations;
    bool is_pointer = form->opcode == SpvOpTypePointer;
    for (uint32_t i = 0; i < form->count; i++)
        filled->children[i ^ is_pointer] = form->operands[i];
    return shell;
}

plait_ref publish_form(reader *self, const uint32_t *instruction, const spirv_form *form, uint32_t name)
{
    if (form->opcode == SpvOpExtInst)
        return fill_shell(self, record_shell(self, instruction, form->operands[0]), form);
    if (form->opcode == SpvOpTypePointer && form->is_distinct)
        return fill_shell(self, pointer_shell(self, instruction), form);
    if (role_outside_functions(form->opcode) == ROLE_VARIABLE)
        return publish(self, instruction,
                       spirv_symbol(self->module, form->opcode, form->type, form->decorations, name));
    return publish(self, instruction, spirv_entity(self->module, form));
}

static annotation_list annotations_of(resolver *self, uint32_t id)
{
    return is_annotated(self->shared, id) ? gather_annotations(self->shared, id, self->scratch)
                                          : (annotation_list){0};
}

/* A symbol needs neither the function's decorations nor the variable's initializer, which may lead back. */
static progress try_symbol(resolver *self, const uint32_t *instruction)
{
    reader *shared = self->shared;
    spirv_form form = {.opcode = instruction_opcode(instruction)};
    bool is_function = form.opcode == SpvOpFunction;
    if (is_function && instruction_length(instruction) != 5) {
        reader_fail(shared, instruction, "has too %s operands",
                    instruction_length(instruction) < 5 ? "few" : "many");
        return FAILED;
    }
    uint32_t name = is_function ? annotations_of(self, instruction[2]).name : 0;
    progress step = take_entity(self, instruction, instruction[is_function ? 4 : 1], &form.type);
    if (step == DECODED && !is_function)
        step = take_annotations(self, instruction, instruction[2], &form, &name);
    if (step == DECODED)
        publish(shared, instruction,
                spirv_symbol(shared->module, form.opcode, form.type, form.decorations, name));
    return step;
}

static progress try_definition(resolver *self, const uint32_t *instruction)
{
    uint32_t opcode = instruction_opcode(instruction), name;
    if (opcode == SpvOpFunction || role_outside_functions(opcode) == ROLE_VARIABLE)
        return try_symbol(self, instruction);
    if (instruction_is_extended(instruction)) {
        plait_ref import;
        const spirv_instruction *grammar;
        progress step = take_set(self, instruction, &import, &grammar);
        if (step == DECODED)
            record_shell(self->shared, instruction, import);
        return step;
    }
    if (instruction[0] == instruction_head(SpvOpTypePointer, 4) &&
        annotations_of(self, instruction[1]).is_forward_pointer) {
        pointer_shell(self->shared, instruction);
        return DECODED;
    }
    spirv_form form;
    progress step = try_form(self, instruction, &form, &name);
    if (step == DECODED)
        publish_form(self->shared, instruction, &form, name);
    return step;
}

/* An id that comes to the top while it waits further down the stack is part of a cycle. */
static bool resolve_wanted(resolver *self)
{
    reader *shared = self->shared;
    while (self->wanted.count) {
        uint32_t height = self->wanted.count, id = VECTOR_LAST(&self->wanted);
        plait_ref value = id_value(shared, id);
        if (ref_is_entity(value)) {
            self->wanted.count--;
            continue;
        }
        const uint32_t *instruction = shared->words + ref_index(value);
        arena_mark mark = arena_save(self->scratch);
        progress step = try_definition(self, instruction);
        arena_restore(self->scratch, mark);
        if (step == FAILED)
            return false;
        if (step == DECODED)
            continue;
        uint32_t *waiting_at = hash_map_at(NULL, &self->waiters, id);
        if (*waiting_at && *waiting_at != height)
            return reader_fail(shared, instruction, "is defined in terms of itself");
        *waiting_at = height;
    }
    return true;
}

void resolver_release(resolver *self)
{
    free(self->wanted.items);
    free(self->waiters.slots);
}

plait_ref resolve_id(resolver *self, const uint32_t *user, uint32_t id)
{
    plait_ref value;
    progress step = take_entity(self, user, id, &value);
    return step != FAILED && resolve_wanted(self) ? id_value(self->shared, id) : 0;
}

bool resolve_form(resolver *self, const uint32_t *instruction, spirv_form *form, uint32_t *name)
{
    for (;;) {
        progress step = try_form(self, instruction, form, name);
        if (step != WAITING || !resolve_wanted(self))
            return step == DECODED;
    }
}
