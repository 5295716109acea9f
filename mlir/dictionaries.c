/* Makes and searches dictionaries, and the entity that holds an op's. */
#include "mlir/entities.h"

enum {
    SHORT_LIST = 32
};

static inline int compare_names(text_span a, text_span b)
{
    if (a.bytes[0] != b.bytes[0])
        return (unsigned char)a.bytes[0] - (unsigned char)b.bytes[0];
    int order = memcmp(a.bytes, b.bytes, MIN(a.length, b.length));
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

static int compare_entries(const void *a, const void *b, void *module)
{
    const mlir_entry *first = a, *second = b;
    return compare_names(mlir_text(module, first->name), mlir_text(module, second->name));
}

/* Entries mostly come in order, but for a few at the end, which is insertion sort's best case. */
static void sort_entries(plait_module *module, mlir_entry *entries, uint32_t count)
{
    if (count > SHORT_LIST) {
        qsort_r(entries, count, sizeof *entries, compare_entries, module);
        return;
    }
    for (uint32_t i = 1; i < count; i++) {
        mlir_entry entry = entries[i];
        text_span name = mlir_text(module, entry.name);
        uint32_t place = i;
        for (; place && compare_names(mlir_text(module, entries[place - 1].name), name) > 0; place--)
            entries[place] = entries[place - 1];
        entries[place] = entry;
    }
}

/* A dictionary's extent has this bit for each of its names, so most names that it lacks need no search. */
static uint32_t name_bit(text_span name)
{
    return 1u << (name.length + (unsigned char)name.bytes[0]) % 32;
}

plait_ref mlir_dictionary(plait_module *module, mlir_entry *entries, uint32_t count)
{
    sort_entries(module, entries, count);
    entity_key key = {
        .code = MLIR_DICTIONARY, .child_count = 2 * count, .children = (const plait_ref *)entries};
    for (uint32_t i = 0; i < count; i++)
        key.extent |= name_bit(mlir_text(module, entries[i].name));
    return entity_intern(module, &key);
}

plait_ref mlir_find_entry(const plait_module *module, plait_ref dictionary, text_span name)
{
    const entity *pairs = entity_at(module, dictionary);
    if (pairs->code != MLIR_DICTIONARY || !(pairs->extent & name_bit(name)))
        return 0;
    for (uint32_t i = pairs->child_count; i; i -= 2)
        if (text_equal(mlir_text(module, pairs->children[i - 2]), name))
            return pairs->children[i - 1];
    return 0;
}

plait_ref mlir_with_entry(plait_module *module, plait_ref dictionary, const char *name, plait_ref value)
{
    uint32_t old_count = mlir_entry_count(module, dictionary), count = 0;
    mlir_entry *entries = memory_allocate(sizeof *entries * ((size_t)old_count + 1));
    plait_ref key = mlir_string(module, text_of(name));
    for (uint32_t i = 0; i < old_count; i++)
        if (mlir_entry_at(module, dictionary, i).name != key)
            entries[count++] = mlir_entry_at(module, dictionary, i);
    if (value)
        entries[count++] = (mlir_entry){key, value};
    plait_ref result = count ? mlir_dictionary(module, entries, count) : 0;
    free(entries);
    return result;
}

plait_ref mlir_op_attributes(plait_module *module, mlir_attribute_parts parts)
{
    if (!parts.name && !parts.properties && !parts.discardable)
        return 0;
    plait_ref symbol = mlir_lookup(module, parts.properties, "sym_name");
    symbol = symbol ? symbol : mlir_lookup(module, parts.discardable, "sym_name");
    plait_ref children[] = {parts.name, parts.properties, parts.discardable,
                            mlir_kind_of(module, symbol) == MLIR_STRING ? symbol : 0};
    return mlir_compound(module, MLIR_OP_ATTRIBUTES, children, COUNT_OF(children));
}
