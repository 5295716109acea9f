#include "driver/flag_pipelines.h"

#include "driver/context.h"
#include "ir/diagnostics.h"

static bool add_spelling(flag_pipelines *self, const pipeline_step *step, plait_diagnostics *out)
{
    const spelling *row = step->spelling;
    if (!self->spirv_only_flag)
        self->spirv_only_flag = step->argument;
    if (row->value != SPELLING_PAIRS)
        return plait_pipeline_add_list(self->spirv, row->passes, out);
    buffer options = {0};
    buffer_printf(&options, "values=\"%s\"", step->options);
    bool added = plait_pipeline_add(self->spirv, row->passes, buffer_string(&options), out);
    buffer_free(&options);
    return added;
}

static bool refuse_step(const pipeline_step *step, plait_diagnostics *out)
{
    if (is_unsupported_spelling(step->name))
        diagnose(out, PLAIT_ERROR, NULL, "'--%s' is a flag of spirv-opt's that plait does not have",
                 step->name);
    else
        diagnose(out, PLAIT_ERROR, NULL, "unknown flag or pass '%s'; see --help and --list-passes",
                 step->argument);
    return false;
}

static bool add_step(flag_pipelines *self, plait_context *context, const pipeline_step *step,
                     plait_diagnostics *out)
{
    if (step->spelling)
        return add_spelling(self, step, out);
    if (step->recipe)
        return plait_pipeline_add_list(self->spirv, step->recipe->spirv, out) &&
               plait_pipeline_add_list(self->mlir, step->recipe->mlir, out);
    if (!plait_is_registered(context, step->name))
        return refuse_step(step, out);
    return plait_pipeline_add(self->spirv, step->name, step->options, out) &&
           plait_pipeline_add(self->mlir, step->name, step->options, out);
}

static bool add_steps(flag_pipelines *self, plait_context *context, const job_settings *settings,
                      plait_diagnostics *out)
{
    self->spirv = plait_pipeline_create(context);
    self->mlir = plait_pipeline_create(context);
    for (uint32_t i = 0; i < settings->steps.count; i++)
        if (!add_step(self, context, &settings->steps.items[i], out))
            return false;
    if (settings->pipeline)
        diagnose(out, PLAIT_ERROR, NULL, "'%s' cannot be used with --pass-pipeline or --run-reproducer",
                 settings->steps.items[0].argument);
    return !settings->pipeline;
}

/* Building a recipe takes a good part of the time of a small module, so a context does it once. */
static bool borrow_recipe(flag_pipelines *self, plait_context *context, const job_settings *settings,
                          plait_diagnostics *out)
{
    _Atomic(flag_pipelines *) *slot = &context->driver->by_recipe[settings->steps.items[0].recipe - recipes];
    flag_pipelines *kept = atomic_load_explicit(slot, memory_order_acquire);
    if (!kept) {
        if (!add_steps(self, context, settings, out))
            return false;
        flag_pipelines *built = memcpy(memory_allocate(sizeof *built), self, sizeof *built);
        if (!atomic_compare_exchange_strong_explicit(slot, &kept, built, memory_order_release,
                                                     memory_order_relaxed)) {
            free(built);
            return true;
        }
        kept = built;
    }
    *self = *kept;
    self->are_the_contexts = true;
    return true;
}

bool flag_pipelines_build(flag_pipelines *self, plait_context *context, const job_settings *settings,
                          plait_diagnostics *out)
{
    if (settings->pipeline && settings->steps.count == 0) {
        self->spirv = self->mlir = plait_pipeline_parse(context, settings->pipeline, out);
        return self->spirv;
    }
    bool is_one_recipe = !settings->pipeline && settings->steps.count == 1 && settings->steps.items[0].recipe;
    return (is_one_recipe ? borrow_recipe : add_steps)(self, context, settings, out);
}

void flag_pipelines_free(flag_pipelines *self)
{
    if (!self->are_the_contexts) {
        if (self->mlir != self->spirv)
            plait_pipeline_destroy(self->mlir);
        plait_pipeline_destroy(self->spirv);
    }
    *self = (flag_pipelines){0};
}
