/* Takes out of each entry point's interface the variables that its call tree does not reach. */
#include "analysis/symbol_uses.h"
#include "spirv/entities.h"
#include "spirv/module.h"
#include "spirv/passes/passes.h"

typedef struct {
    plait_pass_state *state;
    plait_body *root;
    plait_ref *definitions; /* by entity index: the op of a symbol */
    uint32_t *reached_by;   /* by entity index: the last walk that met it */
    uint32_t walk;
    u32_vector pending;
} tracer;

static void push_uses(tracer *self, const entity *user)
{
    arena *scratch = pass_scratch(self->state);
    for (uint32_t i = 0; i < entity_part_count(user); i++)
        VECTOR_PUSH(scratch, &self->pending, entity_part(user, i));
    plait_ref op = self->definitions[ref_index(entity_ref(user))];
    if (!op)
        return;
    append_symbol_uses(self->root, op, &self->pending, scratch);
    plait_body *function = op_body(self->root, op);
    const u32_vector *uses =
        function ? plait_get_child_analysis(self->state, function, &symbol_uses_analysis) : NULL;
    for (uint32_t i = 0; uses && i < uses->count; i++)
        VECTOR_PUSH(scratch, &self->pending, uses->items[i]);
}

static void trace(tracer *self, plait_ref function)
{
    self->walk++;
    VECTOR_PUSH(pass_scratch(self->state), &self->pending, function);
    while (self->pending.count) {
        plait_ref ref = VECTOR_POP(&self->pending);
        const entity *met = ref_is_entity(ref) ? entity_at(self->root->module, ref) : NULL;
        if (!met || !(met->flags & ENTITY_HAS_SYMBOLS) || self->reached_by[ref_index(ref)] == self->walk)
            continue;
        self->reached_by[ref_index(ref)] = self->walk;
        push_uses(self, met);
    }
}

static plait_ref trimmed(tracer *self, const entity *entry_point)
{
    /* A conditional entry point has its condition before the model, the function and the name. */
    uint32_t interface = entry_point->code == SpvOpEntryPoint ? 3 : 4;
    trace(self, entry_point->children[interface - 2]);
    spirv_form form = spirv_form_of(self->root->module, entry_point, pass_scratch(self->state));
    plait_ref *kept = ARENA_ARRAY(pass_scratch(self->state), plait_ref, form.count);
    form.operands = kept;
    form.count = 0;
    for (uint32_t i = 0; i < entry_point->child_count; i++)
        if (i < interface || self->reached_by[ref_index(entry_point->children[i])] == self->walk)
            kept[form.count++] = entry_point->children[i];
    return form.count == entry_point->child_count ? entity_ref(entry_point)
                                                  : spirv_entity(self->root->module, &form);
}

static plait_pass_result run(plait_pass_state *state)
{
    plait_body *root = plait_pass_anchor(state);
    plait_module *module = root->module;
    spirv_module *spirv = spirv_module_of(module);
    if (spirv->preserves_interface)
        return PLAIT_UNCHANGED;
    uint32_t limit = entity_index_limit(module);
    tracer self = {state, root, .definitions = ARENA_ZEROED(pass_scratch(state), plait_ref, limit),
                   .reached_by = ARENA_ZEROED(pass_scratch(state), uint32_t, limit)};
    FOR_EACH_OP(op, root, spirv_root_block(root))
        self.definitions[ref_index(op_operand(root, op, 0))] = op;

    bool changed = false;
    for (uint32_t i = 0; i < spirv->declared.count; i++) {
        spirv_declaration *declaration = &spirv->declared.items[i];
        plait_ref old = declaration->entity;
        if (declaration->section == SECTION_ENTRY_POINTS)
            declaration->entity = trimmed(&self, entity_at(module, old));
        changed |= declaration->entity != old;
    }
    spirv_refresh(module);
    return changed ? PLAIT_CHANGED : PLAIT_UNCHANGED;
}

const plait_pass_info spirv_trim_interfaces_pass = {
    .name = "spirv-trim-interfaces",
    .summary = "List in each entry point's interface only the variables that it uses",
    .anchor = "spirv.module",
    .run = run,
};
