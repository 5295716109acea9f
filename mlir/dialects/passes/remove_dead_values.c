/* Removes dead code, and the parameters and results of private functions that nothing uses.
 *
 * A round changes and summarizes the bodies in parallel, then merges the summaries to decide what the next
 * one drops. Each round reaches one call further. */
#include "analysis/symbol_uses.h"
#include "ir/query.h"
#include "mlir/dialects/passes/passes.h"
#include "mlir/dialects/symbols.h"
#include "passes/dead_code.h"

enum {
    OPTION_CANONICALIZE
};

enum {
    MOST_ROUNDS = 32
};

/* A bit for each of the first 64 parameters or results. Later ones always stay. */
typedef uint64_t position_set;

typedef struct {
    position_set parameters, results;
} dead_positions;

typedef struct {
    plait_ref call;
    plait_ref callee; /* in the module's body */
    position_set used_results;
} call_summary;

typedef struct {
    plait_body *body;
    VECTOR(call_summary) calls; /* these two are on malloc */
    u32_vector other_uses;      /* entities that lead to symbols */
    position_set used_parameters;
} body_summary;

typedef struct {
    plait_pass_state *state;
    plait_body *table;
    VECTOR(body_summary) bodies;
    dead_positions *dead; /* by function */
    bool is_first_round;
} remover;

static position_set position_bit(uint32_t position)
{
    return position < 64 ? UINT64_C(1) << position : 0;
}

/* Passes over `skipped` items, from which positions are counted. */
static u32_vector without(const plait_ref *items, uint32_t count, uint32_t skipped, position_set dead,
                          arena *scratch)
{
    u32_vector kept = {0};
    for (uint32_t i = 0; i < count; i++)
        if (i < skipped || !(dead & position_bit(i - skipped)))
            VECTOR_PUSH(scratch, &kept, items[i]);
    return kept;
}

/* Of a function or a call. */
static plait_ref trim_attributes(plait_module *module, plait_ref attributes, dead_positions dead,
                                 arena *scratch)
{
    for (uint32_t side = 0; side < 2; side++) {
        const char *name = side ? "res_attrs" : "arg_attrs";
        plait_ref list = named_attribute(module, attributes, name);
        if (!list)
            continue;
        const entity *array = entity_at(module, list);
        u32_vector kept =
            without(array->children, array->child_count, 0, side ? dead.results : dead.parameters, scratch);
        attributes = with_named_attribute(module, attributes, name,
                                          mlir_compound(module, MLIR_ARRAY, kept.items, kept.count));
    }
    return attributes;
}

/* Changing. */

static void trim_call(plait_rewriter *rewriter, plait_ref call, dead_positions dead, arena *scratch)
{
    plait_body *body = rewriter->body;
    mlir_op view;
    mlir_view_op(body, call, scratch, &view);
    u32_vector operands =
        without(op_operands(body, call), op_operand_count(body, call), 1, dead.parameters, scratch);
    u32_vector types = without(view.result_types, view.result_count, 0, dead.results, scratch);
    op_state state = {FUNC_CALL,
                      node_at(body, call)->flags & NODE_MODIFIED,
                      types.count ? types.items[0] : 0,
                      trim_attributes(body->module, node_at(body, call)->attributes, dead, scratch),
                      .operand_count = operands.count,
                      .operands = operands.items,
                      .extra_result_count = MAX(types.count, 1) - 1,
                      .extra_result_types = types.count ? types.items + 1 : NULL};
    rewriter_insert_before(rewriter, call);
    plait_ref result = rewriter_create(rewriter, &state);
    for (uint32_t i = 0; i < view.result_count; i++)
        if (!(dead.results & position_bit(i)))
            rewriter_replace_uses(rewriter, call + i, result++);
    rewriter_erase(rewriter, call);
}

static void trim_body(plait_rewriter *rewriter, dead_positions dead, arena *scratch)
{
    plait_body *body = rewriter->body;
    FOR_EACH_BLOCK(block, body, body->first_region) {
        plait_ref last = block_terminator(body, block);
        if (!dead.results || code_of(body, last) != FUNC_RETURN)
            continue;
        u32_vector kept =
            without(op_operands(body, last), op_operand_count(body, last), 0, dead.results, scratch);
        rewriter_set_operands(rewriter, last, kept.items, kept.count);
    }
    uint32_t position = 0;
    FOR_EACH_ARGUMENT(parameter, body, body_entry(body))
        if (dead.parameters & position_bit(position++))
            rewriter_erase_argument(rewriter, parameter);
}

