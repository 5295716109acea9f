/* Finds a body's registers, and says where copies of them may go. */
#include "passes/rematerialize/rematerializer.h"

#include "ir/meaning.h"
#include "ir/query.h"

/* Whether an op could be a register's, if it is used. */
static bool op_can_be_copied(const plait_body *body, plait_ref op)
{
    uint32_t stays = PLAIT_TRAIT_CONVERGENT | PLAIT_TRAIT_PINNED | PLAIT_TRAIT_UNIQUE |
                     PLAIT_TRAIT_ARBITRARY | PLAIT_TRAIT_TERMINATOR | PLAIT_TRAIT_DEBUG | PLAIT_TRAIT_SYMBOL |
                     PLAIT_TRAIT_OPAQUE;
    if (op_has(body, op, stays) || node_at(body, op)->regions || op_result_count(body, op) != 1)
        return false;
    if (op_own_effects(body, op) != (meaning_of(body, op) == PLAIT_MEANING_LOAD ? PLAIT_EFFECT_READ : 0))
        return false;
    for (uint32_t i = 0; i < op_operand_count(body, op); i++) {
        plait_ref operand = op_operand(body, op, i);
        if (ref_is_local(operand) && op_has(body, operand, PLAIT_TRAIT_PINNED))
            return false;
    }
    return true;
}

static bool reads_changing_memory(const plait_body *body, plait_ref op)
{
    if (meaning_of(body, op) != PLAIT_MEANING_LOAD)
        return false;
    plait_ref root = op_address(body, op);
    for (uint32_t steps = 0; steps < 16 && meaning_derives_pointer(meaning_of(body, root)); steps++)
        root = op_operand(body, root, 0);
    return body->module->format->memory_class_of(body, root) != MEMORY_CONSTANT;
}

typedef struct {
    plait_rematerializer *owner;
    uint32_t *final_versions; /* by block; 0 until it has been passed */
    uint32_t version_count;
    uint32_t position;
} survey;

/* A block keeps its predecessors' version if they agree. Those on a back edge have none yet. */
static uint32_t version_on_entry(survey *self, plait_block block)
{
    const plait_body *body = self->owner->body;
    uint32_t version = 0;
    for (uint32_t i = 0; i < block_incoming_count(body, block); i++) {
        uint32_t arriving = self->final_versions[block_predecessor(body, block, i)];
        if (!arriving || (version && arriving != version))
            return ++self->version_count;
        version = arriving;
    }
    return version ? version : ++self->version_count;
}

static void survey_block(survey *self, plait_block block)
{
    plait_rematerializer *owner = self->owner;
    plait_body *body = owner->body;
    plait_ref holder = block_parent_op(body, block);
    bool is_open = holder && meaning_of(body, holder) && !op_has(body, holder, PLAIT_TRAIT_UNIQUE);
    owner->scopes[block] = is_open ? owner->scopes[node_block(body, holder)] : block_at(body, block)->region;
    bool is_graph = block_is_graph(body, block);
    uint32_t version = version_on_entry(self, block);
    FOR_EACH_OP(op, body, block) {
        op_place *place = &owner->places.items[op];
        *place = (op_place){++self->position, version, 0};
        if (op_has(body, op, PLAIT_TRAIT_DEBUG))
            continue;
        if (op_own_effects(body, op) & ~(uint32_t)PLAIT_EFFECT_READ || node_at(body, op)->regions)
            version = ++self->version_count;
        if (is_graph || !op_can_be_copied(body, op) || !value_is_used(body, op))
            continue;
        place->reg = owner->registers.count;
        VECTOR_PUSH(&owner->memory, &owner->registers,
                    (register_info){op, place->reg, block, reads_changing_memory(body, op), 0});
    }
    self->final_versions[block] = version;
}

