/* A body: the regions, blocks, ops and values of one isolated op, in flat arrays indexed by dense numbers.
 *
 * Ops, further results and block arguments are all nodes, and an op is its own first result. A block
 * argument's operands are the values that it receives, one for each edge into its block and in that order, so
 * the same data reads as MLIR's successor operands or as SPIR-V's phis.
 *
 * Numbers are never reused until body_compact, so side tables stay valid while a pass runs. The arrays move
 * as they grow: a pointer into one lasts only until something is added to the body.
 *
 * This header reads a body. Readers fill one through ir/build.h; passes change one through ir/rewriter.h. */
#pragma once

#include "ir/entity.h"

/* What a format knows about one particular op, from its operands, attributes or decorations. */
enum {
    /* Volatile, atomic or otherwise observable access: never deleted, merged or reordered. */
    NODE_VOLATILE = 1 << 0,
    /* May be computed or stored at lower precision, so it never stands in for a value that may not. */
    NODE_RELAXED = 1 << 1,
    /* Its attributes change the result (a rounding mode, saturation), so its meaning is not to be trusted. */
    NODE_MODIFIED = 1 << 2,
    /* Its attributes mark this very value (NonUniform), so no other value may replace it unless marked alike.
     */
    NODE_MARKED = 1 << 3,
    /* A FOR that compares its counter without sign. */
    NODE_UNSIGNED = 1 << 4,
    /* Kept by the IR: the next node is a further result of the same op. */
    NODE_MORE_RESULTS = 1 << 15
};

/* What the algebraic rules remember about an op, which is no part of what it means. They set these flags, and
 * the IR clears both when the op changes. */
enum {
    NODE_SEEN = 1 << 8,    /* they have come by since it last changed */
    NODE_SETTLED = 1 << 9, /* none applies until it or one of its operands' definitions changes */
    NODE_RULE_MEMORY = NODE_SEEN | NODE_SETTLED
};

typedef struct {
    uint16_t code; /* indexes the descriptions */
    uint16_t flags;
    plait_ref type;  /* of the value; none for an op without results */
    uint32_t parent; /* the block; for a further result, the op */
    plait_ref previous;
    plait_ref next;
    uint32_t operands; /* where they start in the body's array */
    uint32_t operand_count;
    plait_ref attributes; /* one entity: attributes and properties, or decorations */
    plait_ref location;   /* an entity, or an immediate that the format understands */
    uint32_t name;        /* the format's key to a debug name; 0 for none */
    uint32_t regions;     /* the first region; for an isolated op, its body's place among the children */
} ir_node;

enum {
    BLOCK_UNROLL = 1 << 0,     /* the header asks for its loop to be unrolled */
    BLOCK_KEEP_SHAPE = 1 << 1, /* the header asks not to be unrolled or flattened */
};

typedef struct {
    plait_region region; /* none once erased */
    plait_block previous;
    plait_block next;
    plait_ref first_op;
    plait_ref last_op;
    plait_ref first_argument;
    plait_ref last_argument;
    uint32_t incoming; /* where its edges start in the body's operand array */
    uint32_t incoming_count;
    uint32_t incoming_capacity; /* of that list, and of each argument's operands */
    uint32_t name;
    uint32_t flags;

    /* Structured control flow. These are references, not edges. A loop header has both targets, a selection
     * header only a merge block. */
    plait_block merge;
    plait_block continue_target;
    plait_ref control;       /* the format's hints on this header */
    plait_block merge_of;    /* the header that names this block as its merge block */
    plait_block continue_of; /* the header that names this block as its continue target */
} ir_block;

/* Held among a terminator's operands, and in its target's list of incoming edges. */
typedef struct {
    plait_ref op;
    plait_block target; /* none once erased */
    uint32_t position;  /* in the target's list, and so among each of its arguments' operands */
} ir_edge;

typedef struct {
    plait_ref op; /* none for a region of the anchor itself */
    plait_region next;
    plait_block first_block;
    plait_block last_block;
} ir_region;

/* A use is a place in the operand array. */
typedef uint32_t ir_use;

typedef struct {
    plait_ref user; /* an op or a block argument */
    ir_use next;
    ir_use previous;
} ir_use_link;

/* How much of an array is in use and allocated. Entry 0 is a blank that stands for none. */
typedef struct {
    uint32_t count;
    uint32_t capacity;
} array_size;

