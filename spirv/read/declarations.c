/* Decodes the segments into the module's list of declarations and the ops of its global variables. */
#include "spirv/read/reader.h"

#include "spirv/locations.h"
#include "spirv/read/annotations.h"
#include "spirv/read/resolve.h"

typedef struct {
    resolver entities;
    const segment *part;
    spirv_declaration *declaration;
    plait_ref variable;
    ir_use variable_operands;
    plait_ref location;
} segment_reader;

static bool take_line(segment_reader *self, const uint32_t *instruction)
{
    reader *shared = self->entities.shared;
    spirv_location split = {{0}};
    if (instruction[0] == instruction_head(SpvOpLine, 4) &&
        !resolve_id(&self->entities, instruction, instruction[1]))
        return false;
    if (!read_line(shared, instruction, &split.parts[LOCATION_LINE]))
        return false;
    self->location = spirv_location_make(shared->module, split);
    return true;
}

static spirv_section section_of(const segment_reader *self, const uint32_t *instruction,
                                const entity *declared)
{
    const reader *shared = self->entities.shared;
    switch (declared->code) {
    case SpvOpAliasDomainDeclINTEL:
    case SpvOpAliasScopeDeclINTEL:
    case SpvOpAliasScopeListDeclINTEL:
        return offset_of(shared, instruction) < shared->first_type ? SECTION_ALIASING : SECTION_GLOBALS;
    case SpvOpCompositeExtract:
        return SECTION_TRAILER;
    case SpvOpExtInst:
        if (spirv_is_debug_record(declared))
            return SECTION_GLOBALS;
        return self->part->functions_before || !spirv_set_is_non_semantic(spirv_record_set(declared))
                   ? SECTION_TRAILER
                   : SECTION_GLOBALS;
    default:
        return spirv_section_of_opcode(declared->code);
    }
}

static void place_variable(segment_reader *self, const uint32_t *instruction, const spirv_form *form,
                           spirv_declaration *declaration)
{
    reader *shared = self->entities.shared;
    plait_ref *operands = ARENA_ARRAY(self->entities.scratch, plait_ref, 1 + form->count);
    operands[0] = declaration->entity;
    memcpy(operands + 1, form->operands, form->count * sizeof *operands);
    op_state state = {.code = form->opcode == SpvOpVariable ? SPIRV_CODE_GLOBAL_VARIABLE
                                                            : SPIRV_CODE_UNTYPED_GLOBAL_VARIABLE,
                      .attributes = form->decorations,
                      .location = self->location ? self->location
                                                 : ref_make(REF_IMMEDIATE, offset_of(shared, instruction)),
                      .name = declaration->name,
                      .operands = operands,
                      .operand_count = 1 + form->count};
    place_root_op(shared, self->variable++, self->variable_operands, &state);
    self->variable_operands += state.operand_count;
    *declaration = (spirv_declaration){.entity = declaration->entity, .section = SECTION_GLOBALS};
}

static void note_volatile_storage(reader *self, const entity *declared, const spirv_form *form)
{
    bool is_pointer = declared->kind == TYPE_POINTER || declared->kind == ENTITY_SYMBOL;
    const entity *pointee =
        form->opcode == SpvOpTypePointer ? entity_at(self->module, form->operands[1]) : declared;
    if (is_pointer && (declared->flags | pointee->flags) & SPIRV_ENTITY_VOLATILE)
        atomic_fetch_or_explicit(&self->volatile_storage,
                                 storage_bit(spirv_word_of(self->module, form->operands[0])),
                                 memory_order_relaxed);
}

/* Spares a string that a line or a record has asked for a second pass over its text, which may be long. */
static plait_ref decoded_string(const reader *self, const uint32_t *instruction)
{
    if (instruction_opcode(instruction) != SpvOpString || is_annotated(self, instruction[1]))
        return 0;
    plait_ref string = id_value(self, instruction[1]);
    return ref_is_entity(string) ? string : 0;
}

