/* Registers passes, named pipelines and instrumentations, and finds them. */
#include "plait/instrumentation.h"
#include "runtime/context.h"
#include "support/arena_printf.h"
#include "support/hash.h"

enum {
    EXPECTED_ENTRIES = 64
};

typedef struct {
    intern_node link;
    registry_entry entry;
} entry_node;

struct installer_node {
    manager_installer install;
    _Atomic(installer_node *) next;
};

void registry_init(pass_registry *registry)
{
    *registry = (pass_registry){.last_link = &registry->first_installer};
    intern_table_init(&registry->by_name, EXPECTED_ENTRIES);
    pthread_mutex_init(&registry->lock, NULL);
}

void registry_destroy(pass_registry *registry)
{
    pthread_mutex_destroy(&registry->lock);
    intern_table_destroy(&registry->by_name);
    arena_free(&registry->memory);
}

/* For NULL, leaves the cursor where the name would go. */
static const entry_node *find_node(const pass_registry *registry, text_span name, intern_cursor *cursor)
{
    *cursor = intern_begin(&registry->by_name, (uint32_t)hash_bytes(name.bytes, name.length, 0));
    for (const entry_node *node; (node = (const entry_node *)intern_next(cursor));)
        if (text_is(name, node->entry.name))
            return node;
    return NULL;
}

registry_entry registry_find(pass_registry *registry, text_span name)
{
    const entry_node *node = find_node(registry, name, &(intern_cursor){0});
    return node ? node->entry : (registry_entry){0};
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
    intern_cursor cursor;
    bool is_new = !find_node(registry, text_of(entry.name), &cursor);
    if (is_new) {
        if (!entry.pass) {
            entry.name = arena_printf(&registry->memory, "%s", entry.name);
            entry.summary = arena_printf(&registry->memory, "%s", entry.summary ? entry.summary : "");
            entry.pipeline = arena_printf(&registry->memory, "%s", entry.pipeline);
        }
        entry_node *node = ARENA_ARRAY(&registry->memory, entry_node, 1);
        *node = (entry_node){.link.hash = cursor.hash, .entry = entry};
        VECTOR_PUSH(&registry->memory, &registry->entries, &node->entry);
        intern_try_link(&cursor, &node->link); /* the lock keeps every rival away */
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
    pass_registry *registry = &context->passes;
    pthread_mutex_lock(&registry->lock);
    installer_node *node = ARENA_ARRAY(&registry->memory, installer_node, 1);
    *node = (installer_node){.install = install};
    atomic_store_explicit(registry->last_link, node, memory_order_release);
    registry->last_link = &node->next;
    pthread_mutex_unlock(&registry->lock);
}

void registry_install(pass_registry *registry, plait_pass_manager *manager)
{
    installer_node *node = atomic_load_explicit(&registry->first_installer, memory_order_acquire);
    for (; node; node = atomic_load_explicit(&node->next, memory_order_acquire))
        node->install(manager);
}

bool plait_is_registered(plait_context *context, const char *name)
{
    return registry_find(&context->passes, text_of(name)).name;
}