struct plait_body {
    plait_module *module;
    const plait_op_description *descriptions;
    plait_body *parent; /* NULL for the module's top */
    plait_ref anchor;   /* the isolated op, in the parent */
    plait_region first_region;
    uint32_t child_index; /* its place among the parent's children */

    /* The analysis cache's slots. The runtime says what a store publishes. */
    _Atomic(struct analysis_slots *) analyses;

    ir_node *nodes;
    plait_ref *operands;
    ir_block *blocks;
    ir_edge *edges;
    ir_region *regions;
    plait_body **children; /* NULL where one was erased */
    array_size node_size, operand_size, block_size, edge_size, region_size, child_size;

    /* Use lists exist only while someone works on the body. Sized like `operands` and `nodes`. */
    ir_use_link *use_links;
    ir_use *first_uses;

    /* The anchor's attributes as a pass has set them; siblings see them after the next join. */
    plait_ref pending_attributes;
    uint32_t erased_nodes;
    bool has_pending_attributes;
    _Atomic(uint8_t) marks;    /* the runtime's: what an enclosing pass has done to it; publishes nothing */
    bool control_flow_changed; /* since reading, so the order of the blocks may not follow dominance */
};

/* Nodes. */

static inline ir_node *node_at(const plait_body *body, plait_ref node)
{
    assert(node < body->node_size.count);
    return &body->nodes[node];
}

/* Every local reference is below this. */
static inline uint32_t body_node_limit(const plait_body *body)
{
    return body->node_size.count;
}

static inline const plait_op_description *op_description(const plait_body *body, plait_ref node)
{
    return &body->descriptions[node_at(body, node)->code];
}

/* Whether it has any of the traits. */
static inline bool op_has(const plait_body *body, plait_ref node, uint32_t traits)
{
    return (op_description(body, node)->traits & traits) != 0;
}

/* Takes any reference: what is not local has no meaning. */
static inline plait_meaning meaning_of(const plait_body *body, plait_ref ref)
{
    return ref_is_local(ref) ? (plait_meaning)op_description(body, ref)->meaning : PLAIT_MEANING_NONE;
}

static inline bool node_is_erased(const plait_body *body, plait_ref node)
{
    return node_at(body, node)->code == CODE_ERASED;
}

static inline bool node_is_argument(const plait_body *body, plait_ref node)
{
    return node_at(body, node)->code == CODE_ARGUMENT;
}

static inline bool node_is_op(const plait_body *body, plait_ref node)
{
    return node_at(body, node)->code >= CODE_FIRST_OP;
}

/* The flags that are part of what it means. */
static inline uint16_t node_own_flags(const ir_node *node)
{
    return node->flags & (uint16_t)~NODE_RULE_MEMORY;
}

/* The op or block argument that defines a local value. */
static inline plait_ref value_definition(const plait_body *body, plait_ref value)
{
    const ir_node *node = node_at(body, value);
    return node->code == CODE_EXTRA_RESULT ? node->parent : value;
}

static inline plait_block node_block(const plait_body *body, plait_ref node)
{
    return node_at(body, value_definition(body, node))->parent;
}

/* Takes any reference; none for what is not a value. */
static inline plait_ref value_type(const plait_body *body, plait_ref value)
{
    if (value < REF_INDEX_LIMIT)
        return node_at(body, value)->type;
    return ref_is_entity(value) ? entity_at(body->module, value)->type : 0;
}

/* Result i is the reference op + i. */
static inline uint32_t op_result_count(const plait_body *body, plait_ref op)
{
    uint32_t count = node_at(body, op)->type != 0;
    for (plait_ref result = op; node_at(body, result)->flags & NODE_MORE_RESULTS; result++)
        count++;
    return count;
}

static inline uint32_t op_operand_count(const plait_body *body, plait_ref node)
{
    return node_at(body, node)->operand_count;
}

/* Values, entities, literals and edges, in the order that the op's meaning gives. */
static inline const plait_ref *op_operands(const plait_body *body, plait_ref node)
{
    return body->operands + node_at(body, node)->operands;
}

static inline plait_ref op_operand(const plait_body *body, plait_ref node, uint32_t index)
{
    assert(index < op_operand_count(body, node));
    return op_operands(body, node)[index];
}

