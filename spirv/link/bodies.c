/* Mends code after a link: calls whose pointers differ from the definition's, and logical copies between
 * types that have become one. */
#include "spirv/link/linker.h"

#include "ir/query.h"
#include "ir/rewriter.h"

static plait_ref cast(plait_rewriter *rewriter, plait_ref value, plait_ref type)
{
    return rewriter_create(rewriter, &(op_state){.code = spirv_code_of_opcode(SpvOpBitcast),
                                                 .type = type,
                                                 .operand_count = 1,
                                                 .operands = &value});
}

static bool needs_cast(const plait_module *module, plait_ref from, plait_ref to)
{
    return from != to && entity_kind_of(module, from) == TYPE_POINTER &&
           entity_kind_of(module, to) == TYPE_POINTER;
}

static void mend_call(plait_rewriter *rewriter, plait_ref call)
{
    plait_body *body = rewriter->body;
    const entity *signature = entity_at(body->module, value_type(body, op_operand(body, call, 0)));
    if (signature->kind != TYPE_FUNCTION || signature->child_count != op_operand_count(body, call))
        return;
    rewriter_insert_before(rewriter, call);
    for (uint32_t i = 0; i < signature->extent; i++) {
        plait_ref argument = op_operand(body, call, i + 1);
        if (needs_cast(body->module, value_type(body, argument), signature->children[i]))
            rewriter_set_operand(rewriter, call, i + 1, cast(rewriter, argument, signature->children[i]));
    }
    plait_ref expected = value_type(body, call), returned = signature->children[signature->extent];
    if (!needs_cast(body->module, returned, expected))
        return;
    rewriter_insert_after(rewriter, call);
    plait_ref result = cast(rewriter, call, expected);
    rewriter_replace_uses(rewriter, call, result);
    rewriter_set_operand(rewriter, result, 0, call);
    rewriter_set_type(rewriter, call, returned);
}

static void mend_body(const spirv_linker *linker, plait_body *body)
{
    uint16_t call = spirv_code_of_opcode(SpvOpFunctionCall), copy = spirv_code_of_opcode(SpvOpCopyLogical);
    plait_rewriter rewriter = rewriter_for(body);
    FOR_EACH_NODE(op, body) {
        ir_node *node = node_at(body, op);
        if (node->code == copy && node->type == value_type(body, op_operand(body, op, 0)))
            node->code = spirv_code_of_opcode(SpvOpCopyObject);
        else if (node->code == call && linker->has_pointer_mismatch)
            mend_call(&rewriter, op);
    }
    if (rewriter.changed)
        body_trim(body);
}

static plait_body *child_at(const spirv_linker *linker, size_t index)
{
    return module_root(linker->module)->children[index + 1];
}

static uint64_t weigh(void *context, size_t index)
{
    return 1 + body_weight(child_at(context, index)) / 8;
}

static void mend_bodies(worker *self, void *context, size_t begin, size_t end)
{
    (void)self;
    for (size_t i = begin; i < end; i++)
        mend_body(context, child_at(context, i));
}

void link_mend_bodies(worker *self, spirv_linker *linker)
{
    bool may_copy_logically = spirv_environment_of(linker->module)->version >= 4;
    if (!linker->has_pointer_mismatch && !may_copy_logically)
        return;
    size_t count = module_root(linker->module)->child_size.count - 1;
    parallel_for(self, &(parallel_range){count, weigh, mend_bodies, linker});
}
