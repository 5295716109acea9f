/* What the memory passes ask about layout, globals and entry points. */
#include "ir/query.h"
#include "spirv/decorations.h"
#include "spirv/hooks.h"

enum {
    MOST_DECLARE_OPERANDS = 64,
    /* Of a spirv.GlobalVariable. */
    INITIALIZER_OPERAND = 2
};

uint32_t spirv_pointer_size(const plait_module *module)
{
    uint32_t model = spirv_environment_of(module)->addressing_model;
    return model == SpvAddressingModelPhysical64 ? 8 : model == SpvAddressingModelPhysical32 ? 4 : 0;
}

plait_ref spirv_initial_contents(const plait_body *table, plait_ref op)
{
    const ir_node *node = node_at(table, op);
    uint32_t linkage = SpvLinkageTypeExport;
    spirv_linkage(table->module, node->attributes, &linkage, NULL);
    bool is_final = linkage == SpvLinkageTypeExport || linkage == SpvLinkageTypeLinkOnceODR;
    return is_final && node->code == SPIRV_CODE_GLOBAL_VARIABLE && node->operand_count > INITIALIZER_OPERAND
               ? op_operand(table, op, INITIALIZER_OPERAND)
               : 0;
}

bool spirv_runs_once(const plait_body *body)
{
    return spirv_environment_of(body->module)->is_shader &&
           bitset_has(&spirv_module_of(body->module)->entry_symbols,
                      ref_index(op_operand(body->parent, body->anchor, 0)));
}

/* Only NonSemantic.Shader.DebugInfo.100 gives a DebugDeclare indexes. */
void spirv_declare_part(plait_rewriter *rewriter, plait_ref declare, plait_ref local, const uint32_t *path,
                        uint32_t depth)
{
    plait_body *body = rewriter->body;
    uint32_t count = op_operand_count(body, declare);
    if ((depth && spirv_instruction_of(node_at(body, declare)->code)->set != SPIRV_SET_SHADER_DEBUG_INFO) ||
        count + depth > MOST_DECLARE_OPERANDS)
        return;
    plait_ref operands[MOST_DECLARE_OPERANDS];
    memcpy(operands, op_operands(body, declare), count * sizeof *operands);
    operands[op_description(body, declare)->address] = local;
    for (uint32_t i = 0; i < depth; i++)
        operands[count + i] =
            spirv_scalar(body->module, spirv_integer_type(body->module, 32, false), path[i]);
    rewriter_set_operands(rewriter, rewriter_clone(rewriter, declare), operands, count + depth);
}
