/* What stays in a module even if no code uses it. */
#pragma once

#include "spirv/module.h"

typedef struct {
    bool bindings, interface, spec_constants;
} preservation;

static inline preservation module_preservation(const plait_module *module)
{
    const spirv_module *spirv = spirv_module_of(module);
    return (preservation){spirv->preserves_bindings, spirv->preserves_interface,
                          spirv->preserves_spec_constants};
}

/* For the op of a function or a global variable. */
bool spirv_symbol_is_root(const plait_body *root, plait_ref op, preservation preserved);

bool spirv_constant_is_root(const plait_module *module, const entity *constant, preservation preserved);
