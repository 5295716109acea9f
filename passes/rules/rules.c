/* Sends an op to the folder and then to its family of rules. */
#include "passes/rules/rules.h"

#include "passes/fold/fold.h"

enum {
    MOST_OPERANDS = 80 /* of an op that is folded or made */
};

__extension__ static plait_ref (*const families[PLAIT_MEANING_COUNT])(const rule_site *) = {
    [PLAIT_MEANING_COPY] = simplify_conversion,
    [MEANINGS(ADD, SCLAMP)] = simplify_integer,
    [MEANINGS(EQ, UGE)] = simplify_comparison,
    [MEANINGS(FADD, FTRUE)] = simplify_float,
    [MEANINGS(URESIZE, BITCAST)] = simplify_conversion,
    [PLAIT_MEANING_SELECT] = simplify_select,
    [MEANINGS(CONSTRUCT, INSERT_DYNAMIC)] = simplify_composite,
    [MEANINGS(VECTOR_SCALE, DOT)] = simplify_float,
    [PLAIT_MEANING_STORE] = simplify_memory,
    [MEANINGS(ACCESS_CHAIN, SAME_ADDRESS)] = simplify_memory,
    [PLAIT_MEANING_COND_BRANCH] = simplify_branch,
    [PLAIT_MEANING_ASSERT] = simplify_branch,
    [MEANINGS(IF, REGION_SWITCH)] = simplify_regions,
};

/* For possible_bits, for lanes and parts, and for the formats' own ops and views. */
__extension__ const bool rules_see_through[PLAIT_MEANING_COUNT] = {
    [PLAIT_MEANING_NONE] = true,           [PLAIT_MEANING_UDIV] = true,    [MEANINGS(AND, XOR)] = true,
    [MEANINGS(SHL, LSHR)] = true,          [PLAIT_MEANING_URESIZE] = true, [MEANINGS(SELECT, SHUFFLE)] = true,
    [MEANINGS(SAME_ADDRESS, VIEW)] = true,
};

/* Returns how many of the values are not constant. */
static uint32_t find_constants(const plait_body *body, const plait_ref *operands, uint32_t count,
                               plait_ref *constants)
{
    uint32_t unknown = 0;
    for (uint32_t i = 0; i < count; i++) {
        constants[i] = constant_of(body, operands[i]);
        if (!constants[i] && ref_is_literal(body->module, operands[i]))
            constants[i] = operands[i];
        unknown += !constants[i];
    }
    return unknown;
}

plait_ref make_op(const rule_site *site, plait_meaning meaning, plait_ref type, const plait_ref *operands,
                  uint32_t count)
{
    const format_interface *format = site->module->format;
    plait_ref values[MOST_OPERANDS];
    for (uint32_t i = 0; i < count; i++)
        if (!operands[i] || count > MOST_OPERANDS)
            return 0;
    if (meaning_can_fold(meaning) && !find_constants(site->body, operands, count, values)) {
        uint32_t rules = meaning_uses_floats(meaning) ? format->float_rules(site->body, site->op) : 0;
        plait_ref folded = fold_constants(site->module, meaning, type, values, count, rules);
        if (folded)
            return folded;
    }
    if (!type || !format->can_build(site->body, site->op, meaning, type))
        return 0;
    for (uint32_t i = 0; i < count; i++) {
        bool is_constant = entity_kind_is_constant(entity_kind_of(site->module, operands[i]));
        values[i] = is_constant ? make_constant(site->rewriter, site->op, operands[i]) : operands[i];
        if (!values[i])
            return 0;
    }
    return format->build(site->rewriter, site->op, meaning, type, values, count);
}

plait_ref complemented(const rule_site *site, plait_ref value)
{
    plait_meaning meaning = made_by(site, value);
    if (meaning == PLAIT_MEANING_NOT ||
        (meaning == PLAIT_MEANING_XOR && is_integer(site, operand_of(site, value, 1), -1)))
        return operand_of(site, value, 0);
    return 0;
}

