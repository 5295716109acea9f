/* What a module's header, capabilities, extensions and execution modes say about all of its code. */
#pragma once

#include "ir/module.h"
#include "spirv/grammar/features.h"

typedef struct {
    uint32_t version; /* the minor number */
    uint32_t addressing_model;
    uint32_t memory_model;

    spirv_features features; /* with the capabilities that the declared ones imply */

    bool is_shader;
    bool has_variable_pointers;
    bool has_ray_tracing;
    bool has_graphs;
    bool has_forward_references; /* may use OpExtInstWithForwardRefsKHR */
    bool reconverges_maximally;  /* some entry point does */

    /* Bits of the widths (16, 32, 64 and 8 are their own bits) for which arithmetic and constants exist. */
    uint32_t integer_widths;
    uint32_t float_widths;

    /* Float widths for which some entry point asks for this. Functions may be shared, so the strictest
     * holds for all. */
    uint32_t flushes_denormals;
    uint32_t preserves_denormals;
    uint32_t rounds_to_zero;
    uint32_t rounds_to_even;
    uint32_t preserves_special_values;
    bool forbids_contraction;
    bool has_invariant_output; /* which other shaders that compute it alike must match exactly */
    /* The FPFastMathMode bits that every FPFastMathDefault grants; all ones if there is none. */
    uint32_t fast_math_default;
} spirv_environment;

/* `capability` is the enumerant, such as SpvCapabilityInt64. */
bool spirv_has_capability(const spirv_environment *environment, uint32_t capability);
bool spirv_has_extension(const spirv_environment *environment, const char *name);

/* An environment in which nothing is declared yet. */
spirv_environment spirv_environment_begin(uint32_t version);

/* Takes in one declaration of a section up to the execution modes. */
void spirv_environment_add(spirv_environment *environment, const plait_module *module,
                           const entity *declared);

/* Works out what follows from the capabilities. */
void spirv_environment_finish(spirv_environment *environment);
