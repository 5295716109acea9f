/* Flags that stand for whole pipelines. */
#pragma once

#include <stddef.h>

/* Each list is as plait_pipeline_add_list takes it. */
typedef struct {
    const char *flag; /* without its dash */
    const char *help;
    const char *spirv;
    const char *mlir;
} recipe;

extern const recipe recipes[];
extern const size_t recipe_count;
