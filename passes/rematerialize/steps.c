/* The rematerializer's listeners, and the steps that they hear of. */
#include "passes/rematerialize/rematerializer.h"

#include "ir/query.h"

void plait_rematerializer_add_listener(plait_rematerializer *self, plait_rematerializer_listener *listener)
{
    for (uint32_t i = 0; i < self->listeners.count; i++)
        if (self->listeners.items[i] == listener)
            return;
    VECTOR_PUSH(&self->memory, &self->listeners, listener);
}

static void close_gaps(plait_rematerializer *self)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < self->listeners.count; i++)
        if (self->listeners.items[i])
            self->listeners.items[kept++] = self->listeners.items[i];
    self->listeners.count = kept;
}

void plait_rematerializer_remove_listener(plait_rematerializer *self, plait_rematerializer_listener *listener)
{
    for (uint32_t i = 0; i < self->listeners.count; i++)
        if (self->listeners.items[i] == listener)
            self->listeners.items[i] = NULL;
    if (!self->is_notifying)
        close_gaps(self);
}

typedef struct {
    enum {
        CREATED,
        DELETING,
        USE_MOVED,
        RESTORED
    } kind;
    plait_ref node;
    uint32_t index;
    plait_ref old;
} event;

static void tell(plait_rematerializer *self, plait_rematerializer_listener *listener, event what)
{
    plait_register reg = plait_register_of(self, what.node);
    if (what.kind == CREATED && listener->register_created)
        listener->register_created(listener, self, reg);
    else if (what.kind == DELETING && reg && listener->register_will_be_deleted)
        listener->register_will_be_deleted(listener, self, reg);
    else if (what.kind == DELETING && !reg && listener->op_will_be_deleted)
        listener->op_will_be_deleted(listener, self, what.node);
    else if (what.kind == USE_MOVED && listener->use_moved)
        listener->use_moved(listener, self, what.node, what.index, what.old);
    else if (what.kind == RESTORED && listener->op_restored)
        listener->op_restored(listener, self, what.node);
}

static void notify(plait_rematerializer *self, event what)
{
    self->is_notifying = true;
    for (uint32_t i = 0, count = self->listeners.count; i < count; i++)
        if (self->listeners.items[i])
            tell(self, self->listeners.items[i], what);
    self->is_notifying = false;
    close_gaps(self);
}

void move_use(plait_rematerializer *self, plait_ref user, uint32_t index, plait_ref value)
{
    plait_ref old = op_operand(self->body, user, index);
    rewriter_set_operand(self->rewriter, user, index, value);
    notify(self, (event){USE_MOVED, user, index, old});
}

plait_register create_copy(plait_rematerializer *self, plait_register reg, plait_ref before,
                           const hash_map *stand_ins)
{
    register_info info = self->registers.items[reg];
    rewriter_insert_before(self->rewriter, before);
    uint32_t name = node_at(self->body, info.op)->name;
    info.op = rewriter_clone(self->rewriter, info.op);
    rewriter_set_name(self->rewriter, info.op, name);
    info.block = node_block(self->body, before);
    for (uint32_t i = 0; i < op_operand_count(self->body, info.op); i++) {
        plait_register dependency = plait_register_of(self, op_operand(self->body, info.op, i));
        plait_register stand_in = dependency ? hash_map_get(stand_ins, dependency) : 0;
        if (stand_in)
            rewriter_set_operand(self->rewriter, info.op, i, self->registers.items[stand_in].op);
    }
    op_place place = self->places.items[before];
    place.reg = self->registers.count;
    assert(info.op == self->places.count);
    VECTOR_PUSH(&self->memory, &self->places, place);
    VECTOR_PUSH(&self->memory, &self->registers, info);
    notify(self, (event){.kind = CREATED, .node = info.op});
    return place.reg;
}

void delete_op(plait_rematerializer *self, plait_ref op)
{
    notify(self, (event){.kind = DELETING, .node = op});
    rewriter_erase(self->rewriter, op);
}

void restore_op(plait_rematerializer *self, plait_ref op, const ir_node *saved)
{
    rewriter_revive(self->rewriter, op, saved);
    notify(self, (event){.kind = RESTORED, .node = op});
}

/* As the rewriter would on erasing the value, but in steps that can be undone. */
static void forget_in_markers(plait_rematerializer *self, plait_ref value)
{
    plait_body *body = self->body;
    const format_interface *format = body->module->format;
    for (ir_use use; (use = value_first_use(body, value));) {
        plait_ref marker = use_user(body, use);
        bool stays = format->constants_are_operands &&
                     (meaning_of(body, marker) == PLAIT_MEANING_DEBUG_VALUE || value_first_use(body, marker));
        plait_ref unknown = stays ? format->undef_constant(body->module, value_type(body, value)) : 0;
        if (unknown)
            move_use(self, marker, use_index(body, use), unknown);
        else
            delete_op(self, marker);
    }
}

void delete_if_unused(plait_rematerializer *self, plait_ref op)
{
    plait_body *body = self->body;
    self->pending.count = 0;
    VECTOR_PUSH(&self->memory, &self->pending, op);
    while (self->pending.count) {
        op = VECTOR_POP(&self->pending);
        if (!node_is_op(body, op) || node_at(body, op)->regions || !op_is_removable(body, op) ||
            op_is_used(body, op))
            continue;
        for (uint32_t i = op_operand_count(body, op); i-- > 0;)
            if (ref_is_local(op_operand(body, op, i)))
                VECTOR_PUSH(&self->memory, &self->pending, value_definition(body, op_operand(body, op, i)));
        for (uint32_t i = 0; i < op_result_count(body, op); i++)
            forget_in_markers(self, op + i);
        delete_op(self, op);
    }
}
