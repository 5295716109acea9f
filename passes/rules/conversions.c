/* Rules for copies, casts and changes of width. */
#include "passes/rules/rules.h"

static bool has_fixed_width(const rule_site *site, plait_ref value)
{
    return !(entity_at(site->module, type_scalar(site->module, type_of(site, value)))->flags &
             ENTITY_INDEX_WIDTH);
}

static plait_ref simplify_resize(const rule_site *site)
{
    plait_meaning inner = made_by(site, site->a);
    uint32_t width = width_of(site, site->op), middle_width = width_of(site, site->a);
    if (type_of(site, site->a) == site->type)
        return site->a;
    if (skip_sign_casts(site))
        return site->op;
    if ((inner != PLAIT_MEANING_URESIZE && inner != PLAIT_MEANING_SRESIZE) || !width || !middle_width)
        return 0;
    plait_ref source = operand_of(site, site->a, 0);
    uint32_t source_width = width_of(site, source);
    if (!source_width || !has_fixed_width(site, source) || !has_fixed_width(site, site->op))
        return type_of(site, source) == site->type && middle_width >= 64 ? source : 0;
    /* An index holds at least 32 bits. */
    if (!has_fixed_width(site, site->a))
        return type_of(site, source) == site->type && width <= 32 ? source : 0;
    bool keeps_all = middle_width > source_width;
    if (width <= middle_width && width <= source_width)
        return width == source_width ? source : make_unary(site, site->meaning, source);
    if (keeps_all && (width <= middle_width || inner == PLAIT_MEANING_URESIZE || inner == site->meaning))
        return make_unary(site, inner, source);
    if (keeps_all || site->meaning != PLAIT_MEANING_URESIZE || width != source_width || width > 64)
        return 0;
    if (!has_one_use(site, site->a) && possible_bits(site, source) > low_bits(middle_width))
        return 0;
    return make_binary(site, PLAIT_MEANING_AND, source, make_number(site, low_bits(middle_width)));
}

static plait_ref simplify_bitcast(const rule_site *site)
{
    plait_ref inner = site->a;
    if (type_of(site, inner) == site->type)
        return inner;
    if (value_is_undef(site->body, inner) && !value_is_pointer(site->body, site->op))
        return site->module->format->undef_constant(site->module, site->type);
    if (made_by(site, inner) == PLAIT_MEANING_BITCAST) {
        plait_ref source = operand_of(site, inner, 0);
        if (value_is_pointer(site->body, source) != value_is_pointer(site->body, inner) ||
            value_is_pointer(site->body, inner) != value_is_pointer(site->body, site->op))
            return 0;
        return type_of(site, source) == site->type ? source : change_operand(site, 0, source);
    }
    if (!meaning_ignores_sign(made_by(site, inner)) ||
        !differ_only_in_sign(site, site->type, type_of(site, inner)) ||
        node_own_flags(node_at(site->body, inner)) || node_own_flags(node_at(site->body, site->op)) ||
        !has_one_use(site, inner))
        return 0;
    /* The op can give the other signedness itself, but must not move into a loop to do so. */
    if (node_block(site->body, inner) != node_block(site->body, site->op))
        return 0;
    plait_ref copy = rewriter_clone(site->rewriter, inner);
    rewriter_set_type(site->rewriter, copy, site->type);
    return copy;
}

static plait_ref simplify_float_resize(const rule_site *site)
{
    const format_interface *format = site->module->format;
    if (made_by(site, site->a) != PLAIT_MEANING_FRESIZE ||
        type_of(site, operand_of(site, site->a, 0)) != site->type)
        return 0;
    uint32_t narrow = type_float_width(site->module, site->type);
    bool is_exact = narrow && type_float_width(site->module, type_of(site, site->a)) > narrow;
    return is_exact && format->float_rules(site->body, site->op) & format->float_rules(site->body, site->a) &
                           FLOAT_FOLD
               ? operand_of(site, site->a, 0)
               : 0;
}

plait_ref simplify_conversion(const rule_site *site)
{
    switch (site->meaning) {
    case PLAIT_MEANING_COPY:
        return site->a;
    case PLAIT_MEANING_URESIZE:
    case PLAIT_MEANING_SRESIZE:
        return simplify_resize(site);
    case PLAIT_MEANING_FRESIZE:
        return simplify_float_resize(site);
    case PLAIT_MEANING_U_TO_F:
    case PLAIT_MEANING_S_TO_F:
        return skip_sign_casts(site);
    case PLAIT_MEANING_BITCAST:
        return simplify_bitcast(site);
    default:
        return 0;
    }
}
