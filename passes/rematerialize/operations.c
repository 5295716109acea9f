/* Rematerializing and transferring users, with the checks that keep the program's meaning. */
#include "passes/rematerialize/rematerializer.h"

#include "ir/query.h"
#include "runtime/check/checker.h"

plait_reuse_map *plait_reuse_map_create(void)
{
    return memory_zeroed(1, sizeof(plait_reuse_map));
}

void plait_reuse_map_set(plait_reuse_map *map, plait_register dependency, plait_register stand_in)
{
    if (dependency)
        *hash_map_at(NULL, &map->stand_ins, dependency) = stand_in;
}

plait_register plait_reuse_map_get(const plait_reuse_map *map, plait_register dependency)
{
    return dependency ? hash_map_get(&map->stand_ins, dependency) : 0;
}

void plait_reuse_map_clear(plait_reuse_map *map)
{
    hash_map_clear(&map->stand_ins);
}

void plait_reuse_map_destroy(plait_reuse_map *map)
{
    if (map)
        free(map->stand_ins.slots);
    free(map);
}

/* Not from a hook, nor, as far as checks can tell, from a pass on another anchor. */
static bool may_change(const plait_rematerializer *self)
{
    return self->body && !self->is_notifying && may_access(self->body, ACCESS_CHANGE);
}

static bool are_interchangeable(const plait_rematerializer *self, plait_register a, plait_register b)
{
    return plait_register_op(self, a) && plait_register_op(self, b) &&
           plait_register_origin(self, a) == plait_register_origin(self, b);
}

static void push_frame(plait_rematerializer *self, plait_register reg)
{
    self->registers.items[reg].stamp = self->stamp;
    VECTOR_PUSH(&self->memory, &self->pending, reg);
    VECTOR_PUSH(&self->memory, &self->pending, 0);
}

/* Lists what is to be copied, each after its dependencies. False if any of it may not be. */
static bool list_copies(plait_rematerializer *self, plait_register root, plait_ref before,
                        const plait_reuse_map *reuse)
{
    self->stamp++;
    self->pending.count = self->listed.count = 0;
    push_frame(self, root);
    while (self->pending.count) {
        plait_register reg = self->pending.items[self->pending.count - 2];
        uint32_t index = VECTOR_LAST(&self->pending)++;
        if (index == op_operand_count(self->body, self->registers.items[reg].op)) {
            if (!can_copy_to(self, reg, before))
                return false;
            VECTOR_PUSH(&self->memory, &self->listed, reg);
            self->pending.count -= 2;
            continue;
        }
        /* An operand that is no register dominates the original, and so the copy. */
        plait_register dependency = plait_register_dependency(self, reg, index);
        plait_register stand_in = plait_reuse_map_get(reuse, dependency);
        if (stand_in && !(are_interchangeable(self, dependency, stand_in) &&
                          is_available_at(self, plait_register_op(self, stand_in), before)))
            return false;
        if (dependency && !stand_in && self->registers.items[dependency].stamp != self->stamp)
            push_frame(self, dependency);
    }
    return true;
}

plait_register plait_rematerialize_to_position(plait_rematerializer *self, plait_register root,
                                               plait_ref before, plait_reuse_map *reuse)
{
    plait_reuse_map own = {0};
    reuse = reuse ? reuse : &own;
    if (!may_change(self) || !plait_register_op(self, root) || before >= self->places.count ||
        !node_is_op(self->body, before) || !list_copies(self, root, before, reuse))
        return 0;
    plait_register copy = 0;
    for (uint32_t i = 0; i < self->listed.count; i++) {
        copy = create_copy(self, self->listed.items[i], before, &reuse->stand_ins);
        plait_reuse_map_set(reuse, self->listed.items[i], copy);
    }
    free(own.stand_ins.slots);
    return copy;
}

plait_register plait_rematerialize_to_block(plait_rematerializer *self, plait_register root,
                                            plait_block block, plait_reuse_map *reuse)
{
    plait_body *body = self->body;
    if (!plait_register_op(self, root) || block >= body_block_limit(body) || !block_terminator(body, block))
        return 0;
    plait_ref before = block_terminator(body, block);
    FOR_EACH_USE(use, body, plait_register_op(self, root)) {
        plait_ref op = using_op(body, use_user(body, use), use_index(body, use));
        if (node_block(body, op) == block && !op_has(body, op, PLAIT_TRAIT_DEBUG) &&
            op_precedes(self, op, before))
            before = op;
    }
    plait_register copy = plait_rematerialize_to_position(self, root, before, reuse);
    plait_transfer_block_users(self, root, copy, block);
    return copy;
}

static int compare_uses(const void *a, const void *b)
{
    return (*(const ir_use *)a > *(const ir_use *)b) - (*(const ir_use *)a < *(const ir_use *)b);
}

bool accepts_stand_in(const plait_body *body, plait_ref user, plait_ref value, plait_ref stand_in)
{
    return !op_has(body, user, PLAIT_TRAIT_OPAQUE | PLAIT_TRAIT_UNIQUE) ||
           block_at(body, node_block(body, value))->region ==
               block_at(body, node_block(body, stand_in))->region;
}

/* Either of `user` and `block` may be none, for any. */
static uint32_t transfer(plait_rematerializer *self, plait_register from, plait_register to, plait_ref user,
                         plait_block block)
{
    if (!may_change(self) || from == to || !are_interchangeable(self, from, to))
        return 0;
    plait_body *body = self->body;
    plait_ref value = plait_register_op(self, from);
    plait_ref stand_in = plait_register_op(self, to);
    u32_vector *uses = &self->listed;
    uses->count = 0;
    FOR_EACH_USE(use, body, value) {
        plait_ref op = using_op(body, use_user(body, use), use_index(body, use));
        if ((!user || use_user(body, use) == user) && (!block || node_block(body, op) == block) &&
            !op_has(body, op, PLAIT_TRAIT_DEBUG) && is_available_at(self, stand_in, op) &&
            accepts_stand_in(body, op, value, stand_in))
            VECTOR_PUSH(&self->memory, uses, use);
    }
    uint32_t count = uses->count;
    if (!count)
        return 0;
    qsort(uses->items, count, sizeof(ir_use), compare_uses);
    for (uint32_t i = 0; i < count; i++)
        move_use(self, use_user(body, uses->items[i]), use_index(body, uses->items[i]), stand_in);
    delete_if_unused(self, value);
    return count;
}

uint32_t plait_transfer_user(plait_rematerializer *self, plait_register from, plait_register to,
                             plait_ref user)
{
    return user ? transfer(self, from, to, user, 0) : 0;
}

uint32_t plait_transfer_block_users(plait_rematerializer *self, plait_register from, plait_register to,
                                    plait_block block)
{
    return block ? transfer(self, from, to, 0, block) : 0;
}

uint32_t plait_transfer_all_users(plait_rematerializer *self, plait_register from, plait_register to)
{
    return transfer(self, from, to, 0, 0);
}
