/* A builder's life, and its declarations, which are interned so that any thread may ask for any of them. */
#include "spirv/builder/builder.h"

#include "ir/format.h"

enum {
    EXPECTED_DECLARATIONS = 4096
};

char *describe_mistake(uint32_t opcode, const char *problem)
{
    const spirv_instruction *instruction = spirv_core_instruction(opcode);
    buffer text = {0};
    if (instruction)
        buffer_printf(&text, "%s %s", spirv_instruction_name(instruction), problem);
    else
        buffer_printf(&text, "opcode %u %s", opcode, problem);
    buffer_string(&text);
    return text.bytes;
}

void builder_note_mistake(plait_spirv_builder *builder, uint32_t opcode, const char *problem)
{
    char *mistake = describe_mistake(opcode, problem);
    pthread_mutex_lock(&builder->mistake_lock);
    char *other = builder->mistake;
    bool is_least = !other || strcmp(mistake, other) < 0;
    builder->mistake = is_least ? mistake : other;
    pthread_mutex_unlock(&builder->mistake_lock);
    free(is_least ? other : mistake);
}

plait_spirv_builder *plait_spirv_builder_create(const char *target_env, plait_spirv_flavor flavor)
{
    static const format_interface no_format = {.name = "declarations"};
    plait_spirv_builder *builder = memory_allocate(sizeof *builder);
    *builder = (plait_spirv_builder){
        .target = spirv_target_named(target_env),
        .flavor = flavor,
        .declarations = module_create(&no_format, NULL, 0, "", EXPECTED_DECLARATIONS),
        .mistake_lock = PTHREAD_MUTEX_INITIALIZER,
    };
    return builder;
}

void plait_spirv_builder_destroy(plait_spirv_builder *builder)
{
    plait_spirv_body *body = atomic_load_explicit(&builder->bodies, memory_order_acquire);
    while (body) {
        plait_spirv_body *next = body->next;
        stream_free(&body->opening);
        stream_free(&body->code);
        stream_free(&body->hoisted);
        free(body->local_types.items);
        free(body->mistake);
        free(body);
        body = next;
    }
    module_destroy(builder->declarations);
    pthread_mutex_destroy(&builder->mistake_lock);
    free(builder->mistake);
    free(builder);
}

typedef struct {
    plait_spirv_builder *builder;
    word_stream stream;
    bool failed;
} declarer;

static void append(declarer *self, const stream_instruction *instruction)
{
    stream_scope scope = {.declarations = self->builder->declarations};
    const char *problem = self->failed ? NULL : stream_append(&self->stream, &scope, instruction);
    if (problem)
        builder_note_mistake(self->builder, instruction->opcode, problem);
    self->failed |= problem != NULL;
}

static plait_ref intern(declarer *self)
{
    plait_ref declared = self->failed ? 0 : stream_intern(self->builder->declarations, &self->stream);
    stream_free(&self->stream);
    return declared;
}

static uint32_t decorating_opcode(const plait_spirv_decoration *decoration, uint32_t kind)
{
    const spirv_enumerant *known = spirv_enumerant_of(SPIRV_KIND_DECORATION, kind);
    spirv_kind parameter = known ? spirv_layouts[known->layout].kind : SPIRV_KIND_END;
    if (decoration->text && kind != SpvDecorationLinkageAttributes)
        return decoration->on_member ? SpvOpMemberDecorateString : SpvOpDecorateString;
    if (spirv_kinds[parameter].operand_class == SPIRV_OPERAND_ID)
        return decoration->on_member ? SpvOpMemberDecorateIdEXT : SpvOpDecorateId;
    return decoration->on_member ? SpvOpMemberDecorate : SpvOpDecorate;
}

