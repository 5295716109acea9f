#include "driver/activity.h"

#include "mlir/activity.h"
#include "passes/report_format.h"
#include "spirv/activity.h"
#include "spirv/module.h"

enum {
    OPTION_FUNCTIONS,
    OPTION_ANNOTATE,
    OPTION_VERBOSE,
    OPTION_INACTIVE_ARGUMENTS,
    OPTION_DUPLICATED_RESULTS,
    OPTION_RELATIVE,
    OPTION_DATAFLOW,
    OPTION_INPUTS,
    OPTION_OUTPUTS,
    OPTION_FORMAT
};

static const plait_option_info options[] = {
    [OPTION_FUNCTIONS] = {"funcs", PLAIT_OPTION_LIST, "",
                          "The functions to differentiate; by default the public ones"},
    [OPTION_ANNOTATE] = {"annotate", PLAIT_OPTION_BOOLEAN, "false",
                         "MLIR: mark ops with enzyme.ici and enzyme.icv"},
    [OPTION_VERBOSE] = {"verbose", PLAIT_OPTION_BOOLEAN, "false", "Show the forward and backward states too"},
    [OPTION_INACTIVE_ARGUMENTS] = {"inactive-args", PLAIT_OPTION_BOOLEAN, "false",
                                   "Take every input as constant"},
    [OPTION_DUPLICATED_RESULTS] = {"duplicated-ret", PLAIT_OPTION_BOOLEAN, "false",
                                   "Take results of any type as outputs"},
    [OPTION_RELATIVE] = {"relative", PLAIT_OPTION_BOOLEAN, "false",
                         "Print each value's sources and sinks, in every function"},
    [OPTION_DATAFLOW] = {"dataflow", PLAIT_OPTION_BOOLEAN, "true",
                         "If false, annotate with the attributes of Enzyme's older analysis"},
    [OPTION_INPUTS] = {"inputs", PLAIT_OPTION_LIST, "",
                       "SPIR-V: the active inputs, by name or as SET:BINDING"},
    [OPTION_OUTPUTS] = {"outputs", PLAIT_OPTION_LIST, "",
                        "SPIR-V: the active outputs, likewise, or 'return'"},
    [OPTION_FORMAT] = REPORT_FORMAT_OPTION,
};

static bool initialize(plait_pass_state *state, void **shared)
{
    (void)shared;
    return check_report_format(state, OPTION_FORMAT);
}

static name_list option_names(const plait_pass_state *state, size_t option)
{
    name_list names;
    names.items = plait_option_list(state, option, &names.count);
    return names;
}

static plait_pass_result run(plait_pass_state *state)
{
    activity_request request = {
        .state = state,
        .table = plait_pass_anchor(state),
        .functions = option_names(state, OPTION_FUNCTIONS),
        .inputs = option_names(state, OPTION_INPUTS),
        .outputs = option_names(state, OPTION_OUTPUTS),
        .annotates = plait_option_boolean(state, OPTION_ANNOTATE),
        .is_verbose = plait_option_boolean(state, OPTION_VERBOSE),
        .has_inactive_arguments = plait_option_boolean(state, OPTION_INACTIVE_ARGUMENTS),
        .has_duplicated_results = plait_option_boolean(state, OPTION_DUPLICATED_RESULTS),
        .is_relative = plait_option_boolean(state, OPTION_RELATIVE),
        .is_json = report_is_json(state, OPTION_FORMAT),
        .uses_old_attributes = !plait_option_boolean(state, OPTION_DATAFLOW),
    };
    return report_activity(&request, request.table->module->format == &spirv_format ? &spirv_activity_format
                                                                                    : &mlir_activity_format);
}

const plait_pass_info print_activity_pass = {
    .name = "print-activity-analysis",
    .summary = "Say which values and ops carry derivatives from a function's inputs to its outputs",
    .anchor_traits = PLAIT_TRAIT_SYMBOL_TABLE,
    .each_body = true,
    .options = options,
    .option_count = COUNT_OF(options),
    .initialize = initialize,
    .run = run,
};
