#include "ir/rewriter.h"

#include "ir/format.h"
#include "ir/storage.h"

/* Listeners. */

void rewriter_add_listener(plait_rewriter *rewriter, rewrite_listener *listener)
{
    listener->next = rewriter->listeners;
    rewriter->listeners = listener;
}

void rewriter_remove_listener(plait_rewriter *rewriter, rewrite_listener *listener)
{
    for (rewrite_listener **link = &rewriter->listeners; *link; link = &(*link)->next) {
        if (*link == listener) {
            *link = listener->next;
            return;
        }
    }
}

static void notify_inserted(plait_rewriter *rewriter, plait_ref node)
{
    rewriter->changed = true;
    for (rewrite_listener *listener = rewriter->listeners; listener; listener = listener->next)
        if (listener->inserted)
            listener->inserted(listener, node);
}

static void notify_erasing(plait_rewriter *rewriter, plait_ref node)
{
    rewriter->changed = true;
    for (rewrite_listener *listener = rewriter->listeners; listener; listener = listener->next)
        if (listener->erasing)
            listener->erasing(listener, node);
}

static void notify_operand_changed(plait_rewriter *rewriter, plait_ref node, plait_ref old)
{
    rewriter->changed = true;
    node_forget_rules(rewriter->body, node);
    for (rewrite_listener *listener = rewriter->listeners; listener; listener = listener->next)
        if (listener->operand_changed)
            listener->operand_changed(listener, node, old);
}

static plait_body *change_control_flow(plait_rewriter *rewriter)
{
    rewriter->changed = true;
    rewriter->control_flow_edits++;
    rewriter->body->control_flow_changed = true;
    return rewriter->body;
}

/* The insertion point. */

void rewriter_insert_after(plait_rewriter *rewriter, plait_ref op)
{
    rewriter_insert_before(rewriter, op);
    rewriter->before = node_at(rewriter->body, op)->next;
}

void rewriter_insert_at_start(plait_rewriter *rewriter, plait_block block)
{
    rewriter->block = block;
    rewriter->before = block_at(rewriter->body, block)->first_op;
}

void rewriter_insert_at_end(plait_rewriter *rewriter, plait_block block)
{
    rewriter->block = block;
    rewriter->before = 0;
}

/* Operands and fields. */

static inline void set_use(plait_rewriter *rewriter, ir_use use, plait_ref user, plait_ref value)
{
    plait_ref old = rewriter->body->operands[use];
    if (old == value)
        return;
    use_unlink(rewriter->body, use);
    use_set(rewriter->body, use, user, value);
    notify_operand_changed(rewriter, user, old);
}

void rewriter_set_operand(plait_rewriter *rewriter, plait_ref node, uint32_t index, plait_ref value)
{
    assert(index < op_operand_count(rewriter->body, node) && !ref_is_edge(value));
    set_use(rewriter, node_at(rewriter->body, node)->operands + index, node, value);
}

void rewriter_replace_uses(plait_rewriter *rewriter, plait_ref value, plait_ref replacement)
{
    if (value == replacement)
        return;
    for (ir_use use; (use = value_first_use(rewriter->body, value));)
        set_use(rewriter, use, use_user(rewriter->body, use), replacement);
}

static void set_field(plait_rewriter *rewriter, uint32_t *field, uint32_t value)
{
    rewriter->changed |= *field != value;
    *field = value;
}

void rewriter_set_attributes(plait_rewriter *rewriter, plait_ref node, plait_ref attributes)
{
    node_forget_rules(rewriter->body, node);
    set_field(rewriter, &node_at(rewriter->body, node)->attributes, attributes);
}

void rewriter_set_type(plait_rewriter *rewriter, plait_ref value, plait_ref type)
{
    node_forget_rules(rewriter->body, value);
    set_field(rewriter, &node_at(rewriter->body, value)->type, type);
}

void rewriter_set_location(plait_rewriter *rewriter, plait_ref node, plait_ref location)
{
    set_field(rewriter, &node_at(rewriter->body, node)->location, location);
}

void rewriter_set_name(plait_rewriter *rewriter, plait_ref node, uint32_t name)
{
    set_field(rewriter, &node_at(rewriter->body, node)->name, name);
}

void rewriter_set_anchor_attributes(plait_rewriter *rewriter, plait_ref attributes)
{
    plait_body *body = rewriter->body;
    rewriter->changed |= body_attributes(body) != attributes;
    body->pending_attributes = attributes;
    body->has_pending_attributes = true;
}

/* Edges. */

