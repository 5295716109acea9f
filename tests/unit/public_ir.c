/* plait/ir.h and the building of pipelines, as a program that embeds plait uses them. */
#include "plait/dataflow.h"
#include "plait/ir.h"
#include "plait/plait.h"
#include "plait/rematerializer.h"
#include "runtime/pipeline/pipeline.h"

#include <criterion/criterion.h>

static plait_context *context;
static plait_diagnostics *said;

static void set_up(void)
{
    context = plait_context_create(1);
    said = plait_diagnostics_create();
}

static void tear_down(void)
{
    plait_diagnostics_destroy(said);
    plait_context_destroy(context);
}

TestSuite(public_ir, .init = set_up, .fini = tear_down);

/* Runs a pass, checked, on the one function, and compares the module's text. */
static void expect_rewrite(plait_pass_result (*run)(plait_pass_state *), const char *before,
                           const char *after)
{
    plait_pass_info pass = {
        .name = "p", .anchor_traits = PLAIT_TRAIT_FUNCTION, .adds_siblings = true, .run = run};
    cr_assert(plait_register_pass(context, &pass));
    plait_result result =
        plait_optimize(context, before, strlen(before), (const char *[]){"--check=all", "-p=any(any(p))"}, 2);
    cr_assert(result.succeeded, "%s", plait_diagnostics_render(result.diagnostics));
    cr_assert(memmem(result.bytes, result.size, after, strlen(after)), "%.*s", (int)result.size,
              (char *)result.bytes);
    plait_result_free(&result);
}

static plait_pass_result inspect(plait_pass_state *state)
{
    plait_body *body = plait_pass_anchor(state);
    plait_module *module = plait_body_module(body);
    cr_assert_str_eq(plait_module_format(module), "MLIR");
    cr_assert_eq(plait_body_parent(body), plait_module_root(module));
    plait_block entry = plait_body_entry(body),
                exit = plait_next_block(body, plait_next_region(body, 0, 0), entry);
    plait_ref x = plait_next_argument(body, entry, 0), seven = plait_next_op_in_block(body, entry, 0);
    plait_ref pair = plait_next_op_in_block(body, entry, seven), type = plait_value_type(body, x);
    cr_assert(plait_type_kind_of(module, type) == PLAIT_TYPE_VECTOR && plait_type_extent(module, type) == 4);
    cr_assert_eq(plait_type_extent(module, plait_entity_part(module, type, 0)), 8);
    uint64_t bits;
    cr_assert(plait_value_bits(body, seven, &bits) && bits == 7 && !plait_value_bits(body, x, &bits));
    cr_assert_eq(plait_value_constant(body, seven), plait_make_constant(module, type, 7));
    cr_assert(plait_result_count(body, pair) == 2 && plait_value_definition(body, pair + 1) == pair);
    cr_assert(plait_op_effects(body, pair) == 0 && plait_op_block(body, pair + 1) == entry);
    plait_text note =
        plait_string_value(module, plait_find_attribute(module, plait_op_attributes(body, pair), "note"));
    cr_assert(note.length == 2 && memcmp(note.bytes, "hi", 2) == 0);

    plait_ref edge = plait_block_incoming(body, exit, 0);
    cr_assert(plait_kind_of(module, edge) == PLAIT_REF_EDGE && !plait_block_incoming(body, exit, 1));
    cr_assert(plait_edge_source(body, edge) == entry && plait_edge_target(body, edge) == exit);
    plait_use use = {0};
    cr_assert(plait_next_use(body, pair + 1, &use) && use.user == plait_next_argument(body, exit, 0));
    cr_assert(!plait_next_use(body, pair + 1, &use));
    cr_assert_eq(plait_literal_value(module, plait_make_literal(module, INT64_MIN)), INT64_MIN);

    plait_ref self = plait_op_symbol(plait_body_parent(body), plait_body_op(body)), found;
    cr_assert(plait_find_symbol(state, self, &found) == plait_body_parent(body) &&
              found == plait_body_op(body));
    cr_assert(!plait_find_symbol(state, type, &found));
    return PLAIT_UNCHANGED;
}

Test(public_ir, reading)
{
    expect_rewrite(inspect,
                   "func.func @f(%x: vector<4xi8>) -> vector<4xi8> {\n"
                   "%c = arith.constant dense<7> : vector<4xi8>\n"
                   "%low, %high = arith.mului_extended %x, %c {note = \"hi\"} : vector<4xi8>\n"
                   "cf.br ^exit(%high : vector<4xi8>)\n"
                   "^exit(%r: vector<4xi8>): return %r : vector<4xi8> }",
                   "mului_extended");
}

static plait_pass_result ask_analyses(plait_pass_state *state)
{
    plait_body *body = plait_pass_anchor(state);
    plait_block entry = plait_body_entry(body);
    plait_ref x = plait_next_argument(body, entry, 0), no = plait_next_op(body, 0);
    plait_ref choice = plait_next_op(body, no), sum = plait_next_op(body, choice);
    plait_ref end = plait_next_op_outside(body, choice);
    plait_block then = plait_op_block(body, sum);
    cr_assert(plait_block_parent_op(body, then) == choice && plait_block_last_op(body, entry) == end);
    cr_assert(plait_block_incoming_count(body, then) == 0 && then < plait_body_block_limit(body));
    plait_text name = plait_op_name(body, sum);
    cr_assert(name.length == strlen("arith.addi") && memcmp(name.bytes, "arith.addi", name.length) == 0);

    cr_assert(plait_is_live_before(state, x, sum) && !plait_is_live_before(state, x, end));
    cr_assert(plait_peak_pressure(state, 0) == 3 && plait_peak_pressure(state, then) == 2);

    plait_flow *flow = plait_solution_flow(plait_solve_constants(plait_solver_for_pass(state)), body);
    cr_assert(plait_flow_reaches(flow, entry) && !plait_flow_reaches(flow, then));
    cr_assert(plait_flow_constant(flow, no) == plait_value_constant(body, no) &&
              !plait_flow_constant(flow, x));
    return PLAIT_UNCHANGED;
}

