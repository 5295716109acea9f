/* Numbers distinct names from 1, in the order that they are added. It borrows their bytes. */
#pragma once

#include "support/hash_map.h"
#include "support/text.h"
#include "support/vector.h"

/* Zero-initialized is empty. */
typedef struct {
    VECTOR(text_span) names;
    hash_index index;
} name_table;

static inline uint32_t name_hash(text_span name)
{
    return (uint32_t)hash_bytes(name.bytes, name.length, 0);
}

static inline text_span name_table_at(const name_table *table, uint32_t number)
{
    return table->names.items[number - 1];
}

/* 0 if it is not there. */
static inline uint32_t name_table_find(const name_table *table, text_span name, uint32_t hash)
{
    uint32_t probe = 0;
    for (const hash_index_slot *slot; (slot = hash_index_next(&table->index, hash, &probe));)
        if (text_equal(name_table_at(table, slot->value), name))
            return slot->value;
    return 0;
}

/* The name's number, new if it was not there. */
static inline uint32_t name_table_intern(name_table *table, text_span name, uint32_t hash)
{
    uint32_t number = name_table_find(table, name, hash);
    if (number)
        return number;
    VECTOR_PUSH(NULL, &table->names, name);
    hash_index_add(NULL, &table->index, hash, table->names.count);
    return table->names.count;
}

static inline void name_table_free(name_table *table)
{
    free(table->names.items);
    free(table->index.slots);
}
