/* Rules for the llvm ops that format-neutral ones do not cover. */
#include "mlir/dialects/rules/rules.h"

/* Constant indices move into the op, and one whose indices are all zero is its base. */
plait_ref simplify_element_pointer(const rule_site *site)
{
    enum {
        LIMIT = 1 << 28 /* of a constant index, for mlir-opt */
    };
    bool is_base = type_of(site, site->a) == site->type;
    plait_ref result = 0;
    for (uint32_t i = 1; i < op_operand_count(site->body, site->op); i++) {
        plait_ref index = operand_of(site, site->op, i);
        int64_t number;
        bool is_constant = value_integer(site->body, index, &number);
        is_base &= is_constant && number == 0;
        if (is_constant && ref_is_local(index) && number >= -LIMIT && number < LIMIT)
            result = change_operand(
                site, i, mlir_scalar(site->module, signless_type(site->module, 32), (uint64_t)number));
    }
    return is_base ? site->a : result;
}

plait_ref simplify_byte_swap(const rule_site *site)
{
    uint64_t bits;
    if (made_by_code(site, site->a) == LLVM_BSWAP)
        return operand_of(site, site->a, 0);
    if (!number_of(site, site->a, &bits) || !width_of(site, site->a))
        return 0;
    return make_number(site, __builtin_bswap64(bits) >> (64 - width_of(site, site->a)));
}
