/* The registry of passes and named pipelines, and its listing. */
#include "plait/instrumentation.h"
#include "runtime/context.h"
#include "runtime/pipeline/options.h"
#include "support/arena_printf.h"

void registry_init(pass_registry *registry)
{
    *registry = (pass_registry){0};
    pthread_mutex_init(&registry->lock, NULL);
}

void registry_destroy(pass_registry *registry)
{
    pthread_mutex_destroy(&registry->lock);
    free(registry->entries.items);
    arena_free(&registry->memory);
}

/* Where the name is or would go. Needs the lock. */
static uint32_t place_of(const pass_registry *registry, text_span name)
{
    uint32_t low = 0, high = registry->entries.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (strncmp(registry->entries.items[middle].name, name.bytes, name.length) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool is_at(const pass_registry *registry, uint32_t place, text_span name)
{
    return place < registry->entries.count && text_is(name, registry->entries.items[place].name);
}

registry_entry registry_find(pass_registry *registry, text_span name)
{
    pthread_mutex_lock(&registry->lock);
    uint32_t place = place_of(registry, name);
    registry_entry entry =
        is_at(registry, place, name) ? registry->entries.items[place] : (registry_entry){0};
    pthread_mutex_unlock(&registry->lock);
    return entry;
}

static bool can_be_written(const char *name)
{
    return name && *name && !name[strcspn(name, " \t\r\n,(){}=\"'")];
}

static bool add_entry(pass_registry *registry, registry_entry entry)
{
    if (!can_be_written(entry.name))
        return false;
    pthread_mutex_lock(&registry->lock);
    uint32_t place = place_of(registry, text_of(entry.name));
    bool is_new = !is_at(registry, place, text_of(entry.name));
    if (is_new) {
        if (!entry.pass) {
            entry.name = arena_printf(&registry->memory, "%s", entry.name);
            entry.summary = arena_printf(&registry->memory, "%s", entry.summary ? entry.summary : "");
            entry.pipeline = arena_printf(&registry->memory, "%s", entry.pipeline);
        }
        VECTOR_PUSH(NULL, &registry->entries, entry);
        registry_entry *at = registry->entries.items + place;
        memmove(at + 1, at, (registry->entries.count - 1 - place) * sizeof *at);
        *at = entry;
    }
    pthread_mutex_unlock(&registry->lock);
    return is_new;
}

bool plait_register_pass(plait_context *context, const plait_pass_info *pass)
{
    for (size_t i = 0; i < pass->option_count; i++)
        if (!can_be_written(pass->options[i].name))
            return false;
    return pass->run && add_entry(&context->passes, (registry_entry){pass->name, pass->summary, pass, NULL});
}

bool plait_register_pipeline(plait_context *context, const char *name, const char *summary, const char *list)
{
    return list && add_entry(&context->passes, (registry_entry){name, summary, NULL, list});
}

void plait_register_instrumentation(plait_context *context, manager_installer install)
{
    pthread_mutex_lock(&context->passes.lock);
    VECTOR_PUSH(&context->passes.memory, &context->passes.installers, install);
    pthread_mutex_unlock(&context->passes.lock);
}

/* An installer may consult the registry, so the lock is not held while it runs. */
void registry_install(pass_registry *registry, plait_pass_manager *manager)
{
    for (uint32_t i = 0;; i++) {
        pthread_mutex_lock(&registry->lock);
        manager_installer install = i < registry->installers.count ? registry->installers.items[i] : NULL;
        pthread_mutex_unlock(&registry->lock);
        if (!install)
            return;
        install(manager);
    }
}

bool plait_is_registered(plait_context *context, const char *name)
{
    return registry_find(&context->passes, text_of(name)).name;
}

enum {
    HELP_COLUMN = 38
};

/* Ends the line that began at `start` with the help, in its column. */
static void end_with_help(buffer *out, size_t start, const char *help)
{
    size_t width = out->size - start;
    if (help && *help) {
        buffer_append_repeated(out, ' ', width + 2 < HELP_COLUMN ? HELP_COLUMN - width : 2);
        buffer_append_string(out, help);
    }
    buffer_append_char(out, '\n');
}

static void describe_entry(buffer *out, const registry_entry *entry)
{
    size_t start = out->size;
    buffer_printf(out, "  %s", entry->name);
    end_with_help(out, start, entry->summary);
    if (!entry->pass) {
        buffer_printf(out, "      %s\n", entry->pipeline);
        return;
    }
    for (size_t i = 0; i < entry->pass->option_count; i++) {
        const plait_option_info *option = &entry->pass->options[i];
        start = out->size;
        buffer_printf(out, "      %s=<%s>", option->name, option_type_name(option->type));
        end_with_help(out, start, option->help);
        if (option->default_value && *option->default_value) {
            out->size--;
            buffer_printf(out, " (default %s)\n", option->default_value);
        }
    }
}

static void describe_entries(buffer *out, const pass_registry *registry, bool passes, const char *heading)
{
    for (uint32_t i = 0; i < registry->entries.count; i++) {
        if ((registry->entries.items[i].pass != NULL) != passes)
            continue;
        buffer_append_string(out, heading);
        heading = "";
        describe_entry(out, &registry->entries.items[i]);
    }
}

char *plait_describe_passes(plait_context *context)
{
    buffer out = {0};
    pthread_mutex_lock(&context->passes.lock);
    describe_entries(&out, &context->passes, true, "Passes:\n");
    describe_entries(&out, &context->passes, false, "\nPipelines:\n");
    pthread_mutex_unlock(&context->passes.lock);
    buffer_string(&out);
    return out.bytes;
}
