#include "passes/local_accesses.h"

#include "ir/query.h"
#include "passes/values.h"

enum {
    /* A value is copied by each insertion, so a long array that is written piecemeal stays in memory. */
    MOST_ELEMENTS = 64
};

typedef struct {
    plait_body *body;
    arena *memory;
    local_accesses found;
    bool reachable;
    uint32_t hopeful; /* locals that the walk has yet to meet, or that have not escaped */
} finder;

static local_variable *variable_of(finder *self, const local_pointer *pointer)
{
    return &self->found.variables.items[pointer->variable];
}

static void let_escape(finder *self, const local_pointer *pointer)
{
    self->hopeful -= !variable_of(self, pointer)->escapes;
    variable_of(self, pointer)->escapes = true;
}

static void add_pointer(finder *self, plait_ref op, const local_pointer *pointer)
{
    self->found.by_node[op] = arena_copy(self->memory, pointer, sizeof *pointer);
    VECTOR_PUSH(self->memory, &self->found.pointers, op);
}

/* A read may lie in a region of an op that only steers control; a write must lie in the variable's own. */
static plait_block block_in_region(const plait_body *body, plait_ref op, plait_region region)
{
    plait_block block = node_at(body, op)->parent;
    while (block_at(body, block)->region != region) {
        plait_ref parent = block_parent_op(body, block);
        if (meaning_of(body, op) != PLAIT_MEANING_LOAD ||
            !op_has(body, parent, PLAIT_TRAIT_RECURSIVE_EFFECTS))
            return 0;
        block = node_block(body, parent);
    }
    return block;
}

static inline bool add_access(finder *self, plait_ref op, const local_pointer *pointer)
{
    const plait_body *body = self->body;
    local_variable *variable = variable_of(self, pointer);
    plait_block block = block_in_region(body, op, variable->region);
    if (!block || node_at(body, op)->flags & NODE_VOLATILE)
        return false;
    uint32_t at = self->found.list.count;
    VECTOR_PUSH(self->memory, &self->found.list, (local_access){op, block, 0, pointer});
    *(variable->last ? &self->found.list.items[variable->last].next : &variable->first) = at;
    variable->last = at;
    return true;
}

static void add_declare(finder *self, plait_ref op, const local_pointer *pointer)
{
    local_variable *variable = variable_of(self, pointer);
    VECTOR_PUSH(self->memory, &self->found.list, (local_access){op, 0, variable->first_declare, pointer});
    variable->first_declare = self->found.list.count - 1;
}

bool local_is_indexed_array(plait_body *body, plait_ref local, plait_ref type)
{
    if (entity_kind_of(body->module, type) != TYPE_ARRAY)
        return false;
    bool is_indexed = false;
    FOR_EACH_USE(use, body, local) {
        plait_ref user = use_user(body, use);
        int64_t index;
        if (meaning_of(body, user) == PLAIT_MEANING_COPY_MEMORY)
            return false;
        is_indexed = is_indexed || (meaning_of(body, user) == PLAIT_MEANING_ACCESS_CHAIN &&
                                    op_operand_count(body, user) > 1 &&
                                    !value_integer(body, op_operand(body, user, 1), &index));
    }
    return is_indexed;
}

static void add_variable(finder *self, plait_ref local)
{
    const plait_body *body = self->body;
    plait_ref type = body->module->format->local_type(body, local);
    if (!type || block_is_graph(body, node_block(body, local))) {
        self->hopeful--;
        return;
    }
    local_pointer whole = {.variable = self->found.variables.count, .type = type};
    VECTOR_PUSH(self->memory, &self->found.variables,
                (local_variable){
                    .local = local, .type = type, .region = block_at(body, node_block(body, local))->region});
    add_pointer(self, local, &whole);
    if (!add_access(self, local, self->found.by_node[local]) ||
        local_is_indexed_array(self->body, local, type))
        let_escape(self, &whole);
}

static bool step_into(const plait_body *body, plait_ref chain, plait_ref index, local_pointer *pointer)
{
    plait_module *module = body->module;
    uint32_t count = type_element_count(module, pointer->type);
    if (pointer->lane || pointer->depth == LOCAL_MOST_DEPTH || count > MOST_ELEMENTS)
        return false;
    int64_t position = 0;
    if (!value_integer(body, index, &position)) {
        if (pointer->depth || entity_kind_of(module, pointer->type) != TYPE_VECTOR ||
            !can_build(body, chain, PLAIT_MEANING_INSERT_DYNAMIC, pointer->type))
            return false;
        pointer->lane = index;
    }
    if (position < 0 || position >= count || !can_build(body, chain, PLAIT_MEANING_INSERT, pointer->type))
        return false;
    pointer->path[pointer->depth++] = literal_make(module, position);
    pointer->type = type_element(module, pointer->type, position);
    return true;
}

