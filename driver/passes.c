/* The passes that every context starts with. Each is a flag as well. */
#include "driver/context.h"
#include "runtime/pipeline/fixed_point.h"

void register_builtin_passes(plait_context *context)
{
    /* The runtime's. */
    plait_register_pass(context, &fixed_point_pass);

    /* The format-neutral ones. */

    /* SPIR-V's. */
}
