/* Gives specialization constants values, and works out what follows from them. */
#pragma once

#include "runtime/pass.h"

typedef struct {
    /* Sets `*bits` and returns true if the constant with this SpecId and scalar type is to have a new value.
     * May be NULL. */
    bool (*value_of)(void *context, uint32_t id, const entity *type, uint64_t *bits);
    void *context;
    bool freezes; /* scalars become ordinary constants */
    bool folds;   /* so do ops and composites whose operands all are */
} spirv_specialization;

/* One remap does it all. `state` is as for remap_module. Returns whether anything changed. */
bool spirv_specialize(worker *self, plait_pass_state *state, plait_module *module,
                      const spirv_specialization *request);
