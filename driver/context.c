/* Makes a context with every layer's passes, and extends it with dialects and plugins. */
#include "driver/context.h"

#include "driver/input.h"
#include "driver/pending.h"
#include "plait/plait.h"

#include <dlfcn.h>

const char *plait_version(void)
{
    return PLAIT_VERSION;
}

plait_context *plait_context_create(unsigned threads)
{
    plait_context *context = context_create(threads);
    context->dialects = memory_zeroed(1, sizeof *context->dialects);
    register_builtin_passes(context);
    return context;
}

void plait_context_destroy(plait_context *context)
{
    if (!context)
        return;
    if (context->dialects->mlir)
        mlir_dialects_destroy(context->dialects->mlir);
    free(context->dialects);
    context_destroy(context);
}

bool plait_load_dialect(plait_context *context, const char *path, plait_diagnostics *diagnostics)
{
    input_file json;
    if (!input_open(&json, path, diagnostics))
        return false;
    mlir_dialects **dialects = &context->dialects->mlir;
    if (!*dialects)
        *dialects = mlir_dialects_create();
    mlir_dialects *extended = mlir_dialects_extend(*dialects, path, json.contents, diagnostics);
    if (extended)
        *dialects = extended;
    input_close(&json);
    return extended;
}

bool plait_load_plugin(plait_context *context, const char *path, plait_diagnostics *diagnostics)
{
    buffer file = {0}; /* without a slash, dlopen would search the system's folders instead */
    buffer_printf(&file, "%s%s", strchr(path, '/') ? "" : "./", path);
    void *library = dlopen(buffer_string(&file), RTLD_NOW);
    buffer_free(&file);

    bool (*register_passes)(plait_context *) = library ? dlsym(library, "plait_plugin_register") : NULL;
    if (register_passes && register_passes(context))
        return true;
    diagnose(diagnostics, PLAIT_ERROR, &(source_place){.file = text_of(path)}, "cannot load the plugin: %s",
             register_passes ? "its registration failed" : dlerror());
    return false;
}
