/* What -O means for each format. */
#include "driver/recipes.h"

#include "support/memory.h"

#define CLEAN_UP "canonicalize{cse=true speculate=4}"
#define PROMOTE "mem2reg," CLEAN_UP
#define SIMPLIFY PROMOTE ",forward-memory,eliminate-dead-stores,eliminate-dead-elements,adce," CLEAN_UP

const recipe recipes[] = {
    {.flag = "O",
     .help = "Optimize",
     .spirv = "spirv.func(" SIMPLIFY "),symbol-dce,spirv-prune",
     .mlir = "any(" SIMPLIFY "),symbol-dce"},
};

const size_t recipe_count = COUNT_OF(recipes);