plait_ref make_complement(const rule_site *site, plait_ref value)
{
    plait_ref result = make_unary(site, PLAIT_MEANING_NOT, value);
    return result ? result : make_binary(site, PLAIT_MEANING_XOR, value, make_number(site, UINT64_MAX));
}

bool differ_only_in_sign(const rule_site *site, plait_ref a, plait_ref b)
{
    const plait_module *module = site->module;
    uint32_t width = type_integer_width(module, a);
    return a != b && width && width == type_integer_width(module, b) &&
           type_element_count(module, a) == type_element_count(module, b) && module->format->mixes_signs;
}

/* An op on a choice between constants, and otherwise on constants, is a choice between its two results. */
static plait_ref fold_into_select(const rule_site *site, plait_ref *constants)
{
    uint32_t index = 0;
    while (constants[index])
        index++;
    plait_ref select = operand_of(site, site->op, index);
    if (made_by(site, select) != PLAIT_MEANING_SELECT || type_element_count(site->module, site->type) ||
        !(has_one_use(site, select) || type_integer_width(site->module, site->type) == 1))
        return 0;
    plait_ref operands[3] = {operand_of(site, select, 0)};
    for (uint32_t i = 1; i <= 2; i++) {
        constants[index] = constant_of(site->body, operand_of(site, select, i));
        operands[i] = constants[index] ? fold_op(site->body, site->op, constants) : 0;
    }
    return make_op(site, PLAIT_MEANING_SELECT, site->type, operands, 3);
}

static plait_ref fold(const rule_site *site)
{
    plait_ref constants[MOST_OPERANDS];
    uint32_t count = op_operand_count(site->body, site->op);
    if (!meaning_can_fold(site->meaning) || count > MOST_OPERANDS)
        return 0;
    /* The first operand nearly always tells. */
    if (ref_is_local(site->a) && meaning_of(site->body, site->a) != PLAIT_MEANING_CONSTANT &&
        meaning_of(site->body, site->a) != PLAIT_MEANING_SELECT)
        return 0;
    uint32_t unknown = find_constants(site->body, op_operands(site->body, site->op), count, constants);
    if (unknown == 1 && meaning_is_elementwise(site->meaning))
        return fold_into_select(site, constants);
    return unknown ? 0 : fold_op(site->body, site->op, constants);
}

static plait_ref put_constant_last(const rule_site *site)
{
    if (!op_has(site->body, site->op, PLAIT_TRAIT_COMMUTATIVE) ||
        op_operand_count(site->body, site->op) != 2 || !constant_of(site->body, site->a) ||
        constant_of(site->body, site->b))
        return 0;
    change_operand(site, 0, site->b);
    return change_operand(site, 1, site->a);
}

/* Integer ops may mix types that differ only in sign, so what a rule finds may need a cast. */
static plait_ref with_own_type(const rule_site *site, plait_ref value)
{
    if (!value || value == site->op)
        return value;
    plait_ref type = type_of(site, value);
    if (type != site->type) {
        if (!differ_only_in_sign(site, type, site->type) || site->meaning == PLAIT_MEANING_BITCAST)
            return 0;
        value = make_unary(site, PLAIT_MEANING_BITCAST, value);
    }
    bool is_constant = entity_kind_is_constant(entity_kind_of(site->module, value));
    return is_constant ? make_constant(site->rewriter, site->op, value) : value;
}

plait_ref apply_rules(plait_rewriter *rewriter, plait_ref op, arena *scratch)
{
    plait_meaning meaning = meaning_of(rewriter->body, op);
    if (node_at(rewriter->body, op)->flags & (NODE_MODIFIED | NODE_VOLATILE) ||
        !(families[meaning] || meaning_can_fold(meaning)))
        return 0;
    rule_site site = rule_site_at(rewriter, op, scratch);
    plait_ref result = with_own_type(&site, fold(&site));
    if (!result)
        result = put_constant_last(&site);
    if (!result && families[site.meaning])
        result = with_own_type(&site, families[site.meaning](&site));
    return result;
}
