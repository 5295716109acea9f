/* The rollbacker keeps a journal of what it hears, and undoes it last first, so that each step is undone in
 * just the state that it left. */
#include "passes/rematerialize/rematerializer.h"

typedef struct {
    enum {
        APPEARED,
        DELETED,
        USE_MOVED
    } kind;
    plait_ref node;
    uint32_t index;
    plait_ref old;
} journal_entry;

struct plait_rollbacker {
    plait_rematerializer_listener listener; /* first, so that hooks find the rest */
    plait_rematerializer *source;
    VECTOR(journal_entry) journal;
    VECTOR(ir_node) deleted; /* as they were */
    bool is_undoing;
};

static void record(plait_rematerializer_listener *listener, journal_entry entry)
{
    plait_rollbacker *self = (plait_rollbacker *)listener;
    if (self->is_undoing)
        return;
    VECTOR_PUSH(NULL, &self->journal, entry);
    if (entry.kind == DELETED)
        VECTOR_PUSH(NULL, &self->deleted, *node_at(self->source->body, entry.node));
}

static void op_appeared(plait_rematerializer_listener *self, plait_rematerializer *source, plait_ref op)
{
    (void)source;
    record(self, (journal_entry){.kind = APPEARED, .node = op});
}

static void op_will_be_deleted(plait_rematerializer_listener *self, plait_rematerializer *source,
                               plait_ref op)
{
    (void)source;
    record(self, (journal_entry){.kind = DELETED, .node = op});
}

static void register_created(plait_rematerializer_listener *self, plait_rematerializer *source,
                             plait_register reg)
{
    op_appeared(self, source, plait_register_op(source, reg));
}

static void register_will_be_deleted(plait_rematerializer_listener *self, plait_rematerializer *source,
                                     plait_register reg)
{
    op_will_be_deleted(self, source, plait_register_op(source, reg));
}

static void use_moved(plait_rematerializer_listener *self, plait_rematerializer *source, plait_ref user,
                      uint32_t index, plait_ref old)
{
    (void)source;
    record(self, (journal_entry){USE_MOVED, user, index, old});
}

plait_rollbacker *plait_rollbacker_create(plait_rematerializer *source)
{
    plait_rollbacker *self = memory_zeroed(1, sizeof *self);
    self->listener = (plait_rematerializer_listener){register_created, register_will_be_deleted,
                                                     op_will_be_deleted, use_moved, op_appeared};
    self->source = source;
    plait_rematerializer_add_listener(source, &self->listener);
    return self;
}

bool plait_rollback(plait_rollbacker *self)
{
    if (self->source->is_notifying)
        return false;
    self->is_undoing = true;
    while (self->journal.count) {
        journal_entry entry = VECTOR_POP(&self->journal);
        if (entry.kind == APPEARED)
            delete_op(self->source, entry.node);
        else if (entry.kind == DELETED)
            restore_op(self->source, entry.node, &VECTOR_POP(&self->deleted));
        else
            move_use(self->source, entry.node, entry.index, entry.old);
    }
    self->is_undoing = false;
    return true;
}

void plait_rollbacker_commit(plait_rollbacker *self)
{
    self->journal.count = self->deleted.count = 0;
}

void plait_rollbacker_destroy(plait_rollbacker *self)
{
    if (!self)
        return;
    plait_rematerializer_remove_listener(self->source, &self->listener);
    free(self->journal.items);
    free(self->deleted.items);
    free(self);
}
