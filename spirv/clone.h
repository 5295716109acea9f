/* Copies a whole module. */
#pragma once

#include "ir/module.h"

/* Only reads the source, so any number of threads may copy one module at once. The copy borrows the source's
 * input and entities: the source must stay as it is until the copy is destroyed. */
plait_module *spirv_module_clone(const plait_module *source);
