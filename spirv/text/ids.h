/* What the disassembler knows about each id: how to read the literals that depend on it, and its name. */
#pragma once

#include "spirv/grammar/grammar.h"
#include "spirv/text/name_table.h"
#include "spirv/text/numbers.h"

typedef struct {
    number_format format; /* of a scalar type, or of a value's type */
    uint8_t set;          /* of an import; SPIRV_SET_CORE for any other id */
    uint32_t name;        /* in the table's names; 0 if it goes by its number */
} id_facts;

/* Filled by one thread, then read by any. */
typedef struct {
    id_facts *facts;
    uint32_t limit; /* nothing is known about ids from here up */
    bool has_names;
    name_table names;
    u32_vector next_suffixes; /* by name: what to try first when another id wants it too */
    buffer candidate;
    arena memory;
} id_table;

void id_table_init(id_table *ids, uint32_t limit, bool has_names);
void id_table_free(id_table *ids);

/* Learns from one instruction of `count` words, which may be malformed. Give them in order. */
void id_table_add(id_table *ids, const uint32_t *words, uint32_t count);

static inline id_facts id_table_at(const id_table *ids, uint32_t id)
{
    return id < ids->limit ? ids->facts[id] : (id_facts){0};
}

/* Appends the id's name or number, without the `%`. */
static inline void id_table_print(const id_table *ids, uint32_t id, buffer *out)
{
    uint32_t name = id_table_at(ids, id).name;
    if (name)
        buffer_append_text(out, name_table_at(&ids->names, name));
    else
        buffer_append_unsigned(out, id);
}
