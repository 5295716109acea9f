/* Finds which lanes or members of each composite value are read, backwards to a fixed point. Then an
 * insertion into one that is not read is skipped, and an operand that gives only such elements becomes
 * undefined. */
#include "analysis/dominance.h"
#include "ir/meaning.h"
#include "passes/dead_code.h"
#include "passes/passes.h"
#include "passes/values.h"

/* A bit for each of the first elements; the last bit stands for all the rest. */
typedef uint32_t element_set;

enum {
    LAST_ELEMENT = 31
};

#define ALL_ELEMENTS UINT32_MAX

typedef struct {
    plait_body *body;
    arena *scratch;
    /* By value. */
    element_set *all; /* none unless it is a composite */
    element_set *read;
    bool *passes; /* as passes_elements says */

    u32_vector pending;
} demand;

static element_set element(int64_t index)
{
    return index < 0 ? 0 : UINT32_C(1) << MIN(index, LAST_ELEMENT);
}

static uint32_t element_count(const plait_body *body, plait_ref value)
{
    return type_element_count(body->module, value_type(body, value));
}

static int64_t literal_at(const plait_body *body, plait_ref op, uint32_t index)
{
    return literal_value(body->module, op_operand(body, op, index));
}

/* Whether what a composite needs of its operands follows from what is read of it. */
static bool passes_elements(const plait_body *body, plait_ref node)
{
    plait_meaning meaning = meaning_of(body, node);
    if (node_at(body, node)->flags & (NODE_VOLATILE | NODE_MARKED | NODE_MORE_RESULTS))
        return false;
    if (meaning == PLAIT_MEANING_ARGUMENT)
        return block_has_known_edges(body, node_block(body, node));
    /* An undefined lane must do no harm, so division is left out. */
    if (meaning_is_elementwise(meaning) || meaning == PLAIT_MEANING_VECTOR_SCALE)
        return op_has(body, node, PLAIT_TRAIT_SPECULATABLE);
    return meaning == PLAIT_MEANING_COPY || meaning == PLAIT_MEANING_SELECT ||
           meaning == PLAIT_MEANING_CONSTRUCT || meaning == PLAIT_MEANING_SHUFFLE ||
           (meaning == PLAIT_MEANING_INSERT && op_operand_count(body, node) > 2);
}

static element_set needed_by_shuffle(const plait_body *body, plait_ref op, uint32_t index, element_set read)
{
    int64_t first_count = element_count(body, op_operand(body, op, 0));
    element_set needed = 0;
    for (uint32_t lane = 0; lane + 2 < op_operand_count(body, op); lane++) {
        int64_t source = literal_at(body, op, lane + 2);
        if (read & element(lane) && (source >= first_count) == index)
            needed |= element(index ? source - first_count : source);
    }
    return first_count ? needed : ALL_ELEMENTS;
}

static element_set needed_by_construct(const plait_body *body, plait_ref op, uint32_t index, element_set read)
{
    if (op_operand_count(body, op) == element_count(body, op))
        return read & element(index) ? ALL_ELEMENTS : 0;
    if (entity_kind_of(body->module, value_type(body, op)) != TYPE_VECTOR ||
        element_count(body, op) > LAST_ELEMENT)
        return ALL_ELEMENTS;
    uint32_t first = 0, count = element_count(body, op_operand(body, op, index));
    for (uint32_t i = 0; i < index; i++)
        first += MAX(element_count(body, op_operand(body, op, i)), 1);
    if (first + count > LAST_ELEMENT)
        return ALL_ELEMENTS;
    return count ? read >> first & (element(count) - 1) : read & element(first) ? ALL_ELEMENTS : 0;
}

/* The elements of an operand that a node needs in order to give those in `read`. */
static element_set needed_of(const plait_body *body, plait_ref node, uint32_t index, element_set read)
{
    switch (meaning_of(body, node)) {
    case PLAIT_MEANING_SHUFFLE:
        return needed_by_shuffle(body, node, index, read);
    case PLAIT_MEANING_CONSTRUCT:
        return needed_by_construct(body, node, index, read);
    case PLAIT_MEANING_INSERT: {
        int64_t place = literal_at(body, node, 2);
        if (index == op_description(body, node)->value)
            return read & element(place) ? ALL_ELEMENTS : 0;
        return op_operand_count(body, node) == 3 && place < LAST_ELEMENT ? read & ~element(place) : read;
    }
    default:
        return !read || element_count(body, op_operand(body, node, index)) == element_count(body, node)
                   ? read
                   : ALL_ELEMENTS;
    }
}

