/* Encodes the ops that take more than a copy of their operands: those with a new location, extended
 * instructions, merges and branches. */
#include "spirv/write/function_encoder.h"

#include "ir/query.h"
#include "spirv/descriptions.h"

enum {
    ALL_PARTS = (1 << LOCATION_PART_COUNT) - 1
};

static inline void move_to_location(function_encoder *self, plait_ref location)
{
    location = ref_is_entity(location) ? location : 0;
    if (LIKELY(location == self->location))
        return;
    put_location(self->out, self->words, spirv_location_parts(self->out->module, location), ALL_PARTS);
    self->location = location;
}

static void put_operands(function_encoder *self, const ir_node *node)
{
    const plait_ref *operands = self->body->operands + node->operands;
    for (uint32_t i = 0, count = node->operand_count; i < count; i++)
        put_operand(self, operands[i], count - i);
}

static bool uses_later_value(const function_encoder *self, plait_ref op)
{
    for (uint32_t i = 0; i < op_operand_count(self->body, op); i++) {
        plait_ref operand = op_operand(self->body, op, i);
        if (operand < REF_INDEX_LIMIT && !self->value_ids[operand])
            return true;
    }
    return false;
}

/* A DebugFunctionDefinition that was copied with its function's code describes nothing. */
static bool is_stray_definition(function_encoder *self, plait_ref op, const spirv_instruction *instruction)
{
    if (instruction->set != SPIRV_SET_SHADER_DEBUG_INFO ||
        instruction->opcode != SpvShaderDebugFunctionDefinition)
        return false;
    if (self->has_definition_record || op_operand(self->body, op, 1) != self->symbol)
        return true;
    self->has_definition_record = true;
    return false;
}

/* Such a DebugDeclare gets DebugInfoNone for its variable, which only a DebugValue may have. */
static bool declares_erased_variable(const function_encoder *self, plait_ref op)
{
    if (meaning_of(self->body, op) != PLAIT_MEANING_DEBUG_DECLARE)
        return false;
    plait_ref variable = op_address(self->body, op);
    const u32_vector *definitions = &self->out->definitions;
    return entity_kind_of(self->out->module, variable) == ENTITY_SYMBOL &&
           ref_index(variable) < definitions->count && !definitions->items[ref_index(variable)];
}

static void put_extended_op(function_encoder *self, plait_ref op, const spirv_instruction *instruction)
{
    encoder *out = self->out;
    const ir_node *node = node_at(self->body, op);
    bool is_debug = op_has(self->body, op, PLAIT_TRAIT_DEBUG), is_known = instruction->set != SPIRV_SET_CORE;
    bool is_non_semantic = !is_known || spirv_set_is_non_semantic(instruction->set);
    bool looks_ahead = (is_debug || is_non_semantic) && uses_later_value(self, op);
    bool may_look_ahead = is_non_semantic && spirv_environment_of(out->module)->has_forward_references;
    if (is_debug && ((looks_ahead && !may_look_ahead) || is_stray_definition(self, op, instruction)))
        return;
    move_to_location(self, node->location);
    out->use = is_debug ? USE_BY_DEBUG : USE_BY_CODE;
    uint32_t start = open_instruction(self, op, SPIRV_HAS_TYPE | SPIRV_HAS_RESULT, 2 + node->operand_count);
    if (is_known) {
        self->words->items[self->words->count++] =
            entity_id(out, spirv_import_of(out->module, instruction->set));
        self->words->items[self->words->count++] =
            declares_erased_variable(self, op) ? SpvShaderDebugValue : instruction->opcode;
    }
    put_operands(self, node);
    close_instruction(out, self->words, start,
                      looks_ahead && may_look_ahead ? SpvOpExtInstWithForwardRefsKHR : SpvOpExtInst);
    out->use = USE_BY_CODE;
}

