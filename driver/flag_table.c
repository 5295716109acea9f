/* Every flag but the recipes and the passes, in the order of --help. */
#include "driver/flags.h"

#define SETS(field) offsetof(job_settings, field)

static const flag_info flag_table[] = {
    {.help = "Files and threads"},
    {"o", NULL, FLAG_TEXT, SETS(output), "FILE", "Write here; - is standard output, the default for text",
     .command_only = true},
    {"out-dir", NULL, FLAG_TEXT, SETS(output_directory), "DIR",
     "Write each input under its own name in this folder", .command_only = true, .opt_only = true},
    {"j", "threads", FLAG_THREADS, SETS(threads), "N", "Use N threads; the default is every usable core",
     .command_only = true},
    {"mlir-disable-threading", NULL, FLAG_SERIAL, SETS(threads), .help = "The same as -j 1",
     .command_only = true},

    {.help = "Linking", .link_only = true},
    {"create-library", NULL, FLAG_SWITCH, SETS(linking.create_library), .help = "Keep the exports"},
    {"allow-partial-linkage", NULL, FLAG_SWITCH, SETS(linking.allow_partial_linkage),
     .help = "Keep the imports that no input defines"},
    {"allow-pointer-mismatch", NULL, FLAG_SWITCH, SETS(linking.allow_pointer_mismatch),
     .help = "Cast pointers where a call and its definition differ"},
    {"use-highest-version", NULL, FLAG_SWITCH, SETS(linking.use_highest_version),
     .help = "Link different versions of SPIR-V into the highest"},
    {"verify-ids", NULL, FLAG_SWITCH, SETS(verify_ids),
     .help = "Read the result back, to check that its ids are sound"},

    {.help = "Pipelines"},
    {"p", "pass-pipeline", FLAG_TEXT, SETS(pipeline), "TEXT",
     .help = "Run a pipeline such as builtin.module(func.func(cse))"},
    {"Oconfig", NULL, FLAG_CONFIG, .value = "FILE", .help = "Take flags from this file, here in the order",
     .command_only = true},
    {"dump-pass-pipeline", NULL, FLAG_SWITCH, SETS(dump_pipeline),
     .help = "Print the pipeline before running it"},
    {"verify-each", "validate-after-all", FLAG_VERIFY, SETS(verification),
     .help = "Verify after each pass, not just the last; =0 for after none"},
    {"load-pass-plugin", NULL, FLAG_REPEATED, SETS(plugins), "FILE.so", "Load more passes",
     .command_only = true},

    {.help = "SPIR-V"},
    {"S", NULL, FLAG_SWITCH, SETS(writing.assembly), .help = "Write assembly text"},
    {"target-env", NULL, FLAG_TEXT, SETS(target_env), "ENV",
     .help = "Refuse output that needs more than this has, such as vulkan1.3"},
    {"print-module-analysis", NULL, FLAG_FORM, SETS(module_analysis),
     .help = "Print the sections, ids and requirements of the output; =json for programs"},
    {"preserve-bindings", NULL, FLAG_SWITCH, SETS(reading.preserve_bindings),
     .help = "Keep unused descriptors"},
    {"preserve-interface", NULL, FLAG_SWITCH, SETS(reading.preserve_interface),
     .help = "Keep unused variables of entry points' interfaces"},
    {"preserve-spec-constants", NULL, FLAG_SWITCH, SETS(reading.preserve_spec_constants),
     .help = "Keep unused specialization constants"},
    {"max-id-bound", NULL, FLAG_NUMBER, SETS(reading.max_id_bound), "N",
     .help = "Refuse to write a larger id bound; the default is 0x3FFFFF"},
    {"compact-ids", NULL, FLAG_IMPLIED, .help = "Always so: ids are given when the module is written"},
    {"skip-validation", NULL, FLAG_IMPLIED,
     .help = "Always so: plait checks only the rules that it relies on"},
    {"relax-block-layout", "relax-struct-store", FLAG_IMPLIED, .help = "Likewise"},
    {"relax-logical-pointer", "before-hlsl-legalization", FLAG_IMPLIED, .help = "Likewise"},
    {"scalar-block-layout", "workgroup-scalar-block-layout", FLAG_IMPLIED, .help = "Likewise"},
    {"skip-block-layout", "uniform-buffer-standard-layout", FLAG_IMPLIED, .help = "Likewise"},

    {.help = "MLIR", .opt_only = true},
    {"allow-unregistered-dialect", NULL, FLAG_SWITCH, SETS(reading.allow_unregistered_dialects),
     .help = "Accept ops, types and attributes of unknown dialects"},
    {"dialect", NULL, FLAG_REPEATED, SETS(dialects), "FILE.json", "Describe further ops",
     .command_only = true},
    {"mlir-print-op-generic", NULL, FLAG_SWITCH, SETS(writing.generic), .help = "Print the generic form"},
    {"mlir-print-debuginfo", NULL, FLAG_SWITCH, SETS(writing.debug_info), .help = "Print locations"},
    {"split-input-file", NULL, FLAG_MARKER, SETS(split_marker),
     .help = "Process each part between // ----- (or =MARKER) on its own"},
    {"verify-diagnostics", NULL, FLAG_SWITCH, SETS(verify_diagnostics),
     .help = "Compare diagnostics with the input's expected-* comments"},

    {.help = "Printing IR"},
    {"mlir-print-ir-before", NULL, FLAG_NAMES, SETS(ir_printing.before), "PASS,...",
     .help = "Print before these passes"},
    {"mlir-print-ir-after", NULL, FLAG_NAMES, SETS(ir_printing.after), "PASS,...",
     .help = "Print after these passes"},
    {"mlir-print-ir-before-all", NULL, FLAG_SWITCH, SETS(ir_printing.before_all),
     .help = "Print before every pass"},
    {"mlir-print-ir-after-all", "print-all", FLAG_SWITCH, SETS(ir_printing.after_all),
     .help = "Print after every pass"},
    {"mlir-print-ir-after-change", NULL, FLAG_SWITCH, SETS(ir_printing.only_after_change),
     .help = "Print after a pass only if it changed something"},
    {"mlir-print-ir-after-failure", NULL, FLAG_SWITCH, SETS(ir_printing.only_after_failure),
     .help = "Print after a pass only if it failed"},
    {"mlir-print-ir-function", "filter-print-funcs", FLAG_NAMES, SETS(ir_printing.functions), "NAME,...",
     .help = "Print only these functions"},
    {"mlir-print-ir-tree-dir", NULL, FLAG_TEXT, SETS(ir_printing.tree_directory), "DIR",
     .help = "Print into a tree of files"},

    {.help = "Reports"},
    {"mlir-timing", "time-report", FLAG_SWITCH, SETS(timing), .help = "Report where the time went"},
    {"mlir-timing-display", NULL, FLAG_CHOICE, SETS(timing_options.as_list), "tree|list",
     .help = "Arrange it by pipeline or by name"},
    {"mlir-output-format", NULL, FLAG_CHOICE, SETS(timing_options.as_json), "text|json",
     .help = "Write it for people or for programs"},
    {"mlir-pass-statistics", NULL, FLAG_SWITCH, SETS(statistics), .help = "Report what the passes counted"},
    {"mlir-pass-statistics-display", NULL, FLAG_CHOICE, SETS(statistics_as_list), "pipeline|list",
     .help = "Arrange it by pipeline or by name"},
    {"trace", NULL, FLAG_TEXT, SETS(trace), "FILE.json", .help = "Write a trace that Perfetto opens"},
    {"scalability-report", NULL, FLAG_OPTIONAL, SETS(scalability_report),
     .help = "Predict the speed-up on more cores; =FILE.json for programs", .command_only = true},
    {"no-progress", NULL, FLAG_SWITCH, SETS(no_progress), .help = "Show no progress line on a terminal",
     .command_only = true},
    {"mlir-pass-pipeline-crash-reproducer", NULL, FLAG_TEXT, SETS(reproducer), "FILE",
     .help = "Save the function on which a pass fails or crashes"},
    {"run-reproducer", NULL, FLAG_SWITCH, SETS(run_reproducer),
     .help = "Run the pipeline that is saved in the input", .command_only = true, .opt_only = true},

    {.help = "Testing passes"},
    {"check", NULL, FLAG_NAMES, SETS(checks), "isolation|analyses|all",
     .help = "Fail a pass that breaks these rules"},
    {"stress-seed", NULL, FLAG_TEXT, SETS(stress_seed), "N", "Shuffle and delay the work as this seed says",
     .command_only = true},
    {"stress", NULL, FLAG_NUMBER, SETS(stress_runs), "RUNS",
     "First compare this many schedules with the serial run", .command_only = true, .opt_only = true},

    {.help = "Information"},
    {"h", "help", FLAG_SWITCH, SETS(help), .help = "Print this text", .command_only = true},
    {"version", NULL, FLAG_SWITCH, SETS(version), .help = "Print the version", .command_only = true},
    {"list-passes", NULL, FLAG_SWITCH, SETS(list_passes), .help = "Print every pass and its options",
     .command_only = true},
};

const flag_info *next_flag(const flag_info *flag, bool is_link)
{
    bool skips_section = false;
    for (flag = flag ? flag + 1 : flag_table; flag < flag_table + COUNT_OF(flag_table); flag++) {
        bool is_foreign = is_link ? flag->opt_only : flag->link_only;
        if (flag->kind == FLAG_HEADING)
            skips_section = is_foreign;
        if (!is_foreign && !skips_section)
            return flag;
    }
    return NULL;
}
