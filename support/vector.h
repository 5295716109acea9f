/* A growable array of any type. Zero-initialized is empty.
 *
 * Every call names where the items live: an arena, or NULL for malloc, in which case the owner frees
 * `items`. The macros evaluate the vector argument more than once. */
#pragma once

#include "support/arena.h"

#define VECTOR(type)       \
    struct {               \
        type *items;       \
        uint32_t count;    \
        uint32_t capacity; \
    }

typedef VECTOR(uint32_t) u32_vector;

__attribute__((returns_nonnull)) void *vector_grow(arena *memory, void *items, uint32_t *capacity,
                                                   size_t needed, size_t item_size);

#define VECTOR_RESERVE(memory, vector, needed)                                                        \
    (UNLIKELY((size_t)(needed) > (vector)->capacity)                                                  \
         ? (void)((vector)->items = vector_grow(memory, (vector)->items, &(vector)->capacity, needed, \
                                                sizeof *(vector)->items))                             \
         : (void)0)

#define VECTOR_PUSH(memory, vector, ...)                             \
    do {                                                             \
        __typeof__(*(vector)->items) pushed_ = (__VA_ARGS__);        \
        VECTOR_RESERVE(memory, vector, (size_t)(vector)->count + 1); \
        (vector)->items[(vector)->count++] = pushed_;                \
    } while (0)

#define VECTOR_POP(vector) ((vector)->items[--(vector)->count])
#define VECTOR_LAST(vector) ((vector)->items[(vector)->count - 1])

/* Extends a side table to `count` items, the new ones zero. Never shrinks it. */
void u32_vector_extend(arena *memory, u32_vector *vector, uint32_t count);
