/* Passes that make the pass manager's behaviour visible. The plugin and the soak both register them. */
#pragma once

#include "plugin_support.h"

#include <signal.h>
#include <time.h>

static const plait_option_info on_option[] = {
    {"on", PLAIT_OPTION_LIST, "", "Functions to act on; by default all"}};

static bool is_chosen(const plait_pass_state *state, const plait_body *body)
{
    size_t count;
    const char *const *names = plait_option_list(state, 0, &count);
    for (size_t i = 0; i < count; i++)
        if (is_named(body, names[i]))
            return true;
    return count == 0;
}

static plait_pass_result do_nothing(plait_pass_state *state)
{
    (void)state;
    return PLAIT_UNCHANGED;
}

static plait_pass_result say_hello(plait_pass_state *state)
{
    plait_text name = plait_body_name(plait_pass_anchor(state));
    plait_report(state, PLAIT_REMARK, 0, "hello from %.*s", (int)name.length, name.bytes);
    plait_count(state, 0, 1);
    return PLAIT_UNCHANGED;
}

static plait_pass_result fail(plait_pass_state *state)
{
    return is_chosen(state, plait_pass_anchor(state)) ? PLAIT_FAILED : PLAIT_UNCHANGED;
}

static plait_pass_result crash(plait_pass_state *state)
{
    if (is_chosen(state, plait_pass_anchor(state)))
        (void)raise(SIGILL);
    return PLAIT_UNCHANGED;
}

/* Leaves the function with no terminator. */
static plait_pass_result break_ir(plait_pass_state *state)
{
    plait_body *body = plait_pass_anchor(state);
    if (!is_chosen(state, body))
        return PLAIT_UNCHANGED;
    plait_erase_op(plait_pass_rewriter(state), plait_block_last_op(body, plait_body_entry(body)));
    return PLAIT_CHANGED;
}

static plait_pass_result erase_one(plait_pass_state *state)
{
    return erase_one_dead_op(plait_pass_rewriter(state), plait_pass_anchor(state)) ? PLAIT_CHANGED
                                                                                   : PLAIT_UNCHANGED;
}

static const plait_option_info sleep_options[] = {{"ms", PLAIT_OPTION_INTEGER, "1", "For how long"}};

static plait_pass_result sleep_a_while(plait_pass_state *state)
{
    for (int64_t left = plait_option_integer(state, 0); left > 0 && !plait_pass_is_cancelled(state); left--)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    return PLAIT_UNCHANGED;
}

/* Options. */

static const plait_option_info every_option[] = {
    {"flag", PLAIT_OPTION_BOOLEAN, "false", "A boolean"}, {"count", PLAIT_OPTION_INTEGER, "3", "An integer"},
    {"ratio", PLAIT_OPTION_NUMBER, "0.5", "A number"},    {"text", PLAIT_OPTION_STRING, "none", "A string"},
    {"names", PLAIT_OPTION_LIST, "a,b", "A list"},
};

static plait_pass_result show_options(plait_pass_state *state)
{
    size_t count;
    const char *const *names = plait_option_list(state, 4, &count);
    plait_report(state, PLAIT_REMARK, 0, "%d %lld %g <%s> %zu <%s>", plait_option_boolean(state, 0),
                 (long long)plait_option_integer(state, 1), plait_option_number(state, 2),
                 plait_option_string(state, 3), count, count ? names[count - 1] : "");
    return PLAIT_UNCHANGED;
}

/* Analyses: `derived` is computed from `base`, and `total` from the `base` of every child. */

static const plait_analysis_info base_analysis = {.name = "base", .compute = compute_op_count};

static const void *compute_derived(plait_analysis_state *state)
{
    return plait_analysis_require(state, &base_analysis);
}

static const plait_analysis_info derived_analysis = {.name = "derived", .compute = compute_derived};

/* Holds the children's results themselves, which must outlast changes to the children. */
static const void *compute_total(plait_analysis_state *state)
{
    const plait_body *body = plait_analysis_anchor(state);
    const op_count **parts =
        plait_analysis_allocate(state, (plait_body_value_limit(body) + 1) * sizeof(op_count *));
    size_t count = 0;
    for (plait_ref op = 0; (op = plait_next_op(body, op));)
        if (plait_op_body(body, op))
            parts[count++] = plait_analysis_require_child(state, plait_op_body(body, op), &base_analysis);
    return parts;
}

