/* Simplifies the instructions that have no format-neutral meaning: image operands and logical copies here,
 * and by way of fold.c whatever has constant operands. */
#include "passes/values.h"
#include "spirv/format/hooks.h"

enum {
    MOST_OPERANDS = 32
};

/* Images. */

/* Which operand is the mask of image operands; 0 if the instruction has none. */
static uint32_t image_mask_index(const spirv_instruction *instruction)
{
    const spirv_slot *slots = &spirv_layouts[instruction->layout];
    for (uint32_t i = 0; slots[i].kind != SPIRV_KIND_END; i++)
        if (slots[i].kind == SPIRV_KIND_IMAGE_OPERANDS)
            return i;
    return 0;
}

static bool is_fully_known(const plait_body *body, plait_ref value)
{
    uint32_t lanes = MAX(type_element_count(body->module, value_type(body, value)), 1);
    uint64_t bits;
    for (uint32_t lane = 0; lane < lanes; lane++)
        if (!constant_lane(body->module, value, lane, &bits))
            return false;
    return true;
}

/* A constant Offset is a ConstOffset, which needs no capability, and one of zero says nothing. The two come
 * at the same place among the parameters: after those of Bias, Lod and Grad. */
static bool simplify_offset(plait_rewriter *rewriter, plait_ref op, uint32_t mask_index)
{
    const plait_body *body = rewriter->body;
    uint32_t count = op_operand_count(body, op);
    if (mask_index >= count || count > MOST_OPERANDS)
        return false;
    uint32_t mask = spirv_word_of(body->module, op_operand(body, op, mask_index));
    uint32_t offsets = mask & (SpvImageOperandsOffsetMask | SpvImageOperandsConstOffsetMask);
    uint32_t index = mask_index + 1 +
                     (uint32_t)__builtin_popcount(mask & (SpvImageOperandsConstOffsetMask - 1)) +
                     !!(mask & SpvImageOperandsGradMask);
    if (__builtin_popcount(offsets) != 1 || index >= count ||
        !is_fully_known(body, op_operand(body, op, index)))
        return false;
    uint64_t bits;
    bool is_zero = value_uniform_bits(body, op_operand(body, op, index), &bits) && bits == 0;
    if (!is_zero && offsets == SpvImageOperandsConstOffsetMask)
        return false;

    plait_ref operands[MOST_OPERANDS];
    memcpy(operands, op_operands(body, op), count * sizeof *operands);
    mask = (mask ^ offsets) | (is_zero ? 0 : SpvImageOperandsConstOffsetMask);
    operands[mask_index] = spirv_word(body->module, mask);
    if (is_zero)
        memmove(operands + index, operands + index + 1, (--count - index) * sizeof *operands);
    rewriter_set_operands(rewriter, op, operands, mask ? count : mask_index);
    return true;
}

/* Logical copies. */

static bool is_logical_copy(const plait_body *body, plait_ref value)
{
    return ref_is_local(value) && node_at(body, value)->code == spirv_code_of_opcode(SpvOpCopyLogical) &&
           !(node_at(body, value)->flags & NODE_MARKED);
}

/* The members of a construction that already have their types make the copy's own. */
static bool rebuild_construction(plait_rewriter *rewriter, plait_ref op, plait_ref source)
{
    const plait_body *body = rewriter->body;
    plait_ref type = value_type(body, op), members[MOST_OPERANDS];
    uint32_t count = op_operand_count(body, source);
    if (count > MOST_OPERANDS || count != type_element_count(body->module, type))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (value_type(body, members[i] = op_operand(body, source, i)) != type_element(body->module, type, i))
            return false;
    plait_ref rebuilt = spirv_build(rewriter, op, PLAIT_MEANING_CONSTRUCT, type, members, count);
    return rebuilt && replace_value(rewriter, op, rebuilt);
}

static bool simplify_logical_copy(plait_rewriter *rewriter, plait_ref op)
{
    const plait_body *body = rewriter->body;
    plait_ref source = op_operand(body, op, 0), type = value_type(body, op);
    plait_ref origin = is_logical_copy(body, source) ? op_operand(body, source, 0) : source;
    if (value_type(body, origin) == type)
        return replace_value(rewriter, op, origin);
    if (origin != source) {
        rewriter_set_operand(rewriter, op, 0, origin);
        return true;
    }
    if (meaning_of(body, source) == PLAIT_MEANING_CONSTRUCT)
        return rebuild_construction(rewriter, op, source);
    plait_ref same = 0;
    if (value_is_undef(body, source))
        same = spirv_undef_constant(body->module, type);
    else if (entity_kind_of(body->module, source) == CONSTANT_ZERO)
        same = spirv_zero_constant(body->module, type);
    return same && replace_value(rewriter, op, same);
}

/* A part that has one type on both sides can be taken from the original. */
__attribute__((noinline)) static bool extract_from_original(plait_rewriter *rewriter, plait_ref op)
{
    const plait_body *body = rewriter->body;
    if (!is_logical_copy(body, op_operand(body, op, 0)))
        return false;
    plait_ref original = op_operand(body, op_operand(body, op, 0), 0), part = value_type(body, original);
    for (uint32_t i = 1; i < op_operand_count(body, op); i++)
        part = type_element(body->module, part, literal_value(body->module, op_operand(body, op, i)));
    if (part != value_type(body, op))
        return false;
    rewriter_set_operand(rewriter, op, 0, original);
    return true;
}

__attribute__((noinline)) static bool simplify_without_meaning(plait_rewriter *rewriter, plait_ref op)
{
    const plait_body *body = rewriter->body;
    if (node_at(body, op)->flags & NODE_MODIFIED || !op_operand_count(body, op))
        return false;
    const spirv_instruction *instruction = spirv_instruction_of(node_at(body, op)->code);
    if (instruction->set == SPIRV_SET_CORE && instruction->opcode == SpvOpCopyLogical)
        return simplify_logical_copy(rewriter, op);
    uint32_t mask_index = instruction->set == SPIRV_SET_CORE ? image_mask_index(instruction) : 0;
    if (mask_index)
        return simplify_offset(rewriter, op, mask_index);
    plait_ref folded = op_has(body, op, PLAIT_TRAIT_PURE) ? spirv_fold(body, op) : 0;
    return folded && replace_value(rewriter, op, folded);
}

/* Most ops need neither helper, which stay out of line so that those do not pay for their frames. */
bool spirv_simplify(plait_rewriter *rewriter, plait_ref op)
{
    plait_meaning meaning = (plait_meaning)op_description(rewriter->body, op)->meaning;
    if (!meaning)
        return simplify_without_meaning(rewriter, op);
    return meaning == PLAIT_MEANING_EXTRACT && extract_from_original(rewriter, op);
}
