/* What the environment and the decorations let passes assume about floating point. */
#include "ir/meaning.h"
#include "ir/query.h"
#include "spirv/decorations.h"
#include "spirv/format/hooks.h"

enum {
    EVERY_LIBERTY =
        FLOAT_NO_NAN | FLOAT_NO_INFINITY | FLOAT_NO_SIGNED_ZERO | FLOAT_REASSOCIATE | FLOAT_RECIPROCAL,
    EXACTNESS = FLOAT_FOLD | FLOAT_APPROXIMATE
};

static uint32_t lane_width(const plait_module *module, plait_ref type)
{
    bool is_matrix = spirv_entity_code(module, type) == SpvOpTypeMatrix;
    return type_float_width(module, is_matrix ? type_element(module, type, 0) : type);
}

static uint32_t liberties_of_mask(uint32_t mask)
{
    if (mask & SpvFPFastMathModeFastMask)
        return EVERY_LIBERTY;
    return (mask & SpvFPFastMathModeNotNaNMask ? FLOAT_NO_NAN : 0) |
           (mask & SpvFPFastMathModeNotInfMask ? FLOAT_NO_INFINITY : 0) |
           (mask & SpvFPFastMathModeNSZMask ? FLOAT_NO_SIGNED_ZERO : 0) |
           (mask & SpvFPFastMathModeAllowRecipMask ? FLOAT_RECIPROCAL : 0) |
           (mask & SpvFPFastMathModeAllowReassocMask ? FLOAT_REASSOCIATE : 0);
}

/* A shader may take every liberty unless it says otherwise, and a kernel none unless it says so. Shaders do
 * compare with NaN and infinity and get the right answer from drivers, so comparisons stay exact. */
static uint32_t default_liberties(const spirv_environment *environment, uint32_t widths,
                                  plait_meaning meaning)
{
    if (!environment->is_shader || environment->preserves_special_values & widths ||
        environment->forbids_contraction || meaning_is_float_comparison(meaning))
        return 0;
    uint32_t depend_on_context = environment->has_invariant_output ? FLOAT_REASSOCIATE | FLOAT_RECIPROCAL : 0;
    return liberties_of_mask(environment->fast_math_default) & ~depend_on_context;
}

uint32_t spirv_float_rules(const plait_body *body, plait_ref op)
{
    const plait_module *module = body->module;
    const spirv_environment *environment = spirv_environment_of(module);
    const ir_node *node = node_at(body, op);
    uint32_t widths = lane_width(module, node->type);
    if (node->operand_count)
        widths |= lane_width(module, value_type(body, op_operand(body, op, 0)));
    if (node->flags & NODE_MODIFIED ||
        (environment->flushes_denormals | environment->rounds_to_zero) & widths)
        return 0;
    uint32_t exact = environment->is_shader ? EXACTNESS : FLOAT_FOLD, mask;
    if (spirv_find_decoration(module, node->attributes, SpvDecorationNoContraction))
        return FLOAT_FOLD;
    if (spirv_decoration_value(module, node->attributes, SpvDecorationFPFastMathMode, &mask))
        return (mask & SpvFPFastMathModeFastMask ? EXACTNESS : exact) | liberties_of_mask(mask);
    return exact | default_liberties(environment, widths, meaning_of(body, op));
}
