/* Turns the instructions of a block into ops, and its debug markers into locations. */
#include "spirv/read/function_reader.h"

#include "ir/meaning.h"
#include "spirv/grammar/operands.h"

enum {
    /* How far a pointer is traced before it is judged by its storage class. */
    LONGEST_TRACE = 16,
    ORDERED_ACCESS = SpvMemoryAccessVolatileMask | SpvMemoryAccessMakePointerAvailableMask |
                     SpvMemoryAccessMakePointerVisibleMask,
    ORDERED_TEXEL = SpvImageOperandsVolatileTexelMask | SpvImageOperandsMakeTexelAvailableMask |
                    SpvImageOperandsMakeTexelVisibleMask
};

/* Appends the operands to the body's, for which the numbering has made room. */
static inline bool read_operands(function_reader *self, const uint32_t *instruction,
                                 const spirv_instruction *grammar, uint32_t first, bool is_known)
{
    plait_ref *operands = self->body->operands + self->body->operand_size.count;
    uint32_t count = instruction_length(instruction) - first;
    if (LIKELY(is_known && spirv_is_simple(grammar, count))) {
        for (uint32_t i = 0; i < count; i++)
            if (spirv_simple_is_literal(grammar, i))
                operands[i] = spirv_word(self->module, instruction[first + i]);
            else if (UNLIKELY(!(operands[i] = value_of_id(self, instruction, instruction[first + i]))))
                return false;
    } else {
        count = classify_operands(self->shared, instruction, grammar, first, operands);
        if (count == UINT32_MAX)
            return false;
        for (uint32_t i = 0; i < count; i++)
            if (ref_is_local(operands[i]) && !(operands[i] = value_of_id(self, instruction, operands[i])))
                return false;
    }
    self->body->operand_size.count += count;
    return true;
}

/* Volatile accesses. */

static bool has_volatile_flag(const plait_module *module, plait_ref ref)
{
    return ref_is_entity(ref) && entity_at(module, ref)->flags & SPIRV_ENTITY_VOLATILE;
}

static bool is_read(const function_reader *self, plait_ref value)
{
    return ref_is_local(value) && value < body_node_limit(self->body);
}

/* Whether an operand is a pointer into something volatile, or an image loaded from there. */
static bool leads_to_volatile(const function_reader *self, plait_ref value, uint32_t volatile_storage)
{
    const plait_body *body = self->body;
    if (!is_read(self, value))
        return has_volatile_flag(self->module, value);
    const entity *type =
        node_at(body, value)->type ? entity_at(self->module, node_at(body, value)->type) : NULL;
    if (!type || (type->kind != TYPE_POINTER && type->code != SpvOpTypeImage))
        return false;
    for (uint32_t step = 0; step < LONGEST_TRACE && is_read(self, value); step++) {
        const ir_node *node = node_at(body, value);
        plait_meaning meaning = meaning_of(body, value);
        if (has_volatile_flag(self->module, node->attributes) || has_volatile_flag(self->module, node->type))
            return true;
        if (meaning == PLAIT_MEANING_LOCAL)
            return false;
        if (!meaning_derives_pointer(meaning) && meaning != PLAIT_MEANING_COPY &&
            node->code != SPIRV_CODE_HANDLE_LOAD)
            break;
        value = op_operand(body, value, 0);
    }
    if (ref_is_entity(value))
        return has_volatile_flag(self->module, value);
    return volatile_storage &
           storage_bit(type->kind == TYPE_POINTER ? type->extent : SpvStorageClassUniformConstant);
}

static bool has_ordering_mask(const uint32_t *instruction, const spirv_instruction *grammar)
{
    uint32_t first = 1 + spirv_result_words(grammar);
    spirv_walk walk;
    spirv_walk_begin(&walk, grammar, instruction + first, instruction_length(instruction) - first, 0);
    while (spirv_walk_next(&walk))
        if ((walk.kind == SPIRV_KIND_MEMORY_ACCESS && walk.words[0] & ORDERED_ACCESS) ||
            (walk.kind == SPIRV_KIND_IMAGE_OPERANDS && walk.words[0] & ORDERED_TEXEL))
            return true;
    return false;
}

