/* What a module keeps beside its IR: the ways to it, and its end. */
#include "mlir/module_data.h"

const mlir_dialects *mlir_dialects_of(const plait_module *module)
{
    return module_data(module)->dialects;
}

plait_ref alias_entity(const plait_module *module, mlir_alias *alias)
{
    plait_ref known = atomic_load_explicit(&alias->entity, memory_order_acquire);
    if (known)
        return known;
    plait_ref value = atomic_load_explicit(&alias->value, memory_order_acquire);
    entity_key key = {.code = MLIR_ALIAS,
                      .flags = MLIR_HAS_ALIASES,
                      .child_count = 1,
                      .children = &value,
                      .data = alias->name.bytes,
                      .data_size = (uint32_t)alias->name.length};
    plait_ref made = entity_ref(entity_create_nominal((plait_module *)module, &key));
    return atomic_compare_exchange_strong_explicit(&alias->entity, &known, made, memory_order_acq_rel,
                                                   memory_order_acquire)
               ? made
               : known;
}

text_span mlir_op_name(const plait_body *body, plait_ref op)
{
    plait_ref name =
        node_is_op(body, op) ? mlir_parts_of(body->module, node_at(body, op)->attributes).name : 0;
    return name ? mlir_text(body->module, name) : text_of(op_description(body, op)->name);
}

void mlir_destroy(plait_module *module)
{
    mlir_module_data *data = module_data(module);
    source_places_free(atomic_load_explicit(&data->places, memory_order_acquire));
    per_thread_free(&data->thread_caches);
    intern_table_destroy(&data->symbol_tables);
    free(data->kept_aliases.items);
    free(data->resources.items);
    free(data->owned_source);
    free(data);
}