/* The last incoming edge takes its place. */
__attribute__((noinline)) static void detach_edge(plait_rewriter *rewriter, plait_ref edge)
{
    plait_body *body = change_control_flow(rewriter);
    ir_edge gone = *edge_at(body, edge);
    ir_block *block = block_at(body, gone.target);
    uint32_t last = --block->incoming_count;
    plait_ref moved = body->operands[block->incoming + last];
    body->operands[block->incoming + gone.position] = moved;
    edge_at(body, moved)->position = gone.position;
    edge_at(body, edge)->target = 0;
    FOR_EACH_ARGUMENT(argument, body, gone.target) {
        ir_use first = node_at(body, argument)->operands;
        plait_ref old = body->operands[first + gone.position];
        use_unlink(body, first + gone.position);
        if (gone.position != last) {
            use_unlink(body, first + last);
            use_set(body, first + gone.position, argument, body->operands[first + last]);
        }
        node_at(body, argument)->operand_count = last;
        notify_operand_changed(rewriter, argument, old);
    }
}

/* Drops a place's use, and its edge unless that has passed to another op. */
static inline void drop_operand(plait_rewriter *rewriter, ir_use use, plait_ref owner)
{
    plait_body *body = rewriter->body;
    plait_ref operand = body->operands[use];
    use_unlink(body, use);
    if (UNLIKELY(ref_is_edge(operand)) && edge_at(body, operand)->op == owner && edge_target(body, operand))
        detach_edge(rewriter, operand);
}

plait_ref rewriter_create_edge(plait_rewriter *rewriter, plait_block target)
{
    return body_create_edge(change_control_flow(rewriter), target);
}

plait_ref rewriter_copy_edge(plait_rewriter *rewriter, plait_ref edge)
{
    plait_body *body = rewriter->body;
    plait_ref copy = rewriter_create_edge(rewriter, edge_target(body, edge));
    FOR_EACH_ARGUMENT(argument, body, edge_target(body, edge))
        rewriter_set_edge_value(rewriter, copy, argument, edge_value(body, edge, argument));
    return copy;
}

void rewriter_set_edge_value(plait_rewriter *rewriter, plait_ref edge, plait_ref argument, plait_ref value)
{
    assert(node_block(rewriter->body, argument) == edge_target(rewriter->body, edge));
    rewriter_set_operand(rewriter, argument, edge_at(rewriter->body, edge)->position, value);
}

void rewriter_redirect_edge(plait_rewriter *rewriter, plait_ref edge, plait_block target)
{
    detach_edge(rewriter, edge);
    body_attach_edge(rewriter->body, edge, target);
    if (edge_at(rewriter->body, edge)->op)
        notify_operand_changed(rewriter, edge_at(rewriter->body, edge)->op, edge);
}

void rewriter_set_operands(plait_rewriter *rewriter, plait_ref op, const plait_ref *operands, uint32_t count)
{
    plait_body *body = rewriter->body;
    ir_node old = *node_at(body, op);
    /* For the moment the edges that stay belong to nobody, which spares them. */
    for (uint32_t i = 0; i < count; i++)
        if (ref_is_edge(operands[i]))
            edge_at(body, operands[i])->op = 0;
    for (uint32_t i = 0; i < old.operand_count; i++)
        drop_operand(rewriter, old.operands + i, op);

    ir_use first = body_take_operands(body, count);
    node_at(body, op)->operands = first;
    node_at(body, op)->operand_count = count;
    for (uint32_t i = 0; i < count; i++) {
        use_set(body, first + i, op, operands[i]);
        if (ref_is_edge(operands[i]))
            edge_at(body, operands[i])->op = op;
    }
    for (uint32_t i = 0; i < MAX(old.operand_count, 1); i++)
        notify_operand_changed(rewriter, op, i < old.operand_count ? body->operands[old.operands + i] : 0);
}

/* Ops. */

static plait_ref insert(plait_rewriter *rewriter, plait_ref op)
{
    body_insert_op(rewriter->body, rewriter->block, rewriter->before, op);
    notify_inserted(rewriter, op);
    return op;
}

plait_ref rewriter_create(plait_rewriter *rewriter, const op_state *state)
{
    plait_ref op = body_create_op(rewriter->body, state);
    if (!state->location)
        node_at(rewriter->body, op)->location = rewriter->location;
    return insert(rewriter, op);
}

