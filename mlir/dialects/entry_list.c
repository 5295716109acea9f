/* Lists are short, so every search goes through them. */
#include "mlir/dialects/entry_list.h"

enum {
    SPARE_ENTRIES = 4
};

entry_list entries_from(plait_module *module, plait_ref dictionary, arena *memory)
{
    uint32_t count = mlir_entry_count(module, dictionary), capacity = count + SPARE_ENTRIES;
    entry_list entries = {
        module, memory, dictionary, {ARENA_ARRAY(memory, mlir_entry, capacity), count, capacity}};
    if (count)
        memcpy(entries.list.items, entity_at(module, dictionary)->children, count * sizeof(mlir_entry));
    return entries;
}

static mlir_entry *find_entry(const entry_list *entries, text_span name)
{
    for (uint32_t i = 0; i < entries->list.count; i++)
        if (text_equal(mlir_text(entries->module, entries->list.items[i].name), name))
            return &entries->list.items[i];
    return NULL;
}

plait_ref entries_get(const entry_list *entries, const char *name)
{
    const mlir_entry *entry = find_entry(entries, text_of(name));
    return entry ? entry->value : 0;
}

plait_ref entries_take(entry_list *entries, const char *name)
{
    mlir_entry *entry = entries->list.count ? find_entry(entries, text_of(name)) : NULL;
    if (!entry)
        return 0;
    plait_ref value = entry->value;
    const mlir_entry *last = entries->list.items + --entries->list.count;
    memmove(entry, entry + 1, (size_t)(last - entry) * sizeof *entry);
    entries->unchanged = 0;
    return value;
}

void entries_set(entry_list *entries, text_span name, plait_ref value)
{
    mlir_entry *entry = find_entry(entries, name);
    if (entry)
        entry->value = value;
    else
        VECTOR_PUSH(entries->memory, &entries->list, (mlir_entry){mlir_string(entries->module, name), value});
    entries->unchanged = 0;
}

void entries_filter(entry_list *entries, bool (*is_wanted)(const void *context, text_span name),
                    const void *context)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < entries->list.count; i++)
        if (is_wanted(context, mlir_text(entries->module, entries->list.items[i].name)))
            entries->list.items[kept++] = entries->list.items[i];
    if (kept < entries->list.count)
        entries->unchanged = 0;
    entries->list.count = kept;
}

plait_ref entries_dictionary(entry_list *entries)
{
    if (!entries->list.count)
        return 0;
    return entries->unchanged ? entries->unchanged
                              : mlir_dictionary(entries->module, entries->list.items, entries->list.count);
}
