/* What -O and -Os mean for each format. */
#include "driver/recipes.h"

#include "support/memory.h"

/* One round finds nearly everything, and what it leaves the last clean-up finds. */
#define CLEAN_UP(rounds) "canonicalize{cse=true speculate=4 max-iterations=" #rounds "}"

/* What a function gets before its callers copy it, and again after unrolling. */
#define PROMOTE "mem2reg," CLEAN_UP(1)

/* What only the functions that stay need. */
#define FINISH "sroa,mem2reg,forward-memory,eliminate-dead-stores,eliminate-dead-elements,adce," CLEAN_UP(4)

#define INLINE(policy) "inline{policy=" policy " default-pipeline={" PROMOTE "}}"
#define UNROLL(marked) "unroll{marked=" marked " pipeline={" PROMOTE "}}"

const recipe recipes[] = {
    {.flag = "O",
     .help = "Optimize",
     .spirv = INLINE("auto") ",private-to-local," UNROLL("true") "," FINISH ",spirv-prune",
     .mlir = INLINE("cost") "," FINISH ",symbol-dce"},
    {.flag = "Os",
     .help = "Optimize for size",
     .spirv = INLINE("size") ",private-to-local," UNROLL("false") "," FINISH ",spirv-prune",
     .mlir = INLINE("size") "," FINISH ",symbol-dce"},
};

const size_t recipe_count = COUNT_OF(recipes);
