#include "passes/inline/policy.h"

#include "ir/query.h"

/* What is expected to fold away once the callee sees an argument. */
static const code_size constant_saving = {1, 3};
static const code_size local_saving = {3, 10}; /* the variable, a store and a load */

/* What a function costs beside its body: its header and end, its entry label, a return and its type. */
static const code_size function_overhead = {4, 12};
static const code_size parameter_overhead = {1, 3};

static void count_live_calls(const call_graph *graph, function_plan *plans, arena *memory)
{
    uint32_t *pending = ARENA_ARRAY(memory, uint32_t, graph->function_count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < graph->function_count; i++) {
        plans[i].is_live =
            function_has_unknown_callers(&graph->functions[i]) || !graph->functions[i].is_defined;
        if (plans[i].is_live)
            pending[count++] = i;
    }
    while (count) {
        uint32_t caller = pending[--count];
        for (uint32_t i = graph->first_call[caller]; i < graph->first_call[caller + 1]; i++) {
            uint32_t callee = graph->calls[i].callee;
            if (callee == NO_FUNCTION)
                continue;
            plans[callee].call_count++;
            if (!plans[callee].is_live)
                pending[count++] = callee;
            plans[callee].is_live = true;
        }
    }
}

static bool is_forced(const inline_policy *policy, const call_graph_function *function)
{
    return policy->goal == INLINE_ALL ||
           (policy->goal == INLINE_BY_COST && function->definition.always_inline);
}

/* Predicts each function's size, callees first, from the sizes as read. Once the copies pass the limit, the
 * functions that would add more are saturated. */
static void limit_growth(const inline_policy *policy, const call_graph *graph, function_plan *plans,
                         arena *memory)
{
    uint64_t room = policy->growth_limit + GROWTH_FACTOR * graph->total_weight;
    uint64_t *sizes = ARENA_ARRAY(memory, uint64_t, graph->function_count);
    for (uint32_t place = 0; place < graph->function_count; place++) {
        uint32_t caller = graph->members.items[place];
        uint64_t copied = 0;
        sizes[caller] = graph->functions[caller].weight;
        for (uint32_t i = graph->first_call[caller]; i < graph->first_call[caller + 1]; i++) {
            uint32_t callee = graph->calls[i].callee;
            if (!plans[caller].is_live || callee == NO_FUNCTION || !plans[callee].is_candidate)
                continue;
            if (plans[callee].is_sole_use)
                sizes[caller] += sizes[callee];
            else if (is_forced(policy, &graph->functions[callee]))
                copied = MIN(copied + sizes[callee], room + 1);
            else
                copied = MIN(copied + MIN(sizes[callee], policy->threshold), room + 1);
        }
        plans[caller].is_saturated = copied > room;
        if (copied <= room) {
            room -= copied;
            sizes[caller] += copied;
        }
    }
}

function_plan *plan_inlining(const inline_policy *policy, const call_graph *graph, arena *memory)
{
    function_plan *plans = ARENA_ZEROED(memory, function_plan, graph->function_count);
    count_live_calls(graph, plans, memory);
    for (uint32_t i = 0; i < graph->function_count; i++) {
        const call_graph_function *function = &graph->functions[i];
        plans[i].is_candidate = plans[i].call_count && function->is_defined && !function->is_recursive &&
                                !function->definition.never_inline;
        plans[i].is_sole_use =
            plans[i].is_candidate && plans[i].call_count == 1 && !function_has_unknown_callers(function);
    }
    limit_growth(policy, graph, plans, memory);
    return plans;
}

static int64_t measure(inline_goal goal, code_size size)
{
    return goal == INLINE_BY_SIZE ? size.words : size.operations;
}

static int64_t growth_of_caller(inline_goal goal, const inline_question *question)
{
    const plait_body *caller = question->caller;
    int64_t growth = measure(goal, question->callee->size);
    growth -= measure(goal, (code_size){1, op_words(caller, question->call)});
    for (uint32_t i = 1; i < op_operand_count(caller, question->call); i++) {
        plait_ref argument = op_operand(caller, question->call, i);
        if (constant_of(caller, argument))
            growth -= measure(goal, constant_saving);
        else if (meaning_of(caller, argument) == PLAIT_MEANING_LOCAL)
            growth -= measure(goal, local_saving);
    }
    return growth;
}

bool is_worth_inlining(const inline_policy *policy, const inline_question *question)
{
    const code_size size = question->callee->size;
    if (size.operations * UINT64_C(100) > policy->ratio_percent * question->caller_operations)
        return false;
    if (question->plan->is_sole_use || size.operations <= 1)
        return true;
    if (question->caller_plan->is_saturated)
        return false;
    if (is_forced(policy, question->function))
        return true;
    inline_goal goal = policy->goal;
    int64_t growth = growth_of_caller(goal, question);
    if (growth <= (goal == INLINE_BY_COST ? (int64_t)policy->threshold : 0))
        return true;
    int64_t parameter_count = op_operand_count(question->caller, question->call) - 1;
    int64_t freed = measure(goal, size) + measure(goal, function_overhead) +
                    parameter_count * measure(goal, parameter_overhead);
    return !function_has_unknown_callers(question->function) && growth * question->plan->call_count <= freed;
}
