/* Reads requirements off the grammar: those of an instruction, of its enumerants and of its decorations. */
#include "spirv/requirements/scan.h"

#include "ir/query.h"
#include "spirv/decorations.h"
#include "spirv/descriptions.h"
#include "spirv/grammar/operands.h"

static void require_one(requirement_scanner *self, spirv_kind kind, uint32_t value)
{
    const spirv_enumerant *enumerant = spirv_enumerant_of(kind, value);
    if (enumerant)
        requirements_add_row(&self->found, enumerant->needs);
}

void require_enumerant(requirement_scanner *self, spirv_kind kind, uint32_t value)
{
    if (spirv_kinds[kind].operand_class == SPIRV_OPERAND_ENUMERANT)
        require_one(self, kind, value);
    else if (spirv_kinds[kind].operand_class == SPIRV_OPERAND_MASK)
        for (; value; value &= value - 1)
            require_one(self, kind, value & -value);
    else if (spirv_kinds[kind].operand_class == SPIRV_OPERAND_OPCODE && spirv_core_instruction(value))
        requirements_add_row(&self->found, spirv_core_instruction(value)->needs);
}

static void scan_scope(requirement_scanner *self, plait_ref scope)
{
    uint64_t value;
    bool is_known = ref_is_entity(scope) && constant_lane(self->module, scope, 0, &value);
    if (is_known)
        require_one(self, SPIRV_KIND_SCOPE, (uint32_t)value);
    if (!is_known || value == SpvScopeDevice)
        may_require(self, SpvCapabilityVulkanMemoryModelDeviceScope);
    /* Vulkan 1.0 has the subgroup scope only with one of these. */
    if ((!is_known || value == SpvScopeSubgroup) && spirv_environment_of(self->module)->version < 3) {
        may_require(self, SpvCapabilitySubgroupBallotKHR);
        may_require(self, SpvCapabilitySubgroupVoteKHR);
    }
}

/* Compilers set these bits freely, for memory that the module does not have. */
static const uint32_t harmless_semantics =
    SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsAtomicCounterMemoryMask;

static void scan_operand(requirement_scanner *self, spirv_pattern *pattern, plait_ref operand)
{
    spirv_kind kind = spirv_pattern_take(pattern);
    uint64_t bits;
    if (kind == SPIRV_KIND_ID_SCOPE) {
        scan_scope(self, operand);
    } else if (kind == SPIRV_KIND_ID_MEMORY_SEMANTICS) {
        if (ref_is_entity(operand) && constant_lane(self->module, operand, 0, &bits))
            require_enumerant(self, SPIRV_KIND_MEMORY_SEMANTICS, (uint32_t)bits & ~harmless_semantics);
    } else if (spirv_kinds[kind].operand_class >= SPIRV_OPERAND_ENUMERANT &&
               ref_is_literal(self->module, operand)) {
        uint32_t value = spirv_word_of(self->module, operand);
        require_enumerant(self, kind, value);
        spirv_pattern_expand(pattern, kind, value);
    }
}

static void scan_instruction(requirement_scanner *self, const spirv_instruction *instruction,
                             const plait_ref *operands, uint32_t count)
{
    requirements_add_row(&self->found, instruction->needs);
    spirv_pattern pattern;
    spirv_pattern_begin(&pattern, instruction);
    for (uint32_t i = 0; i < count && spirv_pattern_peek(&pattern).kind != SPIRV_KIND_END; i++)
        scan_operand(self, &pattern, operands[i]);
}

static void scan_decorations(requirement_scanner *self, plait_ref decorations)
{
    if (!decorations || decorations == self->last_decorations)
        return;
    self->last_decorations = decorations;
    word_span all = spirv_decoration_words(self->module, decorations);
    FOR_EACH_INSTRUCTION(words, all) {
        if (is_auxiliary_record(words))
            continue;
        const spirv_instruction *instruction = spirv_core_instruction(instruction_opcode(words));
        requirements_add_row(&self->found, instruction->needs);
        spirv_walk walk;
        spirv_walk_begin(&walk, instruction, words + 1, instruction_length(words) - 1, 0);
        while (spirv_walk_next(&walk))
            require_enumerant(self, walk.kind, walk.words[0]);
    }
}

static void scan_hints(requirement_scanner *self, const ir_block *header)
{
    plait_ref mask = header->control;
    if (spirv_entity_code(self->module, mask) == SPIRV_ENTITY_LOOP_CONTROL)
        mask = entity_at(self->module, mask)->children[0];
    if (ref_is_literal(self->module, mask))
        require_enumerant(self,
                          header->continue_target ? SPIRV_KIND_LOOP_CONTROL : SPIRV_KIND_SELECTION_CONTROL,
                          spirv_word_of(self->module, mask));
}

void scan_node(requirement_scanner *self, const plait_body *body, plait_ref node)
{
    const ir_node *op = node_at(body, node);
    scan_decorations(self, op->attributes);
    if (op->code == CODE_ARGUMENT) {
        apply_op_rules(self, body, node,
                       block_is_entry(body, op->parent) ? SpvOpFunctionParameter : SpvOpPhi);
        return;
    }
    if (op->code == SPIRV_CODE_NON_SEMANTIC)
        return;
    uint32_t skipped = op_has(body, node, PLAIT_TRAIT_SYMBOL);
    scan_instruction(self, spirv_instruction_of(op->code), op_operands(body, node) + skipped,
                     op->operand_count - skipped);
    if (!op->next)
        scan_hints(self, block_at(body, op->parent));
    if (!op_has(body, node, PLAIT_TRAIT_DEBUG))
        apply_op_rules(self, body, node, spirv_opcode_of(op->code));
}

void scan_entity(requirement_scanner *self, const entity *declared)
{
    const spirv_instruction *instruction = spirv_core_instruction(declared->code);
    bool is_declaration_of_feature = declared->code == SpvOpCapability || declared->code == SpvOpExtension;
    if (!instruction || declared->kind == ENTITY_SYMBOL || is_declaration_of_feature)
        return;
    scan_decorations(self, declared->decorations);
    arena_mark mark = arena_save(self->memory);
    spirv_form form = spirv_form_of(self->module, declared, self->memory);
    scan_instruction(self, instruction, form.operands, form.count);
    arena_restore(self->memory, mark);
    apply_entity_rules(self, declared);
}