static void trim_signature(remover *self, plait_ref function, arena *scratch)
{
    plait_module *module = self->table->module;
    dead_positions dead = self->dead[function];
    plait_ref type = op_attribute(self->table, function, "function_type");
    type_list inputs = function_inputs(module, type), results = function_results(module, type);
    u32_vector kept_inputs = without(inputs.items, inputs.count, 0, dead.parameters, scratch);
    u32_vector kept_results = without(results.items, results.count, 0, dead.results, scratch);
    type = mlir_function_type(module, kept_inputs.items, kept_inputs.count, kept_results.items,
                              kept_results.count);
    plait_ref attributes = trim_attributes(module, node_at(self->table, function)->attributes, dead, scratch);
    rewriter_set_attributes(plait_pass_rewriter(self->state), function,
                            with_named_attribute(module, attributes, "function_type", type));
}

/* Summarizing. */

static void summarize(const remover *self, body_summary *summary)
{
    plait_body *body = summary->body;
    /* A look-up from further in would read a body that another worker is changing. */
    bool may_look_up = body == self->table || body->parent == self->table;
    summary->calls.count = summary->other_uses.count = 0;
    FOR_EACH_NODE(node, body) {
        op_place callee;
        plait_ref attributes = node_at(body, node)->attributes;
        if (code_of(body, node) != FUNC_CALL || !may_look_up ||
            (attributes && entity_at(body->module, attributes)->flags & ENTITY_HAS_SYMBOLS) ||
            find_symbol((op_place){body, node}, op_operand(body, node, 0), &callee) != SYMBOL_FOUND) {
            append_symbol_uses(body, node, &summary->other_uses, NULL);
            continue;
        }
        call_summary call = {node, callee.op, 0};
        for (uint32_t i = 0; i < op_result_count(body, node); i++)
            call.used_results |= value_is_used(body, node + i) ? position_bit(i) : 0;
        VECTOR_PUSH(NULL, &summary->calls, call);
    }
    uint32_t position = 0;
    summary->used_parameters = 0;
    FOR_EACH_ARGUMENT(parameter, body, body_entry(body)) {
        summary->used_parameters |= value_is_used(body, parameter) ? position_bit(position) : 0;
        position++;
    }
}

static bool drops_any(dead_positions dead)
{
    return dead.parameters || dead.results;
}

static void work_on_body(remover *self, body_summary *summary, plait_rewriter *rewriter, arena *scratch)
{
    plait_body *body = summary->body;
    bool is_due = self->is_first_round;
    for (uint32_t i = 0; i < summary->calls.count; i++) {
        call_summary call = summary->calls.items[i];
        if (drops_any(self->dead[call.callee])) {
            trim_call(rewriter, call.call, self->dead[call.callee], scratch);
            is_due = true;
        }
    }
    if (body->parent == self->table && drops_any(self->dead[body->anchor])) {
        trim_body(rewriter, self->dead[body->anchor], scratch);
        is_due = true;
    }
    if (is_due) {
        eliminate_dead_code(rewriter, scratch);
        summarize(self, summary);
    }
}

static uint64_t weigh_body(void *context, size_t index)
{
    return body_weight(((remover *)context)->bodies.items[index + 1].body) / 4 + 1;
}

/* The first summary, which is the module's own, is not for the workers. */
static void work_on_bodies(worker *thread, void *context, size_t begin, size_t end)
{
    (void)thread;
    remover *self = context;
    arena scratch = {0};
    for (size_t i = begin; i < end; i++) {
        body_summary *summary = &self->bodies.items[i + 1];
        plait_rewriter rewriter = rewriter_for(summary->body);
        arena_mark mark = arena_save(&scratch);
        work_on_body(self, summary, &rewriter, &scratch);
        arena_restore(&scratch, mark);
        if (rewriter.changed)
            pass_changed_nested(self->state, summary->body);
    }
    arena_free(&scratch);
}

/* Deciding. */

/* The set of entities that the bodies reach other than by calling them. */
static hash_map find_other_uses(const remover *self, arena *scratch)
{
    hash_map reached = {0};
    u32_vector pending = {0};
    for (uint32_t i = 0; i < self->bodies.count; i++)
        for (uint32_t k = 0; k < self->bodies.items[i].other_uses.count; k++)
            VECTOR_PUSH(scratch, &pending, self->bodies.items[i].other_uses.items[k]);
    while (pending.count) {
        const entity *whole = entity_at(self->table->module, VECTOR_POP(&pending));
        if (!(whole->flags & ENTITY_HAS_SYMBOLS) || (*hash_map_at(scratch, &reached, entity_ref(whole)))++)
            continue;
        for (uint32_t i = 0; i < entity_part_count(whole); i++)
            if (ref_is_entity(entity_part(whole, i)))
                VECTOR_PUSH(scratch, &pending, entity_part(whole, i));
    }
    return reached;
}

