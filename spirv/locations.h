/* Line and scope information as the `location` of ops, block arguments and declarations.
 *
 * A location is none, an immediate (the instruction's word offset in the input, never written), or a
 * SPIRV_ENTITY_LOCATION. That has a child for each part: the instruction in force, as an interned entity that
 * is never declared, or none. The writer repeats and ends those instructions wherever that is needed. */
#pragma once

#include "spirv/entities.h"

typedef enum {
    LOCATION_LINE,       /* OpLine: file, line, column */
    LOCATION_SCOPE,      /* the record DebugScope: import, number, scope, and inlined-at if there is one */
    LOCATION_DEBUG_LINE, /* the record DebugLine */
    LOCATION_PART_COUNT
} location_part;

typedef struct {
    plait_ref parts[LOCATION_PART_COUNT];
} spirv_location;

static inline spirv_location spirv_location_parts(const plait_module *module, plait_ref location)
{
    spirv_location split = {{0}};
    if (ref_is_entity(location))
        memcpy(split.parts, entity_at(module, location)->children, sizeof split.parts);
    return split;
}

/* None if it has no part. */
static inline plait_ref spirv_location_make(plait_module *module, spirv_location split)
{
    if (!(split.parts[LOCATION_LINE] | split.parts[LOCATION_SCOPE] | split.parts[LOCATION_DEBUG_LINE]))
        return 0;
    entity_key key = {
        .code = SPIRV_ENTITY_LOCATION, .children = split.parts, .child_count = LOCATION_PART_COUNT};
    return entity_intern(module, &key);
}
