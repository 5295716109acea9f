/* Makes every location unknown. */
#include "mlir/dialects/passes/passes.h"
#include "mlir/op.h"

static plait_pass_result run(plait_pass_state *state)
{
    plait_body *body = plait_pass_anchor(state);
    plait_rewriter *rewriter = plait_pass_rewriter(state);
    if (body->module->format != &mlir_format)
        return PLAIT_UNCHANGED;
    FOR_EACH_NODE(node, body)
        rewriter_set_location(rewriter, node, 0);
    /* Any other anchor is stripped with its parent's body. The root has no siblings that could see this. */
    if (body == module_root(body->module)) {
        node_at(body->parent, body->anchor)->location = 0;
        rewriter->changed = true;
    }
    return pass_outcome(state);
}

const plait_pass_info strip_locations_pass = {
    .name = "strip-debuginfo",
    .summary = "Make the location of every MLIR op and block argument unknown",
    .each_body = true,
    .run = run,
};