Test(public_ir, analyses)
{
    expect_rewrite(ask_analyses,
                   "func.func @f(%x: i64) { %no = arith.constant false\n"
                   "scf.if %no { %sum = arith.addi %x, %x : i64 } return }",
                   "scf.if");
}

/* Moves the return to a new block, which gets the result by way of an scf.execute_region and its copy. */
static plait_pass_result build_control_flow(plait_pass_state *state)
{
    plait_body *body = plait_pass_anchor(state);
    plait_module *module = plait_body_module(body);
    plait_rewriter *rewriter = plait_pass_rewriter(state);
    plait_block entry = plait_body_entry(body), exit = plait_add_block(rewriter, entry);
    plait_ref end = plait_block_last_op(body, entry), x = plait_operand(body, end, 0),
              type = plait_value_type(body, x);
    plait_set_operand(rewriter, end, 0, plait_add_argument(rewriter, exit, type));
    plait_insert_at_end(rewriter, exit);
    plait_move_op(rewriter, end);

    plait_insert_at_end(rewriter, entry);
    plait_op_spec spec = {plait_find_op(module, "scf.execute_region"), .result_types = &type,
                          .result_count = 1};
    plait_ref scope = plait_create_op(rewriter, &spec);
    plait_insert_at_end(rewriter, plait_add_region(rewriter, scope));
    plait_create_op(rewriter,
                    &(plait_op_spec){plait_find_op(module, "scf.yield"), .operands = &x, .operand_count = 1});
    plait_insert_after(rewriter, scope);
    plait_ref copy = plait_copy_op(rewriter, scope), edge = plait_make_edge(rewriter, exit, &copy);
    plait_build(rewriter, end, PLAIT_MEANING_BRANCH, 0, &edge, 1);
    plait_erase_op(rewriter, scope);
    return PLAIT_CHANGED;
}

Test(public_ir, building)
{
    expect_rewrite(build_control_flow, "func.func @f(%x: i32) -> i32 { return %x : i32 }",
                   "    %0 = scf.execute_region -> i32 {\n      scf.yield %arg0 : i32\n    }\n"
                   "    cf.br ^bb1(%0 : i32)\n  ^bb1(%1: i32):");
}

/* Moves the work to a new function with the same signature. */
static plait_pass_result outline(plait_pass_state *state)
{
    plait_body *body = plait_pass_anchor(state);
    const plait_body *parent = plait_body_parent(body);
    plait_ref own = plait_body_op(body), end = plait_next_op(body, 0), operands[8];
    plait_op_spec spec = {plait_describe(parent, own), plait_op_attributes(parent, own), operands,
                          .operand_count = plait_operand_count(parent, own)};
    for (uint32_t i = 0; i < spec.operand_count; i++)
        operands[i] = plait_operand(parent, own, i);
    plait_sibling outlined = plait_add_sibling(state, &spec, "outlined");
    plait_rewriter *rewriter = plait_edit(state, outlined.body);
    plait_insert_at_end(rewriter, plait_body_entry(outlined.body));
    plait_create_op(rewriter, &(plait_op_spec){.description = plait_describe(body, end)});

    rewriter = plait_pass_rewriter(state);
    plait_insert_before(rewriter, end);
    const plait_op_description *call = plait_find_op(plait_body_module(body), "func.call");
    plait_create_op(rewriter, &(plait_op_spec){call, .operands = &outlined.symbol, .operand_count = 1});
    return PLAIT_CHANGED;
}

Test(public_ir, new_sibling)
{
    expect_rewrite(
        outline, "func.func @f() { return }",
        "    call @outlined_0_0() : () -> ()\n    return\n  }\n  func.func @outlined_0_0() {\n    return");
}

Test(public_ir, a_refused_addition_leaves_the_pipeline_as_it_was)
{
    plait_pipeline *pipeline = plait_pipeline_create(context);
    cr_assert(plait_pipeline_add(pipeline, "cse", NULL, said));
    cr_assert(!plait_pipeline_add_list(pipeline, "dce,any(cse,nonsense)", said));
    char *text = plait_pipeline_print(pipeline, NULL);
    cr_assert_str_eq(text, "any(cse)");
    free(text);
    cr_assert(pipeline_only_optimizes(pipeline));
    cr_assert(
        plait_pipeline_add(pipeline, "composite-fixed-point-pass", "pipeline=any(strip-debuginfo)", said));
    cr_assert(!pipeline_only_optimizes(pipeline));
    plait_pipeline_destroy(pipeline);
    cr_assert(!plait_register_pipeline(context, "cse", "", "dce") &&
              !plait_register_pipeline(context, "a b", "", "dce"));
}