/* None if the op is isolated: its regions are those of op_body. */
static inline plait_region op_first_region(const plait_body *body, plait_ref op)
{
    uint32_t regions = node_at(body, op)->regions;
    return regions && !op_has(body, op, PLAIT_TRAIT_ISOLATED) ? regions : 0;
}

/* NULL unless the op is isolated. */
static inline plait_body *op_body(const plait_body *body, plait_ref op)
{
    uint32_t child = node_at(body, op)->regions;
    return child && op_has(body, op, PLAIT_TRAIT_ISOLATED) ? body->children[child] : NULL;
}

/* Blocks, edges and regions. */

static inline ir_block *block_at(const plait_body *body, plait_block block)
{
    assert(block < body->block_size.count);
    return &body->blocks[block];
}

static inline uint32_t body_block_limit(const plait_body *body)
{
    return body->block_size.count;
}

static inline ir_edge *edge_at(const plait_body *body, plait_ref edge)
{
    assert(ref_is_edge(edge) && ref_index(edge) < body->edge_size.count);
    return &body->edges[ref_index(edge)];
}

static inline ir_region *region_at(const plait_body *body, plait_region region)
{
    assert(region < body->region_size.count);
    return &body->regions[region];
}

static inline plait_block edge_target(const plait_body *body, plait_ref edge)
{
    return edge_at(body, edge)->target;
}

static inline plait_block edge_source(const plait_body *body, plait_ref edge)
{
    return node_at(body, edge_at(body, edge)->op)->parent;
}

/* What the edge passes to an argument of its target. None if its terminator has no meaning: then the op's
 * own operands hold the values, in a way that is not known. */
static inline plait_ref edge_value(const plait_body *body, plait_ref edge, plait_ref argument)
{
    return op_operand(body, argument, edge_at(body, edge)->position);
}

static inline uint32_t block_incoming_count(const plait_body *body, plait_block block)
{
    return block_at(body, block)->incoming_count;
}

static inline plait_ref block_incoming(const plait_body *body, plait_block block, uint32_t position)
{
    assert(position < block_incoming_count(body, block));
    return body->operands[block_at(body, block)->incoming + position];
}

static inline plait_block block_predecessor(const plait_body *body, plait_block block, uint32_t position)
{
    return edge_source(body, block_incoming(body, block, position));
}

/* The block's last op, which holds its outgoing edges; none if it is empty. */
static inline plait_ref block_terminator(const plait_body *body, plait_block block)
{
    return block_at(body, block)->last_op;
}

/* Yields the block's outgoing edges in order, then none. Start `*cursor` at 0. */
static inline plait_ref block_next_edge(const plait_body *body, plait_block block, uint32_t *cursor)
{
    const ir_node *terminator = node_at(body, block_terminator(body, block));
    while (*cursor < terminator->operand_count) {
        plait_ref operand = body->operands[terminator->operands + (*cursor)++];
        if (ref_is_edge(operand))
            return operand;
    }
    return 0;
}

/* The op whose region holds the block; none if that is the anchor. */
static inline plait_ref block_parent_op(const plait_body *body, plait_block block)
{
    return region_at(body, block_at(body, block)->region)->op;
}

static inline bool block_is_entry(const plait_body *body, plait_block block)
{
    return block_at(body, block)->previous == 0;
}

static inline bool block_is_alone(const plait_body *body, plait_block block)
{
    return !block_at(body, block)->previous && !block_at(body, block)->next;
}

uint32_t block_argument_count(const plait_body *body, plait_block block);

/* The entry block of the first region. None for a declaration, which has no block or no op in it. */
static inline plait_block body_entry(const plait_body *body)
{
    plait_block entry = body->first_region ? region_at(body, body->first_region)->first_block : 0;
    return entry && block_at(body, entry)->first_op ? entry : 0;
}

/* False if every block lies in the anchor's first region. */
static inline bool body_has_inner_regions(const plait_body *body)
{
    return body->region_size.count > 2;
}

/* The anchor. */

static inline const plait_op_description *body_description(const plait_body *body)
{
    return op_description(body->parent, body->anchor);
}

/* The anchor's attributes as the body's own passes see them. */
static inline plait_ref body_attributes(const plait_body *body)
{
    return body->has_pending_attributes ? body->pending_attributes
                                        : node_at(body->parent, body->anchor)->attributes;
}

/* A measure of the work in a body, nested bodies not counted. */
static inline uint32_t body_weight(const plait_body *body)
{
    return body->node_size.count - body->erased_nodes;
}