static const plait_analysis_info total_analysis = {.name = "total", .compute = compute_total};
static const plait_analysis_info *const needs_total[] = {&total_analysis};

static void report_total(plait_pass_state *state, const op_count *const *parts)
{
    unsigned total = 0;
    for (; parts && *parts; parts++)
        total += *(*parts)->count;
    plait_report(state, PLAIT_REMARK, 0, parts ? "total %u" : "no total", total);
}

static plait_pass_result show_total(plait_pass_state *state)
{
    report_total(state, plait_get_analysis(state, &total_analysis));
    return PLAIT_UNCHANGED;
}

static plait_pass_result show_ancestors_total(plait_pass_state *state)
{
    report_total(state, plait_get_ancestor_analysis(state, &total_analysis));
    return PLAIT_UNCHANGED;
}

static plait_pass_result use_derived(plait_pass_state *state)
{
    plait_get_analysis(state, &derived_analysis);
    return PLAIT_UNCHANGED;
}

static const plait_option_info touch_options[] = {{"keep", PLAIT_OPTION_LIST, "", "Analyses to preserve"}};

static plait_pass_result touch(plait_pass_state *state)
{
    size_t count;
    const char *const *kept = plait_option_list(state, 0, &count);
    for (size_t i = 0; i < count; i++)
        plait_preserve(state, strcmp(kept[i], "base") == 0 ? &base_analysis : &derived_analysis);
    return PLAIT_CHANGED;
}

/* Dynamic pipelines. */

static const plait_option_info dynamic_options[] = {
    {"on", PLAIT_OPTION_LIST, "", "Children to run on; by default the anchor itself"},
    {"pipeline", PLAIT_OPTION_PIPELINE, "", "What to run"},
    {"on-parent", PLAIT_OPTION_BOOLEAN, "false", "Try the anchor's parent"},
    {"tolerant", PLAIT_OPTION_BOOLEAN, "false", "Succeed whatever comes of it"},
};

/* The worker state shows whether another run of this pass, on this thread, has been given the same. */
static plait_pass_result run_dynamically(plait_pass_state *state)
{
    plait_body *body = plait_pass_anchor(state);
    const plait_pipeline *pipeline = plait_option_pipeline(state, 1);
    plait_body **user = plait_pass_worker_state(state);
    *user = body;
    size_t count;
    plait_option_list(state, 0, &count);
    bool failed = !count && plait_run_pipeline(state, pipeline,
                                               plait_option_boolean(state, 2) ? plait_body_parent(body)
                                                                              : body) == PLAIT_FAILED;
    for (plait_ref op = 0; count && (op = plait_next_op(body, op));)
        if (plait_op_body(body, op) && is_chosen(state, plait_op_body(body, op)))
            failed |= plait_run_pipeline(state, pipeline, plait_op_body(body, op)) == PLAIT_FAILED;
    return *user != body || (failed && !plait_option_boolean(state, 3)) ? PLAIT_FAILED : PLAIT_UNCHANGED;
}

/* Rewriting. */

/* Sends the function's calls of itself, and those of a copy, to that copy. */
static plait_pass_result add_copy(plait_pass_state *state)
{
    plait_body *body = plait_pass_anchor(state);
    if (!is_chosen(state, body))
        return PLAIT_UNCHANGED;
    plait_ref own = plait_op_symbol(plait_body_parent(body), plait_body_op(body));
    plait_sibling copy = plait_add_sibling_copy(state, "copy");
    plait_body *bodies[] = {body, copy.body};
    for (size_t i = 0; copy.symbol && i < COUNT_OF(bodies); i++)
        for (plait_ref op = 0; (op = plait_next_op(bodies[i], op));)
            if (plait_describe(bodies[i], op)->meaning == PLAIT_MEANING_CALL &&
                plait_operand(bodies[i], op, 0) == own)
                plait_set_operand(plait_edit(state, bodies[i]), op, 0, copy.symbol);
    return PLAIT_CHANGED;
}