static void append_decoration(declarer *self, const plait_spirv_decoration *decoration)
{
    plait_spirv_words operands = decoration->operands;
    if (operands.count == 0) {
        append(self, &(stream_instruction){SpvOpDecorate, .before = PLAIT_NO_WORDS});
        return;
    }
    uint32_t kind = operands.words[0];
    append(self, &(stream_instruction){
                     decorating_opcode(decoration, kind),
                     .before = decoration->on_member ? PLAIT_WORDS(STREAM_SELF, decoration->member, kind)
                                                     : PLAIT_WORDS(STREAM_SELF, kind),
                     .text = decoration->text, .after = {operands.words + 1, operands.count - 1}});
}

static bool is_declarable(const plait_spirv_declaration *declaration)
{
    static const uint16_t others[] = {SpvOpVariable, SpvOpUntypedVariableKHR, SpvOpUndef, SpvOpExtInst};
    const spirv_instruction *instruction = spirv_core_instruction(declaration->opcode);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (others[i] == declaration->opcode)
            return true;
    return instruction && instruction->flags & SPIRV_HAS_RESULT &&
           instruction->flags & (SPIRV_DECLARES_TYPE | SPIRV_DECLARES_CONSTANT);
}

static const char *declaration_problem(const plait_spirv_builder *builder,
                                       const plait_spirv_declaration *declaration)
{
    if (declaration->opcode != SpvOpFunction)
        return is_declarable(declaration) ? NULL : "is not a declaration";
    if (!declaration->name)
        return "needs a name";
    plait_spirv_words operands = declaration->operands;
    bool has_type =
        operands.count == 2 && declaration_at(builder->declarations, operands.words[1], SpvOpTypeFunction);
    return has_type ? NULL : "needs an OpTypeFunction";
}

plait_ref plait_spirv_declare(plait_spirv_builder *builder, const plait_spirv_declaration *declaration)
{
    const char *problem = declaration_problem(builder, declaration);
    if (problem) {
        builder_note_mistake(builder, declaration->opcode, problem);
        return 0;
    }
    declarer self = {.builder = builder};
    append(&self, &(stream_instruction){declaration->opcode, declaration->type, STREAM_SELF,
                                        .before = declaration->operands});
    if (declaration->name)
        append(&self, &(stream_instruction){SpvOpName, .before = PLAIT_WORDS(STREAM_SELF),
                                            .text = declaration->name});
    for (uint32_t i = 0; declaration->member_names && i < declaration->operands.count; i++)
        append(&self, &(stream_instruction){SpvOpMemberName, .before = PLAIT_WORDS(STREAM_SELF, i),
                                            .text = declaration->member_names[i]});
    for (size_t i = 0; i < declaration->decoration_count; i++)
        append_decoration(&self, &declaration->decorations[i]);
    return intern(&self);
}

plait_ref plait_spirv_type(plait_spirv_builder *builder, uint32_t opcode, plait_spirv_words operands)
{
    return plait_spirv_declare(builder, &(plait_spirv_declaration){opcode, .operands = operands});
}

plait_ref plait_spirv_constant(plait_spirv_builder *builder, plait_ref type, plait_spirv_words value)
{
    return plait_spirv_declare(builder, &(plait_spirv_declaration){SpvOpConstant, type, .operands = value});
}

plait_ref plait_spirv_function(plait_spirv_builder *builder, const char *name, plait_ref type)
{
    const entity *signature = declaration_at(builder->declarations, type, SpvOpTypeFunction);
    plait_ref returned = signature ? declaration_words(signature)[2] : 0;
    return plait_spirv_declare(
        builder, &(plait_spirv_declaration){SpvOpFunction, returned, PLAIT_WORDS(0, type), .name = name});
}

static plait_ref declare_text(plait_spirv_builder *builder, uint32_t opcode, const char *text)
{
    declarer self = {.builder = builder};
    append(&self, &(stream_instruction){opcode, .result = STREAM_SELF, .text = text});
    return intern(&self);
}

plait_ref plait_spirv_string(plait_spirv_builder *builder, const char *text)
{
    return declare_text(builder, SpvOpString, text);
}

plait_ref plait_spirv_import(plait_spirv_builder *builder, const char *set)
{
    return declare_text(builder, SpvOpExtInstImport, set);
}