/* Uses. Asking for them builds the lists, which is a write: only the thread that may change the body asks. */

void body_build_uses(plait_body *body);

static inline ir_use value_first_use(plait_body *body, plait_ref value)
{
    assert(ref_is_local(value));
    if (UNLIKELY(!body->first_uses))
        body_build_uses(body);
    return body->first_uses[value];
}

static inline ir_use use_next(const plait_body *body, ir_use use)
{
    return body->use_links[use].next;
}

static inline plait_ref use_user(const plait_body *body, ir_use use)
{
    return body->use_links[use].user;
}

/* Which of its user's operands it is. */
static inline uint32_t use_index(const plait_body *body, ir_use use)
{
    return use - node_at(body, use_user(body, use))->operands;
}

/* Walks. None recurses. */

/* The next op nested in `ancestor` after `op`, or the first when `op` is the ancestor itself. */
plait_ref op_next_nested(const plait_body *body, plait_ref ancestor, plait_ref op);

/* The next op in program order, an op before the ops in its regions; the first for none. Isolated ops are
 * visited but not entered. */
static inline plait_ref body_next_op(const plait_body *body, plait_ref op)
{
    const ir_node *node = node_at(body, op);
    return node->next && !op_first_region(body, op) ? node->next : op_next_nested(body, 0, op);
}

/* The same, passing over the op's regions. */
plait_ref body_next_op_outside(const plait_body *body, plait_ref op);

#define FOR_EACH_REGION(region, body, first) \
    for (plait_region region = (first); region; region = region_at(body, region)->next)

#define FOR_EACH_BLOCK(block, body, region) \
    for (plait_block block = region_at(body, region)->first_block; block; block = block_at(body, block)->next)

#define FOR_EACH_ARGUMENT(argument, body, block)                               \
    for (plait_ref argument = block_at(body, block)->first_argument; argument; \
         argument = node_at(body, argument)->next)

#define FOR_EACH_OP(op, body, block) \
    for (plait_ref op = block_at(body, block)->first_op; op; op = node_at(body, op)->next)

/* An erased op or argument still leads to what followed it. */
static inline plait_ref node_or_next_live(const plait_body *body, plait_ref node)
{
    while (node && node_is_erased(body, node))
        node = node_at(body, node)->next;
    return node;
}

/* The next body nested in `ancestor`, at any depth, a body before those in it; NULL at the end. Start with
 * the ancestor itself. The order is that of adoption, not of the program. */
plait_body *body_next_nested(const plait_body *ancestor, const plait_body *body);

/* The loop may erase any op, and move the current one. */
#define FOR_EACH_OP_SAFELY(op, body, block)                                                       \
    for (plait_ref op = block_at(body, block)->first_op, op##_next = node_at(body, op)->next; op; \
         op = node_or_next_live(body, op##_next), op##_next = node_at(body, op)->next)

/* Every node that is not erased, by number: the fastest walk, for when order does not matter. */
#define FOR_EACH_NODE(node, body)                                  \
    for (plait_ref node = 1; node < body_node_limit(body); node++) \
        if (!node_is_erased(body, node))

#define FOR_EACH_USE(use, body, value) \
    for (ir_use use = value_first_use(body, value); use; use = use_next(body, use))

/* Life cycle. */

/* An empty body with no region and no parent. Any thread may make one. */
plait_body *body_create(plait_module *module);

/* A copy of it and of the bodies nested in it, with the same numbers, no parent and no analyses. */
plait_body *body_clone(const plait_body *source);

/* The same in another module of the same format. Its entities are the source's until it is remapped. */
plait_body *body_clone_into(plait_module *module, const plait_body *source);

/* Releases it, the bodies nested in it and their analyses. */
void body_destroy(plait_body *body);

/* Makes a body that has no nested ones empty, and releases its memory. */
void body_clear(plait_body *body);

/* Shows the parent the attributes that a pass gave the anchor. Called at a join. */
void body_commit_attributes(plait_body *body);

/* Releases the use lists and spare capacity. Numbers stay as they are. */
void body_trim(plait_body *body);

/* Whether erased nodes take enough room for body_compact to pay. */
bool body_is_sparse(const plait_body *body);

/* Renumbers everything block by block, drops what was erased, and trims. No reference into the body, and
 * so no analysis of it, survives. */
void body_compact(plait_body *body, arena *scratch);
