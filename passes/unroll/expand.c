/* The loop's own blocks become the first turn, so a nest is not copied and erased again at each level. They
 * are the pattern for the other turns, and so change last. */
#include "passes/unroll/expand.h"

#include "ir/query.h"
#include "passes/cfg.h"
#include "passes/fold/fold.h"
#include "passes/split.h"

enum {
    MOST_FOLDED_OPERANDS = 4
};

typedef struct {
    plait_ref node;
    plait_ref value;
} known_value;

typedef struct {
    cloner *copier;
    plait_rewriter *rewriter;
    plait_body *body;
    const counted_loop *loop;
    plait_block exiting;
    plait_ref onward_edge;          /* the exiting block's other edge */
    plait_block last;               /* of the new blocks */
    plait_ref *passed;              /* room for a value for each of the header's arguments */
    plait_ref node_limit;           /* before any copy was made */
    VECTOR(known_value) first_turn; /* the header's arguments, and the ops that fold */
} expansion;

/* The one edge by which a block goes on in a turn that is not the last; none if there is a choice. */
static plait_ref only_edge(const expansion *self, plait_block block)
{
    plait_ref terminator = block_terminator(self->body, block);
    if (block == self->exiting)
        return self->onward_edge;
    return meaning_of(self->body, terminator) == PLAIT_MEANING_BRANCH ? op_operand(self->body, terminator, 0)
                                                                      : 0;
}

/* Whether the block's copy can simply continue that of its predecessor. */
static bool joins_predecessor(const expansion *self, plait_block block)
{
    const ir_block *joined = block_at(self->body, block);
    if (joined->incoming_count != 1 || joined->first_argument)
        return false;
    plait_block from = block_predecessor(self->body, block, 0);
    return only_edge(self, from) &&
           (!joined->merge_of || (joined->merge_of == from && from == self->exiting));
}

static bool fold_copy(const expansion *self, plait_ref op)
{
    const plait_body *body = self->body;
    uint32_t count = op_operand_count(body, op);
    if (!body->module->format->constants_are_operands || count > MOST_FOLDED_OPERANDS ||
        !op_has(body, op, PLAIT_TRAIT_PURE) || !value_type(body, op))
        return false;
    plait_ref operands[MOST_FOLDED_OPERANDS];
    for (uint32_t i = 0; i < count; i++) {
        operands[i] = cloned_value(self->copier, op_operand(body, op, i));
        if (ref_is_local(operands[i]) ||
            (!ref_is_literal(body->module, operands[i]) && !constant_of(body, operands[i])))
            return false;
    }
    self->copier->values[op] = fold_op(body, op, operands);
    return self->copier->values[op] != 0;
}

static void copy_block(const expansion *self, plait_block block)
{
    plait_body *body = self->body;
    plait_ref edge = only_edge(self, block);
    bool keeps_terminator = block != self->exiting && edge != self->loop->edges.back_edge &&
                            !(edge && joins_predecessor(self, edge_target(body, edge)));
    rewriter_insert_at_end(self->rewriter, self->copier->blocks[block]);
    FOR_EACH_OP(op, body, block)
        if (node_at(body, op)->next ? !fold_copy(self, op) : keeps_terminator)
            clone_op(self->copier, op);
    if (block != self->loop->edges.header && block != self->exiting)
        clone_structure(self->copier, block);
}

static void end_exiting_copy(const expansion *self, plait_ref edge)
{
    plait_ref branch = block_terminator(self->body, self->exiting);
    rewriter_insert_before(self->rewriter, branch);
    rewriter_insert_at_end(self->rewriter, self->copier->blocks[self->exiting]);
    build_branch(self->rewriter, branch, edge);
}

/* An edge that stands for the exiting block's onward one in the turn just copied. */
static plait_ref copy_onward_edge(const expansion *self)
{
    plait_body *body = self->body;
    plait_block onward = edge_target(body, self->onward_edge);
    plait_ref copy = rewriter_create_edge(self->rewriter, self->copier->blocks[onward]);
    FOR_EACH_ARGUMENT(argument, body, onward)
        rewriter_set_edge_value(self->rewriter, copy, self->copier->values[argument],
                                cloned_value(self->copier, edge_value(body, self->onward_edge, argument)));
    return copy;
}

static void enter_header(const expansion *self, plait_ref edge)
{
    uint32_t count = 0;
    FOR_EACH_ARGUMENT(argument, self->body, self->loop->edges.header)
        self->passed[count++] = cloned_value(self->copier, edge_value(self->body, edge, argument));
    count = 0;
    FOR_EACH_ARGUMENT(argument, self->body, self->loop->edges.header)
        self->copier->values[argument] = self->passed[count++];
}

/* Appends one more turn to `start`. */
static void copy_turn(expansion *self, plait_block start, uint32_t block_count)
{
    cloner *copier = self->copier;
    const plait_block *blocks = self->loop->blocks;
    enter_header(self, self->loop->edges.back_edge);
    copier->blocks[blocks[0]] = start;
    for (uint32_t i = 1; i < block_count; i++) {
        if (joins_predecessor(self, blocks[i]))
            copier->blocks[blocks[i]] = copier->blocks[block_predecessor(self->body, blocks[i], 0)];
        else
            self->last = clone_block(copier, blocks[i], self->last);
    }
    for (uint32_t i = 0; i < block_count; i++)
        copy_block(self, blocks[i]);
    clone_finish(copier);
}

