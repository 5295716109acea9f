/* Maps each of spirv-opt's pass flags to passes of ours. A flag that is the name of one of our passes, such
 * as
 * --merge-return, needs no row. A test holds docs/migrating.md to this table. */
#include "driver/spellings.h"

/* No handle may be left in a local, however many rounds that takes. */
#define LEGALIZE                                                                                         \
    "spirv-legalize,inline{default-pipeline=dce "                                                        \
    "spill-results=true},private-to-local,composite-fixed-point-pass{name="                              \
    "legalization "                                                                                      \
    "pipeline={spirv-legalize,sroa,mem2reg,canonicalize{cse=true},forward-memory,eliminate-dead-stores," \
    "adce,"                                                                                              \
    "unroll}},symbol-dce,spirv-trim-interfaces,spirv-prune"

const spelling spellings[] = {
    {"ccp", "sccp", .help = "Propagate constants through branches"},
    {"cfg-cleanup", "simplify-cfg", .help = "Remove unreachable blocks"},
    {"combine-access-chains", "canonicalize", .help = "Join chains of access chains"},
    {"convert-local-access-chains", "sroa,mem2reg", .help = "Turn accesses to parts of locals into values"},
    {"copy-propagate-arrays", "forward-memory,eliminate-dead-stores,dce",
     .help = "Read an array in place of its copy"},
    {"eliminate-dead-branches", "simplify-cfg", .help = "Fold branches on constants"},
    {"eliminate-dead-code-aggressive", "eliminate-dead-stores,adce,symbol-dce,spirv-prune",
     .help = "Remove all that no output depends on"},
    {"eliminate-dead-const", "spirv-prune", .help = "Remove unused constants"},
    {"eliminate-dead-functions", "symbol-dce", .help = "Remove functions that are never called"},
    {"eliminate-dead-inserts", "eliminate-dead-elements", .help = "Remove inserts that nothing extracts"},
    {"eliminate-dead-variables", "symbol-dce", .help = "Remove unused global variables"},
    {"eliminate-local-single-block", "mem2reg,forward-memory",
     .help = "Forward stores to loads within a block"},
    {"eliminate-local-single-store", "mem2reg,forward-memory", .help = "Forward a local's only store"},
    {"fold-spec-const-op-composite", "spirv-fold-spec-constants",
     .help = "Evaluate specialization ops on constants"},
    {"freeze-spec-const", "spirv-freeze-spec-constants",
     .help = "Turn specialization constants into constants"},
    {"if-conversion", "simplify-cfg", .help = "Turn small branches into selects"},
    {"inline-entry-points-exhaustive", "inline", .help = "Inline every call"},
    {"legalize-hlsl", LEGALIZE, .help = "Make valid what HLSL front ends leave invalid"},
    {"loop-unroll", "unroll", .help = "Unroll the loops marked Unroll"},
    {"merge-blocks", "simplify-cfg", .help = "Join straight runs of blocks"},
    {"reduce-load-size", "forward-memory,dce", .help = "Load only the parts that are used",
     .value = SPELLING_RATIO},
    {"redundancy-elimination", "cse", .help = "Reuse equal values"},
    {"remove-unused-interface-variables", "spirv-trim-interfaces",
     .help = "List only what each entry point uses"},
    {"scalar-replacement", "sroa", .help = "Split aggregate locals", .value = SPELLING_LIMIT},
    {"set-spec-const-default-value", "spirv-set-spec-defaults",
     .help = "Set specialization constants' defaults", .value = SPELLING_PAIRS},
    {"simplify-instructions", "canonicalize", .help = "Fold and simplify instructions"},
    {"ssa-rewrite", "mem2reg", .help = "Turn locals into values"},
    {"strip-debug", "spirv-strip-debug", .help = "Remove names, lines, sources and debug information"},
    {"strip-nonsemantic", "spirv-strip-non-semantic",
     .help = "Remove reflection and all non-semantic instructions"},
    {"strip-reflect", "spirv-strip-non-semantic", .help = "The same"},
    {"unify-const", "spirv-unify-constants", .help = "Remove duplicate constants"},
    {"vector-dce", "eliminate-dead-elements", .help = "Remove work on lanes that nothing reads"},
    {"wrap-opkill", "inline", .help = "Let functions that hold OpKill be inlined"},
};

const size_t spelling_count = COUNT_OF(spellings);

static const char *const unsupported[] = {
    "amd-ext-to-khr",
    "canonicalize-ids",
    "code-sink",
    "convert-relaxed-to-half",
    "convert-to-sampled-image",
    "descriptor-array-scalar-replacement",
    "descriptor-composite-scalar-replacement",
    "descriptor-scalar-replacement",
    "eliminate-dead-input-components",
    "eliminate-dead-members",
    "eliminate-insert-extract",
    "eliminate-local-multi-store",
    "fix-func-call-param",
    "fix-storage-class",
    "flatten-decorations",
    "graphics-robust-access",
    "inline-entry-points-opaque",
    "legalize-multidim-array",
    "local-redundancy-elimination",
    "loop-fission",
    "loop-fusion",
    "loop-peeling",
    "loop-peeling-threshold",
    "loop-unroll-partial",
    "loop-unswitch",
    "modify-maximal-reconvergence",
    "relax-float-ops",
    "remove-duplicates",
    "replace-desc-array-access-using-var-index",
    "replace-invalid-opcode",
    "resolve-binding-conflicts",
    "split-combined-image-sampler",
    "spread-volatile-semantics",
    "strength-reduction",
    "struct-packing",
    "switch-descriptorset",
    "upgrade-memory-model",
    "workaround-1209",
};

const spelling *find_spelling(text_span flag)
{
    for (const spelling *row = spellings; row < spellings + spelling_count; row++)
        if (text_is(flag, row->flag))
            return row;
    return NULL;
}

const char *spelling_value_shown(const spelling *row)
{
    static const char *const shown[] = {[SPELLING_PLAIN] = "",
                                        [SPELLING_LIMIT] = "[=N]",
                                        [SPELLING_RATIO] = "[=RATIO]",
                                        [SPELLING_PAIRS] = "=\"ID:VALUE ...\""};
    return shown[row->value];
}

bool is_unsupported_spelling(const char *flag)
{
    for (size_t i = 0; i < COUNT_OF(unsupported); i++)
        if (strcmp(flag, unsupported[i]) == 0)
            return true;
    return false;
}
