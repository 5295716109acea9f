/* Each public function that can lead a pass out of its anchor says so when isolation is checked. */
#include "plait/plait.h"
#include "plait/rematerializer.h"
#include "plait/spirv_analysis.h"

#include <criterion/criterion.h>

#define FUNCTION(name) \
    "%" name " = OpFunction %void None %type\n%in_" name " = OpLabel\nOpReturn\nOpFunctionEnd\n"

static const char *const sources[] = {
    "func.func @a() { return } func.func @b() { return }",
    "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\nOpName %a \"a\"\n"
    "OpName %b \"b\"\n%void = OpTypeVoid\n%type = OpTypeFunction %void\n" FUNCTION("a") FUNCTION("b"),
};

static plait_context *context;
static plait_diagnostics *unread;
static plait_pipeline *pipeline;

static void set_up(void)
{
    context = plait_context_create(1);
    unread = plait_diagnostics_create();
    pipeline = plait_pipeline_parse(context, "any(dce)", unread);
}

static void tear_down(void)
{
    plait_pipeline_destroy(pipeline);
    plait_diagnostics_destroy(unread);
    plait_context_destroy(context);
}

TestSuite(isolation, .init = set_up, .fini = tear_down);

/* NULL for the last. */
static plait_body *next_sibling(const plait_body *body)
{
    const plait_body *parent = plait_body_parent(body);
    plait_ref next = plait_next_op(parent, plait_body_op(body));
    return next ? plait_op_body(parent, next) : NULL;
}

typedef void misstep(plait_pass_state *state, plait_body *sibling);

static misstep *current;

static plait_pass_result run(plait_pass_state *state)
{
    plait_body *sibling = next_sibling(plait_pass_anchor(state));
    if (sibling)
        current(state, sibling);
    return PLAIT_UNCHANGED;
}

static void expect_caught(misstep *step, const char *rule)
{
    static const plait_pass_info pass = {.name = "p", .anchor_traits = PLAIT_TRAIT_FUNCTION, .run = run};
    cr_assert(plait_is_registered(context, "p") || plait_register_pass(context, &pass));
    current = step;
    for (size_t i = 0; i < sizeof sources / sizeof *sources; i++) {
        plait_result result = plait_optimize(context, sources[i], strlen(sources[i]),
                                             (const char *[]){"--check=isolation", "-p=any(any(p))"}, 2);
        char *text = plait_diagnostics_render(result.diagnostics);
        cr_expect(!result.succeeded && strstr(text, "pass 'p' on 'a' ") && strstr(text, rule), "%s", text);
        free(text);
        plait_result_free(&result);
    }
}

static const void *compute_nothing(plait_analysis_state *state)
{
    return plait_analysis_allocate(state, 1);
}

static const plait_analysis_info nothing = {.name = "nothing", .compute = compute_nothing};

static const void *compute_from_sibling(plait_analysis_state *state)
{
    plait_analysis_require_child(state, next_sibling(plait_analysis_anchor(state)), &nothing);
    return compute_nothing(state);
}

static void analyze_sibling(plait_pass_state *state, plait_body *sibling)
{
    plait_get_child_analysis(state, sibling, &nothing);
}

static void require_sibling(plait_pass_state *state, plait_body *sibling)
{
    (void)sibling;
    static const plait_analysis_info analysis = {.name = "from-sibling", .compute = compute_from_sibling};
    plait_get_analysis(state, &analysis);
}

Test(isolation, analyses_of_a_sibling)
{
    expect_caught(analyze_sibling, "reads the body of its sibling 'b'");
    expect_caught(require_sibling, "reads the body of its sibling 'b'");
}

static void write_module(plait_pass_state *state, plait_body *sibling)
{
    size_t size;
    free(plait_module_write(plait_pass_context(state), plait_body_module(sibling), NULL, &size, unread));
}

static void analyze_module(plait_pass_state *state, plait_body *sibling)
{
    plait_spirv_analysis_destroy(
        plait_spirv_analyze(plait_pass_context(state), plait_body_module(sibling), unread));
}

static void link_module(plait_pass_state *state, plait_body *sibling)
{
    plait_module *module = plait_body_module(sibling);
    plait_module_destroy(plait_link(plait_pass_context(state), &module, 1, NULL, unread));
}

static void specialize_module(plait_pass_state *state, plait_body *sibling)
{
    plait_result result =
        plait_specialize(plait_pass_context(state), plait_body_module(sibling), NULL, 0, NULL, 0);
    plait_result_free(&result);
}

Test(isolation, reading_the_whole_module)
{
    expect_caught(write_module, "reads everything in its parent");
    expect_caught(analyze_module, "reads everything in its parent");
    expect_caught(link_module, "reads everything in its parent");
    expect_caught(specialize_module, "reads everything in its parent");
}

static void run_on_sibling(plait_pass_state *state, plait_body *sibling)
{
    cr_expect_eq(plait_run_pipeline(state, pipeline, sibling), PLAIT_FAILED);
}

static void run_on_module(plait_pass_state *state, plait_body *sibling)
{
    plait_pass_manager *manager = plait_pass_manager_create(plait_pass_context(state));
    cr_expect_eq(plait_pass_manager_run(manager, pipeline, plait_body_module(sibling), unread),
                 PLAIT_RUN_FAILED);
    plait_pass_manager_destroy(manager);
}

static void rematerialize_in_sibling(plait_pass_state *state, plait_body *sibling)
{
    plait_rematerializer *refused = plait_rematerializer_create(plait_edit(state, sibling));
    cr_expect_eq(plait_rematerialize_to_block(refused, 1, 1, NULL), 0);
    plait_rematerializer_destroy(refused);
}

static void edit_nothing(plait_pass_state *state, plait_body *sibling)
{
    plait_add_block(plait_edit(state, next_sibling(sibling)), 1);
}

Test(isolation, changes)
{
    expect_caught(run_on_sibling, "changes its sibling 'b'");
    expect_caught(run_on_module, "changes its parent");
    expect_caught(rematerialize_in_sibling, "changes its sibling 'b'");
    expect_caught(edit_nothing, "gives NULL");
}
