#include "passes/inline/splice.h"

#include "analysis/constructs.h"
#include "ir/query.h"
#include "passes/split.h"
#include "passes/values.h"

/* Sites. */

/* None inside an op of which too little is known. A loop's turns can share storage, as they never overlap. */
static plait_block frame_inside(const plait_body *body, plait_ref op, plait_region region, plait_block outer)
{
    if (op_has(body, op, PLAIT_TRAIT_OPAQUE | PLAIT_TRAIT_GRAPH_REGIONS) || !outer)
        return 0;
    plait_meaning meaning = meaning_of(body, op);
    bool is_scope = op_has(body, op, PLAIT_TRAIT_ALLOCATION_SCOPE) && meaning != PLAIT_MEANING_FOR;
    return is_scope || !meaning ? region_at(body, region)->first_block : outer;
}

inline_sites find_inline_sites(const plait_body *body, bool finds_continues, arena *memory)
{
    inline_sites sites = {0};
    plait_block *frames = ARENA_ZEROED(memory, plait_block, body->region_size.count);
    frames[body->first_region] = body_entry(body);
    const construct_place *places = NULL;
    if (finds_continues && body->module->format->is_structured(body->module))
        places = find_constructs(body, memory).places;
    for (plait_ref op = 0; (op = body_next_op(body, op));) {
        plait_block block = node_at(body, op)->parent;
        plait_region region = block_at(body, block)->region;
        FOR_EACH_REGION(inner, body, op_first_region(body, op))
            frames[inner] = frame_inside(body, op, inner, frames[region]);
        if (meaning_of(body, op) == PLAIT_MEANING_CALL && frames[region])
            VECTOR_PUSH(memory, &sites,
                        (inline_site){op, frames[region], region != body->first_region,
                                      places && places[block].in_continue});
    }
    return sites;
}

bool can_splice(const plait_body *body, const inline_site *site, const inline_callee *callee)
{
    if (!callee->body || (site->in_continue && callee->has_dead_end))
        return false;
    if (callee->has_branches && (site->is_nested || !can_build(body, site->call, PLAIT_MEANING_BRANCH, 0)))
        return false;
    return callee_fits_call(callee, body, site->call);
}

/* Copying. */

typedef struct {
    cloner *copier;
    plait_rewriter *rewriter;
    const plait_body *source;
    const inline_site *site;
    const inline_callee *callee;
} splice;

/* What a value becomes when it takes the place of a parameter or a result that may be marked. */
static plait_ref keep_mark(const splice *self, plait_ref value, ir_node replaced)
{
    if (!would_lose_mark(self->rewriter->body, &replaced, value))
        return value;
    rewriter_insert_before(self->rewriter, self->site->call);
    plait_ref copy = make_marked_copy(self->rewriter, self->site->call, replaced, value);
    return copy ? copy : value;
}

static void pass_arguments(const splice *self)
{
    uint32_t index = 1;
    FOR_EACH_ARGUMENT(parameter, self->source, body_entry(self->source)) {
        plait_ref argument = op_operand(self->rewriter->body, self->site->call, index++);
        self->copier->values[parameter] = keep_mark(self, argument, *node_at(self->source, parameter));
    }
}

/* The storage moves to the frame, but is initialized anew at each call. */
static void copy_storage(const splice *self, plait_ref local)
{
    plait_rewriter *rewriter = self->rewriter;
    rewriter_insert_at_start(rewriter, self->site->frame);
    for (uint32_t i = 0; i < op_operand_count(self->source, local); i++)
        if (ref_is_local(op_operand(self->source, local, i))) {
            clone_op(self->copier, op_operand(self->source, local, i));
            clone_finish(self->copier);
        }
    plait_ref copy = clone_op(self->copier, local);
    clone_finish(self->copier);
    plait_ref initial = meaning_of(self->source, local) ? op_value(rewriter->body, copy) : 0;
    if (!initial || op_description(self->source, local)->value == 0)
        return;
    uint32_t count = op_description(self->source, local)->value;
    rewriter_set_operands(rewriter, copy, op_operands(self->source, local), count);
    rewriter_insert_before(rewriter, self->site->call);
    BUILD(rewriter, copy, STORE, 0, copy, initial);
}

/* A marker may say that the body defines the callee, or declare a variable at a parameter that has become a
 * computed address. */
static bool is_stale_marker(const splice *self, plait_ref op)
{
    const plait_body *source = self->source;
    if (!op_has(source, op, PLAIT_TRAIT_DEBUG))
        return false;
    for (uint32_t i = 0; i < op_operand_count(source, op); i++)
        if (op_operand(source, op, i) == self->callee->symbol)
            return true;
    if (meaning_of(source, op) != PLAIT_MEANING_DEBUG_DECLARE ||
        !source->module->format->markers_need_variable ||
        meaning_of(source, op_address(source, op)) != PLAIT_MEANING_ARGUMENT)
        return false;
    const plait_body *body = self->rewriter->body;
    plait_ref address = cloned_value(self->copier, op_address(source, op));
    return meaning_of(body, address) != PLAIT_MEANING_LOCAL &&
           !(meaning_of(body, address) == PLAIT_MEANING_ARGUMENT &&
             node_block(body, address) == body_entry(body));
}

