/* A builder's function definitions. Each is its thread's own, and shares only the declarations. */
#include "spirv/builder/builder.h"

/* Instructions that a body may hold and that go outside it. */
static const uint16_t hoisted_opcodes[] = {SpvOpName,           SpvOpDecorate,      SpvOpDecorateId,
                                           SpvOpDecorateString, SpvOpExecutionMode, SpvOpExecutionModeId,
                                           SpvOpCapability};

/* Instructions that only the builder writes. */
static const uint16_t derived_opcodes[] = {SpvOpExtension,     SpvOpMemoryModel,      SpvOpEntryPoint,
                                           SpvOpFunction,      SpvOpFunctionEnd,      SpvOpString,
                                           SpvOpExtInstImport, SpvOpFunctionParameter};

static bool is_among(const uint16_t *opcodes, size_t count, uint32_t opcode)
{
    for (size_t i = 0; i < count; i++)
        if (opcodes[i] == opcode)
            return true;
    return false;
}

static void note_mistake(plait_spirv_body *body, uint32_t opcode, const char *problem)
{
    if (problem && !body->mistake)
        body->mistake = describe_mistake(opcode, problem);
}

static void append(plait_spirv_body *body, word_stream *stream, const stream_instruction *instruction)
{
    if (body->mistake)
        return;
    stream_scope scope = {body->builder->declarations, &body->local_types};
    note_mistake(body, instruction->opcode, stream_append(stream, &scope, instruction));
    if (ref_is_local(instruction->result) && !body->mistake)
        body->local_types.items[instruction->result] = instruction->type;
}

plait_ref plait_spirv_reserve(plait_spirv_body *body)
{
    VECTOR_PUSH(NULL, &body->local_types, 0);
    return body->local_types.count - 1;
}

static void open_entry_block(plait_spirv_body *body)
{
    const uint32_t *signature =
        declaration_words(entity_at(body->builder->declarations, declaration_words(body->function)[4]));
    body->parameter_count = instruction_length(signature) - 3;
    for (uint32_t i = 0; i < body->parameter_count; i++)
        append(body, &body->opening,
               &(stream_instruction){SpvOpFunctionParameter, signature[3 + i],
                                     .result = plait_spirv_reserve(body)});
    append(body, &body->opening, &(stream_instruction){SpvOpLabel, .result = plait_spirv_reserve(body)});
}

plait_spirv_body *plait_spirv_define(plait_spirv_builder *builder, plait_ref function)
{
    plait_spirv_body *body = memory_allocate(sizeof *body);
    *body = (plait_spirv_body){.builder = builder,
                               .function = declaration_at(builder->declarations, function, SpvOpFunction)};
    plait_spirv_reserve(body); /* none */
    if (body->function) {
        open_entry_block(body);
    } else {
        note_mistake(body, SpvOpFunction, "was defined without having been declared");
        builder_note_mistake(builder, SpvOpFunction, "was defined without having been declared");
    }
    body->next = atomic_load_explicit(&builder->bodies, memory_order_relaxed);
    while (!atomic_compare_exchange_weak_explicit(&builder->bodies, &body->next, body, memory_order_release,
                                                  memory_order_relaxed)) {
    }
    return body;
}

plait_ref plait_spirv_parameter(plait_spirv_body *body, size_t index)
{
    if (index < body->parameter_count)
        return (plait_ref)index + 1;
    note_mistake(body, SpvOpFunctionParameter, "was asked for past the last one");
    return 0;
}

plait_ref plait_spirv_entry_label(const plait_spirv_body *body)
{
    return body->parameter_count + 1;
}

static word_stream *stream_for(plait_spirv_body *body, uint32_t opcode)
{
    if (opcode == SpvOpVariable || opcode == SpvOpUntypedVariableKHR)
        return &body->opening;
    return is_among(hoisted_opcodes, COUNT_OF(hoisted_opcodes), opcode) ? &body->hoisted : &body->code;
}

static bool has_result(uint32_t opcode)
{
    const spirv_instruction *instruction = spirv_core_instruction(opcode);
    return instruction && instruction->flags & SPIRV_HAS_RESULT;
}

void plait_spirv_add_as(plait_spirv_body *body, plait_ref reserved, uint32_t opcode, plait_ref type,
                        plait_spirv_words operands)
{
    if (is_among(derived_opcodes, COUNT_OF(derived_opcodes), opcode))
        note_mistake(body, opcode, "is for the builder to write");
    if (has_result(opcode) ? !ref_is_local(reserved) : reserved)
        note_mistake(body, opcode, has_result(opcode) ? "needs a reserved result" : "has no result");
    append(body, stream_for(body, opcode), &(stream_instruction){opcode, type, reserved, .before = operands});
}

plait_ref plait_spirv_add(plait_spirv_body *body, uint32_t opcode, plait_ref type, plait_spirv_words operands)
{
    plait_ref result = has_result(opcode) ? plait_spirv_reserve(body) : 0;
    plait_spirv_add_as(body, result, opcode, type, operands);
    return body->mistake ? 0 : result;
}

void plait_spirv_name(plait_spirv_body *body, plait_ref local, const char *name)
{
    append(body, &body->hoisted,
           &(stream_instruction){SpvOpName, .before = PLAIT_WORDS(local), .text = name});
}

void plait_spirv_entry_point(plait_spirv_body *body, uint32_t execution_model)
{
    if (body->function)
        append(body, &body->hoisted,
               &(stream_instruction){SpvOpEntryPoint,
                                     .before = PLAIT_WORDS(execution_model, entity_ref(body->function)),
                                     .text = declaration_name(body->function)});
}

void plait_spirv_export(plait_spirv_body *body)
{
    if (body->function && !body->is_exported)
        append(body, &body->hoisted,
               &(stream_instruction){
                   SpvOpDecorate,
                   .before = PLAIT_WORDS(entity_ref(body->function), SpvDecorationLinkageAttributes),
                   .text = declaration_name(body->function), .after = PLAIT_WORDS(SpvLinkageTypeExport)});
    body->is_exported = true;
}
