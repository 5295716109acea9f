/* Rules for addresses and stores. */
#include "passes/rules/rules.h"

enum {
    MOST_CHAIN_OPERANDS = 32
};

/* The inner chain's indices, or all but its last, then the outer's from `from` on. Both must be the same op,
 * so that the result promises no more than either. */
static plait_ref join_chains(const rule_site *site, uint32_t dropped, uint32_t from)
{
    plait_body *body = site->body;
    const ir_node *outer = node_at(body, site->op), *inner = node_at(body, site->a);
    uint32_t kept = inner->operand_count - dropped, count = kept + outer->operand_count - from;
    if (outer->code != inner->code || outer->attributes != inner->attributes || count > MOST_CHAIN_OPERANDS)
        return 0;
    plait_ref operands[MOST_CHAIN_OPERANDS];
    memcpy(operands, op_operands(body, site->a), kept * sizeof *operands);
    copy_bytes(operands + kept, op_operands(body, site->op) + from, (count - kept) * sizeof *operands);
    rewriter_set_operands(site->rewriter, site->op, operands, count);
    return site->op;
}

/* Whether a chain ends at element 0 of an array, or steps by 0 and no further. */
static bool ends_at_first_element(const rule_site *site, plait_ref chain)
{
    uint32_t last = op_operand_count(site->body, chain) - 1;
    plait_ref type = type_pointee(site->module, type_of(site, operand_of(site, chain, 0)));
    for (uint32_t i = 2; i < last; i++) {
        int64_t index = 0;
        if (entity_kind_of(site->module, type) == TYPE_STRUCT &&
            !value_integer(site->body, operand_of(site, chain, i), &index))
            return false;
        type = type_element(site->module, type, index);
    }
    /* Only where pointers carry no stride of their own is a step over the pointee a step in the array. */
    return last >= 2 && entity_kind_of(site->module, type) == TYPE_ARRAY &&
           is_integer(site, operand_of(site, chain, last), 0) &&
           !entity_at(site->module, type)->decorations &&
           !entity_at(site->module, type_of(site, chain))->decorations;
}

static plait_ref simplify_chain(const rule_site *site)
{
    bool steps = site->meaning == PLAIT_MEANING_ELEMENT_CHAIN;
    bool starts_at_base = !steps || is_integer(site, site->b, 0);
    if (starts_at_base && op_operand_count(site->body, site->op) == 1u + steps)
        return site->a;
    if (made_by(site, site->a) != site->meaning)
        return 0;
    if (starts_at_base)
        return join_chains(site, 0, 1u + steps);
    return ends_at_first_element(site, site->a) ? join_chains(site, 1, 1) : 0;
}

plait_ref simplify_memory(const rule_site *site)
{
    switch (site->meaning) {
    case PLAIT_MEANING_STORE:
        /* What was there before may be poison, which an undefined value would have cured. */
        if (!value_is_undef(site->body, op_value(site->body, site->op)) || site->module->format->has_poison)
            return 0;
        rewriter_erase(site->rewriter, site->op);
        return site->op;
    case PLAIT_MEANING_SAME_ADDRESS:
        if (type_of(site, site->a) == site->type)
            return site->a;
        return made_by(site, site->a) == PLAIT_MEANING_SAME_ADDRESS &&
                       type_of(site, operand_of(site, site->a, 0)) == site->type
                   ? operand_of(site, site->a, 0)
                   : 0;
    default:
        return simplify_chain(site);
    }
}
