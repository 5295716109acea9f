/* Brings returns out of constructs, adding as little code as structured control flow allows.
 *
 * A return leaves a construct by its merge block, for free if that block does nothing but return. After any
 * other loop, a flag says whether to return. A few guards (`if (c) return;`) take the rest of the function as
 * their other arm. If returns are still left inside constructs, they break out of a construct that runs once.
 */
#include "passes/merge_return/structured.h"

#include "analysis/constructs.h"
#include "ir/query.h"
#include "passes/split.h"
#include "passes/values.h"

enum {
    MOST_WIDENED_GUARDS = 4 /* beyond this many, one construct around them all is shorter */
};

typedef struct {
    plait_rewriter *rewriter;
    plait_body *body;
    arena *scratch;
    op_state model; /* of a return, without its operands */
    plait_ref type; /* of the result; none if there is none */

    construct_map map;
    u32_vector first_exit; /* by header, or 0 for the function: a list of the returning blocks to deal with */
    u32_vector next_exit;  /* by block */
    uint32_t surveyed_limit; /* of the blocks that the map knows */
    bool needs_repair;
} merger;

/* Building blocks. */

static plait_ref any_op(const merger *self)
{
    return block_at(self->body, body_entry(self->body))->first_op;
}

static void list_exit(merger *self, plait_block header, plait_block block)
{
    u32_vector_extend(self->scratch, &self->next_exit, body_block_limit(self->body));
    self->next_exit.items[block] = self->first_exit.items[header];
    self->first_exit.items[header] = block;
}

static void survey(merger *self)
{
    self->map = find_constructs(self->body, self->scratch);
    self->surveyed_limit = body_block_limit(self->body);
    self->first_exit.count = 0;
    u32_vector_extend(self->scratch, &self->first_exit, body_block_limit(self->body));
}

static plait_ref add_argument(merger *self, plait_block block, plait_ref type, plait_ref passed)
{
    plait_ref argument = rewriter_add_argument(self->rewriter, block, type);
    for (uint32_t i = 0; i < block_incoming_count(self->body, block); i++)
        rewriter_set_operand(self->rewriter, argument, i, passed);
    return argument;
}

static plait_ref undefined(merger *self, plait_ref type)
{
    return make_undefined(self->rewriter, any_op(self), type);
}

/* An argument for the result, if there is one, which the present edges leave undefined. */
static plait_ref add_result(merger *self, plait_block block)
{
    return self->type ? add_argument(self, block, self->type, undefined(self, self->type)) : 0;
}

static void append_return(merger *self, plait_block block, plait_ref result)
{
    op_state state = self->model;
    state.operands = &result;
    state.operand_count = result != 0;
    rewriter_insert_at_end(self->rewriter, block);
    rewriter_create(self->rewriter, &state);
}

/* Makes the header's listed returns branch to `target`. They pass their value to `result`, true to `flag`,
 * and nothing defined to its other arguments. */
static void redirect_exits(merger *self, plait_block header, plait_block target, plait_ref result,
                           plait_ref flag)
{
    plait_body *body = self->body;
    for (plait_block block = self->first_exit.items[header]; block; block = self->next_exit.items[block]) {
        plait_ref exit = block_terminator(body, block);
        plait_ref value = result ? op_operand(body, exit, 0) : 0;
        rewriter_insert_before(self->rewriter, exit);
        plait_ref edge = append_branch(self->rewriter, exit, target);
        rewriter_erase(self->rewriter, exit);
        FOR_EACH_ARGUMENT(argument, body, target) {
            plait_ref type = value_type(body, argument);
            plait_ref passed =
                argument == flag ? constant_uniform(body->module, type, 1) : undefined(self, type);
            rewriter_set_edge_value(self->rewriter, edge, argument, argument == result ? value : passed);
        }
    }
}

/* Whether a return may as well branch to this block: it only returns, or is never reached. */
static bool is_bare(const plait_body *body, plait_block block)
{
    plait_ref op = block_at(body, block)->first_op;
    while (op_has(body, op, PLAIT_TRAIT_DEBUG))
        op = node_at(body, op)->next;
    return meaning_of(body, op) == PLAIT_MEANING_RETURN || meaning_of(body, op) == PLAIT_MEANING_UNREACHABLE;
}