static void find_composites(demand *self)
{
    const plait_body *body = self->body;
    FOR_EACH_NODE(node, body) {
        uint32_t count = type_element_count(body->module, node_at(body, node)->type);
        if (count) {
            self->all[node] = count > LAST_ELEMENT ? ALL_ELEMENTS : element(count) - 1;
            self->passes[node] = passes_elements(body, node);
        }
    }
}

static inline void need(demand *self, plait_ref operand, element_set elements)
{
    plait_ref value = local_or_none(operand);
    elements &= self->all[value];
    if (self->passes[value] && elements & ~self->read[value])
        VECTOR_PUSH(self->scratch, &self->pending, value);
    self->read[value] |= elements;
}

static void find_read_elements(demand *self)
{
    const plait_body *body = self->body;
    FOR_EACH_NODE(node, body) {
        if (op_has(body, node, PLAIT_TRAIT_DEBUG) || self->passes[node])
            continue;
        bool extracts = meaning_of(body, node) == PLAIT_MEANING_EXTRACT && op_operand_count(body, node) > 1 &&
                        literal_at(body, node, 1) >= 0;
        element_set elements = extracts ? element(literal_at(body, node, 1)) : ALL_ELEMENTS;
        for (uint32_t i = 0, count = op_operand_count(body, node); i < count; i++)
            need(self, op_operand(body, node, i), elements);
    }
    while (self->pending.count) {
        plait_ref node = VECTOR_POP(&self->pending);
        for (uint32_t i = 0; i < op_operand_count(body, node); i++)
            if (self->all[local_or_none(op_operand(body, node, i))])
                need(self, op_operand(body, node, i), needed_of(body, node, i, self->read[node]));
    }
}

static void drop_unread_work(plait_rewriter *rewriter, plait_ref op, element_set read)
{
    plait_body *body = rewriter->body;
    plait_meaning meaning = meaning_of(body, op);
    uint32_t value = op_description(body, op)->value;
    if (meaning == PLAIT_MEANING_INSERT && !needed_of(body, op, value, read) &&
        op_operand(body, op, 1 - value) != op) {
        rewriter_forget_value(rewriter, op);
        rewriter_replace(rewriter, op, op_operand(body, op, 1 - value));
        return;
    }
    for (uint32_t i = 0; i < op_operand_count(body, op) && meaning >= PLAIT_MEANING_CONSTRUCT; i++) {
        plait_ref operand = op_operand(body, op, i);
        if (!ref_is_local(operand) || constant_of(body, operand) || value_is_undef(body, operand) ||
            needed_of(body, op, i, read))
            continue;
        rewriter_insert_before(rewriter, op);
        plait_ref undefined = make_undefined(rewriter, op, value_type(body, operand));
        if (undefined)
            rewriter_set_operand(rewriter, op, i, undefined);
    }
}

static bool is_partly_read(const demand *self, plait_ref node)
{
    return self->passes[node] && self->read[node] != self->all[node];
}

/* The first op that puts a composite together; none if there is none. */
static plait_ref first_builder(const plait_body *body)
{
    for (plait_ref node = 1; node < body_node_limit(body); node++) {
        plait_meaning meaning = (plait_meaning)op_description(body, node)->meaning;
        if (meaning == PLAIT_MEANING_CONSTRUCT || meaning == PLAIT_MEANING_INSERT ||
            meaning == PLAIT_MEANING_SHUFFLE)
            return node;
    }
    return 0;
}

static plait_pass_result run(plait_pass_state *state)
{
    plait_rewriter *rewriter = plait_pass_rewriter(state);
    plait_body *body = rewriter->body;
    plait_ref limit = body_node_limit(body), first = first_builder(body);
    if (!first)
        return PLAIT_UNCHANGED;
    arena *scratch = pass_scratch(state);
    demand self = {body, scratch, .all = ARENA_ZEROED(scratch, element_set, limit),
                   .read = ARENA_ZEROED(scratch, element_set, limit),
                   .passes = ARENA_ZEROED(scratch, bool, limit)};
    find_composites(&self);
    find_read_elements(&self);
    for (plait_ref node = first; node < limit; node++)
        if (is_partly_read(&self, node) && node_is_op(body, node))
            drop_unread_work(rewriter, node, self.read[node]);
    if (!rewriter->changed)
        return PLAIT_UNCHANGED;
    /* A marker would show the elements that are no longer right. */
    for (plait_ref node = 1; node < limit; node++)
        if (is_partly_read(&self, node) && !node_is_erased(body, node))
            rewriter_forget_value(rewriter, node);
    eliminate_dead_code(rewriter, self.scratch);
    return pass_outcome_with_dominance(state);
}

const plait_pass_info dead_elements_pass = {
    .name = "eliminate-dead-elements",
    .summary = "Remove work on the lanes and members that nothing reads",
    .each_body = true,
    .only_optimizes = true,
    .run = run,
};
