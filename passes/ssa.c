/* Arguments may go on the iterated dominance frontier of the definitions (Cytron and others, 1991; frontiers
 * as in Cooper, Harvey and Kennedy, 2001). Definitions and those places are sorted into spans of the
 * dominator tree's preorder, so that a question is a binary search and no walk over the tree is needed. */
#include "passes/ssa.h"

#include "ir/query.h"
#include "support/vector.h"

typedef struct {
    uint32_t variable;  /* the rest is stale unless this is the current one */
    plait_ref at_end;   /* its own definition */
    plait_ref argument; /* once it has been made */
    bool joins;         /* definitions meet here */
} block_state;

typedef struct {
    plait_block block;
    uint32_t next;
} frontier_link;

/* From this place in the preorder up to the next span's, the nearest dominating site is `site`. */
typedef struct {
    uint32_t start;
    plait_block site;
} span;

struct ssa_builder {
    plait_rewriter *rewriter;
    const dominance *tree;
    arena *memory;
    block_state *blocks;
    uint32_t *frontiers; /* by block, into `links`; NULL until a variable needs them */
    VECTOR(frontier_link) links;

    ssa_variable variable;
    uint32_t number;
    u32_vector sites; /* the preorder places of the blocks that define or join */
    VECTOR(span) spans;
    u32_vector stack;
    u32_vector arguments;
    uint32_t filled_arguments;
};

ssa_builder *ssa_create(plait_rewriter *rewriter, const dominance *tree, arena *memory)
{
    ssa_builder *self = ARENA_ZEROED(memory, ssa_builder, 1);
    self->rewriter = rewriter;
    self->tree = tree;
    self->memory = memory;
    self->blocks = ARENA_ZEROED(memory, block_state, body_block_limit(rewriter->body));
    return self;
}

/* Only the closure matters. So where a block's frontier already holds the header of a loop on the way, that
 * header alone gets the join, which keeps nests of loops linear. `headers` has that loop for each block. */
static void add_to_frontiers(ssa_builder *self, plait_block *headers, plait_block join, plait_block from)
{
    const dominance_node *nodes = self->tree->nodes;
    bool is_back_edge = block_dominates(self->tree, join, from);
    for (; from != nodes[join].parent; from = nodes[from].parent) {
        if (headers[from] && nodes[headers[from]].enter > nodes[nodes[join].parent].enter)
            from = headers[from];
        if (self->links.items[self->frontiers[from]].block == join)
            return;
        VECTOR_PUSH(self->memory, &self->links, (frontier_link){join, self->frontiers[from]});
        self->frontiers[from] = self->links.count - 1;
        if (is_back_edge && !headers[from])
            headers[from] = join;
    }
}

static void find_frontiers(ssa_builder *self)
{
    const plait_body *body = self->rewriter->body;
    self->frontiers = ARENA_ZEROED(self->memory, uint32_t, body_block_limit(body));
    VECTOR_PUSH(self->memory, &self->links, (frontier_link){0});
    plait_block *headers = ARENA_ZEROED(self->memory, plait_block, body_block_limit(body));
    for (uint32_t place = self->tree->count; place-- > 0;) {
        plait_block block = self->tree->preorder[place];
        for (uint32_t i = 0; i < block_incoming_count(body, block); i++)
            if (block_is_reachable(self->tree, block_predecessor(body, block, i)))
                add_to_frontiers(self, headers, block, block_predecessor(body, block, i));
    }
}

void ssa_begin(ssa_builder *self, const ssa_variable *variable)
{
    self->variable = *variable;
    self->number++;
    self->sites.count = self->spans.count = self->arguments.count = self->filled_arguments = 0;
}

static block_state *make_site(ssa_builder *self, plait_block block)
{
    block_state *state = &self->blocks[block];
    if (state->variable != self->number) {
        *state = (block_state){.variable = self->number};
        VECTOR_PUSH(self->memory, &self->sites, self->tree->nodes[block].enter);
    }
    return state;
}

void ssa_define(ssa_builder *self, plait_block block, plait_ref value)
{
    assert(!self->spans.count);
    if (block_is_reachable(self->tree, block))
        make_site(self, block)->at_end = value;
}

static void find_joins(ssa_builder *self)
{
    if (!self->frontiers)
        find_frontiers(self);
    for (uint32_t i = 0; i < self->sites.count; i++) {
        uint32_t link = self->frontiers[self->tree->preorder[self->sites.items[i]]];
        for (; link; link = self->links.items[link].next)
            make_site(self, self->links.items[link].block)->joins = true;
    }
}