/* Leaves a construct by its bare merge block. If that did not return before, it is listed under `outer`. */
static void return_at_merge(merger *self, plait_block header, plait_block outer)
{
    plait_body *body = self->body;
    plait_block merge = block_at(body, header)->merge;
    plait_ref result = 0;
    if (!block_returns(body, merge)) {
        result = add_result(self, merge);
        rewriter_clear_block(self->rewriter, merge);
        append_return(self, merge, result);
        list_exit(self, outer, merge);
    } else if (self->type) {
        result = op_operand(body, block_terminator(body, merge), 0);
        if (meaning_of(body, result) != PLAIT_MEANING_ARGUMENT || node_block(body, result) != merge)
            result = add_argument(self, merge, self->type, result);
        rewriter_set_operand(self->rewriter, block_terminator(body, merge), 0, result);
    }
    /* What its markers describe holds on only some of the paths that now lead here. */
    while (block_at(body, merge)->first_op != block_terminator(body, merge))
        rewriter_erase(self->rewriter, block_at(body, merge)->first_op);
    redirect_exits(self, header, merge, result, 0);
}

/* Loops. */

/* The edges that leave a loop. */
static u32_vector find_breaks(const merger *self, plait_block header)
{
    const plait_body *body = self->body;
    plait_block merge = block_at(body, header)->merge;
    u32_vector edges = {0};
    for (uint32_t i = 0; i < block_incoming_count(body, merge); i++) {
        plait_block from = block_predecessor(body, merge, i);
        if (from == header || (from < self->surveyed_limit && self->map.places[from].loop == header))
            VECTOR_PUSH(self->scratch, &edges, block_incoming(body, merge, i));
    }
    return edges;
}

/* Leaves a loop by a new merge block, which then returns or goes on, as a flag says. */
static void return_after_loop(merger *self, plait_block header)
{
    plait_rewriter *rewriter = self->rewriter;
    plait_body *body = self->body;
    u32_vector breaks = find_breaks(self, header);
    plait_block check = gather_edges(rewriter, block_at(body, header)->merge, breaks.items, breaks.count);
    plait_block returning = rewriter_create_block(rewriter, check);
    plait_block onward = rewriter_create_block(rewriter, returning);
    rewriter_set_structure(rewriter, header, check, block_at(body, header)->continue_target);
    rewriter_set_structure(rewriter, check, onward, 0);
    rewriter_insert_at_end(rewriter, onward);
    rewriter_move_rest(rewriter, block_at(body, check)->first_op);

    plait_ref boolean = body->module->format->integer_type(body->module, 1);
    plait_ref flag = add_argument(self, check, boolean, constant_uniform(body->module, boolean, 0));
    plait_ref result = add_result(self, check);
    plait_ref operands[] = {flag, rewriter_create_edge(rewriter, returning),
                            rewriter_create_edge(rewriter, onward)};
    rewriter_insert_at_end(rewriter, check);
    build_op(rewriter, any_op(self), PLAIT_MEANING_COND_BRANCH, 0, operands, 3);
    append_return(self, returning, result);
    list_exit(self, self->map.places[header].loop, returning);
    redirect_exits(self, header, check, result, flag);
    self->needs_repair = true;
}

static void leave_loops(merger *self)
{
    plait_body *body = self->body;
    survey(self);
    FOR_EACH_BLOCK(block, body, body->first_region) {
        if (block_returns(body, block) && self->map.places[block].is_reached) {
            list_exit(self, self->map.places[block].loop, block);
        } else if (block_returns(body, block)) {
            plait_ref exit = block_terminator(body, block);
            rewriter_insert_before(self->rewriter, exit);
            build_op(self->rewriter, exit, PLAIT_MEANING_UNREACHABLE, 0, NULL, 0);
            rewriter_erase(self->rewriter, exit);
        }
    }
    for (uint32_t place = self->map.order.count; place-- > 0;) {
        plait_block header = self->map.order.items[place];
        if (!self->first_exit.items[header])
            continue;
        if (is_bare(body, block_at(body, header)->merge))
            return_at_merge(self, header, self->map.places[header].loop);
        else
            return_after_loop(self, header);
    }
}

/* Selections. */

/* The construct that a return in this block leaves next. */
static plait_block next_to_leave(const merger *self, plait_block block)
{
    const construct_place *place = &self->map.places[block];
    return place->breakable ? place->breakable : place->header;
}

/* Lists each return under the construct that it leaves next, and gives the set of all that must be left. */
static bool *list_selection_exits(merger *self)
{
    survey(self);
    bool *is_left = ARENA_ZEROED(self->scratch, bool, body_block_limit(self->body));
    for (uint32_t i = 0; i < self->map.order.count; i++) {
        plait_block block = self->map.order.items[i];
        if (!block_returns(self->body, block))
            continue;
        list_exit(self, next_to_leave(self, block), block);
        while ((block = next_to_leave(self, block)) && !is_left[block])
            is_left[block] = true;
    }
    return is_left;
}

/* Whether all that follows a selection can become part of it: its merge block joins nothing, and nothing
 * goes on to an outer one. */
