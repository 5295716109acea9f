/* Linking SPIR-V modules. */
#ifndef PLAIT_LINK_H
#define PLAIT_LINK_H

#include "plait/diagnostics.h"

/* NULL or zero-initialized options are the defaults. */
typedef struct {
    bool create_library;         /* keep the exports */
    bool allow_partial_linkage;  /* keep the imports that nothing defines */
    bool allow_pointer_mismatch; /* cast pointer arguments and results to what the definition has */
    bool use_highest_version;    /* otherwise all modules must have the same version */
} plait_link_options;

/* A new module that holds all of these, with each import replaced by its definition. The caller destroys it,
 * and it borrows nothing from them. They are left as they were, and nothing may change them meanwhile. NULL
 * on failure, with every problem reported. */
PLAIT_API plait_module *plait_link(plait_context *context, plait_module *const *modules, size_t count,
                                   const plait_link_options *options, plait_diagnostics *diagnostics);

#endif
