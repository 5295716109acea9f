/* The public function that turns a SPIR-V builder's work into a module. */
#include "driver/context.h"
#include "driver/formats.h"
#include "spirv/builder/builder.h"
#include "spirv/spirv.h"

static plait_module *finish(worker *self, plait_spirv_builder *builder, plait_diagnostics *out)
{
    u32_vector words;
    if (!builder_encode(self, builder, &words, out))
        return NULL;
    input_file binary = {.contents = {(const char *)words.items, words.count * sizeof(uint32_t)}};
    plait_module *module;
    spirv_read(self, &(spirv_input){words.items, binary.contents.length, .file_name = "<builder>"}, &module,
               out);
    if (!module) {
        input_close(&binary);
        return NULL;
    }
    give_input_to_module(module, binary);
    if (builder_complete(self, builder, module, out))
        return module;
    plait_module_destroy(module);
    return NULL;
}

plait_module *plait_spirv_builder_finish(plait_spirv_builder *builder, plait_context *context,
                                         plait_diagnostics *diagnostics)
{
    worker *self = scheduler_enter(context->pool);
    plait_module *module = finish(self, builder, diagnostics);
    scheduler_leave(self);
    return module;
}
