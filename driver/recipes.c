/* What -O means for each format. */
#include "driver/recipes.h"

#include "support/memory.h"

#define SIMPLIFY "mem2reg,canonicalize,cse,canonicalize,dce"

const recipe recipes[] = {
    {.flag = "O",
     .help = "Optimize",
     .spirv = "spirv.func(" SIMPLIFY "),symbol-dce,spirv-prune",
     .mlir = "any(" SIMPLIFY "),symbol-dce"},
};

const size_t recipe_count = COUNT_OF(recipes);
