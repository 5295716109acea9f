/* A pass manager's life: its settings, and adding, finishing and destroying its instrumentations. */
#include "runtime/check/checker.h"
#include "runtime/context.h"

#include <unistd.h>

plait_pass_manager *plait_pass_manager_create(plait_context *context)
{
    plait_pass_manager *manager = memory_aligned(CACHE_LINE, sizeof *manager);
    *manager = (plait_pass_manager){.context = context};
    pthread_mutex_init(&manager->lock, NULL);
    registry_install(&context->passes, manager);
    return manager;
}

void plait_pass_manager_set_verification(plait_pass_manager *manager, plait_verification when)
{
    manager->verification = when;
}

void plait_pass_manager_cancel(plait_pass_manager *manager)
{
    atomic_store_explicit(&manager->cancelled, true, memory_order_relaxed);
}

bool plait_pass_manager_is_cancelled(const plait_pass_manager *manager)
{
    return manager_is_cancelled(manager);
}

static installed_instrumentation *install(const plait_instrumentation *hooks, void *data)
{
    installed_instrumentation *entry = memory_aligned(CACHE_LINE, sizeof *entry);
    *entry = (installed_instrumentation){.hooks = *hooks, .data = data};
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&entry->lock, &attributes);
    pthread_mutexattr_destroy(&attributes);
    return entry;
}

void plait_add_instrumentation(plait_pass_manager *manager, const plait_instrumentation *hooks, void *data)
{
    installed_instrumentation *entry = install(hooks, data);
    pthread_mutex_lock(&manager->lock);
    hook_list *earlier = atomic_load_explicit(&manager->hooks, memory_order_relaxed);
    uint32_t count = earlier ? earlier->count : 0;
    hook_list *list = memory_zeroed(1, sizeof *list + (count + 1) * sizeof(installed_instrumentation *));
    if (earlier)
        memcpy(list, earlier, sizeof *list + count * sizeof(installed_instrumentation *));
    entry->state_offset = list->state_size;
    list->state_size += align_up(hooks->event_state_size, sizeof(uint64_t));
    list->separates_passes |= hooks->separates_passes;
    list->watches_passes |= hooks->before_pass || hooks->after_pass || hooks->after_pass_failed ||
                            hooks->before_analysis || hooks->after_analysis || hooks->worker_span;
    list->earlier = earlier;
    list->entries[list->count++] = entry;
    atomic_store_explicit(&manager->hooks, list, memory_order_release);
    pthread_mutex_unlock(&manager->lock);
}

void plait_pass_manager_set_transcript(plait_pass_manager *manager, FILE *stream)
{
    pthread_mutex_lock(&manager->lock);
    if (!atomic_load_explicit(&manager->transcript, memory_order_relaxed))
        atomic_store_explicit(&manager->transcript, transcript_create(stream), memory_order_release);
    pthread_mutex_unlock(&manager->lock);
}

transcript_section *pass_manager_reserve_place(plait_pass_manager *manager)
{
    transcript *dumps = atomic_load_explicit(&manager->transcript, memory_order_acquire);
    return dumps ? transcript_append(dumps) : NULL;
}

bool plait_pass_manager_finish(plait_pass_manager *manager, plait_diagnostics *diagnostics)
{
    const hook_list *list = manager_hooks(manager);
    bool succeeded = true;
    for (uint32_t i = 0; list && i < list->count; i++) {
        installed_instrumentation *entry = list->entries[i];
        for (void *state = NULL;
             entry->hooks.merge && (state = per_thread_next(&entry->worker_states, state));)
            entry->hooks.merge(entry->data, state);
        if (entry->hooks.finish)
            succeeded &= entry->hooks.finish(entry->data, diagnostics);
    }
    return succeeded;
}

void plait_pass_manager_report_crash(plait_pass_manager *manager)
{
    /* The first thread to crash reports and then ends the process, which it also does if it crashes again. */
    uintptr_t self = (uintptr_t)pthread_self(), reporter = 0;
    if (!atomic_compare_exchange_strong(&manager->crash_reporter, &reporter, self)) {
        while (reporter != self)
            pause();
        return;
    }
    plait_pass_manager_cancel(manager);
    transcript *dumps = atomic_load_explicit(&manager->transcript, memory_order_acquire);
    if (dumps)
        transcript_salvage(dumps);
    const hook_list *list = manager_hooks(manager);
    for (uint32_t i = 0; list && i < list->count; i++)
        if (list->entries[i]->hooks.crashed)
            list->entries[i]->hooks.crashed(list->entries[i]->data,
                                            instrumentation_worker_state(list->entries[i]));
}

static void uninstall(installed_instrumentation *entry)
{
    if (entry->hooks.destroy_worker_state)
        for (void *state = NULL; (state = per_thread_next(&entry->worker_states, state));)
            entry->hooks.destroy_worker_state(state);
    if (entry->hooks.destroy)
        entry->hooks.destroy(entry->data);
    per_thread_free(&entry->worker_states);
    pthread_mutex_destroy(&entry->lock);
    free(entry);
}

void plait_pass_manager_destroy(plait_pass_manager *manager)
{
    if (!manager)
        return;
    hook_list *list = atomic_load_explicit(&manager->hooks, memory_order_acquire);
    while (list) {
        hook_list *earlier = list->earlier;
        uninstall(list->entries[list->count - 1]);
        free(list);
        list = earlier;
    }
    transcript *dumps = atomic_load_explicit(&manager->transcript, memory_order_acquire);
    if (dumps)
        transcript_destroy(dumps);
    checker_destroy(manager->checker);
    pthread_mutex_destroy(&manager->lock);
    free(manager);
}
