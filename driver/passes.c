/* The passes that every context starts with. Each is a flag as well. */
#include "passes/passes.h"
#include "driver/activity.h"
#include "driver/context.h"
#include "mlir/dialects/passes/passes.h"
#include "runtime/pipeline/fixed_point.h"
#include "spirv/passes/passes.h"

void register_builtin_passes(plait_context *context)
{
    /* The runtime's. */
    plait_register_pass(context, &fixed_point_pass);

    /* The format-neutral ones. */
    for (const plait_pass_info *const *pass = neutral_passes; *pass; pass++)
        plait_register_pass(context, *pass);

    /* One that knows both formats. */
    plait_register_pass(context, &print_activity_pass);

    /* MLIR's. */
    plait_register_pass(context, &reconcile_casts_pass);
    plait_register_pass(context, &remove_dead_values_pass);
    plait_register_pass(context, &strip_locations_pass);
    plait_register_pass(context, &symbol_privatize_pass);

    /* SPIR-V's. */
    for (const plait_pass_info *const *pass = spirv_passes; *pass; pass++)
        plait_register_pass(context, *pass);
}