void put_core_op(function_encoder *self, plait_ref op, const spirv_instruction *instruction)
{
    const ir_node *node = node_at(self->body, op);
    uint32_t start = open_instruction(self, op, instruction->flags, node->operand_count);
    put_operands(self, node);
    close_instruction(self->out, self->words, start, instruction->opcode);
}

static void put_switch(function_encoder *self, plait_ref op)
{
    const plait_body *body = self->body;
    const plait_ref *operands = op_operands(body, op);
    uint32_t count = op_operand_count(body, op);
    const entity *type = entity_at(body->module, value_type(body, operands[0]));
    uint32_t start = open_instruction(self, op, 0, 2 * count);
    put_operand(self, operands[0], 2 * count);
    put_operand(self, operands[1], 2 * count);
    for (uint32_t i = 2; i + 1 < count; i += 2) {
        uint64_t bits = (uint64_t)literal_value(body->module, operands[i]) & low_bits(type->extent);
        if (spirv_type_is_signed(type))
            bits = (uint64_t)sign_extend(bits, type->extent);
        self->words->items[self->words->count++] = (uint32_t)bits;
        if (type->extent > 32)
            self->words->items[self->words->count++] = (uint32_t)(bits >> 32);
        put_operand(self, operands[i + 1], 0);
    }
    close_instruction(self->out, self->words, start, SpvOpSwitch);
}

static void put_merge(function_encoder *self, const ir_block *header, uint32_t terminator)
{
    bool is_conditional = terminator == SpvOpBranchConditional;
    if (!is_conditional && terminator != (header->continue_target ? SpvOpBranch : SpvOpSwitch))
        return;
    const entity *hints =
        ref_is_entity(header->control) ? entity_at(self->out->module, header->control) : NULL;
    uint32_t start = open_instruction(self, 0, 0, 3 + (hints ? hints->child_count : 0));
    put_local(self, &self->block_ids[header->merge]);
    if (header->continue_target)
        put_local(self, &self->block_ids[header->continue_target]);
    for (uint32_t i = 0; hints && i < hints->child_count; i++)
        put_operand(self, hints->children[i], hints->child_count - i);
    if (!hints)
        put_word(self->out, self->words, ref_index(header->control));
    close_instruction(self->out, self->words, start,
                      header->continue_target ? SpvOpLoopMerge : SpvOpSelectionMerge);
}

/* From 1.6 on, the two targets must differ. */
static bool is_forbidden_conditional(const plait_body *body, plait_ref op,
                                     const spirv_instruction *instruction)
{
    return instruction->opcode == SpvOpBranchConditional &&
           spirv_environment_of(body->module)->version >= 6 &&
           edge_target(body, op_operand(body, op, 1)) == edge_target(body, op_operand(body, op, 2));
}

static void put_branch(function_encoder *self, plait_ref edge)
{
    uint32_t start = open_instruction(self, 0, 0, 1);
    put_operand(self, edge, 0);
    close_instruction(self->out, self->words, start, SpvOpBranch);
}

void put_op(function_encoder *self, plait_ref op, const ir_block *block)
{
    const ir_node *node = node_at(self->body, op);
    const spirv_instruction *instruction = spirv_instruction_of(node->code);
    if (instruction->set != SPIRV_SET_CORE || instruction->opcode == SpvOpExtInst) {
        put_extended_op(self, op, instruction);
        return;
    }
    if (instruction->opcode == SpvOpLoopControlINTEL && !loop_control_is_in_place(self->body, op))
        return;
    move_to_location(self, node->location);
    uint32_t opcode =
        is_forbidden_conditional(self->body, op, instruction) ? SpvOpBranch : instruction->opcode;
    if (!node->next && block->merge)
        put_merge(self, block, opcode);
    if (opcode == SpvOpSwitch)
        put_switch(self, op);
    else if (opcode != instruction->opcode)
        put_branch(self, op_operand(self->body, op, 1));
    else
        put_core_op(self, op, instruction);
}