/* Returns whether anything is to be dropped. */
static bool decide(remover *self, arena *scratch)
{
    const plait_module *module = self->table->module;
    hash_map reached = find_other_uses(self, scratch);
    for (uint32_t i = 1; i < self->bodies.count; i++) {
        const plait_body *body = self->bodies.items[i].body;
        if (body->parent != self->table || code_of(self->table, body->anchor) != FUNC_FUNC ||
            !body_entry(body))
            continue;
        symbol_definition function = mlir_symbol_definition(self->table, body->anchor);
        plait_ref type = op_attribute(self->table, body->anchor, "function_type");
        dead_positions all = {low_bits(function_inputs(module, type).count) &
                                  ~self->bodies.items[i].used_parameters,
                              low_bits(function_results(module, type).count)};
        self->dead[body->anchor] =
            function.is_root || hash_map_get(&reached, function.symbol) ? (dead_positions){0} : all;
    }
    for (uint32_t i = 0; i < self->bodies.count; i++)
        for (uint32_t k = 0; k < self->bodies.items[i].calls.count; k++)
            self->dead[self->bodies.items[i].calls.items[k].callee].results &=
                ~self->bodies.items[i].calls.items[k].used_results;
    bool has_work = false;
    for (uint32_t i = 1; i < self->bodies.count; i++) {
        const plait_body *body = self->bodies.items[i].body;
        if (body->parent == self->table && drops_any(self->dead[body->anchor])) {
            trim_signature(self, body->anchor, scratch);
            has_work = true;
        }
    }
    return has_work;
}

/* Leaves out the modules in it, which have a run of their own. */
static void list_bodies(remover *self, arena *scratch)
{
    VECTOR_PUSH(scratch, &self->bodies, (body_summary){.body = self->table});
    for (uint32_t i = 0; i < self->bodies.count; i++) {
        const plait_body *body = self->bodies.items[i].body;
        for (uint32_t k = 1; k < body->child_size.count; k++)
            if (body->children[k] &&
                !(body_description(body->children[k])->traits & PLAIT_TRAIT_SYMBOL_TABLE))
                VECTOR_PUSH(scratch, &self->bodies, (body_summary){.body = body->children[k]});
    }
}

static void run_round(remover *self)
{
    parallel_for(pass_worker(self->state),
                 &(parallel_range){self->bodies.count - 1, weigh_body, work_on_bodies, self});
    work_on_body(self, self->bodies.items, plait_pass_rewriter(self->state), pass_scratch(self->state));
    self->is_first_round = false;
}

static plait_pass_result run(plait_pass_state *state)
{
    arena *scratch = pass_scratch(state);
    remover self = {state, plait_pass_anchor(state), .is_first_round = true};
    self.dead = ARENA_ZEROED(scratch, dead_positions, body_node_limit(self.table));
    list_bodies(&self, scratch);
    run_round(&self);
    for (uint32_t round = 1; round < MOST_ROUNDS && decide(&self, scratch); round++)
        run_round(&self);
    for (uint32_t i = 0; i < self.bodies.count; i++) {
        free(self.bodies.items[i].calls.items);
        free(self.bodies.items[i].other_uses.items);
    }
    return pass_outcome(state);
}

static bool check_options(plait_pass_state *state, void **shared)
{
    (void)shared;
    if (!plait_option_boolean(state, OPTION_CANONICALIZE))
        plait_report(state, PLAIT_ERROR, 0, "only canonicalize=true is supported");
    return plait_option_boolean(state, OPTION_CANONICALIZE);
}

static const plait_option_info options[] = {
    [OPTION_CANONICALIZE] = {"canonicalize", PLAIT_OPTION_BOOLEAN, "true",
                             "Must be true: scf ops lose their dead results"},
};

const plait_pass_info remove_dead_values_pass = {
    .name = "remove-dead-values",
    .summary = "Remove dead code, and the unused parameters and results of MLIR's private functions",
    .anchor = "builtin.module",
    .each_body = true,
    .only_optimizes = true,
    .options = options,
    .option_count = COUNT_OF(options),
    .initialize = check_options,
    .run = run,
};
