/* Makes the entities of global definitions. */
#pragma once

#include "spirv/read/reader.h"
#include "support/hash_map.h"

/* One thread's means of decoding global definitions in whatever order they need each other. */
typedef struct {
    reader *shared;
    arena *scratch;
    u32_vector wanted; /* a stack of ids; on malloc */
    hash_map waiters;  /* by id: the stack's height when its definition had to wait for others; on malloc */
} resolver;

void resolver_release(resolver *self);

/* The entity of a global id, decoding it and all that it needs if no thread has. None after a fault. */
plait_ref resolve_id(resolver *self, const uint32_t *user, uint32_t id);

/* Decodes an instruction's type, decorations and operands. The operands go in scratch memory. */
bool resolve_form(resolver *self, const uint32_t *instruction, spirv_form *form, uint32_t *name);

/* The entity for a whole form with a result: the one that this or another thread makes. */
plait_ref publish_form(reader *self, const uint32_t *instruction, const spirv_form *form, uint32_t name);