/* Copies all but storage and a return to the insertion point. */
static void copy_ops(const splice *self, plait_block block)
{
    const plait_body *source = self->source;
    bool is_entry = block == body_entry(source);
    FOR_EACH_OP(op, source, block)
        if (meaning_of(source, op) != PLAIT_MEANING_RETURN &&
            !(is_entry && op_allocates_on_stack(source, op)) && !is_stale_marker(self, op))
            clone_op(self->copier, op);
    clone_structure(self->copier, block);
}

static plait_ref returned_value(const splice *self, plait_ref exit, uint32_t index)
{
    return cloned_value(self->copier, op_operand(self->source, exit, index));
}

static void replace_result(const splice *self, plait_ref result, plait_ref value)
{
    value = keep_mark(self, value, *node_at(self->rewriter->body, result));
    rewriter_replace_uses(self->rewriter, result, value);
}

static void take_results(const splice *self, plait_ref exit)
{
    for (uint32_t i = 0; i < op_operand_count(self->source, exit); i++)
        replace_result(self, self->site->call + i, returned_value(self, exit, i));
}

/* Makes every return a branch to `rest`. */
static void gather_results(const splice *self, plait_block rest, const u32_vector *exits)
{
    plait_rewriter *rewriter = self->rewriter;
    plait_body *body = rewriter->body;
    plait_ref call = self->site->call;
    for (uint32_t i = 0; i < exits->count; i++) {
        rewriter_insert_at_end(rewriter, self->copier->blocks[node_block(self->source, exits->items[i])]);
        rewriter->location = node_at(body, call)->location;
        append_branch(rewriter, call, rest);
    }
    if (exits->count == 1) {
        take_results(self, exits->items[0]);
        return;
    }
    for (uint32_t result = 0; result < call_result_count(body, call); result++) {
        plait_ref type = value_type(body, call + result);
        if (!exits->count && body->module->format->constants_are_operands) {
            replace_result(self, call + result, make_undefined(rewriter, call, type));
            continue;
        }
        plait_ref argument = rewriter_add_argument(rewriter, rest, type);
        for (uint32_t i = 0; i < exits->count; i++)
            rewriter_set_operand(rewriter, argument, i, returned_value(self, exits->items[i], result));
        replace_result(self, call + result, argument);
    }
}

static void copy_blocks(const splice *self, bool keeps_rest_apart)
{
    plait_rewriter *rewriter = self->rewriter;
    const plait_body *source = self->source;
    plait_ref call = self->site->call;
    if (block_at(rewriter->body, node_block(rewriter->body, call))->continue_target)
        empty_loop_header(rewriter, node_block(rewriter->body, call));

    plait_block first = node_block(rewriter->body, call);
    plait_block last = self->copier->blocks[body_entry(source)] = first;
    u32_vector exits = {0};
    FOR_EACH_BLOCK(block, source, source->first_region) {
        if (block != body_entry(source))
            last = clone_block(self->copier, block, last);
        if (meaning_of(source, block_terminator(source, block)) == PLAIT_MEANING_RETURN)
            VECTOR_PUSH(self->copier->scratch, &exits, block_terminator(source, block));
    }
    plait_block exit_block = exits.count == 1 ? self->copier->blocks[node_block(source, exits.items[0])] : 0;
    bool shares_block = exit_block && exit_block != first && !keeps_rest_apart;
    plait_block rest = shares_block ? exit_block : rewriter_create_block(rewriter, last);
    rewriter_move_structure(rewriter, first, rest);

    FOR_EACH_BLOCK(block, source, source->first_region) {
        rewriter_insert_at_end(rewriter, self->copier->blocks[block]);
        if (block == body_entry(source))
            rewriter_insert_before(rewriter, call);
        copy_ops(self, block);
    }
    clone_finish(self->copier);
    rewriter_insert_at_end(rewriter, rest);
    rewriter_move_rest(rewriter, call);
    if (shares_block)
        take_results(self, exits.items[0]);
    else
        gather_results(self, rest, &exits);
}

void splice_call(cloner *copier, const inline_site *site, const inline_callee *callee, bool keeps_rest_apart)
{
    plait_rewriter *rewriter = copier->rewriter;
    const plait_body *source = callee->body;
    const splice self = {copier, rewriter, source, site, callee};
    plait_block entry = body_entry(source);
    copier->is_inlining = true;
    copier->call_location = node_at(rewriter->body, site->call)->location;

    pass_arguments(&self);
    FOR_EACH_OP(op, source, entry)
        if (op_allocates_on_stack(source, op))
            copy_storage(&self, op);
    if (callee->has_branches) {
        copy_blocks(&self, keeps_rest_apart);
    } else {
        rewriter_insert_before(rewriter, site->call);
        copy_ops(&self, entry);
        clone_finish(copier);
        take_results(&self, block_terminator(source, entry));
    }
    /* Only ill-typed code uses a void result. */
    if (value_type(rewriter->body, site->call) && value_is_used(rewriter->body, site->call))
        replace_result(&self, site->call,
                       make_undefined(rewriter, site->call, value_type(rewriter->body, site->call)));
    rewriter_erase(rewriter, site->call);
}
