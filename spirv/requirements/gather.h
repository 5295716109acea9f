/* The first half of spirv_module_requirements, for those who want to know where a requirement comes from. */
#pragma once

#include "spirv/requirements/scan.h"

/* Adds the requirements of every op, and returns the entities that the module holds, the declared ones first.
 */
u32_vector gather_from_code(worker *self, plait_module *module, spirv_requirements *requirements,
                            arena *memory);
