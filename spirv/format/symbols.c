/* Tells passes about functions and global variables, and names the copies that they make. */
#include "spirv/decorations.h"
#include "spirv/format/hooks.h"
#include "spirv/roots.h"

symbol_definition spirv_describe_symbol(const plait_body *body, plait_ref op)
{
    const plait_module *module = body->module;
    const ir_node *node = node_at(body, op);
    symbol_definition definition = {.symbol = op_operand(body, op, 0),
                                    .name = spirv_name_text(module, node->name),
                                    .is_root = spirv_symbol_is_root(body, op, module_preservation(module))};
    uint32_t linkage = SpvLinkageTypeExport;
    spirv_linkage(module, node->attributes, &linkage, definition.name.length ? NULL : &definition.name);
    if (node->code != SPIRV_CODE_FUNCTION)
        return definition;
    uint32_t control = spirv_word_of(module, op_operand(body, op, 1));
    definition.never_inline =
        control & (SpvFunctionControlDontInlineMask | SpvFunctionControlOptNoneEXTMask) ||
        (linkage != SpvLinkageTypeExport && linkage != SpvLinkageTypeLinkOnceODR);
    definition.always_inline = control & SpvFunctionControlInlineMask && !definition.never_inline;
    return definition;
}

/* The state is that of a copy of some symbol's op. A function's first operand may be none instead. */
plait_ref spirv_name_symbol(plait_module *module, op_state *state, text_span name)
{
    plait_ref *operands =
        arena_copy(heap_arena(&module->heap), state->operands, state->operand_count * sizeof *operands);
    bool is_function = state->code == SPIRV_CODE_FUNCTION;
    state->operands = operands;
    state->name = name.length ? spirv_name_key(module, name) : 0;
    state->attributes = spirv_remove_linkage(module, state->attributes);
    operands[0] = spirv_symbol(module, spirv_opcode_of(state->code),
                               is_function ? operands[2] : entity_at(module, operands[0])->type,
                               is_function ? 0 : state->attributes, state->name);
    return operands[0];
}
