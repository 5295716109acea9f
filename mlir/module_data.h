/* What an MLIR module keeps beside its IR: the source, its aliases and its resources. */
#pragma once

#include "mlir/mlir.h"
#include "support/hash_map.h"

enum {
    SHORT_ALIAS_NAME = 22
};

/* `#name = value` or `!name = value`, in one cache line. */
typedef struct {
    char short_name[SHORT_ALIAS_NAME]; /* a copy, which spares each use a visit to the source */
    _Atomic bool stays;                /* it is printed by its name */
    bool is_location;                  /* its value is written `loc(...)` */
    text_span name;                    /* with its sigil; the copy if that holds it */
    uint32_t name_offset;
    uint32_t start; /* the offset of the value */

    /* Threads that race to decode an alias store the same numbers, and the first `value` is kept. A release
     * on it publishes `end`, `expansion` and `stays`. */
    _Atomic plait_ref value;
    _Atomic uint32_t end;       /* the offset of the next token */
    _Atomic uint32_t expansion; /* how much text other aliases add to its own when it is printed in place */
    _Atomic plait_ref entity;   /* its MLIR_ALIAS, once that is needed. A release publishes it. */
} mlir_alias;

enum {
    /* An alias that grows by more than this stays an alias, which bounds the size and depth of what is
     * printed. */
    LARGEST_ALIAS_EXPANSION = 8192,
    /* What a body is taken to weigh before it has been looked at. */
    TYPICAL_FUNCTION_WEIGHT = 40
};

/* An entry of the `{-# #-}` section, as the source spells it. */
typedef struct {
    bool is_external;
    text_span group;
    plait_ref key; /* an MLIR_STRING */
    text_span value;
} mlir_resource;

typedef struct {
    const mlir_dialects *dialects;
    per_thread thread_caches;   /* see dialects/cache.h */
    intern_table symbol_tables; /* see dialects/symbol_table.c */

    text_span source; /* padded with zeros */
    uint32_t lines_before;
    plait_ref file_name; /* an MLIR_STRING */
    char *owned_source;

    /* Made when first needed. A release publishes it. */
    _Atomic(struct source_places *) places;

    VECTOR(mlir_alias) aliases; /* in the module's heap */
    /* By entity index: for a value that is printed by its alias, that alias, plus 1. */
    u32_vector kept_aliases;
    bool has_large_aliases; /* some of those values lack MLIR_HAS_ALIASES */
    VECTOR(mlir_resource) resources;
} mlir_module_data;

static inline mlir_module_data *module_data(const plait_module *module)
{
    return module->format_data;
}

/* Of a body and those in it, without looking at them. Takes NULL. */
static inline uint64_t guess_weight(const plait_body *body)
{
    return body ? body_weight(body) + (uint64_t)(body->child_size.count - 1) * TYPICAL_FUNCTION_WEIGHT : 0;
}

/* The line, column and text at an offset in the source. */
source_place place_of_offset(const plait_module *module, uint32_t offset);

/* The location as an entity, even if it is none or an offset. */
plait_ref location_entity(const plait_module *module, plait_ref location);

/* Takes NULL. */
void source_places_free(struct source_places *places);

/* The MLIR_ALIAS of a decoded alias. */
plait_ref alias_entity(const plait_module *module, mlir_alias *alias);
