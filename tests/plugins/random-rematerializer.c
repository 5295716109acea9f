/* The pass `random-rematerializer` drives the public rematerializer at random. A listener keeps its own model
 * of the function from notifications alone, and the pass fails as soon as that differs from the real one. */
#include "plait/plait.h"
#include "plait/rematerializer.h"

#include <stdlib.h>

enum {
    STEPS = 60,
    MOST_NEW_OPS = 1 << 14
};

typedef struct {
    bool exists;
    plait_block block;
    plait_ref next; /* none for a block argument */
    uint32_t operand_count;
    plait_ref *operands;
} model_node;

typedef struct {
    plait_rematerializer_listener listener;
    plait_pass_state *state;
    plait_body *body;
    model_node *nodes;
    uint32_t limit;
    uint32_t capacity;
    const char *fault;
    uint64_t random;
} model;

static uint32_t random_below(model *self, uint32_t limit)
{
    self->random = self->random * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(self->random >> 33) % limit;
}

static bool is_argument(const model *self, plait_ref node)
{
    return plait_describe(self->body, node)->meaning == PLAIT_MEANING_ARGUMENT;
}

static void learn(model *self, plait_ref node)
{
    plait_block block = plait_op_block(self->body, node);
    uint32_t count = plait_operand_count(self->body, node);
    self->limit = node < self->limit ? self->limit : node + 1;
    self->nodes[node] = (model_node){
        true, block, is_argument(self, node) ? 0 : plait_next_op_in_block(self->body, block, node), count,
        plait_pass_allocate(self->state, (count + 1) * sizeof(plait_ref))};
    for (uint32_t i = 0; i < count; i++)
        self->nodes[node].operands[i] = plait_operand(self->body, node, i);
}

static void relink(model *self, plait_ref old, plait_ref new, plait_ref except)
{
    for (plait_ref node = 1; node < self->limit; node++)
        if (self->nodes[node].exists && self->nodes[node].next == old && node != except)
            self->nodes[node].next = new;
}

static bool has_user(const model *self, plait_ref value)
{
    for (plait_ref node = 1; node < self->limit; node++)
        for (uint32_t i = 0; self->nodes[node].exists && i < self->nodes[node].operand_count; i++)
            if (self->nodes[node].operands[i] == value)
                return true;
    return false;
}

static void op_appeared(plait_rematerializer_listener *listener, plait_rematerializer *source, plait_ref op)
{
    (void)source;
    model *self = (model *)listener;
    learn(self, op);
    relink(self, self->nodes[op].next, op, op);
    if (plait_op_is_used(self->body, op))
        self->fault = "a new op already has a user";
    for (uint32_t i = 0; i < self->nodes[op].operand_count; i++) {
        plait_ref operand = self->nodes[op].operands[i];
        if (plait_kind_of(plait_body_module(self->body), operand) == PLAIT_REF_LOCAL &&
            !self->nodes[plait_value_definition(self->body, operand)].exists)
            self->fault = "an op was announced before its dependency";
    }
}

static void op_going(plait_rematerializer_listener *listener, plait_rematerializer *source, plait_ref op)
{
    (void)source;
    model *self = (model *)listener;
    if (!self->nodes[op].exists || plait_op_block(self->body, op) != self->nodes[op].block ||
        has_user(self, op))
        self->fault = "an op that is to be deleted is gone already, or still used";
    self->nodes[op].exists = false;
    relink(self, op, self->nodes[op].next, 0);
}

static void register_created(plait_rematerializer_listener *listener, plait_rematerializer *source,
                             plait_register reg)
{
    op_appeared(listener, source, plait_register_op(source, reg));
}

static void register_going(plait_rematerializer_listener *listener, plait_rematerializer *source,
                           plait_register reg)
{
    op_going(listener, source, plait_register_op(source, reg));
}

static void use_moved(plait_rematerializer_listener *listener, plait_rematerializer *source, plait_ref user,
                      uint32_t index, plait_ref old)
{
    (void)source;
    model *self = (model *)listener;
    if (self->nodes[user].operands[index] != old)
        self->fault = "a use moved from a value that it did not have";
    self->nodes[user].operands[index] = plait_operand(self->body, user, index);
}

static void compare(model *self, plait_ref node)
{
    const model_node *known = &self->nodes[node];
    bool agrees =
        known->exists && known->block == plait_op_block(self->body, node) &&
        known->operand_count == plait_operand_count(self->body, node) &&
        (is_argument(self, node) || known->next == plait_next_op_in_block(self->body, known->block, node));
    for (uint32_t i = 0; agrees && i < known->operand_count; i++)
        agrees = known->operands[i] == plait_operand(self->body, node, i);
    if (!agrees)
        self->fault = "the listener's model differs from the function";
}

