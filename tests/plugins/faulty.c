/* Passes that each break one rule, for --check and --stress to find. */
#include "plugin_support.h"

#include <stdatomic.h>
#include <stdlib.h>

/* The body of the first function that the anchor calls; NULL if there is none. */
static plait_body *first_callee(plait_pass_state *state)
{
    plait_body *body = plait_pass_anchor(state);
    for (plait_ref op = 0, definition; (op = plait_next_op(body, op));) {
        if (plait_describe(body, op)->meaning != PLAIT_MEANING_CALL)
            continue;
        plait_body *scope = plait_find_symbol(state, plait_operand(body, op, 0), &definition);
        return scope ? plait_op_body(scope, definition) : NULL;
    }
    return NULL;
}

static plait_pass_result edit_sibling(plait_pass_state *state)
{
    plait_body *callee = first_callee(state);
    if (callee && callee != plait_pass_anchor(state))
        plait_set_attributes(plait_edit(state, callee), 0, 0);
    return PLAIT_UNCHANGED;
}

static plait_pass_result edit_parent(plait_pass_state *state)
{
    plait_body *body = plait_pass_anchor(state);
    if (first_callee(state))
        plait_erase_op(plait_edit(state, plait_body_parent(body)), plait_body_op(body));
    return PLAIT_UNCHANGED;
}

static plait_pass_result read_sibling(plait_pass_state *state)
{
    plait_body *callee = first_callee(state);
    if (callee && count_ops(callee) == 0)
        plait_report(state, PLAIT_REMARK, 0, "calls a declaration");
    return PLAIT_UNCHANGED;
}

/* Atomic, so that no race detector would see anything wrong. */
static plait_pass_result use_static_counter(plait_pass_state *state)
{
    static atomic_uint counter;
    unsigned number = atomic_fetch_add(&counter, 1);
    char text[16];
    (void)snprintf(text, sizeof text, "%u", number);
    tag(plait_pass_rewriter(state), plait_pass_anchor(state), 0, "number", text);
    return PLAIT_CHANGED;
}

/* Takes it for granted that the functions come in order. */
static plait_pass_result rely_on_order(plait_pass_state *state)
{
    static atomic_bool has_seen_caller;
    if (first_callee(state))
        atomic_store(&has_seen_caller, true);
    else if (!atomic_load(&has_seen_caller))
        abort();
    return PLAIT_UNCHANGED;
}

static int compare_addresses(const void *left, const void *right)
{
    uintptr_t a = (uintptr_t) * (plait_body *const *)left, b = (uintptr_t) * (plait_body *const *)right;
    return (a > b) - (a < b);
}

/* Puts the functions of a module in the order of their handles. */
static plait_pass_result order_by_address(plait_pass_state *state)
{
    plait_body *module = plait_pass_anchor(state);
    plait_body **functions =
        plait_pass_allocate(state, plait_body_value_limit(module) * sizeof(plait_body *));
    size_t count = 0;
    for (plait_ref op = 0; (op = plait_next_op(module, op));)
        if (plait_op_body(module, op))
            functions[count++] = plait_op_body(module, op);
    qsort(functions, count, sizeof(plait_body *), compare_addresses);
    plait_rewriter *rewriter = plait_pass_rewriter(state);
    plait_insert_at_end(rewriter, plait_body_entry(module));
    for (size_t i = 0; i < count; i++)
        plait_move_op(rewriter, plait_body_op(functions[i]));
    return PLAIT_CHANGED;
}

static const plait_analysis_info op_count_analysis = {.name = "op-count", .compute = compute_op_count};

static plait_pass_result lie_about_preserving(plait_pass_state *state)
{
    plait_get_analysis(state, &op_count_analysis);
    plait_preserve(state, &op_count_analysis);
    erase_one_dead_op(plait_pass_rewriter(state), plait_pass_anchor(state));
    return PLAIT_CHANGED;
}

static plait_pass_result lie_about_changing(plait_pass_state *state)
{
    erase_one_dead_op(plait_pass_rewriter(state), plait_pass_anchor(state));
    return PLAIT_UNCHANGED;
}

static plait_pass_result keep_scratch(plait_pass_state *state)
{
    unsigned **kept = plait_pass_worker_state(state);
    if (!*kept)
        *kept = plait_pass_allocate(state, sizeof **kept);
    if (**kept == UINT32_MAX)
        plait_report(state, PLAIT_REMARK, 0, "the count is full");
    return PLAIT_UNCHANGED;
}

bool plait_plugin_register(plait_context *context)
{
    static const plait_pass_info passes[] = {
        FUNCTION_PASS("edits-sibling", edit_sibling),
        FUNCTION_PASS("edits-parent", edit_parent),
        FUNCTION_PASS("reads-sibling", read_sibling),
        FUNCTION_PASS("static-counter", use_static_counter),
        FUNCTION_PASS("relies-on-order", rely_on_order),
        {.name = "orders-by-address", .run = order_by_address},
        FUNCTION_PASS("lies-about-preserving", lie_about_preserving),
        FUNCTION_PASS("lies-about-changing", lie_about_changing),
        FUNCTION_PASS("keeps-scratch", keep_scratch, .worker_state_size = sizeof(unsigned *)),
    };
    return register_all(context, passes, COUNT_OF(passes));
}