static void mark_volatile_operands(const function_reader *self, ir_node *node)
{
    uint32_t storage = atomic_load_explicit(&self->shared->volatile_storage, memory_order_relaxed);
    uint32_t effects = spirv_descriptions[node->code].effects;
    if (node->code == SPIRV_CODE_HANDLE_LOAD || effects == PLAIT_EFFECT_UNKNOWN ||
        !(effects & (PLAIT_EFFECT_READ | PLAIT_EFFECT_WRITE)))
        return;
    for (uint32_t i = 0; i < node->operand_count; i++)
        if (leads_to_volatile(self, self->body->operands[node->operands + i], storage))
            node->flags |= NODE_VOLATILE;
}

/* Ops. */

static bool is_in_block(function_reader *self, const uint32_t *instruction)
{
    return LIKELY(self->is_in_block) || reader_fail(self->shared, instruction, "is outside any block");
}

void end_block(function_reader *self)
{
    self->is_in_block = false;
    self->split = (spirv_location){{0}};
    self->location = 0;
}

/* The commonest form that is not simple: a load or store with an alignment and nothing else. */
static bool is_aligned_access(const uint32_t *instruction)
{
    return (instruction[0] == instruction_head(SpvOpLoad, 6) &&
            instruction[4] == SpvMemoryAccessAlignedMask) ||
           (instruction[0] == instruction_head(SpvOpStore, 5) &&
            instruction[3] == SpvMemoryAccessAlignedMask);
}

static bool read_aligned_access(function_reader *self, const uint32_t *instruction, uint32_t first)
{
    plait_ref *operands = self->body->operands + self->body->operand_size.count;
    uint32_t count = instruction_length(instruction) - first;
    for (uint32_t i = 0; i < count - 2; i++)
        if (UNLIKELY(!(operands[i] = value_of_id(self, instruction, instruction[first + i]))))
            return false;
    operands[count - 2] = ref_make(REF_IMMEDIATE, SpvMemoryAccessAlignedMask);
    operands[count - 1] = spirv_word(self->module, instruction[first + count - 1]);
    self->body->operand_size.count += count;
    return true;
}

bool read_plain_op(function_reader *self, const uint32_t *instruction, const spirv_instruction *grammar)
{
    uint16_t code = spirv_code_of_opcode(grammar->opcode);
    const plait_op_description *description = &spirv_descriptions[code];
    if (UNLIKELY(!description->meaning) && belongs_outside_functions(grammar))
        return reader_fail(self->shared, instruction, "is inside a function");
    if (UNLIKELY(grammar->opcode == SpvOpCompositeConstructContinuedINTEL))
        return reader_give_up(self->shared, instruction, "is not supported");
    ir_use operands = self->body->operand_size.count;
    uint32_t first = 1 + spirv_result_words(grammar);
    bool is_aligned = is_aligned_access(instruction);
    if (!is_in_block(self, instruction) ||
        !(is_aligned ? read_aligned_access(self, instruction, first)
                     : read_operands(self, instruction, grammar, first, true)))
        return false;
    ir_node *node = append_node(self, instruction, grammar, code, operands);
    if (!node)
        return false;
    node->code = spirv_code_for_type(self->module, node->code, node->type);
    if (!is_aligned && !spirv_is_simple(grammar, instruction_length(instruction) - first) &&
        has_ordering_mask(instruction, grammar))
        node->flags |= NODE_VOLATILE;
    if (UNLIKELY(self->has_volatile))
        mark_volatile_operands(self, node);
    if (description->traits & PLAIT_TRAIT_TERMINATOR)
        end_block(self);
    return true;
}

/* Extended instructions. */

static const entity *import_of(const reader *self, const uint32_t *instruction)
{
    plait_ref import =
        instruction_length(instruction) >= EXTENDED_ARGUMENTS ? id_value(self, instruction[EXTENDED_SET]) : 0;
    return spirv_entity_code(self->module, import) == SpvOpExtInstImport ? entity_at(self->module, import)
                                                                         : NULL;
}

