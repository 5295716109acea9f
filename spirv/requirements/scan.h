/* Finds what single ops and entities need. scan.c follows the grammar; the two files of rules add what the
 * specification says only in prose. */
#pragma once

#include "spirv/module.h"
#include "spirv/requirements/requirements.h"
#include "support/hash_map.h"

typedef struct {
    plait_module *module;
    arena *memory;
    spirv_requirements found;
    plait_ref last_decorations;
    hash_map narrow_scalars; /* by aggregate type; see narrow_scalars_in */
} requirement_scanner;

/* An op or a block argument, with its decorations; for a terminator, its block's hints too. */
void scan_node(requirement_scanner *self, const plait_body *body, plait_ref node);

/* Its own instruction and decorations, and not the entities that it refers to. */
void scan_entity(requirement_scanner *self, const entity *declared);

/* For the rules. */

static inline void require(requirement_scanner *self, uint32_t capability)
{
    feature_add(&self->found.certain.capabilities, spirv_capability_index(capability));
}

static inline void may_require(requirement_scanner *self, uint32_t capability)
{
    feature_add(&self->found.possible, spirv_capability_index(capability));
}

/* What an enumerant needs; for a mask, each of its bits. */
void require_enumerant(requirement_scanner *self, spirv_kind kind, uint32_t value);

/* The capabilities for computing with each number of under 32 bits in a type, pointers not followed. */
void require_narrow_arithmetic(requirement_scanner *self, plait_ref type);

/* The capabilities for keeping a value of this type in a storage class. */
void require_storage(requirement_scanner *self, uint32_t storage_class, plait_ref type);

/* An operand of an OpTypeImage. */
typedef enum {
    IMAGE_DIM = 1,
    IMAGE_ARRAYED = 3,
    IMAGE_MULTISAMPLED,
    IMAGE_SAMPLED,
    IMAGE_FORMAT,
    IMAGE_ACCESS
} image_field;

enum {
    SAMPLED_AT_RUN_TIME,
    SAMPLED_WITH_SAMPLER,
    SAMPLED_AS_STORAGE
};

uint32_t image_field_of(const plait_module *module, const entity *image, image_field field);

void apply_entity_rules(requirement_scanner *self, const entity *declared);
void apply_op_rules(requirement_scanner *self, const plait_body *body, plait_ref node, uint32_t opcode);