static void evaluate_first_turn(expansion *self)
{
    const plait_body *body = self->body;
    cloner *copier = self->copier;
    enter_header(self, self->loop->edges.entry_edge);
    FOR_EACH_ARGUMENT(argument, body, self->loop->edges.header)
        VECTOR_PUSH(copier->scratch, &self->first_turn, (known_value){argument, copier->values[argument]});
    for (uint32_t i = 0; i < self->loop->block_count; i++) {
        copier->blocks[self->loop->blocks[i]] = self->loop->blocks[i];
        FOR_EACH_OP(op, body, self->loop->blocks[i])
            if (fold_copy(self, op))
                VECTOR_PUSH(copier->scratch, &self->first_turn, (known_value){op, copier->values[op]});
    }
}

static void list_later_uses(const expansion *self, plait_ref value, u32_vector *uses)
{
    const cloner *copier = self->copier;
    FOR_EACH_USE(use, self->body, value) {
        plait_ref user = use_user(self->body, use);
        plait_block block = node_block(self->body, user);
        if (user < self->node_limit && (block >= copier->block_limit || !copier->blocks[block]))
            VECTOR_PUSH(copier->scratch, uses, use);
    }
}

/* What follows the loop sees the values of the last turn. One of those may be another value of the first, so
 * all the uses are listed before any changes. */
static void redirect_later_uses(const expansion *self)
{
    plait_body *body = self->body;
    u32_vector uses = {0};
    for (uint32_t i = 0; i < self->loop->last_turn_block_count; i++) {
        FOR_EACH_ARGUMENT(argument, body, self->loop->blocks[i])
            list_later_uses(self, argument, &uses);
        FOR_EACH_OP(op, body, self->loop->blocks[i])
            for (plait_ref value = op; value < op + op_result_count(body, op); value++)
                list_later_uses(self, value, &uses);
    }
    for (uint32_t i = 0; i < uses.count; i++) {
        plait_ref user = use_user(body, uses.items[i]);
        uint32_t index = use_index(body, uses.items[i]);
        rewriter_set_operand(self->rewriter, user, index,
                             cloned_value(self->copier, op_operand(body, user, index)));
    }
}

/* Returns the block where they start. */
static plait_block copy_later_turns(expansion *self)
{
    const counted_loop *loop = self->loop;
    plait_block latch = edge_source(self->body, loop->edges.back_edge);
    plait_block onward = edge_target(self->body, self->onward_edge);
    plait_block first = self->last = rewriter_create_block(self->rewriter, latch), start = first;
    for (uint32_t turn = 1; turn < loop->repeats; turn++) {
        copy_turn(self, start, loop->block_count);
        if (onward != loop->edges.header && !joins_predecessor(self, onward))
            end_exiting_copy(self, copy_onward_edge(self));
        start = self->copier->blocks[latch];
    }
    copy_turn(self, start, loop->last_turn_block_count);
    redirect_later_uses(self);
    end_exiting_copy(self, rewriter_copy_edge(self->rewriter, loop->edges.exit_edge));
    return first;
}

static void lead_to_copies(const expansion *self, plait_block start)
{
    plait_body *body = self->body;
    plait_block latch = edge_source(body, self->loop->edges.back_edge);
    if (latch != self->exiting)
        cfg_set_branch(self->rewriter, self->exiting, block_terminator(body, self->exiting),
                       self->onward_edge);
    cfg_set_branch(self->rewriter, latch, block_terminator(body, latch),
                   rewriter_create_edge(self->rewriter, start));
}

static void leave_at_once(const expansion *self)
{
    const counted_loop *loop = self->loop;
    cfg_set_branch(self->rewriter, self->exiting, block_terminator(self->body, self->exiting),
                   loop->edges.exit_edge);
    for (uint32_t i = loop->block_count; i-- > loop->last_turn_block_count;)
        rewriter_clear_block(self->rewriter, loop->blocks[i]);
    for (uint32_t i = loop->last_turn_block_count; i < loop->block_count; i++)
        rewriter_erase_block(self->rewriter, loop->blocks[i]);
}

static void apply_first_turn(const expansion *self)
{
    for (uint32_t i = 0; i < self->first_turn.count; i++) {
        known_value known = self->first_turn.items[i];
        if (!node_is_erased(self->body, known.node))
            rewriter_replace(self->rewriter, known.node, known.value);
    }
}

/* Later loops in the same body may use values of the first turn, and must not see these copies. */
static void forget_copies(const expansion *self)
{
    const plait_body *body = self->body;
    for (uint32_t i = 0; i < self->loop->block_count; i++) {
        plait_block block = self->loop->blocks[i];
        self->copier->blocks[block] = 0;
        FOR_EACH_ARGUMENT(argument, body, block)
            self->copier->values[argument] = 0;
        FOR_EACH_OP(op, body, block)
            for (plait_ref value = op; value < op + op_result_count(body, op); value++)
                self->copier->values[value] = 0;
    }
}

void expand_loop(cloner *copier, const counted_loop *loop)
{
    plait_body *body = copier->rewriter->body;
    const loop_edges *edges = &loop->edges;
    plait_ref branch = edge_at(body, edges->exit_edge)->op;
    expansion self = {
        .copier = copier,
        .rewriter = copier->rewriter,
        .body = body,
        .loop = loop,
        .exiting = node_block(body, branch),
        .onward_edge = op_operand(body, branch, op_operand(body, branch, 1) == edges->exit_edge ? 2 : 1),
        .node_limit = body_node_limit(body),
        .passed = ARENA_ARRAY(copier->scratch, plait_ref, block_argument_count(body, edges->header)),
    };
    evaluate_first_turn(&self);
    plait_block second = loop->repeats ? copy_later_turns(&self) : 0;
    forget_copies(&self);
    rewriter_set_structure(self.rewriter, edges->header, 0, 0);
    rewriter_set_structure(self.rewriter, self.exiting, 0, 0);
    if (second)
        lead_to_copies(&self, second);
    else
        leave_at_once(&self);
    apply_first_turn(&self);
}
