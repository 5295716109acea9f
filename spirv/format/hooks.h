/* SPIR-V's hooks for ir/format.h, which says what each does. table.c holds the table. */
#pragma once

#include "ir/format.h"
#include "ir/remap.h"
#include "spirv/descriptions.h"
#include "spirv/module.h"

/* verify.c */
bool spirv_verify(const plait_body *body, arena *scratch, plait_diagnostics *out);

/* Its parts, for the reader. */
bool spirv_verify_parameters(const plait_body *body, plait_diagnostics *out);

static inline bool spirv_has_own_rules(const plait_op_description *description)
{
    return description->meaning == PLAIT_MEANING_LOCAL || description->meaning >= PLAIT_MEANING_CALL;
}

/* For an op whose operands have been checked. It has work only where spirv_has_own_rules. */
bool spirv_verify_op(const plait_body *body, plait_ref op, plait_diagnostics *out);

/* constants.c */
plait_ref spirv_scalar_constant(plait_module *module, plait_ref type, uint64_t bits);
plait_ref spirv_composite_constant(plait_module *module, plait_ref type, const plait_ref *elements,
                                   uint32_t count);
plait_ref spirv_undef_constant(plait_module *module, plait_ref type);
plait_ref spirv_zero_constant(plait_module *module, plait_ref type);

/* Whether the type holds a number of a width that the module may only load, store and convert. */
bool spirv_type_is_storage_only(const plait_module *module, plait_ref type);

/* build.c */
plait_ref spirv_build(plait_rewriter *rewriter, plait_ref like, plait_meaning meaning, plait_ref type,
                      const plait_ref *operands, uint32_t count);
bool spirv_can_build(const plait_body *body, plait_ref like, plait_meaning meaning, plait_ref type);

/* debug.c */
source_place spirv_locate(const plait_body *body, plait_ref node);
void spirv_describe_value(plait_rewriter *rewriter, plait_ref declare, plait_ref value);
void spirv_describe_insertion(plait_rewriter *rewriter, plait_ref declare, plait_ref insertion);
void spirv_declare_part(plait_rewriter *rewriter, plait_ref declare, plait_ref local, const uint32_t *path,
                        uint32_t depth);
plait_ref spirv_inlined_location(plait_module *module, plait_ref location, plait_ref call);

/* floats.c */
uint32_t spirv_float_rules(const plait_body *body, plait_ref op);

/* symbols.c */
symbol_definition spirv_describe_symbol(const plait_body *body, plait_ref op);
plait_ref spirv_name_symbol(plait_module *module, op_state *state, text_span name);

/* remap.c */
plait_ref spirv_rebuild_entity(plait_module *module, const entity *old, entity_key *key);
void spirv_remap_tables(plait_module *module, const entity_remap *remap);

/* simplify.c */
bool spirv_simplify(plait_rewriter *rewriter, plait_ref op);

/* fold.c: the constant that an op with operands but no meaning gives, or none. */
plait_ref spirv_fold(const plait_body *body, plait_ref op);

/* memory.c */
uint32_t spirv_pointer_size(const plait_module *module);
plait_ref spirv_initial_contents(const plait_body *table, plait_ref op);
bool spirv_runs_once(const plait_body *body);
memory_class spirv_memory_class_of(const plait_body *body, plait_ref root);
plait_ref spirv_local_type(const plait_body *body, plait_ref local);
