/* Accepts a function that has just been read at a fraction of the verifier's cost.
 *
 * The grammar has already fixed the number and kinds of operands, and nodes are numbered in program order.
 * What is left is that operands are values and that definitions dominate uses. In any doubt the verifier
 * decides. */
#include "spirv/read/function_reader.h"

#include "analysis/dominance.h"
#include "spirv/format/hooks.h"

typedef struct {
    const plait_body *body;
    arena *scratch;
    dominance tree; /* computed when a value first leaves a block other than the entry */
} validity;

static bool reaches(validity *self, plait_block from, plait_block to)
{
    if (!self->tree.nodes)
        self->tree = dominance_compute(self->body, self->scratch, self->scratch);
    return block_dominates(&self->tree, from, to);
}

/* `before` is the first node of the block that does not yet have its value. */
static inline bool is_available(validity *self, plait_ref value, plait_block block, plait_ref before)
{
    const ir_node *definition = &self->body->nodes[value];
    if (definition->parent == block)
        return value < before && definition->type;
    return definition->type && (definition->parent == 1 || reaches(self, definition->parent, block));
}

static bool phi_is_valid(validity *self, plait_ref argument)
{
    const plait_body *body = self->body;
    const ir_node *node = node_at(body, argument);
    for (uint32_t i = 0; i < node->operand_count; i++) {
        plait_ref value = op_operand(body, argument, i);
        if (value_type(body, value) != node->type ||
            (ref_is_local(value) &&
             !is_available(self, value, block_predecessor(body, node->parent, i), UINT32_MAX)))
            return false;
    }
    return true;
}

bool is_plainly_valid(const plait_body *body, arena *scratch, plait_diagnostics *out)
{
    validity self = {body, scratch, .tree = {0}};
    if (block_incoming_count(body, 1) || !spirv_verify_parameters(body, out))
        return false;
    for (plait_ref user = 1, limit = body_node_limit(body); user < limit; user++) {
        const ir_node *node = &body->nodes[user];
        if (node->code == CODE_ARGUMENT) {
            if (!phi_is_valid(&self, user))
                return false;
            continue;
        }
        const plait_op_description *description = &spirv_descriptions[node->code];
        const plait_ref *operands = body->operands + node->operands;
        for (uint32_t i = 0; i < node->operand_count; i++) {
            if (operands[i] < REF_INDEX_LIMIT) {
                if (UNLIKELY(!is_available(&self, operands[i], node->parent, user)))
                    return false;
            } else if (ref_is_entity(operands[i]) && description->meaning) {
                const entity *used = entity_at(body->module, operands[i]);
                if (UNLIKELY(!used->type && used->kind != ENTITY_LITERAL))
                    return false;
            }
        }
        if (spirv_has_own_rules(description) && !spirv_verify_op(body, user, out))
            return false;
    }
    return true;
}
