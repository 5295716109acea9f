/* Shares the bodies of a module out for rewriting. */
#include "passes/remap_module.h"

typedef struct {
    const entity_remap *remap;
    plait_pass_state *state;
    VECTOR(plait_body *) bodies;
} remap_job;

static uint64_t weigh(void *context, size_t index)
{
    return 1 + body_weight(((const remap_job *)context)->bodies.items[index]) / 4;
}

static void rewrite_bodies(worker *self, void *context, size_t begin, size_t end)
{
    (void)self;
    const remap_job *job = context;
    for (size_t i = begin; i < end; i++)
        if (remap_body(job->remap, job->bodies.items[i]) && job->state)
            pass_changed_nested(job->state, job->bodies.items[i]);
}

bool remap_module(worker *self, plait_pass_state *state, entity_remap *remap)
{
    assert(remap->source == remap->target);
    if (remap->change_count == 0)
        return false;
    remap_settle(remap);

    plait_module *module = remap->target;
    plait_body *root = module_root(module);
    remap_body(remap, module->top);
    remap_body(remap, root);
    if (module->format->remap_tables)
        module->format->remap_tables(module, remap);

    remap_job job = {.remap = remap, .state = state};
    for (plait_body *body = root; (body = body_next_nested(root, body));)
        VECTOR_PUSH(remap->memory, &job.bodies, body);
    parallel_for(self, &(parallel_range){job.bodies.count, weigh, rewrite_bodies, &job});
    if (state)
        plait_pass_rewriter(state)->changed = true;
    return true;
}
