/* Makes the symbols of a module private, so that symbol-dce and remove-dead-values may work on them. */
#include "mlir/dialects/passes/passes.h"
#include "mlir/dialects/symbols.h"

enum {
    OPTION_EXCLUDE
};

static plait_pass_result run(plait_pass_state *state)
{
    plait_body *body = plait_pass_anchor(state);
    plait_module *module = body->module;
    size_t count;
    const char *const *names = plait_option_list(state, OPTION_EXCLUDE, &count);
    hash_map excluded = {0};
    for (size_t i = 0; i < count; i++)
        *hash_map_at(pass_scratch(state), &excluded, mlir_string(module, text_of(names[i]))) = true;

    plait_ref private = mlir_string(module, text_of("private"));
    FOR_EACH_OP(op, body, region_at(body, body->first_region)->first_block) {
        plait_ref name = op_has(body, op, PLAIT_TRAIT_SYMBOL) ? op_attribute(body, op, "sym_name") : 0;
        if (name && !hash_map_get(&excluded, name))
            rewriter_set_attributes(
                plait_pass_rewriter(state), op,
                with_named_attribute(module, node_at(body, op)->attributes, "sym_visibility", private));
    }
    return pass_outcome(state);
}

static const plait_option_info options[] = {
    [OPTION_EXCLUDE] = {"exclude", PLAIT_OPTION_LIST, "", "The names of the symbols that stay as they are"},
};

const plait_pass_info symbol_privatize_pass = {
    .name = "symbol-privatize",
    .summary = "Make an MLIR module's symbols private",
    .anchor = "builtin.module",
    .options = options,
    .option_count = COUNT_OF(options),
    .run = run,
};
