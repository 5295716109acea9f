/* The life of a pipeline, and simple questions about it. */
#include "runtime/pipeline/plan.h"

plait_pipeline *plait_pipeline_create(plait_context *context)
{
    plait_pipeline *pipeline = memory_zeroed(1, sizeof *pipeline);
    pipeline->context = context;
    pipeline->plans = ARENA_ZEROED(&pipeline->memory, plan_cache, 1);
    return pipeline;
}

static void destroy_instance(pass_instance *instance)
{
    const plait_pass_info *info = instance->info;
    if (instance->initialized && info->destroy_shared)
        info->destroy_shared(instance->shared);
    for (size_t i = 0; i < info->option_count; i++)
        if (info->options[i].type == PLAIT_OPTION_PIPELINE)
            plait_pipeline_destroy(instance->options[i].pipeline);
}

void plait_pipeline_destroy(plait_pipeline *pipeline)
{
    if (!pipeline)
        return;
    plan_cache_clear(pipeline->plans);
    for (uint32_t i = 0; i < pipeline->instances.count; i++)
        destroy_instance(pipeline->instances.items[i]);
    arena_free(&pipeline->memory);
    free(pipeline);
}

static bool instance_only_optimizes(const pass_instance *instance)
{
    const plait_pass_info *info = instance->info;
    for (size_t i = 0; i < info->option_count; i++)
        if (info->options[i].type == PLAIT_OPTION_PIPELINE &&
            !pipeline_only_optimizes(instance->options[i].pipeline))
            return false;
    return info->only_optimizes;
}

static bool list_only_optimizes(const pass_list *list)
{
    for (uint32_t i = 0; i < list->elements.count; i++) {
        const pipeline_element *element = &list->elements.items[i];
        if (!(element->pass ? instance_only_optimizes(element->pass) : list_only_optimizes(element->list)))
            return false;
    }
    return true;
}

bool pipeline_only_optimizes(const plait_pipeline *pipeline)
{
    return list_only_optimizes(&pipeline->root);
}

bool pass_accepts(const plait_pass_info *pass, const plait_op_description *anchor)
{
    if (pass->anchor)
        return strcmp(pass->anchor, anchor->name) == 0;
    return (anchor->traits & pass->anchor_traits) == pass->anchor_traits;
}
