/* Verifies a tree of bodies in parallel, and gives the errors in the order of the source. */
#include "mlir/reader/parser.h"

/* Item 0 is the body itself, which is checked alongside its children. The other items are the children. */
typedef struct {
    const plait_body *body;
    bool (*verify)(const plait_body *body, arena *scratch, plait_diagnostics *out);
    plait_diagnostics **errors; /* by item; NULL for a valid one */
    _Atomic bool failed;        /* publishes nothing */
} family_check;

static uint64_t item_weight(void *context, size_t item)
{
    const plait_body *body = ((const family_check *)context)->body;
    return item ? guess_weight(body->children[item]) : body_weight(body);
}

static void verify_items(worker *self, void *context, size_t begin, size_t end)
{
    family_check *check = context;
    for (size_t item = begin; item < end; item++) {
        plait_diagnostics errors = {0};
        check->errors[item] = NULL;
        if (item ? verify_bodies(self, check->body->children[item], &errors)
                 : check->verify(check->body, worker_scratch(self), &errors))
            continue;
        check->errors[item] = plait_diagnostics_create();
        diagnostics_move(check->errors[item], &errors);
        atomic_store_explicit(&check->failed, true, memory_order_relaxed);
    }
}

bool verify_bodies(worker *self, const plait_body *body, plait_diagnostics *out)
{
    size_t count = body->child_size.count;
    arena *scratch = worker_scratch(self);
    if (count == 1)
        return mlir_verify(body, scratch, out);
    bool has_checked_names = is_symbol_table(body) && mlir_index_symbols(self, body);
    arena_mark mark = arena_save(scratch);
    family_check check = {body, has_checked_names ? mlir_verify_ops : mlir_verify,
                          .errors = ARENA_ARRAY(scratch, plait_diagnostics *, count)};
    parallel_for(self, &(parallel_range){count, item_weight, verify_items, &check});
    bool valid = !atomic_load_explicit(&check.failed, memory_order_relaxed);
    /* An error in the body may be the cause of its children's. */
    bool shows_children = !check.errors[0];
    for (size_t item = 0; item < count && !valid; item++) {
        if (check.errors[item] && (!item || shows_children))
            diagnostics_move(out, check.errors[item]);
        plait_diagnostics_destroy(check.errors[item]);
    }
    arena_restore(scratch, mark);
    return valid;
}
