/* MLIR's answers to format-neutral code. */
#include "ir/query.h"
#include "mlir/dialects/build.h"
#include "mlir/dialects/constants.h"
#include "mlir/dialects/memory.h"
#include "mlir/dialects/rules/rules.h"
#include "mlir/mlir.h"

static plait_ref local_type(const plait_body *body, plait_ref local)
{
    plait_ref type = value_type(body, local);
    if (code_of(body, local) == MEMREF_ALLOCA)
        return mlir_element_count(body->module, type) == 1 ? mlir_element_type(body->module, type) : 0;
    int64_t count;
    bool is_one = value_integer(body, op_operand(body, local, 0), &count) && count == 1;
    return is_one && !op_attribute(body, local, "inalloca") ? op_attribute(body, local, "elem_type") : 0;
}

/* Alias scopes speak of one execution of their function, a tail call promises to touch no variable of the
 * frame that it is in, and a loop's locations lie in its function. */
static plait_ref inlined_attributes(plait_module *module, plait_ref attributes)
{
    static const struct {
        const char *name;
        const char *mark; /* in the value's text */
    } stale[] = {
        {"alias_scopes", ""}, {"noalias_scopes", ""}, {"TailCallKind", "<tail>"}, {"loop_annotation", "Loc"}};
    plait_ref properties = mlir_parts_of(module, attributes).properties;
    for (size_t i = 0; i < COUNT_OF(stale); i++) {
        plait_ref value = mlir_lookup(module, properties, stale[i].name);
        if (value && mlir_text_has(module, value, stale[i].mark))
            attributes = with_named_attribute(module, attributes, stale[i].name, 0);
    }
    return attributes;
}

static uint32_t float_rules(const plait_body *body, plait_ref op)
{
    uint32_t rules = FLOAT_FOLD | FLOAT_APPROXIMATE;
    const ir_node *node = node_at(body, op);
    if (!node->attributes)
        return rules;
    plait_ref flags = op_attribute(body, op, code_is_llvm(node->code) ? "fastmathFlags" : "fastmath");
    bool has_flags = mlir_kind_of(body->module, flags) == MLIR_DIALECT_ATTRIBUTE;
    return has_flags ? rules | rules_of_fast_math(body->module, flags) : rules;
}

static memory_class memory_class_of(const plait_body *body, plait_ref root)
{
    plait_meaning meaning = meaning_of(body, root);
    if (meaning == PLAIT_MEANING_LOCAL)
        return MEMORY_FUNCTION;
    op_place global;
    bool is_symbol = entity_kind_of(body->module, root) == ENTITY_SYMBOL && body_entry(body);
    if ((meaning != PLAIT_MEANING_ADDRESS_OF && !is_symbol) ||
        find_symbol((op_place){body, is_symbol ? block_terminator(body, body_entry(body)) : root},
                    is_symbol ? root : op_operand(body, root, 0), &global) != SYMBOL_FOUND)
        return MEMORY_UNKNOWN;
    bool is_constant =
        schema_of(code_of(global.body, global.op)) && op_attribute(global.body, global.op, "constant");
    return is_constant ? MEMORY_CONSTANT : MEMORY_UNKNOWN;
}

static bool is_structured(const plait_module *module)
{
    (void)module;
    return false;
}

const format_interface mlir_format = {
    .name = "MLIR",
    .text_extension = "mlir",
    .comment_marker = "//",
    .has_resource_section = true,
    .has_poison = true,
    .destroy = mlir_destroy,
    .verify = mlir_verify,
    .print = mlir_print_body,
    .write_text = mlir_write,
    .locate = mlir_locate,
    .op_name = mlir_op_name,
    .symbol = mlir_symbol_definition,
    .name_symbol = mlir_name_symbol,
    .scalar_constant = mlir_scalar_constant,
    .composite_constant = mlir_composite_constant,
    .undef_constant = mlir_undef_constant,
    .zero_constant = mlir_zero_constant,
    .materialize = mlir_materialize,
    .build = mlir_build,
    .can_build = mlir_can_build,
    .simplify = mlir_simplify,
    .local_type = local_type,
    .describe_value = mlir_describe_value,
    .inlined_location = mlir_inlined_location,
    .inlined_attributes = inlined_attributes,
    .float_rules = float_rules,
    .memory_class_of = memory_class_of,
    .pointer_size = mlir_pointer_size,
    .constant_offset = mlir_constant_offset,
    .known_effects = mlir_known_effects,
    .is_structured = is_structured,
};
