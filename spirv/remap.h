/* The SPIR-V format's hooks for ir/remap.h. */
#pragma once

#include "ir/remap.h"

/* An array's length follows its constant, and a specialization composite of constants is a constant. */
plait_ref spirv_rebuild_entity(plait_module *module, const entity *old, entity_key *key);

void spirv_remap_tables(plait_module *module, const entity_remap *remap);
