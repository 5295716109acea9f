/* The public function that links modules in memory. */
#include "driver/context.h"
#include "plait/plait.h"
#include "runtime/check/checker.h"
#include "spirv/link/link.h"
#include "spirv/module.h"

typedef struct {
    plait_module *const *modules;
    spirv_linker *linker;
} link_call;

static uint64_t weigh(void *context, size_t index)
{
    return 4 * (uint64_t)entity_index_limit(((const link_call *)context)->modules[index]);
}

static void add_modules(worker *self, void *context, size_t begin, size_t end)
{
    const link_call *call = context;
    for (size_t i = begin; i < end; i++)
        spirv_linker_add(self, call->linker, (uint32_t)i, call->modules[i]);
}

plait_module *plait_link(plait_context *context, plait_module *const *modules, size_t count,
                         const plait_link_options *options, plait_diagnostics *diagnostics)
{
    bool are_all_spirv = count > 0;
    size_t entities = 0;
    for (size_t i = 0; i < count; i++) {
        note_module_read(modules[i]);
        are_all_spirv &= modules[i]->format == &spirv_format;
        entities += entity_index_limit(modules[i]);
    }
    if (!are_all_spirv) {
        diagnose(diagnostics, PLAIT_ERROR, NULL, "linking takes one or more modules, all of them SPIR-V");
        return NULL;
    }
    plait_module *linked = spirv_module_create("", entities);
    link_call call = {modules, spirv_linker_create(linked, (uint32_t)count)};
    worker *self = scheduler_enter(context->pool);
    parallel_for(self, &(parallel_range){count, weigh, add_modules, &call});
    bool succeeded =
        spirv_linker_finish(self, call.linker, options ? options : &(plait_link_options){0}, diagnostics);
    scheduler_leave(self);
    spirv_linker_destroy(call.linker);
    if (!succeeded)
        plait_module_destroy(linked);
    return succeeded ? linked : NULL;
}