static bool read_declaration(segment_reader *self, const uint32_t *instruction)
{
    reader *shared = self->entities.shared;
    spirv_declaration *declaration = self->declaration++;
    *declaration = (spirv_declaration){decoded_string(shared, instruction), .section = SECTION_SOURCES};
    if (declaration->entity)
        return true;
    if (UNLIKELY(is_local_record(shared, instruction))) {
        atomic_store_explicit(&shared->has_blank_declarations, true, memory_order_relaxed);
        return resolve_id(&self->entities, instruction, instruction[AUXILIARY_KIND]);
    }
    spirv_form form;
    if (!resolve_form(&self->entities, instruction, &form, &declaration->name))
        return false;
    bool has_result = spirv_core_instruction(form.opcode)->flags & SPIRV_HAS_RESULT;
    declaration->entity = has_result ? publish_form(shared, instruction, &form, declaration->name)
                                     : spirv_entity(shared->module, &form);

    const entity *declared = entity_at(shared->module, declaration->entity);
    declaration->section = section_of(self, instruction, declared);
    declaration->location = declaration->section >= SECTION_GLOBALS ? self->location : 0;
    note_volatile_storage(shared, declared, &form);
    if (declared->kind == ENTITY_SYMBOL)
        place_variable(self, instruction, &form, declaration);
    return true;
}

static bool read_segment(segment_reader *self)
{
    reader *shared = self->entities.shared;
    if (self->part->line_before && !take_line(self, shared->words + self->part->line_before))
        return false;
    arena_mark mark = arena_save(self->entities.scratch);
    word_span span = {shared->words + self->part->begin, self->part->end - self->part->begin};
    FOR_EACH_INSTRUCTION(instruction, span) {
        instruction_role role = role_outside_functions(instruction_opcode(instruction));
        if (role == ROLE_LINE && !take_line(self, instruction))
            return false;
        if ((role == ROLE_DECLARATION || role == ROLE_VARIABLE) && !read_declaration(self, instruction))
            return false;
        arena_restore(self->entities.scratch, mark);
    }
    return true;
}

/* The segments before the types wait for the rest, or the task with the entry points would decode nearly all.
 */
static bool is_due(const reader *self, const segment *part)
{
    return (part->has_declarations || part->last_line) &&
           (part->end <= self->first_type) == self->has_globals;
}

static void read_segments(worker *thread, void *context, size_t begin, size_t end)
{
    reader *shared = context;
    resolver entities = {.shared = shared, .scratch = worker_scratch(thread)};
    for (size_t i = begin; i < end && reader_is_well(shared); i++) {
        const segment *part = &shared->segments.items[i];
        if (!is_due(shared, part))
            continue;
        segment_reader self = {.entities = entities,
                               .part = part,
                               .declaration =
                                   spirv_module_of(shared->module)->declared.items + part->declarations,
                               .variable = 1 + part->variables,
                               .variable_operands = 1 + part->variable_operands};
        read_segment(&self);
        entities = self.entities;
    }
    resolver_release(&entities);
}

static uint64_t declarations_weight(void *context, size_t index)
{
    const segment *part = &((const reader *)context)->segments.items[index];
    return is_due(context, part) ? 1 + part->end - part->begin : 1;
}

static uint64_t symbol_weight(void *context, size_t index)
{
    (void)context;
    (void)index;
    return 8;
}

static void read_function_symbols(worker *thread, void *context, size_t begin, size_t end)
{
    reader *shared = context;
    resolver entities = {.shared = shared, .scratch = worker_scratch(thread)};
    for (size_t i = begin; i < end && reader_is_well(shared); i++) {
        const uint32_t *instruction = shared->words + shared->functions.items[i].begin;
        resolve_id(&entities, instruction, instruction[2]);
    }
    resolver_release(&entities);
}

static bool has_memory_model(reader *self)
{
    const spirv_module *spirv = spirv_module_of(self->module);
    for (uint32_t i = 0; i < spirv->declared.count; i++)
        if (spirv->declared.items[i].section == SECTION_MEMORY_MODEL)
            return true;
    return reader_fail_at_end(self, "the module ends without an OpMemoryModel");
}

bool read_declarations(worker *thread, reader *self)
{
    parallel_range segments = {self->segments.count, declarations_weight, .run = read_segments};
    if (!reader_run(thread, self, segments) ||
        !reader_run(thread, self,
                    (parallel_range){self->functions.count, symbol_weight, .run = read_function_symbols}))
        return false;
    self->has_globals = true;
    if (!reader_run(thread, self, segments))
        return false;
    if (atomic_load_explicit(&self->has_blank_declarations, memory_order_relaxed))
        spirv_remove_blank_declarations(self->module);
    spirv_refresh(self->module);
    return has_memory_model(self);
}
