/* Makes a context with every layer's passes, and extends it with dialects and plugins. */
#include "driver/context.h"

#include "driver/input.h"
#include "mlir/dialects/dialects.h"
#include "plait/plait.h"

#include <ctype.h>
#include <dlfcn.h>
#include <errno.h>

const char *plait_version(void)
{
    return PLAIT_VERSION;
}

plait_context *plait_context_create(unsigned threads)
{
    plait_context *context = context_create(threads);
    context->driver =
        memory_zeroed(1, sizeof *context->driver + recipe_count * sizeof *context->driver->by_recipe);
    register_builtin_passes(context);
    return context;
}

void plait_context_destroy(plait_context *context)
{
    if (!context)
        return;
    if (context->driver->dialects)
        mlir_dialects_destroy(context->driver->dialects);
    for (size_t i = 0; i < recipe_count; i++) {
        flag_pipelines *kept = atomic_load_explicit(&context->driver->by_recipe[i], memory_order_acquire);
        if (kept)
            flag_pipelines_free(kept);
        free(kept);
    }
    free(context->driver);
    context_destroy(context);
}

bool plait_load_dialect(plait_context *context, const char *path, plait_diagnostics *diagnostics)
{
    input_file json;
    if (!input_open(&json, path, diagnostics))
        return false;
    mlir_dialects **dialects = &context->driver->dialects;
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

bool read_seed(const char *text, uint64_t *seed, plait_diagnostics *out)
{
    char *end;
    errno = 0;
    *seed = strtoull(text, &end, 10);
    bool valid = isdigit((unsigned char)*text) && !*end && !errno;
    if (!valid)
        diagnose(out, PLAIT_ERROR, NULL, "'--stress-seed' takes a number below 2^64, not '%s'", text);
    return valid;
}

bool context_for_settings(plait_context **context, const job_settings *settings, plait_diagnostics *out)
{
    *context = plait_context_create(settings->threads);
    for (uint32_t i = 0; i < settings->dialects.count; i++)
        if (!plait_load_dialect(*context, settings->dialects.items[i], out))
            return false;
    for (uint32_t i = 0; i < settings->plugins.count; i++)
        if (!plait_load_plugin(*context, settings->plugins.items[i], out))
            return false;
    uint64_t seed;
    if (settings->stress_seed && !read_seed(settings->stress_seed, &seed, out))
        return false;
    if (settings->stress_seed)
        plait_context_set_stress_seed(*context, seed);
    return true;
}
