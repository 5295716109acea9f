/* Sizes and offsets of types in memory.
 *
 * Where pointers can be given other types, these are the real ones, as C lays them out. Elsewhere they are
 * abstract: any layout tells the parts of an object apart, since each is reached only by its own path. */
#pragma once

#include "ir/format.h"
#include "support/hash_map.h"
#include "support/vector.h"

enum {
    /* Types that nest deeper have no known size. */
    LAYOUT_DEPTH_LIMIT = 32,
    /* Every known size, and every known offset in either direction, is below this. */
    LAYOUT_SIZE_LIMIT = 1 << 29,
    LAYOUT_RECENT_TYPES = 16
};

typedef struct {
    uint32_t size; /* 0 if it is not known */
    uint32_t alignment;
    uint32_t placed_count; /* how many of a struct's members have an offset */
    const uint32_t *offsets;
} type_layout;

/* A cache, for one thread. */
typedef struct {
    const plait_module *module;
    arena *memory;
    uint32_t pointer_size; /* 0 if the layout is abstract */
    hash_map places;       /* from an aggregate type to its place in `known`, plus one */
    VECTOR(type_layout) known;
    struct {
        plait_ref type;
        uint32_t size;
    } recent[LAYOUT_RECENT_TYPES];
} layouts;

layouts layouts_for(const plait_module *module, arena *memory);

static inline bool layouts_are_abstract(const layouts *self)
{
    return self->pointer_size == 0;
}

uint32_t layout_compute_size(layouts *self, plait_ref type);

/* 0 if it is not known. */
static inline uint32_t layout_size(layouts *self, plait_ref type)
{
    uint32_t place = type % LAYOUT_RECENT_TYPES;
    if (self->recent[place].type != type) {
        self->recent[place].size = layout_compute_size(self, type);
        self->recent[place].type = type;
    }
    return self->recent[place].size;
}

/* Steps into an element of the composite `*type`, which lies at `*offset`. False, with nothing changed, if
 * there is no such element or its place is not known. */
bool layout_enter(layouts *self, plait_ref *type, int64_t index, int32_t *offset);

/* The element of a composite that holds the byte at `offset`, or else the last one before it. */
uint32_t layout_element_at(layouts *self, plait_ref type, uint32_t offset);

/* Adds `count` times `stride` to an offset. False, with nothing changed, if that is out of range. */
bool layout_advance(int32_t *offset, int64_t count, uint32_t stride);