static void for_each_node(model *self, void (*visit)(model *self, plait_ref node))
{
    for (plait_ref op = 0; (op = plait_next_op(self->body, op));) {
        plait_block block = plait_op_block(self->body, op);
        visit(self, op);
        for (plait_ref argument = 0; op == plait_block_last_op(self->body, block) &&
                                     (argument = plait_next_argument(self->body, block, argument));)
            visit(self, argument);
    }
}

static plait_ref random_user(model *self, plait_ref value)
{
    plait_ref node = random_below(self, self->limit);
    for (uint32_t left = self->limit; left; left--, node = (node + 1) % self->limit)
        for (uint32_t i = 0; self->nodes[node].exists && i < self->nodes[node].operand_count; i++)
            if (self->nodes[node].operands[i] == value)
                return node;
    return 0;
}

/* Many of these requests are illegal, and must be refused. */
static void take_step(model *self, plait_rematerializer *source, plait_reuse_map *reuse)
{
    plait_register root = random_below(self, plait_register_limit(source));
    if (!plait_register_op(source, root))
        return;
    plait_ref user = random_user(self, plait_register_op(source, root));
    plait_ref anywhere = random_below(self, self->limit);
    if (random_below(self, 4))
        plait_reuse_map_clear(reuse);
    for (uint32_t i = 0; i < 4; i++)
        if (random_below(self, 4))
            plait_reuse_map_set(reuse, plait_register_dependency(source, root, i),
                                plait_register_dependency(source, root, i));
    uint32_t choice = random_below(self, 5);
    if (choice == 0 && user)
        plait_rematerialize_to_block(source, root, plait_op_block(self->body, user), reuse);
    else if (choice == 1)
        plait_transfer_user(source, root, plait_rematerialize_to_position(source, root, user, reuse), user);
    else if (choice == 2)
        plait_transfer_all_users(source, root, plait_rematerialize_to_position(source, root, user, NULL));
    else if (choice == 3)
        plait_transfer_all_users(source, root,
                                 plait_rematerialize_to_position(source, root, anywhere, reuse));
    else
        plait_transfer_all_users(source, root, plait_register_origin(source, root));
}

static plait_pass_result run(plait_pass_state *state)
{
    plait_body *body = plait_pass_anchor(state);
    model self = {
        {register_created, register_going, op_going, use_moved, op_appeared}, state, body, .limit = 1};
    self.random = (uint64_t)plait_option_integer(state, 0) * 1000003 + plait_body_name(body).length;
    self.capacity = plait_body_value_limit(body) + MOST_NEW_OPS;
    self.nodes = calloc(2 * (size_t)self.capacity, sizeof(model_node));
    for_each_node(&self, learn);
    plait_rematerializer *source = plait_rematerializer_create(plait_pass_rewriter(state));
    plait_rollbacker *outer = plait_rollbacker_create(source);
    plait_rematerializer_add_listener(source, &self.listener);
    plait_rollbacker *inner = plait_rollbacker_create(source);
    plait_reuse_map *reuse = plait_reuse_map_create();
    for (uint32_t step = 0; step < STEPS && !self.fault && plait_body_value_limit(body) < self.capacity;
         step++) {
        take_step(&self, source, reuse);
        if (random_below(&self, 8) == 0)
            plait_rollbacker_commit(inner);
        else if (random_below(&self, 16) == 0)
            plait_rollback(inner);
        for_each_node(&self, compare);
    }
    if (plait_option_boolean(state, 1))
        plait_rollback(outer);
    for_each_node(&self, compare);
    plait_reuse_map_destroy(reuse);
    plait_rollbacker_destroy(inner);
    plait_rollbacker_destroy(outer);
    plait_rematerializer_destroy(source);
    free(self.nodes);
    if (self.fault)
        plait_report(state, PLAIT_ERROR, 0, "%s", self.fault);
    return self.fault ? PLAIT_FAILED : PLAIT_CHANGED;
}

static const plait_option_info options[] = {
    {"seed", PLAIT_OPTION_INTEGER, "1", "Chooses the steps"},
    {"rollback", PLAIT_OPTION_BOOLEAN, "true", "Undo them all at the end"},
};

static const plait_pass_info pass = {
    .name = "random-rematerializer",
    .summary = "Rematerialize at random, and check what listeners hear",
    .anchor_traits = PLAIT_TRAIT_FUNCTION,
    .each_body = true,
    .options = options,
    .option_count = 2,
    .run = run,
};

bool plait_plugin_register(plait_context *context)
{
    return plait_register_pass(context, &pass);
}