static bool derive_pointer(finder *self, plait_ref op, const local_pointer *base)
{
    const plait_body *body = self->body;
    local_pointer pointer = *base;
    if (meaning_of(body, op) == PLAIT_MEANING_ACCESS_CHAIN) {
        if (type_pointee(body->module, value_type(body, op_operand(body, op, 0))) != base->type)
            return false;
        for (uint32_t i = 1; i < op_operand_count(body, op); i++)
            if (!step_into(body, op, op_operand(body, op, i), &pointer))
                return false;
    }
    /* In unreachable code a use may come before its definition, and would be missed. */
    if (!self->reachable || !value_is_pointer(body, op))
        return false;
    add_pointer(self, op, &pointer);
    return true;
}

/* Returns whether the variable can still be promoted. */
__attribute__((noinline)) static bool note_use(finder *self, plait_ref op, uint32_t index,
                                               const local_pointer *pointer)
{
    const plait_body *body = self->body;
    const plait_op_description *description = op_description(body, op);
    bool is_address = index == description->address;
    switch (description->meaning) {
    case PLAIT_MEANING_LOAD:
        return is_address && value_type(body, op) == pointer->type && add_access(self, op, pointer);
    case PLAIT_MEANING_STORE:
        variable_of(self, pointer)->is_stored |= !is_address;
        return is_address && value_type(body, op_value(body, op)) == pointer->type &&
               add_access(self, op, pointer);
    case PLAIT_MEANING_LIFETIME:
        return is_address && !pointer->depth && add_access(self, op, pointer);
    case PLAIT_MEANING_DEBUG_DECLARE:
        if (is_address && !pointer->depth)
            add_declare(self, op, pointer);
        return true;
    case PLAIT_MEANING_COPY:
    case PLAIT_MEANING_BITCAST:
    case PLAIT_MEANING_SAME_ADDRESS:
    case PLAIT_MEANING_ACCESS_CHAIN:
        return index == 0 && derive_pointer(self, op, pointer);
    default:
        return (description->traits & PLAIT_TRAIT_DEBUG) != 0;
    }
}

static inline void note_uses(finder *self, plait_ref node)
{
    const plait_ref *operands = op_operands(self->body, node);
    for (uint32_t i = 0, count = op_operand_count(self->body, node); i < count; i++) {
        const local_pointer *pointer = self->found.by_node[local_or_none(operands[i])];
        if (pointer && !note_use(self, node, i, pointer))
            let_escape(self, pointer);
    }
}

/* What the walk in dominance order does not meet: block arguments and unreachable code. */
static void note_remaining_uses(finder *self, const dominance *tree, plait_block block)
{
    const plait_body *body = self->body;
    FOR_EACH_ARGUMENT(argument, body, block)
        note_uses(self, argument);
    if (block_incoming_count(body, block) && !block_has_known_edges(body, block))
        self->found.has_unknown_edges = true;
    if (!block_is_reachable(tree, block))
        FOR_EACH_OP(op, body, block)
            note_uses(self, op);
}

local_accesses find_local_accesses(plait_body *body, const dominance *tree, uint32_t local_count,
                                   arena *memory)
{
    finder self = {body, memory, .reachable = true, .hopeful = local_count};
    self.found.by_node = ARENA_ZEROED(memory, const local_pointer *, body_node_limit(body));
    VECTOR_RESERVE(memory, &self.found.variables, local_count);
    VECTOR_RESERVE(memory, &self.found.pointers, (size_t)local_count * 2);
    VECTOR_RESERVE(memory, &self.found.list, body_weight(body));
    VECTOR_PUSH(memory, &self.found.list, (local_access){0});
    for (plait_ref op = 0; self.hopeful && (op = dominance_next_op(tree, body, op));) {
        note_uses(&self, op);
        if (meaning_of(body, op) == PLAIT_MEANING_LOCAL)
            add_variable(&self, op);
    }
    if (!self.hopeful)
        return (local_accesses){0};
    self.reachable = false;
    for (plait_block block = 1; block < body_block_limit(body); block++)
        if (block_at(body, block)->region)
            note_remaining_uses(&self, tree, block);
    return self.found;
}