static bool can_widen(const merger *self, plait_block header, const u32_vector *widened)
{
    const plait_body *body = self->body;
    plait_block merge = block_at(body, header)->merge;
    if (widened->count == MOST_WIDENED_GUARDS || block_incoming_count(body, merge) > 1 ||
        meaning_of(body, block_terminator(body, header)) != PLAIT_MEANING_COND_BRANCH)
        return false;
    if (block_incoming_count(body, merge)) {
        plait_block from = block_predecessor(body, merge, 0);
        if (from != header && meaning_of(body, block_terminator(body, from)) != PLAIT_MEANING_BRANCH)
            return false;
    }
    plait_block outer = self->map.places[header].header;
    for (uint32_t i = 0; i < widened->count; i++)
        if (widened->items[i] == outer)
            return true;
    return !outer || !block_incoming_count(body, block_at(body, outer)->merge);
}

/* Gives a bare merge block to every selection that is left, or changes nothing and returns false. */
static bool widen_guards(merger *self, const bool *is_left)
{
    plait_body *body = self->body;
    u32_vector widened = {0};
    for (uint32_t i = 0; i < self->map.order.count; i++) {
        plait_block header = self->map.order.items[i];
        if (!is_left[header] || is_bare(body, block_at(body, header)->merge))
            continue;
        if (!can_widen(self, header, &widened))
            return false;
        VECTOR_PUSH(self->scratch, &widened, header);
    }
    while (widened.count) {
        plait_block merge =
            rewriter_create_block(self->rewriter, region_at(body, body->first_region)->last_block);
        rewriter_insert_at_end(self->rewriter, merge);
        build_op(self->rewriter, any_op(self), PLAIT_MEANING_UNREACHABLE, 0, NULL, 0);
        rewriter_set_structure(self->rewriter, VECTOR_POP(&widened), merge, 0);
    }
    return true;
}

/* Opens a construct that runs once, at the end of `block`. Only a loop can be left from inside a switch. */
static void open_wrapper(merger *self, plait_block block, plait_block merge, bool is_loop)
{
    plait_rewriter *rewriter = self->rewriter;
    plait_body *body = self->body;
    plait_block inside = split_block(rewriter, block_terminator(body, block));
    if (is_loop) {
        plait_block header = split_block(rewriter, block_terminator(body, block));
        plait_block never = rewriter_create_block(rewriter, block_at(body, merge)->previous);
        rewriter_insert_at_end(rewriter, never);
        append_branch(rewriter, any_op(self), header);
        rewriter_set_structure(rewriter, header, merge, never);
        return;
    }
    plait_ref selector =
        constant_uniform(body->module, body->module->format->integer_type(body->module, 32), 0);
    plait_ref branch = block_terminator(body, block);
    rewriter_insert_before(rewriter, branch);
    build_op(rewriter, branch, PLAIT_MEANING_SWITCH, 0,
             (plait_ref[]){selector, rewriter_create_edge(rewriter, inside)}, 2);
    rewriter_erase(rewriter, branch);
    rewriter_set_structure(rewriter, block, merge, 0);
}

static void break_out_of_wrapper(merger *self)
{
    plait_body *body = self->body;
    plait_block first = 0;
    plait_block outermost = 0;
    bool has_switch = false;
    self->first_exit.items[0] = 0;
    for (uint32_t i = 0; i < self->map.order.count; i++) {
        plait_block block = self->map.order.items[i];
        outermost = self->map.places[block].depth ? outermost : block;
        if (!block_returns(body, block))
            continue;
        first = first ? first : outermost;
        has_switch |= self->map.places[block].breakable != 0;
        list_exit(self, 0, block);
    }
    plait_block merge =
        rewriter_create_block(self->rewriter, region_at(body, body->first_region)->last_block);
    plait_ref result = add_result(self, merge);
    redirect_exits(self, 0, merge, result, 0);
    append_return(self, merge, result);
    open_wrapper(self, first, merge, has_switch);
}

static void leave_selections(merger *self)
{
    if (!widen_guards(self, list_selection_exits(self))) {
        break_out_of_wrapper(self);
        return;
    }
    list_selection_exits(self);
    for (uint32_t place = self->map.order.count; place-- > 0;) {
        plait_block header = self->map.order.items[place];
        if (self->first_exit.items[header] && is_bare(self->body, block_at(self->body, header)->merge))
            return_at_merge(self, header, next_to_leave(self, header));
    }
}

bool lift_returns(plait_rewriter *rewriter, plait_ref model, plait_ref type, arena *scratch)
{
    const ir_node *node = node_at(rewriter->body, model);
    merger self = {
        rewriter, rewriter->body, scratch, {.code = node->code, .location = node->location}, .type = type};
    leave_loops(&self);
    leave_selections(&self);
    return self.needs_repair;
}
