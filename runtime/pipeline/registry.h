/* The passes and named pipelines that a context knows. Only building a pipeline consults it, never a run. */
#pragma once

#include "plait/pipeline.h"
#include "support/intern_table.h"
#include "support/text.h"
#include "support/vector.h"

#include <pthread.h>

/* A pass, or else a named pipeline. The strings last as long as the registry. */
typedef struct {
    const char *name;
    const char *summary;
    const plait_pass_info *pass;
    const char *pipeline;
} registry_entry;

typedef void (*manager_installer)(plait_pass_manager *manager);

typedef struct installer_node installer_node;

/* Any thread may use it at any time. Only adding to it and listing it take the lock. */
typedef struct {
    intern_table by_name;
    _Atomic(installer_node *) first_installer; /* a release on a link publishes the node after it */

    pthread_mutex_t lock;
    VECTOR(const registry_entry *) entries;
    _Atomic(installer_node *) *last_link;
    arena memory;
} pass_registry;

void registry_init(pass_registry *registry);
void registry_destroy(pass_registry *registry);

/* An entry whose name is NULL if there is none. */
registry_entry registry_find(pass_registry *registry, text_span name);

/* Adds the registered instrumentations to a new manager. */
void registry_install(pass_registry *registry, plait_pass_manager *manager);
