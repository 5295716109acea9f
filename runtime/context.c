/* Makes and frees a context. */
#include "runtime/context.h"

plait_context *context_create(unsigned threads)
{
    plait_context *context = memory_zeroed(1, sizeof *context);
    context->pool = scheduler_create(threads ? threads : usable_core_count());
    registry_init(&context->passes);
    return context;
}

void context_destroy(plait_context *context)
{
    scheduler_destroy(context->pool);
    registry_destroy(&context->passes);
    free(context);
}

void plait_context_set_stress_seed(plait_context *context, uint64_t seed)
{
    scheduler_perturb(context->pool, seed);
}
