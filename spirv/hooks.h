/* SPIR-V's hooks for ir/format.h, which says what each does. format.c holds the table. */
#pragma once

#include "ir/format.h"
#include "spirv/descriptions.h"
#include "spirv/module.h"

/* format_verify.c */
bool spirv_verify(const plait_body *body, arena *scratch, plait_diagnostics *out);

/* Its parts. The last takes an op whose operands have been checked, and has work only where the second says.
 */
bool spirv_verify_parameters(const plait_body *body, plait_diagnostics *out);

static inline bool spirv_has_own_rules(const plait_op_description *description)
{
    return description->meaning == PLAIT_MEANING_LOCAL || description->meaning >= PLAIT_MEANING_CALL;
}

bool spirv_verify_op(const plait_body *body, plait_ref op, plait_diagnostics *out);

/* format_constants.c */
plait_ref spirv_scalar_constant(plait_module *module, plait_ref type, uint64_t bits);
plait_ref spirv_composite_constant(plait_module *module, plait_ref type, const plait_ref *elements,
                                   uint32_t count);
plait_ref spirv_undef_constant(plait_module *module, plait_ref type);
plait_ref spirv_zero_constant(plait_module *module, plait_ref type);

/* Whether the type holds a number of a width that the module may only load, store and convert. */
bool spirv_type_is_storage_only(const plait_module *module, plait_ref type);

/* format_build.c */
plait_ref spirv_build(plait_rewriter *rewriter, plait_ref like, plait_meaning meaning, plait_ref type,
                      const plait_ref *operands, uint32_t count);
bool spirv_can_build(const plait_body *body, plait_ref like, plait_meaning meaning, plait_ref type);

/* format_debug.c */
source_place spirv_locate(const plait_body *body, plait_ref node);
void spirv_describe_value(plait_rewriter *rewriter, plait_ref declare, plait_ref value);
void spirv_describe_insertion(plait_rewriter *rewriter, plait_ref declare, plait_ref insertion);
plait_ref spirv_inlined_location(plait_module *module, plait_ref location, plait_ref call);

/* format_rules.c */
uint32_t spirv_float_rules(const plait_body *body, plait_ref op);
memory_class spirv_memory_class_of(const plait_body *body, plait_ref root);
plait_ref spirv_local_type(const plait_body *body, plait_ref local);

/* format_simplify.c */
bool spirv_simplify(plait_rewriter *rewriter, plait_ref op);

/* format_fold.c: the constant that an op with operands but no meaning gives, or none. */
plait_ref spirv_fold(const plait_body *body, plait_ref op);

/* format_memory.c */
uint32_t spirv_pointer_size(const plait_module *module);
plait_ref spirv_initial_contents(const plait_body *table, plait_ref op);
bool spirv_runs_once(const plait_body *body);
void spirv_declare_part(plait_rewriter *rewriter, plait_ref declare, plait_ref local, const uint32_t *path,
                        uint32_t depth);
