/* The text of --list-passes. */
#include "runtime/context.h"
#include "runtime/pipeline/options.h"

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
        if ((registry->entries.items[i]->pass != NULL) != passes)
            continue;
        buffer_append_string(out, heading);
        heading = "";
        describe_entry(out, registry->entries.items[i]);
    }
}

static int compare_names(const void *left, const void *right)
{
    return strcmp((*(const registry_entry *const *)left)->name,
                  (*(const registry_entry *const *)right)->name);
}

char *plait_describe_passes(plait_context *context)
{
    buffer out = {0};
    pthread_mutex_lock(&context->passes.lock);
    qsort(context->passes.entries.items, context->passes.entries.count, sizeof(registry_entry *),
          compare_names);
    describe_entries(&out, &context->passes, true, "Passes:\n");
    describe_entries(&out, &context->passes, false, "\nPipelines:\n");
    pthread_mutex_unlock(&context->passes.lock);
    buffer_string(&out);
    return out.bytes;
}
