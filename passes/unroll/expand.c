#include "passes/unroll/expand.h"

#include "ir/query.h"
#include "passes/fold/fold.h"
#include "passes/split.h"

enum {
    MOST_FOLDED_OPERANDS = 4
};

typedef struct {
    cloner *copier;
    plait_rewriter *rewriter;
    plait_body *body;
    const counted_loop *loop;
    plait_block exiting;
    plait_ref onward_edge; /* the exiting block's other edge */
    plait_block last;      /* of the new blocks */
    plait_ref *passed;     /* room for a value for each of the header's arguments */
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

/* Ends the exiting block's copy with a branch that stands for one of its edges. */
static void follow_edge(const expansion *self, plait_ref edge, plait_block target)
{
    plait_body *body = self->body;
    plait_ref branch = block_terminator(body, self->exiting);
    rewriter_insert_before(self->rewriter, branch);
    rewriter_insert_at_end(self->rewriter, self->copier->blocks[self->exiting]);
    plait_ref copy = append_branch(self->rewriter, branch, target);
    plait_ref argument = block_at(body, target)->first_argument;
    FOR_EACH_ARGUMENT(original, body, edge_target(body, edge)) {
        rewriter_set_edge_value(self->rewriter, copy, argument,
                                cloned_value(self->copier, edge_value(body, edge, original)));
        argument = node_at(body, argument)->next;
    }
}

/* Appends one turn to `start`. */
static void copy_turn(expansion *self, plait_block start, plait_ref edge_in, uint32_t block_count)
{
    cloner *copier = self->copier;
    const plait_block *blocks = self->loop->blocks;
    uint32_t count = 0;
    FOR_EACH_ARGUMENT(argument, self->body, blocks[0])
        self->passed[count++] = cloned_value(copier, edge_value(self->body, edge_in, argument));
    count = 0;
    FOR_EACH_ARGUMENT(argument, self->body, blocks[0])
        copier->values[argument] = self->passed[count++];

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

/* The header stays, as other constructs may name it, and leads to the copies. */
static void erase_original(const expansion *self, plait_block start)
{
    plait_rewriter *rewriter = self->rewriter;
    plait_body *body = self->body;
    const counted_loop *loop = self->loop;
    plait_block header = loop->edges.header;
    for (uint32_t i = 0; i < loop->last_turn_block_count; i++) {
        FOR_EACH_ARGUMENT(argument, body, loop->blocks[i])
            rewriter_replace_uses(rewriter, argument, cloned_value(self->copier, argument));
        FOR_EACH_OP(op, body, loop->blocks[i])
            for (plait_ref value = op; value < op + op_result_count(body, op); value++)
                rewriter_replace_uses(rewriter, value, cloned_value(self->copier, value));
    }
    rewriter_insert_before(rewriter, block_at(body, header)->first_op);
    plait_ref branch =
        edge_at(body, append_branch(rewriter, block_terminator(body, self->exiting), start))->op;
    for (uint32_t i = loop->block_count; --i;)
        rewriter_clear_block(rewriter, loop->blocks[i]);
    while (block_terminator(body, header) != branch)
        rewriter_erase(rewriter, block_terminator(body, header));
    while (block_at(body, header)->last_argument)
        rewriter_erase_argument(rewriter, block_at(body, header)->last_argument);
    rewriter_set_structure(rewriter, header, 0, 0);
    for (uint32_t i = 1; i < loop->block_count; i++)
        rewriter_erase_block(rewriter, loop->blocks[i]);
}

/* Later loops in the same body must not see these copies. */
static void forget_copies(const expansion *self)
{
    for (uint32_t i = 0; i < self->loop->block_count; i++)
        self->copier->blocks[self->loop->blocks[i]] = 0;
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
        .last = rewriter_create_block(copier->rewriter, edges->header),
        .passed = ARENA_ARRAY(copier->scratch, plait_ref, block_argument_count(body, edges->header)),
    };
    plait_block first = self.last;
    plait_block start = first;
    plait_block onward = edge_target(body, self.onward_edge);
    for (uint32_t turn = 0; turn < loop->repeats; turn++) {
        copy_turn(&self, start, turn ? edges->back_edge : edges->entry_edge, loop->block_count);
        if (onward != edges->header && !joins_predecessor(&self, onward))
            follow_edge(&self, self.onward_edge, copier->blocks[onward]);
        start = copier->blocks[edge_source(body, edges->back_edge)];
    }
    copy_turn(&self, start, loop->repeats ? edges->back_edge : edges->entry_edge,
              loop->last_turn_block_count);
    follow_edge(&self, edges->exit_edge, edge_target(body, edges->exit_edge));
    erase_original(&self, first);
    forget_copies(&self);
}
