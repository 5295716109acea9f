/* Mends two things that HLSL front ends leave for the optimizer, once inlining and promotion have brought
 * each pointer's origin into view: pointers typed with the wrong storage class, and interpolation of a value
 * in place of the input that it was loaded from. */
#include "analysis/block_order.h"
#include "ir/query.h"
#include "runtime/pass.h"
#include "spirv/descriptions.h"
#include "spirv/entities.h"
#include "spirv/passes/passes.h"

static const entity *pointer_type_of(const plait_body *body, plait_ref value)
{
    plait_ref type = value_type(body, value);
    return spirv_entity_code(body->module, type) == SpvOpTypePointer ? entity_at(body->module, type) : NULL;
}

/* The operand whose storage class the node's result must share; none if it has no such operand. */
static plait_ref origin_of(const plait_body *body, plait_ref node)
{
    plait_meaning meaning = meaning_of(body, node);
    if (meaning == PLAIT_MEANING_SELECT)
        return op_operand(body, node, 1);
    bool derives = meaning == PLAIT_MEANING_ACCESS_CHAIN || meaning == PLAIT_MEANING_ELEMENT_CHAIN ||
                   meaning == PLAIT_MEANING_COPY || meaning == PLAIT_MEANING_ARGUMENT;
    return derives && op_operand_count(body, node) ? op_operand(body, node, 0) : 0;
}

static void mend_storage_class(plait_rewriter *rewriter, plait_ref node)
{
    const plait_body *body = rewriter->body;
    const entity *type = pointer_type_of(body, node);
    const entity *origin = type ? pointer_type_of(body, origin_of(body, node)) : NULL;
    if (origin && origin->extent != type->extent)
        rewriter_set_type(rewriter, node,
                          spirv_pointer_type(body->module, origin->extent, type->children[0]));
}

/* The inliner takes only well-typed calls, so a pointer of another storage class goes by way of a copy that
 * has the parameter's type. The next run of this pass mends that copy, and all that derives from it. */
static void disguise_arguments(plait_rewriter *rewriter, plait_ref call)
{
    const plait_body *body = rewriter->body;
    plait_ref callee_type = value_type(body, op_operand(body, call, 0));
    if (entity_kind_of(body->module, callee_type) != TYPE_FUNCTION)
        return;
    const entity *signature = entity_at(body->module, callee_type);
    for (uint32_t i = 0; i < signature->extent && i + 1 < op_operand_count(body, call); i++) {
        plait_ref argument = op_operand(body, call, i + 1), expected = signature->children[i];
        const entity *type = pointer_type_of(body, argument);
        if (!type || entity_ref(type) == expected ||
            type_pointee(body->module, expected) != type->children[0])
            continue;
        op_state copy = {.code = spirv_code_of_opcode(SpvOpCopyObject),
                         .type = expected,
                         .operands = &argument,
                         .operand_count = 1};
        rewriter_insert_before(rewriter, call);
        rewriter_set_operand(rewriter, call, i + 1, rewriter_create(rewriter, &copy));
    }
}

static bool is_interpolation(const plait_body *body, plait_ref op)
{
    uint32_t code = node_at(body, op)->code;
    const spirv_instruction *instruction =
        code >= SPIRV_CODE_FIRST_INSTRUCTION ? spirv_instruction_of(code) : NULL;
    return instruction && instruction->set == SPIRV_SET_GLSL &&
           instruction->opcode >= SpvGlslInterpolateAtCentroid &&
           instruction->opcode <= SpvGlslInterpolateAtOffset;
}

/* A pointer to the input, or the part of one, that the value was loaded from; none if it was not. */
static plait_ref address_of(plait_rewriter *rewriter, plait_ref value, arena *scratch)
{
    plait_body *body = rewriter->body;
    plait_module *module = body->module;
    bool is_part = meaning_of(body, value) == PLAIT_MEANING_EXTRACT;
    plait_ref load = is_part ? op_operand(body, value, 0) : value;
    const entity *type =
        meaning_of(body, load) == PLAIT_MEANING_LOAD ? pointer_type_of(body, op_address(body, load)) : NULL;
    if (!type || type->extent != SpvStorageClassInput)
        return 0;
    if (!is_part)
        return op_address(body, load);
    uint32_t count = op_operand_count(body, value);
    plait_ref *operands = ARENA_ARRAY(scratch, plait_ref, count);
    operands[0] = op_address(body, load);
    for (uint32_t i = 1; i < count; i++)
        operands[i] = spirv_scalar(module, spirv_integer_type(module, 32, false),
                                   spirv_word_of(module, op_operand(body, value, i)));
    return module->format->build(rewriter, load, PLAIT_MEANING_ACCESS_CHAIN, value_type(body, value),
                                 operands, count);
}

static void mend_interpolation(plait_rewriter *rewriter, plait_ref op, arena *scratch)
{
    rewriter_insert_before(rewriter, op);
    plait_ref address = address_of(rewriter, op_operand(rewriter->body, op, 0), scratch);
    if (address)
        rewriter_set_operand(rewriter, op, 0, address);
}

static plait_pass_result run(plait_pass_state *state)
{
    plait_rewriter *rewriter = plait_pass_rewriter(state);
    plait_body *body = rewriter->body;
    if (!body_entry(body))
        return PLAIT_UNCHANGED;
    u32_vector order = structured_order(body, body->first_region, pass_scratch(state));
    for (uint32_t i = 0; i < order.count; i++) {
        FOR_EACH_ARGUMENT(argument, body, order.items[i])
            mend_storage_class(rewriter, argument);
        FOR_EACH_OP(op, body, order.items[i]) {
            mend_storage_class(rewriter, op);
            if (meaning_of(body, op) == PLAIT_MEANING_CALL)
                disguise_arguments(rewriter, op);
            if (is_interpolation(body, op))
                mend_interpolation(rewriter, op, pass_scratch(state));
        }
    }
    return pass_outcome(state);
}

const plait_pass_info spirv_legalize_pass = {
    .name = "spirv-legalize",
    .summary = "Give derived pointers their origin's storage class, and interpolation its input variable",
    .anchor = "spirv.func",
    .run = run,
};
