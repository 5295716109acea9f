/* The passes that every context starts with. Each is a flag as well. */
#include "driver/context.h"

void register_builtin_passes(plait_context *context)
{
    (void)context;

    /* The runtime's. */

    /* The format-neutral ones. */

    /* SPIR-V's. */
}