plait_ref rewriter_clone(plait_rewriter *rewriter, plait_ref op)
{
    plait_body *body = rewriter->body;
    assert(!node_at(body, op)->regions);
    plait_ref copy = body_copy_nodes(body, body, op);
    ir_use operands = node_at(body, copy)->operands;
    node_forget_rules(body, copy);
    for (uint32_t i = 0; i < op_operand_count(body, op); i++)
        use_set(body, operands + i, copy, op_operand(body, op, i));
    return insert(rewriter, copy);
}

static void unlink_op(plait_rewriter *rewriter, plait_ref op)
{
    ir_block *block = block_at(rewriter->body, node_at(rewriter->body, op)->parent);
    if (rewriter->before == op)
        rewriter->before = node_at(rewriter->body, op)->next;
    node_list_remove(rewriter->body, &block->first_op, &block->last_op, op);
}

void rewriter_move(plait_rewriter *rewriter, plait_ref op)
{
    unlink_op(rewriter, op);
    insert(rewriter, op);
}

void rewriter_move_rest(plait_rewriter *rewriter, plait_ref first)
{
    plait_body *body = change_control_flow(rewriter);
    for (plait_ref op = first, next; op; op = next) {
        next = node_at(body, op)->next;
        rewriter_move(rewriter, op);
    }
}

/* Erasing. */

/* Marks one op or argument erased, with its further results. It stays in its list. */
static inline void retire(plait_rewriter *rewriter, plait_ref node)
{
    plait_body *body = rewriter->body;
    notify_erasing(rewriter, node);
    ir_node *erased = node_at(body, node);
    for (ir_use use = erased->operands, end = use + erased->operand_count; use < end; use++)
        drop_operand(rewriter, use, node);
    plait_body *child = op_body(body, node);
    if (child) {
        body->children[child->child_index] = NULL;
        body_destroy(child);
    }
    erased->operand_count = 0;
    erased->regions = 0;
    do {
        erased->code = CODE_ERASED;
        body->erased_nodes++;
    } while (erased++->flags & NODE_MORE_RESULTS);
}

void rewriter_forget_in_marker(plait_rewriter *rewriter, plait_ref marker, uint32_t index)
{
    plait_body *body = rewriter->body;
    const format_interface *format = body->module->format;
    bool stays = meaning_of(body, marker) == PLAIT_MEANING_DEBUG_VALUE || value_first_use(body, marker);
    plait_ref unknown = 0;
    if (stays && format->constants_are_operands)
        unknown = format->undef_constant(body->module, value_type(body, op_operand(body, marker, index)));
    if (unknown) {
        rewriter_set_operand(rewriter, marker, index, unknown);
    } else {
        retire(rewriter, marker);
        unlink_op(rewriter, marker);
    }
}

void rewriter_forget_value(plait_rewriter *rewriter, plait_ref node)
{
    plait_body *body = rewriter->body;
    for (plait_ref value = node; value < node + op_result_count(body, node); value++) {
        ir_use kept = 0;
        for (ir_use use = value_first_use(body, value); use;) {
            plait_ref user = use_user(body, use);
            if (user != node && op_has(body, user, PLAIT_TRAIT_DEBUG))
                rewriter_forget_in_marker(rewriter, user, use_index(body, use));
            else
                kept = use;
            use = kept ? use_next(body, kept) : value_first_use(body, value);
        }
    }
}

/* Nothing outside uses what is in an op's regions, so there is no marker to mend and no list to keep. */
__attribute__((noinline)) static void retire_regions(plait_rewriter *rewriter, plait_ref op)
{
    plait_body *body = change_control_flow(rewriter);
    u32_vector chains = {0};
    VECTOR_PUSH(NULL, &chains, op_first_region(body, op));
    for (uint32_t i = 0; i < chains.count; i++) {
        FOR_EACH_REGION(region, body, chains.items[i]) {
            FOR_EACH_BLOCK(block, body, region) {
                FOR_EACH_OP(nested, body, block) {
                    if (op_first_region(body, nested))
                        VECTOR_PUSH(NULL, &chains, op_first_region(body, nested));
                    retire(rewriter, nested);
                }
            }
            FOR_EACH_BLOCK(block, body, region) {
                FOR_EACH_ARGUMENT(argument, body, block)
                    retire(rewriter, argument);
                block_at(body, block)->region = 0;
            }
            *region_at(body, region) = (ir_region){.next = region_at(body, region)->next};
        }
    }
    free(chains.items);
}

