#include "runtime/pipeline/siblings.h"

#include "runtime/pipeline/symbols.h"
#include "support/arena_printf.h"

op_state op_state_from_spec(const plait_module *module, const plait_op_spec *spec)
{
    bool has_extra = spec->result_count > 1;
    return (op_state){.code = (uint16_t)(spec->description - module->descriptions),
                      .flags = spec->is_volatile ? NODE_VOLATILE : 0,
                      .type = spec->result_count ? spec->result_types[0] : 0,
                      .attributes = spec->attributes,
                      .operand_count = spec->operand_count,
                      .operands = spec->operands,
                      .extra_result_count = has_extra ? spec->result_count - 1 : 0,
                      .extra_result_types = has_extra ? spec->result_types + 1 : NULL};
}

plait_body *body_with_empty_block(plait_module *module)
{
    plait_body *body = body_create(module);
    body_append_block(body, body_append_region(body, 0));
    return body;
}

static op_state state_of_symbol(const plait_body *body, plait_ref op)
{
    const ir_node *node = node_at(body, op);
    return (op_state){node->code,
                      node->flags,
                      node->type,
                      node->attributes,
                      node->location,
                      node->name,
                      node->operand_count,
                      op_operands(body, op),
                      0,
                      NULL};
}

bool body_is_new_sibling(const plait_body *body)
{
    for (; body; body = body->parent)
        if (atomic_load_explicit(&body->marks, memory_order_relaxed) & MARK_HOLDER)
            return true;
    return false;
}

static const char *objection_to(const plait_pass_state *state, const op_state *op)
{
    if (!state->instance->info->adds_siblings)
        return "without declaring `adds_siblings`";
    if (!state->anchor->siblings)
        return "where none can be added";
    if (!(state->rewriter.body->descriptions[op->code].traits & PLAIT_TRAIT_SYMBOL) || op->extra_result_count)
        return "that is not a symbol";
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (ref_is_local(op->operands[i]) || ref_is_edge(op->operands[i]))
            return "that has a local operand";
    return NULL;
}

/* No other creator can arrive at the same name, since it ends in this one's place among the children. */
static plait_ref name_uniquely(plait_pass_state *state, op_state *op, const char *stem)
{
    anchor_run *anchor = state->anchor;
    plait_module *module = anchor->body->module;
    for (;;) {
        op_state named = *op;
        const char *name =
            arena_printf(pass_scratch(state), "%s_%u_%u", stem, anchor->ordinal, anchor->sibling_count++);
        plait_ref symbol = module->format->name_symbol(module, &named, text_of(name));
        if (!find_symbol_in(state, anchor->body->parent, symbol)) {
            *op = named;
            return symbol;
        }
    }
}

static plait_sibling add_sibling(plait_pass_state *state, op_state op, const char *stem, bool copies_anchor)
{
    const char *objection = objection_to(state, &op);
    if (objection) {
        plait_report(state, PLAIT_ERROR, 0, "pass '%s' adds a sibling %s", state->instance->info->name,
                     objection);
        state->broke_rule = true;
        return (plait_sibling){0};
    }
    plait_body *creator = state->rewriter.body;
    plait_sibling sibling = {.symbol = name_uniquely(state, &op, stem)};
    op.location = node_at(creator->parent, creator->anchor)->location;

    plait_body *holder = body_with_empty_block(creator->module);
    holder->parent = creator->parent->parent;
    holder->anchor = creator->parent->anchor;
    atomic_store_explicit(&holder->marks, MARK_HOLDER, memory_order_relaxed);
    plait_ref added = body_append_op(holder, region_at(holder, holder->first_region)->first_block, &op);
    if (op_has(holder, added, PLAIT_TRAIT_ISOLATED)) {
        sibling.body = copies_anchor ? body_clone(creator) : body_with_empty_block(creator->module);
        body_adopt(holder, added, sibling.body);
    }
    VECTOR_PUSH(NULL, &state->anchor->siblings->added, (new_sibling){creator, holder});
    state->pipelines_changed = true;
    return sibling;
}

plait_sibling plait_add_sibling(plait_pass_state *state, const plait_op_spec *spec, const char *stem)
{
    op_state op = spec->description ? op_state_from_spec(state->rewriter.body->module, spec) : (op_state){0};
    return add_sibling(state, op, stem, false);
}

plait_sibling plait_add_sibling_copy(plait_pass_state *state, const char *stem)
{
    const plait_body *body = state->rewriter.body;
    op_state op = state_of_symbol(body->parent, body->anchor);
    op.attributes = body_attributes(body);
    return add_sibling(state, op, stem, true);
}

static void mark_whole(plait_body *body)
{
    for (plait_body *inner = body; inner; inner = body_next_nested(body, inner))
        atomic_store_explicit(&inner->marks, MARK_CHANGED | MARK_HOLDS_CHANGED, memory_order_relaxed);
}

static plait_ref join_after(const new_sibling *sibling, plait_ref previous)
{
    plait_body *holder = sibling->holder;
    plait_ref waiting = body_next_op(holder, 0);
    op_state state = state_of_symbol(holder, waiting);
    plait_rewriter rewriter = rewriter_for(sibling->creator->parent);
    rewriter_insert_after(&rewriter, previous);
    plait_ref op = rewriter_create(&rewriter, &state);
    plait_body *body = op_body(holder, waiting);
    if (body) {
        holder->children[body->child_index] = NULL;
        body_adopt(rewriter.body, op, body);
        mark_whole(body);
    }
    body_destroy(holder);
    atomic_fetch_or_explicit(&sibling->creator->marks, MARK_CHANGED, memory_order_relaxed);
    return op;
}

void siblings_join(sibling_list *list)
{
    plait_ref previous = 0;
    for (uint32_t i = 0; i < list->added.count; i++) {
        const new_sibling *sibling = &list->added.items[i];
        bool same_creator = i && sibling[-1].creator == sibling->creator;
        previous = join_after(sibling, same_creator ? previous : sibling->creator->anchor);
    }
    free(list->added.items);
    *list = (sibling_list){0};
}
