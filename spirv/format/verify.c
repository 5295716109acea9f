/* What passes and the writer rely on in SPIR-V beyond analysis/verifier.h. This is no validator: shipped
 * modules break rules that do not matter here, such as passing a pointer of another type to a function. */
#include "analysis/verifier.h"
#include "ir/query.h"
#include "spirv/format/hooks.h"

static bool verify_root(const plait_body *root, plait_diagnostics *out)
{
    FOR_EACH_OP(op, root, spirv_root_block(root)) {
        bool is_function = node_at(root, op)->code == SPIRV_CODE_FUNCTION;
        if (!op_has(root, op, PLAIT_TRAIT_SYMBOL) || op_operand_count(root, op) < 2U + is_function ||
            !ref_is_entity(op_operand(root, op, 0)))
            return op_error(out, root, op, "is neither a function nor a global variable");
        if (is_function && !op_body(root, op))
            return op_error(out, root, op, "has no body");
    }
    return true;
}

static const entity *signature_of(const plait_body *function)
{
    return entity_at(function->module, op_operand(function->parent, function->anchor, 2));
}

bool spirv_verify_parameters(const plait_body *body, plait_diagnostics *out)
{
    uint32_t count = block_argument_count(body, region_at(body, body->first_region)->first_block);
    uint32_t expected = signature_of(body)->extent;
    return count == expected || op_error(out, body->parent, body->anchor,
                                         "has %u parameters, but its type has %u", count, expected);
}

static bool verify_call(const plait_body *body, plait_ref op, plait_diagnostics *out)
{
    plait_ref callee = op_operand(body, op, 0);
    if (spirv_entity_code(body->module, callee) != SpvOpFunction)
        return op_error(out, body, op, "does not call a function");
    const entity *signature = entity_at(body->module, value_type(body, callee));
    uint32_t count = op_operand_count(body, op) - 1;
    if (signature->kind != TYPE_FUNCTION || count != signature->extent)
        return op_error(out, body, op, "passes %u arguments to a function that takes %u", count,
                        signature->extent);
    for (uint32_t i = 1; i <= count; i++)
        if (!value_type(body, op_operand(body, op, i)))
            return op_error(out, body, op, "has the wrong kind of operand #%u", i);
    return value_type(body, op) == signature->children[count] ||
           op_error(out, body, op, "has a result type that is not its function's");
}

static bool verify_return(const plait_body *body, plait_ref op, const entity *signature,
                          plait_diagnostics *out)
{
    plait_ref type = signature->children[signature->extent];
    if (op_operand_count(body, op) ? value_type(body, op_operand(body, op, 0)) == type
                                   : entity_kind_of(body->module, type) == TYPE_VOID)
        return true;
    return op_error(out, body, op, "does not return what its function's type says");
}

bool spirv_verify_op(const plait_body *body, plait_ref op, plait_diagnostics *out)
{
    switch (op_description(body, op)->meaning) {
    case PLAIT_MEANING_CALL:
        return verify_call(body, op, out);
    case PLAIT_MEANING_RETURN:
        return verify_return(body, op, signature_of(body), out);
    case PLAIT_MEANING_LOCAL:
        return type_pointee(body->module, value_type(body, op)) ||
               op_error(out, body, op, "must give a typed pointer");
    case PLAIT_MEANING_SWITCH:
        return entity_kind_of(body->module, value_type(body, op_operand(body, op, 0))) == TYPE_INTEGER ||
               op_error(out, body, op, "needs an integer selector");
    case PLAIT_MEANING_COND_BRANCH:
        return spirv_entity_code(body->module, value_type(body, op_operand(body, op, 0))) == SpvOpTypeBool ||
               op_error(out, body, op, "needs a boolean condition");
    default:
        return true;
    }
}

bool spirv_verify(const plait_body *body, arena *scratch, plait_diagnostics *out)
{
    if (body == module_root(body->module))
        return verify_root(body, out);
    if (!spirv_verify_parameters(body, out) || !verify_body(body, scratch, out))
        return false;
    for (plait_ref node = 1; node < body_node_limit(body); node++)
        if (spirv_has_own_rules(op_description(body, node)) && !spirv_verify_op(body, node, out))
            return false;
    return true;
}
