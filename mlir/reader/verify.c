/* Verifies a tree of bodies in parallel, and gives the errors in the order of the source. */
#include "mlir/reader/parser.h"

typedef struct {
    const plait_body *parent;
    plait_diagnostics **errors; /* by child; NULL for a valid one */
    _Atomic bool failed;        /* publishes nothing */
} sibling_check;

static uint64_t child_weight(void *context, size_t index)
{
    return guess_weight(((const sibling_check *)context)->parent->children[index + 1]);
}

static void verify_children(worker *self, void *context, size_t begin, size_t end)
{
    sibling_check *check = context;
    for (size_t i = begin; i < end; i++) {
        plait_diagnostics errors = {0};
        check->errors[i] = NULL;
        if (!verify_bodies(self, check->parent->children[i + 1], &errors)) {
            check->errors[i] = plait_diagnostics_create();
            diagnostics_move(check->errors[i], &errors);
            atomic_store_explicit(&check->failed, true, memory_order_relaxed);
        }
        diagnostics_clear(&errors);
    }
}

bool verify_bodies(worker *self, const plait_body *body, plait_diagnostics *out)
{
    arena *scratch = worker_scratch(self);
    arena_mark mark = arena_save(scratch);
    bool valid = mlir_format.verify(body, scratch, out);
    arena_restore(scratch, mark);
    size_t count = body->child_size.count - 1;
    if (!valid || !count)
        return valid;
    sibling_check check = {.parent = body, .errors = ARENA_ARRAY(scratch, plait_diagnostics *, count)};
    parallel_for(self, &(parallel_range){count, child_weight, verify_children, &check});
    valid = !atomic_load_explicit(&check.failed, memory_order_relaxed);
    for (size_t i = 0; i < count && !valid; i++) {
        if (check.errors[i])
            diagnostics_move(out, check.errors[i]);
        plait_diagnostics_destroy(check.errors[i]);
    }
    arena_restore(scratch, mark);
    return valid;
}