bool is_location_marker(const reader *self, const uint32_t *instruction)
{
    const entity *import = import_of(self, instruction);
    if (!import || !spirv_set_is_debug_info((spirv_set)import->extent))
        return false;
    uint32_t number = instruction[EXTENDED_NUMBER];
    return number == SpvShaderDebugScope || number == SpvShaderDebugNoScope ||
           (import->extent == SPIRV_SET_SHADER_DEBUG_INFO &&
            (number == SpvShaderDebugLine || number == SpvShaderDebugNoLine));
}

static bool read_marker(function_reader *self, const uint32_t *instruction, const spirv_instruction *grammar)
{
    uint32_t number = grammar->opcode;
    bool is_scope = number == SpvShaderDebugScope || number == SpvShaderDebugNoScope;
    plait_ref *part = &self->split.parts[is_scope ? LOCATION_SCOPE : LOCATION_DEBUG_LINE];
    *part = 0;
    if (number == SpvShaderDebugScope || number == SpvShaderDebugLine) {
        arena_mark mark = arena_save(self->scratch);
        plait_ref *operands = ARENA_ARRAY(self->scratch, plait_ref, instruction_length(instruction));
        uint32_t count =
            classify_operands(self->shared, instruction, grammar, EXTENDED_ARGUMENTS, operands + 2);
        if (count == UINT32_MAX)
            return false;
        operands[0] = id_value(self->shared, instruction[EXTENDED_SET]);
        operands[1] = ref_make(REF_IMMEDIATE, number);
        for (uint32_t i = 0; i < count; i++)
            if (!ref_is_entity(operands[2 + i] = id_value(self->shared, operands[2 + i])))
                return value_of_id(self, instruction, instruction[EXTENDED_ARGUMENTS + i]) &&
                       reader_give_up(self->shared, instruction, "gives a line or a scope by a local id");
        spirv_form form = {.opcode = SpvOpExtInst,
                           .type = id_value(self->shared, instruction[1]),
                           .operands = operands,
                           .count = 2 + count};
        if (!entity_kind_is_type(entity_kind_of(self->module, form.type)))
            return reader_use_fault(self->shared, instruction, instruction[1]);
        *part = spirv_entity(self->module, &form);
        arena_restore(self->scratch, mark);
    }
    self->location = spirv_location_make(self->module, self->split);
    return true;
}

bool read_extended_op(function_reader *self, const uint32_t *instruction)
{
    const entity *import = import_of(self->shared, instruction);
    if (!import && instruction_length(instruction) < EXTENDED_ARGUMENTS)
        return reader_fail(self->shared, instruction, "has too few operands");
    if (!import)
        return reader_use_fault(self->shared, instruction, instruction[EXTENDED_SET]);
    const spirv_instruction *grammar = extended_grammar(self->shared, instruction, (spirv_set)import->extent);
    if (!grammar)
        return false;
    if (is_location_marker(self->shared, instruction))
        return read_marker(self, instruction, grammar);

    plait_body *body = self->body;
    ir_use operands = body->operand_size.count;
    bool is_known = grammar->set != SPIRV_SET_CORE;
    if (!is_known) {
        body->operands[body->operand_size.count++] = entity_ref(import);
        body->operands[body->operand_size.count++] = spirv_word(self->module, instruction[EXTENDED_NUMBER]);
    }
    /* Debug markers may come among the parameters; they then open the first block. */
    bool may_be_early =
        spirv_set_is_debug_info(grammar->set) && self->block == 1 && self->block_count && !self->has_label;
    if (!(may_be_early || is_in_block(self, instruction)) ||
        !read_operands(self, instruction, grammar, EXTENDED_ARGUMENTS, is_known))
        return false;
    ir_node *node = append_node(self, instruction, grammar,
                                is_known ? spirv_code_of(grammar) : SPIRV_CODE_NON_SEMANTIC, operands);
    if (node && self->has_volatile)
        mark_volatile_operands(self, node);
    return node;
}
