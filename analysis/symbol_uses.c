#include "analysis/symbol_uses.h"

static void append_use(const plait_module *module, plait_ref ref, u32_vector *uses, arena *memory)
{
    if (ref_is_entity(ref) && entity_at(module, ref)->flags & ENTITY_HAS_SYMBOLS &&
        !(uses->count && VECTOR_LAST(uses) == ref))
        VECTOR_PUSH(memory, uses, ref);
}

void append_symbol_uses(const plait_body *body, plait_ref node, u32_vector *uses, arena *memory)
{
    if (op_has(body, node, PLAIT_TRAIT_DEBUG))
        return;
    append_use(body->module, node_at(body, node)->type, uses, memory);
    append_use(body->module, node_at(body, node)->attributes, uses, memory);
    for (uint32_t i = 0; i < op_operand_count(body, node); i++)
        append_use(body->module, op_operand(body, node, i), uses, memory);
}

static const void *compute(plait_analysis_state *state)
{
    const plait_body *body = plait_analysis_anchor(state);
    u32_vector found = {0};
    FOR_EACH_NODE(node, body)
        append_symbol_uses(body, node, &found, analysis_scratch(state));
    u32_vector *uses = plait_analysis_allocate(state, sizeof *uses);
    uses->items = arena_copy(analysis_memory(state), found.items, found.count * sizeof *found.items);
    uses->count = uses->capacity = found.count;
    return uses;
}

const plait_analysis_info symbol_uses_analysis = {.name = "symbol-uses", .compute = compute};

uint64_t weigh_symbol_look_up(void *context, size_t index)
{
    (void)context, (void)index;
    return 8;
}