void rewriter_erase(plait_rewriter *rewriter, plait_ref op)
{
    assert(node_is_op(rewriter->body, op));
    if (op_first_region(rewriter->body, op))
        retire_regions(rewriter, op);
    if (value_first_use(rewriter->body, op) || node_at(rewriter->body, op)->flags & NODE_MORE_RESULTS)
        rewriter_forget_value(rewriter, op);
    retire(rewriter, op);
    unlink_op(rewriter, op);
}

void rewriter_revive(plait_rewriter *rewriter, plait_ref op, const ir_node *saved)
{
    plait_body *body = rewriter->body;
    *node_at(body, op) = *saved;
    node_forget_rules(body, op);
    for (plait_ref result = op; node_at(body, result)->flags & NODE_MORE_RESULTS; result++)
        node_at(body, result + 1)->code = CODE_EXTRA_RESULT;
    body->erased_nodes -= MAX(op_result_count(body, op), 1);
    for (ir_use use = saved->operands; use < saved->operands + saved->operand_count; use++)
        use_set(body, use, op, body->operands[use]);
    body_insert_op(body, saved->parent, saved->next, op);
    notify_inserted(rewriter, op);
}

void rewriter_replace(plait_rewriter *rewriter, plait_ref node, plait_ref replacement)
{
    assert(node != replacement);
    rewriter_replace_uses(rewriter, node, replacement);
    if (node_is_argument(rewriter->body, node))
        rewriter_erase_argument(rewriter, node);
    else
        rewriter_erase(rewriter, node);
}

/* Block arguments. */

plait_ref rewriter_add_argument(plait_rewriter *rewriter, plait_block block, plait_ref type)
{
    plait_ref argument = body_append_argument(rewriter->body, block, type);
    node_at(rewriter->body, argument)->location = rewriter->location;
    notify_inserted(rewriter, argument);
    return argument;
}

void rewriter_erase_argument(plait_rewriter *rewriter, plait_ref argument)
{
    rewriter_forget_value(rewriter, argument);
    retire(rewriter, argument);
    ir_block *block = block_at(rewriter->body, node_at(rewriter->body, argument)->parent);
    node_list_remove(rewriter->body, &block->first_argument, &block->last_argument, argument);
}

/* Blocks. */

plait_block rewriter_create_block(plait_rewriter *rewriter, plait_block after)
{
    plait_body *body = change_control_flow(rewriter);
    plait_block block = body_create_block(body);
    body_insert_block(body, block_at(body, after)->region, after, block);
    return block;
}

static void unlink_block(plait_body *body, plait_block block)
{
    ir_block *removed = block_at(body, block);
    ir_region *region = region_at(body, removed->region);
    *(removed->previous ? &block_at(body, removed->previous)->next : &region->first_block) = removed->next;
    *(removed->next ? &block_at(body, removed->next)->previous : &region->last_block) = removed->previous;
    removed->region = 0;
}

void rewriter_clear_block(plait_rewriter *rewriter, plait_block block)
{
    while (block_terminator(rewriter->body, block))
        rewriter_erase(rewriter, block_terminator(rewriter->body, block));
}

void rewriter_erase_block(plait_rewriter *rewriter, plait_block block)
{
    plait_body *body = change_control_flow(rewriter);
    rewriter_clear_block(rewriter, block);
    assert(block_incoming_count(body, block) == 0);
    while (block_at(body, block)->last_argument)
        rewriter_erase_argument(rewriter, block_at(body, block)->last_argument);
    body_set_structure(body, block, 0, 0);
    unlink_block(body, block);
}

void rewriter_set_structure(plait_rewriter *rewriter, plait_block header, plait_block merge,
                            plait_block continue_target)
{
    plait_body *body = change_control_flow(rewriter);
    ir_block *block = block_at(body, header);
    /* Hints are about one kind of construct. */
    if (!merge || !continue_target != !block->continue_target) {
        block->control = 0;
        block->flags = 0;
    }
    body_set_structure(body, header, merge, continue_target);
}

void rewriter_move_structure(plait_rewriter *rewriter, plait_block from, plait_block to)
{
    ir_block old = *block_at(rewriter->body, from);
    rewriter_set_structure(rewriter, from, 0, 0);
    rewriter_set_structure(rewriter, to, old.merge, old.continue_target);
    block_at(rewriter->body, to)->control = old.control;
    block_at(rewriter->body, to)->flags = old.flags;
}

void rewriter_move_regions(plait_rewriter *rewriter, plait_ref from, plait_ref to)
{
    plait_body *body = change_control_flow(rewriter);
    plait_region first = op_first_region(body, from);
    node_at(body, from)->regions = 0;
    body_attach_regions(body, to, first);
}
