/* Evaluates the declarations in order, since each uses only earlier ones, then replaces them all at once. */
#include "spirv/passes/specialize.h"

#include "ir/query.h"
#include "passes/fold/fold.h"
#include "passes/remap_module.h"
#include "spirv/decorations.h"
#include "spirv/descriptions.h"
#include "spirv/passes/passes.h"

typedef struct {
    plait_module *module;
    const spirv_specialization *request;
    arena *memory;
    uint32_t limit;
    plait_ref *outcomes; /* by entity index: what it becomes, or none */
} evaluator;

static bool is_not_spec_id(const uint32_t *instruction, const void *context)
{
    (void)context;
    return decoration_kind(instruction) != SpvDecorationSpecId;
}

/* The same scalar, as a specialization constant or as an ordinary one. */
static uint32_t scalar_opcode(uint32_t opcode, bool is_specializable)
{
    uint32_t distance = SpvOpSpecConstantTrue - SpvOpConstantTrue;
    uint32_t ordinary = opcode >= SpvOpSpecConstantTrue ? opcode - distance : opcode;
    return is_specializable ? ordinary + distance : ordinary;
}

static bool new_value(const evaluator *self, const entity *constant, uint64_t *bits)
{
    const spirv_specialization *request = self->request;
    const entity *type = entity_at(self->module, constant->type);
    uint32_t id;
    return request->value_of && type->kind >= TYPE_INTEGER && type->kind <= TYPE_ODD_FLOAT &&
           spirv_decoration_value(self->module, constant->decorations, SpvDecorationSpecId, &id) &&
           request->value_of(request->context, id, type, bits);
}

static plait_ref evaluate_scalar(const evaluator *self, const entity *constant)
{
    plait_module *module = self->module;
    bool freezes = self->request->freezes;
    uint64_t bits;
    const entity *source = constant;
    if (new_value(self, constant, &bits))
        source = entity_at(module, spirv_scalar(module, constant->type, bits));
    else if (!freezes)
        return 0;
    spirv_form form = spirv_form_of(module, source, self->memory);
    form.opcode = scalar_opcode(form.opcode, !freezes);
    form.is_distinct = !freezes;
    form.decorations = freezes ? spirv_filter_decorations(module, constant->decorations, is_not_spec_id, NULL)
                               : constant->decorations;
    return spirv_entity(module, &form);
}

/* The operands from `first` on as they now are; NULL unless each is a literal or a known constant. */
static plait_ref *known_operands(const evaluator *self, const entity *user, uint32_t first)
{
    plait_ref *operands = ARENA_ARRAY(self->memory, plait_ref, user->child_count + 1);
    for (uint32_t i = first; i < user->child_count; i++) {
        plait_ref operand = user->children[i];
        if (ref_is_entity(operand) && ref_index(operand) < self->limit && self->outcomes[ref_index(operand)])
            operand = self->outcomes[ref_index(operand)];
        entity_kind kind = entity_kind_of(self->module, operand);
        if (!ref_is_literal(self->module, operand) &&
            (!entity_kind_is_constant(kind) || kind == CONSTANT_OTHER))
            return NULL;
        operands[i - first] = operand;
    }
    return operands;
}

static plait_ref evaluate_composite(const evaluator *self, const entity *composite)
{
    spirv_form form = {.opcode = composite->code == SpvOpSpecConstantComposite
                                     ? SpvOpConstantComposite
                                     : SpvOpConstantCompositeReplicateEXT,
                       .type = composite->type,
                       .decorations = composite->decorations,
                       .operands = known_operands(self, composite, 0),
                       .count = composite->child_count};
    return form.operands ? spirv_entity(self->module, &form) : 0;
}

static plait_ref evaluate_op(const evaluator *self, const entity *op)
{
    plait_module *module = self->module;
    const spirv_environment *environment = spirv_environment_of(module);
    const plait_ref *operands = known_operands(self, op, 1);
    if (!operands || spirv_decoration_flags(module, op->decorations) & NODE_MODIFIED)
        return 0;
    uint16_t code = spirv_code_of_opcode(spirv_word_of(module, op->children[0]));
    uint32_t float_rules = environment->flushes_denormals || environment->rounds_to_zero ? 0 : FLOAT_FOLD;
    plait_ref result = fold_constants(module, (plait_meaning)spirv_descriptions[code].meaning, op->type,
                                      operands, op->child_count - 1, float_rules);
    if (!result || !op->decorations)
        return result;
    spirv_form form = spirv_form_of(module, entity_at(module, result), self->memory);
    form.decorations = op->decorations;
    return spirv_entity(module, &form);
}

static plait_ref evaluate(const evaluator *self, const entity *declared)
{
    if (declared->code >= SpvOpSpecConstantTrue && declared->code <= SpvOpSpecConstant)
        return evaluate_scalar(self, declared);
    if (!self->request->folds)
        return 0;
    if (declared->code == SpvOpSpecConstantComposite ||
        declared->code == SpvOpSpecConstantCompositeReplicateEXT)
        return evaluate_composite(self, declared);
    return declared->code == SpvOpSpecConstantOp ? evaluate_op(self, declared) : 0;
}

bool spirv_specialize(worker *self, plait_pass_state *state, plait_module *module,
                      const spirv_specialization *request)
{
    arena memory = {0};
    uint32_t limit = entity_index_limit(module);
    evaluator values = {module, request, &memory, limit, ARENA_ZEROED(&memory, plait_ref, limit)};
    const spirv_module *spirv = spirv_module_of(module);
    for (uint32_t i = 0; i < spirv->declared.count; i++) {
        plait_ref declared = spirv->declared.items[i].entity;
        values.outcomes[ref_index(declared)] = evaluate(&values, entity_at(module, declared));
    }
    entity_remap remap = remap_begin(module, module, &memory);
    for (uint32_t index = 0; index < limit; index++)
        if (values.outcomes[index])
            remap_merge(&remap, ref_make(REF_ENTITY, index), values.outcomes[index]);
    bool changed = remap_module(self, state, &remap);
    arena_free(&memory);
    return changed;
}

static plait_pass_result run_request(plait_pass_state *state, spirv_specialization request)
{
    spirv_specialize(pass_worker(state), state, plait_pass_anchor(state)->module, &request);
    return pass_outcome(state);
}

static plait_pass_result freeze(plait_pass_state *state)
{
    return run_request(state, (spirv_specialization){.freezes = true});
}

static plait_pass_result fold(plait_pass_state *state)
{
    return run_request(state, (spirv_specialization){.folds = true});
}

const plait_pass_info spirv_freeze_spec_constants_pass = {
    .name = "spirv-freeze-spec-constants",
    .summary = "Turn specialization constants into constants that hold their default values",
    .anchor = "spirv.module",
    .run = freeze,
};

const plait_pass_info spirv_fold_spec_constants_pass = {
    .name = "spirv-fold-spec-constants",
    .summary = "Evaluate the specialization ops and composites whose operands are all constants",
    .anchor = "spirv.module",
    .only_optimizes = true,
    .run = fold,
};