/* Turns x + x into x << 1. */
static plait_pass_result double_by_shifting(plait_pass_state *state)
{
    plait_body *body = plait_pass_anchor(state);
    plait_rewriter *rewriter = plait_pass_rewriter(state);
    plait_pass_result result = PLAIT_UNCHANGED;
    for (plait_ref op = plait_next_op(body, 0), next; op; op = next) {
        next = plait_next_op(body, op);
        plait_ref x = plait_operand(body, op, 0), type = plait_value_type(body, op);
        if (plait_describe(body, op)->meaning != PLAIT_MEANING_ADD || x != plait_operand(body, op, 1))
            continue;
        plait_insert_before(rewriter, op);
        plait_ref one =
            plait_build_constant(rewriter, op, plait_make_constant(plait_body_module(body), type, 1));
        plait_replace_uses(rewriter, op,
                           plait_build(rewriter, op, PLAIT_MEANING_SHL, type, (plait_ref[]){x, one}, 2));
        plait_erase_op(rewriter, op);
        result = PLAIT_CHANGED;
    }
    return result;
}

static plait_pass_result tag_self(plait_pass_state *state)
{
    tag(plait_pass_rewriter(state), plait_pass_anchor(state), 0, "tagged", "yes");
    return PLAIT_CHANGED;
}

/* Counts the tagged ops of the parent, which shows what siblings see of each other. */
static plait_pass_result count_tagged(plait_pass_state *state)
{
    const plait_body *parent = plait_body_parent(plait_pass_anchor(state));
    unsigned count = 0;
    for (plait_ref op = 0; (op = plait_next_op(parent, op));)
        count +=
            plait_find_attribute(plait_body_module(parent), plait_op_attributes(parent, op), "tagged") != 0;
    plait_report(state, PLAIT_REMARK, 0, "%u tagged", count);
    return PLAIT_UNCHANGED;
}

/* From the module, breaks or cleans the chosen children. */
static plait_pass_result edit_children(plait_pass_state *state)
{
    plait_body *body = plait_pass_anchor(state), *child;
    for (plait_ref op = 0; (op = plait_next_op(body, op));) {
        if (!(child = plait_op_body(body, op)) || !is_chosen(state, child))
            continue;
        plait_rewriter *rewriter = plait_edit(state, child);
        if (!erase_one_dead_op(rewriter, child))
            plait_erase_op(rewriter, plait_block_last_op(child, plait_body_entry(child)));
    }
    return PLAIT_CHANGED;
}

static const plait_statistic_info hello_statistics[] = {{"greetings", "Ops greeted"}};

static bool register_probes(plait_context *context)
{
    static const plait_pass_info passes[] = {
        {.name = "test-nothing", .run = do_nothing},
        {.name = "test-hello", .run = say_hello, .statistics = hello_statistics, .statistic_count = 1},
        {.name = "test-hello-each",
         .run = say_hello,
         .each_body = true,
         .statistics = hello_statistics,
         .statistic_count = 1},
        {.name = "test-func-only", .anchor = "func.func", .run = do_nothing},
        {.name = "test-options", .run = show_options, OPTIONS(every_option)},
        {.name = "test-total", .run = show_total},
        {.name = "test-touch", .run = touch, OPTIONS(touch_options)},
        {.name = "test-edit-children", .run = edit_children, OPTIONS(on_option)},
        {.name = "test-dynamic",
         .run = run_dynamically,
         .worker_state_size = sizeof(plait_body *),
         OPTIONS(dynamic_options)},
        FUNCTION_PASS("test-fail", fail, OPTIONS(on_option)),
        FUNCTION_PASS("test-crash", crash, OPTIONS(on_option)),
        FUNCTION_PASS("test-break", break_ir, OPTIONS(on_option)),
        FUNCTION_PASS("test-erase-one", erase_one),
        FUNCTION_PASS("test-sleep", sleep_a_while, OPTIONS(sleep_options)),
        FUNCTION_PASS("test-derived", use_derived),
        FUNCTION_PASS("test-ancestor", show_ancestors_total, .parent_analyses = needs_total,
                      .parent_analysis_count = 1),
        FUNCTION_PASS("test-cached-ancestor", show_ancestors_total),
        FUNCTION_PASS("test-copy", add_copy, .adds_siblings = true, OPTIONS(on_option)),
        FUNCTION_PASS("test-undeclared-copy", add_copy, OPTIONS(on_option)),
        FUNCTION_PASS("test-shift", double_by_shifting),
        FUNCTION_PASS("test-tag", tag_self),
        FUNCTION_PASS("test-count-tagged", count_tagged),
    };
    return register_all(context, passes, COUNT_OF(passes)) &&
           plait_register_pipeline(context, "test-pipeline", "Greets twice",
                                   "test-hello,func.func(test-hello)") &&
           plait_register_pipeline(context, "test-cycle", "Names itself", "test-cycle");
}
