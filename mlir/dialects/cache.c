/* Makes and frees the threads' caches. */
#include "mlir/dialects/cache.h"

struct mlir_dialect_cache {
    per_thread threads;
};

thread_cache *thread_cache_of(const plait_module *module)
{
    _Atomic(struct mlir_dialect_cache *) *slot = mlir_dialect_cache_slot(module);
    struct mlir_dialect_cache *cache = atomic_load_explicit(slot, memory_order_acquire);
    if (UNLIKELY(!cache)) {
        struct mlir_dialect_cache *fresh = memory_zeroed(1, sizeof *fresh);
        if (atomic_compare_exchange_strong_explicit(slot, &cache, fresh, memory_order_acq_rel,
                                                    memory_order_acquire))
            cache = fresh;
        else
            free(fresh);
    }
    return per_thread_get(&cache->threads, sizeof(thread_cache));
}

void dialect_cache_destroy(plait_module *module)
{
    if (!module->format_data)
        return;
    struct mlir_dialect_cache *cache =
        atomic_load_explicit(mlir_dialect_cache_slot(module), memory_order_acquire);
    if (!cache)
        return;
    for (thread_cache *thread = NULL; (thread = per_thread_next(&cache->threads, thread));)
        free(thread->symbols.slots);
    per_thread_free(&cache->threads);
    free(cache);
}