void rematerializer_init(plait_rematerializer *self, plait_rewriter *rewriter, const dominance *tree)
{
    plait_body *body = self->body = rewriter->body;
    uint32_t limit = body_node_limit(body);
    arena *memory = &self->memory;
    self->rewriter = rewriter;
    self->tree = *tree;
    self->scopes = ARENA_ZEROED(memory, plait_region, body_block_limit(body));
    VECTOR_RESERVE(memory, &self->places, limit + limit / 4);
    VECTOR_RESERVE(memory, &self->registers, limit);
    memset(self->places.items, 0, limit * sizeof(op_place));
    self->places.count = limit;
    VECTOR_PUSH(memory, &self->registers, (register_info){0});
    survey walk = {self, ARENA_ZEROED(memory, uint32_t, body_block_limit(body)), 0, 0};
    for (uint32_t i = 0; i < tree->count; i++)
        survey_block(&walk, tree->preorder[i]);
}

plait_rematerializer *plait_rematerializer_create(plait_rewriter *rewriter)
{
    plait_rematerializer *self = memory_zeroed(1, sizeof *self);
    if (!rewriter->body)
        return self;
    dominance tree = dominance_compute(rewriter->body, &self->memory, &self->memory);
    rematerializer_init(self, rewriter, &tree);
    return self;
}

void plait_rematerializer_destroy(plait_rematerializer *self)
{
    if (self)
        arena_free(&self->memory);
    free(self);
}

uint32_t plait_register_limit(const plait_rematerializer *self)
{
    return self->registers.count;
}

plait_register plait_register_of(const plait_rematerializer *self, plait_ref value)
{
    return value < self->places.count ? self->places.items[value].reg : 0;
}

plait_ref plait_register_op(const plait_rematerializer *self, plait_register reg)
{
    plait_ref op = reg < self->registers.count ? self->registers.items[reg].op : 0;
    return op && !node_is_erased(self->body, op) ? op : 0;
}

plait_register plait_register_origin(const plait_rematerializer *self, plait_register reg)
{
    return reg < self->registers.count ? self->registers.items[reg].origin : 0;
}

plait_register plait_register_dependency(const plait_rematerializer *self, plait_register reg,
                                         uint32_t operand)
{
    plait_ref op = plait_register_op(self, reg);
    return op && operand < op_operand_count(self->body, op)
               ? plait_register_of(self, op_operand(self->body, op, operand))
               : 0;
}

bool op_precedes(const plait_rematerializer *self, plait_ref first, plait_ref second)
{
    const op_place *places = self->places.items;
    if (places[first].position != places[second].position)
        return places[first].position < places[second].position;
    do
        first = node_at(self->body, first)->next;
    while (first != second && places[first].position == places[second].position);
    return first == second;
}

/* The op itself if it is in the block, or the op of the block that holds it; none if the block has neither.
 */
static plait_ref holder_in(const plait_body *body, plait_block block, plait_ref op)
{
    plait_region region = block_at(body, block)->region;
    while (op && block_at(body, node_block(body, op))->region != region)
        op = block_parent_op(body, node_block(body, op));
    return op && node_block(body, op) == block ? op : 0;
}

static bool can_enter(const plait_rematerializer *self, plait_block from, plait_ref op)
{
    plait_block block = node_block(self->body, op);
    return self->scopes[from] == self->scopes[block] && block_dominates(&self->tree, from, block);
}

bool is_available_at(const plait_rematerializer *self, plait_ref value, plait_ref op)
{
    plait_block home = node_block(self->body, value);
    if (!can_enter(self, home, op))
        return false;
    plait_ref holder = holder_in(self->body, home, op);
    return !holder || node_is_argument(self->body, value) ||
           op_precedes(self, value_definition(self->body, value), holder);
}

/* An unknown op that opens the target of an unknown edge may have to stay first, as a landing pad must. */
static bool must_stay_first(const plait_body *body, plait_ref op)
{
    plait_block block = node_block(body, op);
    return op_has(body, op, PLAIT_TRAIT_OPAQUE) && !node_at(body, op)->previous &&
           block_incoming_count(body, block) && !block_has_known_edges(body, block);
}

bool can_copy_to(const plait_rematerializer *self, plait_register reg, plait_ref op)
{
    const register_info *origin = &self->registers.items[self->registers.items[reg].origin];
    const op_place *places = self->places.items;
    if (!can_enter(self, origin->block, op) || must_stay_first(self->body, op) ||
        (origin->reads_memory && places[origin->op].memory_version != places[op].memory_version))
        return false;
    plait_ref holder = holder_in(self->body, origin->block, op);
    return !holder || places[origin->op].position < places[holder].position;
}
