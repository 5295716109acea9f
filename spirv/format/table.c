/* The SPIR-V format's table of hooks, and those that take a line. */
#include "spirv/format/hooks.h"
#include "spirv/text/print.h"

static text_span op_name(const plait_body *body, plait_ref op)
{
    return text_of(op_description(body, op)->name);
}

static plait_ref materialize(plait_rewriter *rewriter, plait_ref like, plait_ref constant)
{
    (void)rewriter;
    (void)like;
    return constant;
}

static bool is_structured(const plait_module *module)
{
    return spirv_environment_of(module)->is_shader;
}

static bool reconverges_maximally(const plait_body *body)
{
    return spirv_environment_of(body->module)->reconverges_maximally;
}

static plait_ref integer_type(plait_module *module, uint32_t width)
{
    return width == 1 ? spirv_plain_type(module, SpvOpTypeBool) : spirv_integer_type(module, width, false);
}

const format_interface spirv_format = {
    .name = "SPIR-V",
    .text_extension = "spvasm",
    .comment_marker = ";",
    .constants_are_operands = true,
    .edges_share_values = true,
    .mixes_signs = true,
    .has_typed_memory = true,
    .allocates_on_stack = true,
    .declares_with_block = true,
    .markers_look_ahead = true,
    .markers_need_variable = true,
    .destroy = spirv_module_release,
    .verify = spirv_verify,
    .print = spirv_print,
    .locate = spirv_locate,
    .op_name = op_name,
    .symbol = spirv_describe_symbol,
    .name_symbol = spirv_name_symbol,
    .integer_type = integer_type,
    .scalar_constant = spirv_scalar_constant,
    .composite_constant = spirv_composite_constant,
    .undef_constant = spirv_undef_constant,
    .zero_constant = spirv_zero_constant,
    .rebuild_entity = spirv_rebuild_entity,
    .remap_tables = spirv_remap_tables,
    .materialize = materialize,
    .build = spirv_build,
    .can_build = spirv_can_build,
    .simplify = spirv_simplify,
    .local_type = spirv_local_type,
    .describe_value = spirv_describe_value,
    .describe_insertion = spirv_describe_insertion,
    .inlined_location = spirv_inlined_location,
    .float_rules = spirv_float_rules,
    .memory_class_of = spirv_memory_class_of,
    .pointer_size = spirv_pointer_size,
    .initial_contents = spirv_initial_contents,
    .runs_once = spirv_runs_once,
    .declare_part = spirv_declare_part,
    .is_structured = is_structured,
    .reconverges_maximally = reconverges_maximally,
};
