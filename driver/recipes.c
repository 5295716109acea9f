/* What -O means for each format. */
#include "driver/recipes.h"

#include "support/memory.h"

#define CLEAN_UP "canonicalize{cse=true speculate=4}"
#define PROMOTE "mem2reg," CLEAN_UP
#define SIMPLIFY PROMOTE ",forward-memory,eliminate-dead-stores,eliminate-dead-elements,adce," CLEAN_UP

/* The inliner simplifies every function, each after it has taken in its callees. */
#define INLINE(policy) "inline{policy=" policy " default-pipeline={" SIMPLIFY "}}"
#define UNROLL(marked) "unroll{marked=" marked " pipeline={" SIMPLIFY "}}"

const recipe recipes[] = {
    {.flag = "O",
     .help = "Optimize",
     .spirv = INLINE("auto") "," UNROLL("true") ",symbol-dce,spirv-prune",
     .mlir = INLINE("cost") ",symbol-dce"},
    {.flag = "Os",
     .help = "Optimize for size",
     .spirv = INLINE("size") "," UNROLL("false") ",symbol-dce,spirv-prune",
     .mlir = INLINE("size") ",symbol-dce"},
};

const size_t recipe_count = COUNT_OF(recipes);
