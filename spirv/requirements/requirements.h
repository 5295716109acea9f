/* What a module's instructions need, gathered as sets so that order cannot matter, and what to declare for
 * it. */
#pragma once

#include "runtime/pass.h"
#include "spirv/grammar/features.h"

/* Zero-initialized needs nothing. */
typedef struct {
    /* Rows of spirv_needs_table, whose alternatives are chosen only once all are known. */
    uint64_t rows[(SPIRV_NEEDS_COUNT + 63) / 64];
    /* Needed by a rule that the grammar does not state. */
    spirv_features certain;
    uint8_t first_version;
    /* Capabilities that may matter if they are declared, but are no reason to declare one. */
    spirv_feature_set possible;
} spirv_requirements;

static inline void requirements_add_row(spirv_requirements *self, uint32_t row)
{
    self->rows[row / 64] |= UINT64_C(1) << row % 64;
}

#define FOR_EACH_NEED(needs, requirements)                                                            \
    for (const spirv_needs *needs = spirv_needs_table; needs < spirv_needs_table + SPIRV_NEEDS_COUNT; \
         needs++)                                                                                     \
        if ((requirements)->rows[(needs - spirv_needs_table) / 64] >> (needs - spirv_needs_table) % 64 & 1)

void requirements_unite(spirv_requirements *self, const spirv_requirements *more);

typedef struct {
    spirv_features features; /* no capability among them implies another */
    uint8_t lowest_version;  /* minor numbers, given those extensions */
    uint8_t highest_version;
} spirv_solution;

/* The least that a module of version 1.`minor` must declare. Among alternatives it takes what is in
 * `declared`, then what suits the Shader or Kernel there, then the core before KHR, EXT and vendors. */
spirv_solution spirv_solve(const spirv_requirements *requirements, const spirv_features *declared,
                           uint32_t minor);

/* Of the ops of a function. The result starts with a spirv_requirements. */
extern const plait_analysis_info spirv_function_requirements;

/* The whole module's, from its functions' cached analyses. */
spirv_requirements spirv_module_requirements(worker *self, plait_module *module);

/* Those of a module's capabilities and extensions that the grammar has. */
spirv_features spirv_declared_features(const plait_module *module);

/* Makes the module declare these, and those that it has and the grammar does not. Survivors keep their order.
 */
void spirv_declare_features(plait_module *module, const spirv_features *features);

/* Reports what the module uses and its version of SPIR-V no longer has. */
bool spirv_check_removed_features(worker *self, plait_module *module, plait_diagnostics *out);