static int compare_places(const void *a, const void *b)
{
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static void close_spans(ssa_builder *self, uint32_t place)
{
    u32_vector *open = &self->stack;
    while (open->count > 1 && self->tree->nodes[VECTOR_LAST(open)].exit <= place) {
        uint32_t end = self->tree->nodes[VECTOR_POP(open)].exit;
        VECTOR_PUSH(self->memory, &self->spans, (span){end, VECTOR_LAST(open)});
    }
}

static void place_arguments(ssa_builder *self)
{
    if (self->spans.count)
        return;
    find_joins(self);
    if (self->sites.count > 1)
        qsort(self->sites.items, self->sites.count, sizeof(uint32_t), compare_places);
    self->stack.count = 0;
    VECTOR_PUSH(self->memory, &self->stack, 0);
    VECTOR_PUSH(self->memory, &self->spans, (span){0, 0});
    for (uint32_t i = 0; i < self->sites.count; i++) {
        plait_block site = self->tree->preorder[self->sites.items[i]];
        close_spans(self, self->sites.items[i]);
        VECTOR_PUSH(self->memory, &self->stack, site);
        VECTOR_PUSH(self->memory, &self->spans, (span){self->sites.items[i], site});
    }
    close_spans(self, UINT32_MAX);
}

bool ssa_can_add_arguments(ssa_builder *self)
{
    place_arguments(self);
    for (uint32_t i = 0; i < self->sites.count; i++) {
        plait_block site = self->tree->preorder[self->sites.items[i]];
        if (self->blocks[site].joins && !block_has_known_edges(self->rewriter->body, site))
            return false;
    }
    return true;
}

/* The block itself or its nearest dominator that defines or joins; none if there is none. */
static plait_block nearest_site(const ssa_builder *self, plait_block block)
{
    if (!block_is_reachable(self->tree, block))
        return 0;
    uint32_t place = self->tree->nodes[block].enter, low = 0, high = self->spans.count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        *(self->spans.items[middle].start <= place ? &low : &high) = middle;
    }
    return self->spans.items[low].site;
}

static bool joins_at(const ssa_builder *self, plait_block block)
{
    return self->blocks[block].variable == self->number && self->blocks[block].joins;
}

plait_ref ssa_peek(ssa_builder *self, plait_block block)
{
    place_arguments(self);
    return joins_at(self, block) ? 0
                                 : self->blocks[nearest_site(self, self->tree->nodes[block].parent)].at_end;
}

static plait_ref argument_of(ssa_builder *self, plait_block block)
{
    block_state *state = &self->blocks[block];
    if (!state->argument) {
        self->rewriter->location = self->variable.location;
        state->argument = rewriter_add_argument(self->rewriter, block, self->variable.type);
        node_at(self->rewriter->body, state->argument)->flags = self->variable.flags;
        VECTOR_PUSH(self->memory, &self->arguments, state->argument);
    }
    return state->argument;
}

static plait_ref value_leaving(ssa_builder *self, plait_block block)
{
    plait_block site = nearest_site(self, block);
    if (!site)
        return self->variable.undefined;
    return self->blocks[site].at_end ? self->blocks[site].at_end : argument_of(self, site);
}

/* Gives the new arguments their operands, which may call for more arguments. */
static plait_ref complete(ssa_builder *self, plait_ref value)
{
    plait_body *body = self->rewriter->body;
    while (self->filled_arguments < self->arguments.count) {
        plait_ref argument = self->arguments.items[self->filled_arguments++];
        plait_block block = node_block(body, argument);
        for (uint32_t i = 0; i < block_incoming_count(body, block); i++) {
            plait_block from = block_predecessor(body, block, i);
            rewriter_set_operand(self->rewriter, argument, i, value_leaving(self, from));
        }
    }
    return value;
}

plait_ref ssa_value_at_end(ssa_builder *self, plait_block block)
{
    place_arguments(self);
    return complete(self, value_leaving(self, block));
}

plait_ref ssa_value_at_start(ssa_builder *self, plait_block block)
{
    place_arguments(self);
    if (joins_at(self, block))
        return complete(self, argument_of(self, block));
    return ssa_value_at_end(self, self->tree->nodes[block].parent);
}

const plait_ref *ssa_added_arguments(const ssa_builder *self, uint32_t *count)
{
    *count = self->arguments.count;
    return self->arguments.items;
}
