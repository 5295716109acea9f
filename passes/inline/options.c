#include "passes/inline/options.h"

#include "plait/pipeline.h"

enum {
    OPTION_DEFAULT_PIPELINE,
    OPTION_OP_PIPELINES,
    OPTION_MAX_ITERATIONS,
    OPTION_INLINING_THRESHOLD,
    OPTION_POLICY,
    OPTION_COST_THRESHOLD,
    OPTION_GROWTH_LIMIT,
    OPTION_SPILL_RESULTS
};

const plait_option_info inline_options[INLINE_OPTION_COUNT] = {
    {"default-pipeline", PLAIT_OPTION_PIPELINE, "canonicalize",
     "Simplifies each function after it has taken in its callees and before its callers copy it"},
    {"op-pipelines", PLAIT_OPTION_LIST, "",
     "Takes its place for some kinds of function: func.func(cse),llvm.func(dce)"},
    {"max-iterations", PLAIT_OPTION_INTEGER, "4",
     "The most rounds; another is run when simplifying has removed indirect calls"},
    {"inlining-threshold", PLAIT_OPTION_INTEGER, "4294967295",
     "Leave a call if the callee's size is more than this percentage of the caller's"},
    {"policy", PLAIT_OPTION_STRING, "all",
     "Which calls: all; cost; size (only where smaller); auto (all in a shader, otherwise cost)"},
    {"cost-threshold", PLAIT_OPTION_INTEGER, "2", "Operations that a call may add under policy=cost"},
    {"growth-limit", PLAIT_OPTION_INTEGER, "1000000",
     "Operations that copies may add to a module, beyond 16 times its size"},
    {"spill-results", PLAIT_OPTION_BOOLEAN, "false",
     "Pass a handle from several returns through a variable, as only HLSL before legalization may"},
};

static const char *const goal_names[] = {
    [INLINE_ALL] = "all", [INLINE_BY_COST] = "cost", [INLINE_BY_SIZE] = "size", "auto"};

enum {
    GOAL_BY_MODULE = INLINE_BY_SIZE + 1
};

static size_t chosen_goal(const plait_pass_state *state)
{
    size_t goal = 0;
    while (goal < COUNT_OF(goal_names) &&
           strcmp(goal_names[goal], plait_option_string(state, OPTION_POLICY)) != 0)
        goal++;
    return goal;
}

/* An entry of op-pipelines. The array of them ends with one that has no pipeline. */
typedef struct {
    text_span op_name;
    plait_pipeline *pipeline;
} op_pipeline;

static bool parse_op_pipeline(plait_pass_state *state, const char *text, op_pipeline *entry)
{
    const char *open = strchr(text, '(');
    if (!open || text[strlen(text) - 1] != ')') {
        plait_report(state, PLAIT_ERROR, 0, "inline: op-pipelines takes 'dialect.op(passes)', not '%s'",
                     text);
        return false;
    }
    *entry = (op_pipeline){{text, (size_t)(open - text)}, plait_pipeline_create(plait_pass_context(state))};
    char *list = memory_copy_text(open + 1, strlen(open) - 2);
    bool is_valid = plait_pipeline_add_list(entry->pipeline, list, pass_diagnostics(state));
    free(list);
    return is_valid;
}

void inline_options_destroy(void *shared)
{
    for (const op_pipeline *entry = shared; entry->pipeline; entry++)
        plait_pipeline_destroy(entry->pipeline);
    free(shared);
}

bool inline_options_check(plait_pass_state *state, void **shared)
{
    for (size_t i = 0; i < INLINE_OPTION_COUNT; i++) {
        if (inline_options[i].type == PLAIT_OPTION_INTEGER &&
            (uint64_t)plait_option_integer(state, i) > UINT32_MAX) {
            plait_report(state, PLAIT_ERROR, 0, "inline: %s must be from 0 to %u", inline_options[i].name,
                         UINT32_MAX);
            return false;
        }
    }
    if (chosen_goal(state) == COUNT_OF(goal_names)) {
        plait_report(state, PLAIT_ERROR, 0, "inline: policy must be all, cost, size or auto, not '%s'",
                     plait_option_string(state, OPTION_POLICY));
        return false;
    }
    size_t count;
    const char *const *texts = plait_option_list(state, OPTION_OP_PIPELINES, &count);
    op_pipeline *entries = memory_zeroed(count + 1, sizeof *entries);
    for (size_t i = 0; i < count; i++) {
        if (!parse_op_pipeline(state, texts[i], &entries[i])) {
            inline_options_destroy(entries);
            return false;
        }
    }
    *shared = entries;
    return true;
}

inline_policy inline_policy_for(const plait_pass_state *state, const plait_module *module)
{
    size_t goal = chosen_goal(state);
    if (goal == GOAL_BY_MODULE)
        goal = module->format->is_structured(module) ? INLINE_ALL : INLINE_BY_COST;
    return (inline_policy){
        .goal = (inline_goal)goal,
        .threshold = (uint64_t)plait_option_integer(state, OPTION_COST_THRESHOLD),
        .ratio_percent = (uint64_t)plait_option_integer(state, OPTION_INLINING_THRESHOLD),
        .growth_limit = (uint64_t)plait_option_integer(state, OPTION_GROWTH_LIMIT),
        .spills_results = plait_option_boolean(state, OPTION_SPILL_RESULTS),
    };
}

const plait_pipeline *inline_pipeline_for(const plait_pass_state *state, const plait_body *function)
{
    for (const op_pipeline *entry = plait_pass_shared(state); entry->pipeline; entry++)
        if (text_is(entry->op_name, body_description(function)->name))
            return entry->pipeline;
    return plait_option_pipeline(state, OPTION_DEFAULT_PIPELINE);
}

int64_t inline_round_limit(const plait_pass_state *state)
{
    return MAX(plait_option_integer(state, OPTION_MAX_ITERATIONS), 1);
}
