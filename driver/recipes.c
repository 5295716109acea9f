/* What -O and -Os mean for each format. */
#include "driver/recipes.h"

#include "support/memory.h"

/* One round finds nearly everything, and what it leaves the last clean-up finds. */
#define CLEAN_UP(rounds) "canonicalize{cse=true speculate=4 max-iterations=" #rounds "}"

/* What a function gets before its callers copy it. */
#define PROMOTE "mem2reg," CLEAN_UP(1)

/* What only the functions that stay need. Splitting may show a loop's bounds, and unrolling allows more. */
#define SPLIT "sroa,mem2reg"
#define FINISH "forward-memory,eliminate-dead-stores,eliminate-dead-elements,adce," CLEAN_UP(4)

#define INLINE(policy) "inline{policy=" policy " default-pipeline={" PROMOTE "}}"
#define UNROLL(marked) "unroll{marked=" marked " pipeline={" CLEAN_UP(1) "," SPLIT "}}"

const recipe recipes[] = {
    {.flag = "O",
     .help = "Optimize",
     .spirv = INLINE("auto") ",private-to-local," SPLIT "," UNROLL("true") "," FINISH ",spirv-prune",
     .mlir = INLINE("cost") "," SPLIT "," FINISH ",symbol-dce"},
    {.flag = "Os",
     .help = "Optimize for size",
     .spirv = INLINE("size") ",private-to-local," SPLIT "," UNROLL("false") "," FINISH ",spirv-prune",
     .mlir = INLINE("size") "," SPLIT "," FINISH ",symbol-dce"},
};

const size_t recipe_count = COUNT_OF(recipes);
